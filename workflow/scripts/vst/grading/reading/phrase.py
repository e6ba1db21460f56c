"""Read the word, number or sentence that a reply gives as its answer."""

import re
from collections.abc import Iterator, Sequence

from vst.grading.reading import Reading, phrases
from vst.grading.reading.plain import Plain

# No short answer is longer. The bound keeps the work on a reply linear.
LONGEST_PHRASE = 1000

_PADDING = re.compile(r"(?:[\s:#>•]|-[ ]){0,20}")
_JSON_VALUE = re.compile(r"\"([^\"\n]*+)\"|'([^'\n]*+)'|(\[[^\]]*+\])|([^,\n]++)")
_END = re.compile(r"\n|</answer>|<\|end_of_box\|>|。|(?<!\b[A-Z])(?<!\b[SMD][tr])[.!][ ](?=[A-Z])")
_BOLD_ENDING = re.compile(r"(?:\bis|\bare|\bwas|:)\s\*\*([^*\n]++)\*\*\.?$")
_YES_OR_NO = re.compile(
    r"\s?(yes|no|true|false)(?:[,.!;:\n]|[ ]-|$)(?!(?<=\.)\s?\d|\s?(?:yes|no)\W*+$)", re.I
)
_LEADS_UP = re.compile(
    r"\b(?:therefore|thus|hence|so|in total|overall|the result)\b", re.IGNORECASE
)
_VERB = re.compile(r"\b(?:is|are|was|were|has|had|have|shows?|represents?)\b", re.IGNORECASE)
_WORDS_OF_A_BARE_ANSWER = 4


def fold(text: str, keep_case: bool = False) -> str:
    """Drop what does not tell two answers apart: markup, case, spacing and outer punctuation."""
    bare = " ".join(Plain(text).text.split()).lstrip("\"' ").rstrip("\"'.!。 ")
    # An answer such as `$` or `...` is nothing but what would be dropped.
    bare = bare or text.strip()
    return bare if keep_case else bare.casefold()


def read_phrase(answer: str, accepted: Sequence[str]) -> Reading:
    """Give the last answer that is announced, or else the words that stand for the reply.

    The accepted texts play no part in finding them. They only tell whether words such as
    `unknown` are a refusal or, for this item, an answer.
    """
    reply = Plain(answer)
    start, end, rule = _announced(reply) or _unannounced(reply.text)
    said = reply.text[start:end].strip()
    span = reply.quote(start, end) or None
    is_taken_back = phrases.RETRACTION.search(reply.text, end)
    if not said or len(said) > LONGEST_PHRASE or is_taken_back:
        return Reading()
    if phrases.withholds(said) and not any(phrases.withholds(text) for text in accepted):
        return Reading()
    if rule != "cue" and answer.count("**") == 2 and (bold := _BOLD_ENDING.search(answer.strip())):
        return Reading(Plain(bold[1]).text.strip(), "bold", bold[1])
    return Reading(said.rstrip(".。") or said, rule, span)


def _announced(reply: Plain) -> tuple[int, int, str] | None:
    text = reply.text
    for cue in reversed(list(phrases.CUE.finditer(text))):
        padding = _PADDING.match(text, cue.end())
        start = padding.end() if padding else cue.end()
        if phrases.is_supposed(cue) or phrases.EXPLAINS.match(text, start):
            continue
        if cue[0].endswith("{"):
            return cue.end(), reply.closing_brace(cue.end() - 1, LONGEST_PHRASE), "cue"
        if phrases.JSON_KEY.search(cue[0]) and (value := _JSON_VALUE.match(text, start)):
            return *value.span(value.lastindex or 0), "cue"
        end = _phrase_end(text, start)
        if verdict := _YES_OR_NO.match(text[start:end]):
            end = start + verdict.end(1)
        return _revised(text, end) or (start, end, "cue")
    return None


def _unannounced(text: str) -> tuple[int, int, str]:
    sentences = list(_sentences(text))
    if not sentences:
        return 0, 0, "whole"
    if revised := _revised(text, sentences[0][1]):
        return revised
    if verdict := _YES_OR_NO.match(text):
        return *verdict.span(1), "opening"
    if len(sentences) == 1:
        return *sentences[0], "whole"
    said = [text[start:end].strip() for start, end in sentences]
    # Bare answers next to each other are a list, of which none may be picked.
    if _is_bare(said[0]) and not _is_bare(said[1]) and not _is_bare(said[-1]):
        return *sentences[0], "opening"
    is_conclusion = _is_bare(said[-1]) or _LEADS_UP.match(said[-1])
    if is_conclusion and not _is_bare(said[0]) and not _is_bare(said[-2]):
        return *sentences[-1], "closing"
    return 0, len(text), "whole"


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        end = _phrase_end(text, start)
        if text[start:end].strip(" .。"):
            yield start, end
        start = end + 1


def _revised(text: str, position: int) -> tuple[int, int, str] | None:
    """`Wait, it is 14.`"""
    doubt = phrases.SECOND_THOUGHT.search(text, position)
    corrections = list(phrases.CORRECTION.finditer(text, doubt.start())) if doubt else []
    if not corrections:
        return None
    start = corrections[-1].end()
    return start, _phrase_end(text, start), "second_thought"


def _phrase_end(text: str, start: int) -> int:
    end = _END.search(text, start)
    return end.start() if end else len(text)


def _is_bare(sentence: str) -> bool:
    is_short = len(sentence.split()) <= _WORDS_OF_A_BARE_ANSWER
    return is_short and not _VERB.search(sentence) and not sentence.rstrip().endswith(":")
