"""The answers that a loop considered. Those that it did not return are graded here."""

from collections.abc import Sequence
from typing import Literal, get_args

from pydantic import JsonValue

from vst.grading import grade_judged, grade_reply, judged_grader, judged_graders
from vst.labels import Ask, Case
from vst.records import Label, Record, Reference, Reply, Result

KIND = "candidates"

Ending = Literal["accepted", "converged", "out_of_rounds", "no_correction", "malformed"]
ENDINGS: tuple[Ending, ...] = get_args(Ending)


class Candidate(Record):
    """An answer that the critic was shown. Round 0 has the answers that follow no feedback."""

    round: int
    answer: str  # as the critic saw it
    response: str  # as the grader sees it
    cut: bool  # the actor had not finished
    score: float | None  # None where the critic's reply was malformed
    contradictory: bool  # the critic's verdict went against its score


class History(Record):
    """What happened in a loop. The attempt stores it as its `details`."""

    first_answer: str  # as graded, and empty if it was cut; the text metrics look for this name
    candidates: tuple[Candidate, ...]  # no two alike; the first answer comes first
    chosen: int
    ending: Ending
    fallback: bool  # an answer of round 0 was returned, although the critic had corrected it
    calls: tuple[int, ...]  # how many steps the attempt had at the end of each round that began


def best(candidates: Sequence[Candidate], rounds: int) -> int:
    """Return the index of the best-scored candidate after `rounds`. The earlier one wins a tie.

    An unfinished one wins only if all are unfinished, and an unscored one only if all are unscored.
    """
    ranks = {
        place: (not candidate.cut, -1 if candidate.score is None else candidate.score)
        for place, candidate in enumerate(candidates)
        if candidate.round <= rounds
    }
    return max(ranks, key=ranks.__getitem__)


async def consult(case: Case, ask: Ask) -> None:
    """Ask for the verdicts that a judged grader needs."""
    reference = case.reference
    if reference.grader not in judged_graders():
        return
    shows_images = judged_grader(reference.grader).SHOWS_IMAGES
    if shows_images and reference.perturbation != "base":
        return  # this judge must see the original image, and a case has only the perturbed one
    for candidate in _to_grade(History.model_validate(case.attempt.details)).values():
        values = {"reference": reference, "answer": candidate.response}
        await ask(reference.grader, values, case.item.images if shows_images else ())


def label(result: Result, reference: Reference, verdicts: Sequence[Reply]) -> Label:
    """Record the score of each candidate, or None where the judge gave no verdict."""
    history = History.model_validate(result.details)
    scores: list[JsonValue] = [0.0] * len(history.candidates)
    scores[history.chosen] = result.score
    for turn, (place, candidate) in enumerate(_to_grade(history).items()):
        reply = Reply(content=candidate.response)
        if reference.grader not in judged_graders():
            scores[place] = grade_reply(reference, reply).score
        else:
            scores[place] = (
                grade_judged(reference, reply, verdicts[turn]).score if verdicts else None
            )
    reason = "The grader's score of each candidate, which the loop never saw."
    return Label(kind=KIND, by="rule", reason=reason, details={"scores": scores})


def _to_grade(history: History) -> dict[int, Candidate]:
    """Skip the chosen one, which has a grade, and empty or unfinished ones, which score 0."""
    return {
        place: candidate
        for place, candidate in enumerate(history.candidates)
        if place != history.chosen and candidate.response and not candidate.cut
    }
