"""Say whether a phrase gives an accepted text."""

import re

from vst.grading.reading.phrase import fold
from vst.grading.reading.plain import whole_words

_VERB = re.compile(
    r" (?:is|are|was|were|has|had|have|shows?|represents?|says|reads|would be|appears to be):? |是"
)
_REASON = re.compile(r",? (?:because|since|which|with|at \d++|followed by)\b|, as | \(| - ")
_HEDGE = re.compile(r"\b(?:or|not|either|neither|never)\b|n't|不是|或")
_ARTICLE = re.compile(r"^(?:the|an?) ")
_LEAD_IN = re.compile(
    r"^(?:it's|(?:therefore|thus|so|hence|based on [^,]*+|according to [^,]*+),) "
)
_NEGATED = re.compile(
    r"(?:\b(?:not|never|than|nor|or)|n't)(?: (?:be|the|an?|say|show))* [\"']?$|(?:不是|或者?)$"
)
_FOLLOWED_BY_DOUBT = re.compile(r"[\"',]{0,2} (?:or|(?:is|was) (?:wrong|incorrect))\b|或")
# `(B)` or `B. dog`, where the options stand in the question and the reference is a letter.
_LABELLED = re.compile(r"\(?([A-Z])[.):](?: (?!.*\b(?:or|[A-Z][.)])).*)?")
_SEPARATOR = re.compile(r"\s?(?:,\s?and |[,;、/\n]| and | & )\s?")


def gives(phrase: str, accepted: str) -> bool:
    """The phrase is the text, or a plain sentence whose subject or complement is."""
    wanted = fold(accepted)
    said = _LEAD_IN.sub("", fold(phrase))
    candidates = [fold(phrase), said]
    if label := _LABELLED.fullmatch(fold(phrase, keep_case=True)):
        candidates.append(label[1])
    for claim in (said, _REASON.split(said)[0]):
        sides = _VERB.split(claim)
        if len(sides) <= 2 and not _HEDGE.search(claim) and " or " not in said:
            candidates += sides
    return any(wanted in (fold(text), fold(_ARTICLE.sub("", text))) for text in candidates)


def mentions(phrase: str, accepted: str, keep_case: bool = False) -> bool:
    """The text occurs in whole words, and neither denied nor as one of several guesses."""
    said, wanted = fold(phrase, keep_case), fold(accepted, keep_case)
    if not wanted:
        return False
    if re.fullmatch("[A-Za-z]", wanted):
        return gives(phrase, accepted) or _names_letter(phrase, wanted.upper())
    return any(
        not _NEGATED.search(said, max(match.start() - 20, 0), match.start())
        and not _FOLLOWED_BY_DOUBT.match(said, match.end())
        for match in whole_words(wanted).finditer(said)
    )


def parts(phrase: str) -> list[str]:
    """Split a list such as `[a, b]` or `a, b and c`."""
    return [fold(part) for part in _SEPARATOR.split(phrase.strip(" .[]()")) if part.strip()]


def _names_letter(phrase: str, letter: str) -> bool:
    """`Step b` or `Point A shows it`, but not the article of `A point`."""
    words = fold(phrase, keep_case=True)
    if re.fullmatch(r"\w+ \(?[a-z]\)?", words):
        words = words.upper()
    named = set(re.findall(r"(?!^A [a-z]|I\b)\b[A-Z]\b", words))
    return named == {letter} and not _HEDGE.search(words.lower())
