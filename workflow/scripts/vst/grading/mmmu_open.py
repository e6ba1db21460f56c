"""MMMU's open items: a number to two decimals, or a text."""

import re
from decimal import Decimal

from vst.grading.exact import best_mark
from vst.grading.reading import Mark, Reading
from vst.grading.reading.agreement import mentions
from vst.grading.reading.numbers import as_number, numbers_in, only_number
from vst.grading.reading.phrase import fold
from vst.records import Grade, Reference

_CUES = ("could be ", "so ", "is ", "thus ", "therefore ", "final ", "answer ", "result ")
_LONE_MARKS = set(":,.!?;'")
_MOST_ROUNDING = Decimal("0.05")

# A closing `\d++` steps over a run of digits that did not match, which keeps the search linear.
_NUMBERS = (
    re.compile(r"(-?\b\d{1,3}(?:,\d{3})+\b)"),
    re.compile(r"(-?\d++(?:\.\d++)?[eE][+-]?\d+)|\d++"),
    re.compile(r"(-?(?:\d++\.\d++|\.\d++|\d++\b)(?![eE][+-]?\d)(?![,\d]))|\d++"),
)


def grade(reference: Reference, answer: str) -> Grade:
    candidates = _official_candidates(answer)
    accepted = [form for text in reference.answers for form in _official_forms(text)]
    official = any(_matches(candidate, form) for candidate in candidates for form in accepted)
    mark = best_mark(reference, answer, _compare)
    return mark.beside([*candidates], float(official))


def _official_candidates(answer: str) -> list[str | float]:
    text = answer.strip().strip(".").lower()
    *lines, last_line = text.split("\n")
    found = [*(_tail(line, _CUES) for line in lines), _tail(last_line, (*_CUES, "="))]
    tails = [tail for tail in found if tail and tail not in _LONE_MARKS] or [text]
    numbers = [
        number for tail in tails for kind in _NUMBERS for number in kind.findall(tail) if number
    ]
    return list(dict.fromkeys(form for text in tails + numbers for form in _official_forms(text)))


def _tail(line: str, cues: tuple[str, ...]) -> str:
    shortest = ""
    for cue in cues:
        tail = line.rpartition(cue)[2].strip()
        if cue in line and (not shortest or len(tail) < len(shortest)):
            shortest = tail
    return shortest


def _official_forms(text: str) -> list[str | float]:
    text = text.strip().lower()
    try:
        return [round(float(text.replace(",", "")), 2)]
    except ValueError:
        return [f" {text}", f"{text} "] if len(text) == 1 else [text]


def _matches(candidate: str | float, accepted: str | float) -> bool:
    if isinstance(candidate, str) and isinstance(accepted, str):
        return accepted in candidate
    return candidate == accepted


def _compare(reading: Reading, accepted: str, question: str) -> Mark:
    phrase = reading.value or ""
    expected = as_number(fold(accepted))
    if expected is None:
        return Mark(reading, float(mentions(phrase, accepted)))
    given = only_number(phrase, question)
    if given is None:
        return Mark() if numbers_in(phrase) else Mark(reading)
    is_right = any(_is_same(value, expected.value) for value in given.meanings)
    return Mark(reading._replace(value=given.text), float(is_right))


def _is_same(given: Decimal, expected: Decimal) -> bool:
    """Two decimals alone would take 0.02 for 1/64, and 0 for 0.001."""
    is_near = abs(given - expected) <= _MOST_ROUNDING * abs(expected)
    return is_near and round(float(given), 2) == round(float(expected), 2)
