"""The refinement loop, and the arms that ask one model once.

In the loop the actor answers, the critic scores the answer, and the actor revises it. The answer
that the critic scored best is returned.
"""

import re
from collections.abc import AsyncIterator, Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from vst.answers.cue import after_cue
from vst.answers.thinking import finish_reason_of_answer, split
from vst.methods.context import Context
from vst.papers.core_vlm import LOOPS, METHODS
from vst.papers.core_vlm.candidates import Candidate, Ending, History, best
from vst.papers.core_vlm.critique import CUED_FORMS, Critique, Malformed, read_critique
from vst.papers.core_vlm.settings import Refinement
from vst.records import AnswerForm, Reply

WORD = r"[-+$]?\w++(?:[-/'&]\w++|(?<=\d)[.,:]\d++)*+%?"
PLAIN_WORDS = re.compile(rf"{WORD}(?:[ ]{WORD})*+\.?")


class Answer(NamedTuple):
    words: str  # without the cue: what the critic is shown, and what is counted
    reply: Reply  # what is graded

    @property
    def cut(self) -> bool:
        return split(self.reply).cut


class Reviewed(NamedTuple):
    answer: Answer
    critique: Critique

    @property
    def rank(self) -> tuple[bool, float]:
        return not self.answer.cut, self.critique.score


async def run(context: Context) -> Reply:
    if context.job.method in LOOPS:
        return await _run_loop(context)
    arm = METHODS[context.job.method]
    answer = await _ask_for_answer(context, arm.asks[0], arm.prompts[0])
    context.details["answer"] = answer.words
    return answer.reply


async def _run_loop(context: Context) -> Reply:
    loop = Loop(context)
    ending = await loop.refine()
    candidates = loop.candidates
    chosen = best(candidates, loop.options.rounds)
    context.details |= History(
        first_answer="" if candidates[0].cut else candidates[0].response,
        candidates=tuple(candidates),
        chosen=chosen,
        ending=ending,
        fallback=loop.falls_back_to(candidates[chosen]),
        calls=tuple(loop.calls),
    ).model_dump(mode="json")
    return loop.replies[chosen]


class Loop:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.options: Refinement = context.options
        self.actor, self.critic = LOOPS[context.job.method].asks
        self.candidates: list[Candidate] = []
        self.replies: list[Reply] = []  # one for each candidate
        self.calls: list[int] = []
        self._critiques: dict[tuple[str, bool], Critique | None] = {}

    async def refine(self) -> Ending:
        """Run the rounds, and return why they ended. No revision follows the last critique."""
        last = None
        for turn in range(self.options.rounds + 1):
            if last and self.options.revised_by == "critic" and not last.critique.correction:
                return "no_correction"
            reviews = [
                (answer, await self._review(turn, answer))
                async for answer in self._answers(turn, last)
                if not (last and self._has_converged(answer, last.answer))
            ]
            self.calls.append(len(self.context.steps))
            if not reviews:
                return "converged"
            scored = [Reviewed(answer, critique) for answer, critique in reviews if critique]
            if not scored:
                return "malformed"
            last = max(scored, key=lambda reviewed: reviewed.rank)
            can_win = not last.answer.cut or all(each.cut for each in self.candidates)
            if can_win and last.critique.score >= self.options.threshold:
                return "accepted"
        return "out_of_rounds"

    def falls_back_to(self, kept: Candidate) -> bool:
        """Tell whether the actor's original answer was kept against the critic's correction.

        That is the one which the critic wrote, or else a revision that its feedback led to.
        """
        critique = self._critiques[kept.answer, kept.cut]
        offered = critique.correction if critique else ""
        is_corrected = _bare(offered) not in ("", _bare(kept.answer))
        return kept.round == 0 and (is_corrected or self.candidates[-1].round > 0)

    async def _answers(self, turn: int, last: Reviewed | None) -> AsyncIterator[Answer]:
        if last and self.options.revised_by == "critic":
            yield _corrected(last.critique.correction, self.context.item.answer_form)
            return
        feedback = {"answer": last.answer.words, "critique": last.critique} if last else {}
        for sample in range(self.options.samples):
            yield await _ask_for_answer(
                self.context,
                self.actor,
                "revision" if last else "actor",
                feedback,
                about=(turn, sample),
                temperature=self.options.sample_temperature if sample else None,
            )

    def _has_converged(self, answer: Answer, last: Answer) -> bool:
        is_near = Levenshtein.distance(answer.words, last.words) <= self.options.epsilon
        return is_near and answer.cut == last.cut

    async def _review(self, turn: int, answer: Answer) -> Critique | None:
        """An answer that comes up again keeps its critique, and costs no call."""
        key = answer.words, answer.cut
        if key not in self._critiques:
            self._critiques[key] = critique = await self._criticise(answer.words)
            candidate = Candidate(
                round=turn,
                answer=answer.words,
                response=answer.reply.content,
                cut=answer.cut,
                score=critique.score if critique else None,
                contradictory=bool(critique and critique.is_contradictory(self.options.threshold)),
            )
            self.candidates.append(candidate)
            self.replies.append(answer.reply)
        return self._critiques[key]

    async def _criticise(self, answer: str) -> Critique | None:
        context, item = self.context, self.context.item
        values = {"item": item, "answer": answer}
        about = (item.benchmark, item.seed_id, answer)
        reply = await context.ask_from(
            "critic", values, item.images, None, role=self.critic, about=about
        )
        try:
            return read_critique(reply, item.answer_form)
        except Malformed as error:
            noted = {"wasted": True, "details": {"malformed": str(error)}}
            context.steps[-1] = context.steps[-1].model_copy(update=noted)
            return None


async def _ask_for_answer(
    context: Context,
    role: str,
    template: str,
    feedback: Mapping[str, object] = {},
    *,
    about: tuple[int, int] = (0, 0),
    temperature: float | None = None,
) -> Answer:
    """Ask the model in `role`. `about` is the round and the sample, which set the seed.

    The request does not depend on the method, so arms that begin alike share a cached reply.
    """
    item = context.item
    is_stepwise = template == "stepwise"
    reply = await context.ask_from(
        template,
        {"item": item, **feedback},
        item.images,
        None if is_stepwise else item.max_tokens,  # a benchmark's budget is for an answer alone
        role=role,
        about=(item.benchmark, item.seed_id, *about),
        temperature=temperature,
    )
    thinking, text, _ = split(reply)
    words = after_cue(text) if is_stepwise or item.answer_form in CUED_FORMS else text
    graded = {
        "content": _to_grade(text, words, item.answer_form),
        "reasoning": thinking,
        "finish_reason": finish_reason_of_answer(reply),
    }
    return Answer(words, reply.model_copy(update=graded))


def _bare(answer: str) -> str:
    return answer.strip(' *`"').removesuffix(".").casefold()


def _corrected(correction: str, form: AnswerForm) -> Answer:
    """Turn a critic's correction into an answer, which is graded as if the actor had given it."""
    return Answer(correction, Reply(content=_to_grade(f"Answer: {correction}", correction, form)))


def _to_grade(text: str, words: str, form: AnswerForm) -> str:
    """Return the text for the grader: usually all of it, as a grader finds the answer by its cue.

    Plain words are passed without the cue. They are read the same, and ChartQA's official rule
    would fail them for a cue that only our prompt has asked for.
    """
    is_plain = form == "short" and PLAIN_WORDS.fullmatch(words)
    return words if is_plain or form not in CUED_FORMS else text
