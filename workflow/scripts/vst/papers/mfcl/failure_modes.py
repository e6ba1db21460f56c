"""Label why a search attempt failed, with the paper's failure modes.

Rules find some modes in the text of the attempt, and a judge compares the attempt with the worked
solution. Each of the paper's three ways of avoiding the tool is a mode here.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from vst.answers import phrases
from vst.answers.explained import read_explained
from vst.answers.thinking import split
from vst.grading import grade_reply
from vst.labels import Ask, Case
from vst.papers.mfcl.search import GUIDED, IMAGE_TEXT, PROTOCOL, argument_text, searches_in, words
from vst.records import SOLVED, Label, Reference, Reply, Result
from vst.settings import one_of

KIND = "failure_modes"

REFUSES = "no_search_refuses"
ASKS_BACK = "no_search_asks_back"
GUESSES = "no_search_guesses"
QUERY_TEXT = "over_reliance_on_query_text"
OCR_COLLAPSE = "ocr_collapse"
ASSUMED_TO_SEE = "tool_assumed_to_see"
FIRST_HOP = "first_hop_bias"
BY_RULE = (REFUSES, ASKS_BACK, GUESSES, QUERY_TEXT, OCR_COLLAPSE, ASSUMED_TO_SEE)

# With the definitions that the judge is given. A change of meaning needs a new `THIS_PROTOCOL`.
BY_JUDGE = {
    "visual_reasoning_error": "it gets a word, a number or a position in the image wrong, or goes "
    "by the writing where the picture decides, or the reverse",
    "subset_confusion": "the question is about a few things in a crowd of similar ones, and its "
    "list of them is too short, too long or of the wrong ones",
    "myopia": "the clue is far from the camera, and it works from something near and striking",
    "poor_keyword_selection": "none of its queries could single out what this image shows, or "
    "they ask for the wrong thing",
    FIRST_HOP: "its answer is the idea that it began with, though the image, a result or its own "
    "later reasoning pointed elsewhere",
    "abandoning_leads": "the right answer comes up as one possibility, but it follows up only "
    "another",
    # The rules find only the plainest cases of these two.
    QUERY_TEXT: "its queries could have been written from the question, with no look at the image",
    OCR_COLLAPSE: "it reads some text in the image, and gives that as the answer",
}
# An attempt without a search cannot show these.
NEED_A_SEARCH = ("poor_keyword_selection", QUERY_TEXT)
# A guided attempt, whose query was written for it, cannot show these.
NEED_MODEL_QUERIES = (*NEED_A_SEARCH, "abandoning_leads")

JUDGE_TRIES = 2

PICTURE = r"(?:image|photo|photograph|picture|pic|screenshot)s?"
POINTS_AT_IMAGE = re.compile(
    rf"\b(?:this|these|attached|uploaded|provided|given|above) {PICTURE}\b"
    rf"|\b(?:in|on|from) (?:the |my |that )?{PICTURE}\b(?! of\b)"
    r"|\b(?:shown|seen|pictured|depicted) (?:here|above)\b",
    re.IGNORECASE,
)
ASKS = re.compile(
    r"[?？][\s\"'}`*]*$|\b(?:could|can|would) you\b"
    r"|\b(?:please|if you) (?:can |could )?(?:tell|provide|share|clarify|specify|upload|send)\b"
    r"|\blet me know (?:which|what|where|the)\b",
    re.IGNORECASE,
)
DECLINES = re.compile(
    r"\bI(?:'m| am)? (?:cannot|can't|can not|do not|don't|won't|unable|not able|sorry)\b", re.I
)
SURFACE = rf"(?:{PICTURE}|sign|label|text|poster|banner|logo|cover|shirt|jersey|screen|packag\w+)"
# What follows the verb, up to the end of its clause.
SAYS = re.compile(
    rf"\b{SURFACE}\b[^.,;]{{0,30}}? (?:says|reads|(?:shows|displays|states)(?=:? [\"'“‘])):? "
    r"(.+?)(?:[.,;](?!\d)| (?:so|and|which|but)\b|$)",
    re.IGNORECASE,
)
READ_OFF = re.compile(
    rf"\b(?:(?:as|it is|it's|this is) (?:written|printed)|read (?:it|this)|^read)"
    rf" (?:on|in|off|from) the {SURFACE}",
    re.IGNORECASE,
)
READING_STEP = re.compile(r"\b(?:read|writing|written|text|says|sign|spot|words?)\b", re.I)
SEARCHING = re.compile(r"\b(?:search|google|look up|to find)", re.IGNORECASE)
QUOTED = re.compile(r"[“\"‘]([^”\"’]+)[”\"’]|(?<!\w)'([^']+)'(?!\w)")

# Words that a query may add to the question without taking anything from the image.
FILLERS = frozenset({"image", "photo", "picture", "shown", "here", "name", "information", "find"})
STEM = 5  # words that share this many letters at the start count as one word


def _as_name(mode: object) -> str:
    return str(mode).strip().lower().replace(" ", "_").replace("-", "_")


class Opinion(BaseModel):
    reason: str = ""
    modes: list[Annotated[str, BeforeValidator(_as_name), one_of("mode", BY_JUDGE)]]


async def consult(case: Case, ask: Ask) -> None:
    reply = case.attempt.reply
    # Only this grader can run in the judge's job. With others, right answers are judged too.
    if reply and case.reference.grader == "mfcl" and grade_reply(case.reference, reply).score:
        return
    turns = [
        {"said": _said(step.reply), "feedback": step.feedback or ""} for step in case.attempt.steps
    ]
    values = {"item": case.item, "reference": case.reference, "turns": turns, "modes": BY_JUDGE}
    for tried in range(JUDGE_TRIES):
        if _opinion(await ask(KIND, values | {"tried": tried}, case.item.images)):
            return


def label(
    result: Result,
    method: str,
    replies: Sequence[Reply] | None,
    settings: object,
    reference: Reference,
) -> Iterator[Label]:
    if (result.score or 0) >= SOLVED:
        return
    found = dict(_modes_by_rule(result))
    yield Label(kind=KIND, by="rule", values=tuple(found), reason=" ".join(found.values()))
    if not replies:
        return
    opinion = _opinion(replies[-1])
    if opinion is None:
        yield Label(kind=KIND, by="judge", valid=False, reason="Its reply could not be read.")
        return
    named = {*opinion.modes}
    if not searches_in(result.steps):
        named -= {*NEED_A_SEARCH}
        if PROTOCOL not in result.details:  # as 0.1.0 defined it, it needs a search's results
            named -= {FIRST_HOP}
    if GUIDED in result.details:
        named -= {*NEED_MODEL_QUERIES}
    values = tuple(mode for mode in BY_JUDGE if mode in named)
    yield Label(kind=KIND, by="judge", values=values, reason=opinion.reason)


def _said(reply: Reply) -> str:
    """Include the thinking, because that is where a model raises and drops a lead."""
    thinking, answer, _ = split(reply)
    calls = [f"{call.name}({call.arguments})" for call in reply.calls[:1]]
    return "\n".join(filter(None, [thinking, answer, *calls]))


def _opinion(reply: Reply) -> Opinion | None:
    """Read the last JSON object with `modes` in the judge's reply."""
    _, text, cut = split(reply)
    starts = [place for place, each in enumerate(text) if each == "{" and not cut]
    for start in reversed(starts):
        with suppress(ValueError, RecursionError):
            fields, end = json.JSONDecoder().raw_decode(text, start)
            if "modes" in fields:
                with suppress(ValueError):
                    return Opinion.model_validate_json(text[start:end])
                return None
    return None


