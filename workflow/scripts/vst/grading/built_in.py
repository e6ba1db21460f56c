"""The graders that any benchmark can use without a judge.

Each reads an option's letter if the item has options. Only `relaxed` has an official rule. For the
others, the official score is the careful one.
"""

import re
from decimal import Decimal

from vst.answers.numbers import Number
from vst.answers.numerals import TOLERANCE
from vst.answers.options import Options
from vst.answers.reader import read
from vst.answers.text import fold
from vst.grading.amounts import amounts, as_number, precision, same_at
from vst.grading.open_answers import score_open_answer, score_words, verbatim
from vst.grading.scored_answer import ScoredAnswer
from vst.records import Grade, Reference

# For a key such as 1/3, a reply's decimal must have this many digits: 0.333, and not 0.3.
LEAST_DIGITS = 3

_ASKS_FOR_A_YEAR = re.compile(r"\b(?:wh(?:ich|at)(?:'s| is| was)?(?: the)?(?: \w+)? years?|when)\b")
_ASKS_FOR_AN_AMOUNT = re.compile(
    r"\bhow (?:many|much)\b|\bwhat(?:'s| is| was)(?: the)?(?: \w+)?"
    r" (?:number|value|amount|sum|total|average|difference|price|revenue|sales|population)\b"
)


class Choice:
    """Multiple choice."""

    def grade(self, reference: Reference, answer: str) -> Grade:
        return score_choice(reference, answer).as_grade()


def score_choice(reference: Reference, answer: str) -> ScoredAnswer:
    options = Options(reference.options, reference.answers, "select_all" in reference.details)
    reading = read(answer, options, reference.question)
    return ScoredAnswer(reading, float(reading.value in reference.answers))


class Equal:
    """The same text, formula or amount, however it is written."""

    def grade(self, reference: Reference, answer: str) -> Grade:
        if reference.options:
            return Choice().grade(reference, answer)
        return score_open_answer(reference, answer, _is_equal).as_grade()


def _is_equal(given: Number, key: Number, reference: Reference) -> bool:
    return any(same_at(precision(reference), *pair) for pair in amounts(given, key, reference))


class Rounded:
    """The default for open questions: as `equal`, but a number may round to a key with decimals."""

    def grade(self, reference: Reference, answer: str) -> Grade:
        if reference.options:
            return Choice().grade(reference, answer)
        return score_open_answer(reference, answer, _rounds_to).as_grade()


def _rounds_to(given: Number, key: Number, reference: Reference) -> bool:
    decimals = precision(reference)
    if decimals is None:
        is_fraction = bool(re.search(r"/|\\frac", key.text))
        has_enough_digits = given.value and len(given.value.as_tuple().digits) >= LEAST_DIGITS
        decimals = _decimals(given if is_fraction and has_enough_digits else key)
    return any(same_at(decimals, *pair) for pair in amounts(given, key, reference))


def _decimals(number: Number) -> int | None:
    """Return the place of the last digit, if the number is written with a decimal point."""
    if number.value is None or not re.search(r"\.\d", number.text) or "/" in number.text:
        return None
    return -int(number.value.as_tuple().exponent)


class Exact:
    """The same text as a key. Numbers are compared as text too."""

    def grade(self, reference: Reference, answer: str) -> Grade:
        if reference.options:
            return Choice().grade(reference, answer)
        keys = set(map(fold, reference.answers))
        scored = verbatim(reference, answer)
        scored = scored or score_words(reference, answer, lambda text: fold(text) in keys)
        # A spreadsheet saves 12.50 as 12.5, so the error may be in the key.
        if (
            not scored.score
            and any(map(as_number, keys))
            and Equal().grade(reference, answer).score
        ):
            scored = scored._replace(flags=("equal_only_as_numbers",))
        return scored.as_grade()


class Relaxed:
    """ChartQA's relaxed accuracy: a number within 5% of the key, or the same text."""

    def grade(self, reference: Reference, answer: str) -> Grade:
        if reference.options:
            return Choice().grade(reference, answer)
        official = any(_is_right_for_chartqa(key, answer) for key in reference.answers)
        scored = score_open_answer(reference, answer, _is_within_tolerance)
        given, keys = scored.reading.value, filter(None, map(as_number, reference.answers))
        if isinstance(given, Number) and any(_is_a_near_year(given, key) for key in keys):
            scored = scored._replace(flags=("year_within_tolerance",))
        return scored.beside(answer, float(official))


def _is_right_for_chartqa(key: str, answer: str) -> bool:
    """Apply ChartQA's official rule."""
    expected, given = _chartqa_number(key), _chartqa_number(answer)
    if expected and given is not None:
        return abs(given - expected) / abs(expected) <= float(TOLERANCE)
    return answer.lower() == key.lower()


def _chartqa_number(text: str) -> float | None:
    try:
        return float(text.rstrip("%")) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None


def _is_within_tolerance(given: Number, key: Number, reference: Reference) -> bool:
    if _is_a_near_year(given, key):
        asked = reference.question.lower()
        return bool(_ASKS_FOR_AN_AMOUNT.search(asked)) and not _ASKS_FOR_A_YEAR.match(asked)
    pairs = amounts(given, key, reference)
    # ChartQA's keys leave out the `million` of an axis.
    if given.value and key.value and bool(given.scale) != bool(key.scale):
        pairs.append((given.value, key.value))
    return any(_is_close(*pair) for pair in pairs)


def _is_a_near_year(given: Number, key: Number) -> bool:
    are_years = given.is_year and key.is_year and given != key
    return are_years and _is_close(Decimal(given.text), Decimal(key.text))


def _is_close(given: Decimal, key: Decimal) -> bool:
    return abs(given - key) <= TOLERANCE * abs(key)
