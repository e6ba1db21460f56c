"""ChartQA's relaxed accuracy: a number within 5% of the reference, or the same text."""

import re
from decimal import Decimal

from vst.grading import choice
from vst.grading.exact import best_mark
from vst.grading.reading import Mark, Reading
from vst.grading.reading.agreement import gives, parts
from vst.grading.reading.numbers import Number, as_number, numbers_in, only_number
from vst.grading.reading.phrase import fold
from vst.records import Grade, Reference

TOLERANCE = Decimal("0.05")

_SYNONYMS = {"yes": "true", "no": "false", "true": "yes", "false": "no"}
_ASKS_FOR_A_YEAR = re.compile(r"\b(?:wh(?:ich|at)(?:'s| is| was)?(?: the)?(?: \w+)? years?|when)\b")
_ASKS_FOR_AN_AMOUNT = re.compile(
    r"\bhow (?:many|much)\b|\bwhat(?:'s| is| was)(?: the)?(?: \w+)?"
    r" (?:number|value|amount|sum|total|average|difference|price|revenue|sales|population)\b"
)


def grade(reference: Reference, answer: str) -> Grade:
    if reference.options:
        return choice.grade(reference, answer)
    official = any(_is_officially_right(accepted, answer) for accepted in reference.answers)
    mark = best_mark(reference, answer, _compare)
    return mark.beside(answer, float(official))


def _is_officially_right(accepted: str, answer: str) -> bool:
    expected, given = _official_number(accepted), _official_number(answer)
    if expected and given is not None:
        return abs(given - expected) / abs(expected) <= float(TOLERANCE)
    return answer.lower() == accepted.lower()


def _official_number(text: str) -> float | None:
    try:
        return float(text.rstrip("%")) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None


def _compare(reading: Reading, accepted: str, question: str) -> Mark:
    phrase, wanted = reading.value or "", fold(accepted)
    if expected := as_number(wanted):
        if given := only_number(phrase, question, expected.is_year):
            return _compare_numbers(reading._replace(value=given.text), given, expected, question)
        return Mark() if numbers_in(phrase) else Mark(reading)
    if wanted.startswith("[") and wanted.endswith("]"):
        return Mark(reading, float(_is_same_list(phrase, wanted, question)))
    return Mark(reading, float(gives(phrase, accepted) or fold(phrase) == _SYNONYMS.get(wanted)))


def _compare_numbers(reading: Reading, given: Number, expected: Number, question: str) -> Mark:
    if not _is_close(given, expected):
        return Mark(reading)
    if given.value == expected.value or not (given.is_year and expected.is_year):
        return Mark(reading, 1.0)
    asked = question.lower()
    is_amount = _ASKS_FOR_AN_AMOUNT.search(asked) and not _ASKS_FOR_A_YEAR.match(asked)
    return Mark(reading, float(bool(is_amount)), ("year_within_tolerance",))


def _is_close(given: Number, expected: Number) -> bool:
    if given.scale and expected.scale:
        pairs = [(given.value.scaleb(given.scale), expected.value.scaleb(expected.scale))]
    elif given.is_percent and expected.is_percent:
        pairs = [(given.value, expected.value)]
    else:
        pairs = [(value, wanted) for value in given.meanings for wanted in expected.meanings]
    return any(abs(value - wanted) <= TOLERANCE * abs(wanted) for value, wanted in pairs)


def _is_same_list(phrase: str, wanted: str, question: str) -> bool:
    """Names and years may come in any order; amounts answer the question's parts in turn."""
    expected = parts(wanted)
    given = parts(re.split(r" (?:is|are|was|were):? ", phrase)[-1])
    if len(given) != len(expected):
        return False
    if not any((number := as_number(part)) and not number.is_year for part in expected):
        given, expected = sorted(given), sorted(expected)
    return all(
        _compare(Reading(said), part.strip("[]"), question).score
        for said, part in zip(given, expected, strict=True)
    )