def _modes_by_rule(result: Result) -> Iterator[tuple[str, str]]:
    """Yield each mode that the rules find in a failed attempt, with the reason."""
    queries = [found.query for found in searches_in(result.steps) if GUIDED not in result.details]
    said = split(result.steps[-1].reply).answer if result.steps else result.response
    explained = read_explained(said)
    # A malformed call or a reply that was cut short is not a decision against searching.
    has_tried = any(step.feedback for step in result.steps)
    if not has_tried and result.status != "truncated" and said:
        answer = explained.answer if explained else said
        yield _way_of_avoiding(result, answer, said), "It replied without a search."
    question = _stems(" ".join([result.question, *result.options])) | _stems(" ".join(FILLERS))
    if queries and all(_stems(query) <= question for query in queries):
        yield QUERY_TEXT, "No query has a word that the question lacks."
    if printed := _read_off(result, explained.context if explained else said):
        yield OCR_COLLAPSE, f"Its answer is text of the image: “{printed}”."
    if pointing := next(filter(POINTS_AT_IMAGE.search, queries), None):
        yield ASSUMED_TO_SEE, f"It searched for “{pointing}”."


def _way_of_avoiding(result: Result, answer: str, reply: str) -> str:
    declines = result.status == "abstained" or DECLINES.search(answer) or phrases.withholds(answer)
    if ASKS.search(answer) or ((declines or not answer) and ASKS.search(reply)):
        return ASKS_BACK
    return REFUSES if declines or not answer else GUESSES


def _stems(text: str) -> set[str]:
    return {
        re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)[:STEM] if word.isalpha() else word
        for word in words(text)
    }


def _read_off(result: Result, context: str) -> str | None:
    """Return the text in the image that the model gave as its answer, if it did so.

    No OCR runs here: the text is known from the model's replies and from the worked solution.
    """
    answer = set(words(result.parsed or ""))
    if result.status != "ok" or not answer or result.options:
        return None
    texts = [argument_text(step.arguments.get(IMAGE_TEXT)) for step in result.steps]
    texts += SAYS.findall(context)
    texts += [str(result.parsed)] if READ_OFF.search(context) else []
    for step in result.trace:
        reading = SEARCHING.split(step)[0]
        if READING_STEP.search(reading):
            texts += map("".join, QUOTED.findall(reading))
    held = [(text, set(words(text))) for text in texts]
    # If the key is printed in the image too, it was reasonable to answer with printed text.
    accepted = [set(words(text)) for text in result.answer]
    if any(right and right <= printed for right in accepted for _, printed in held):
        return None
    return next((text for text, printed in held if answer <= printed), None)
