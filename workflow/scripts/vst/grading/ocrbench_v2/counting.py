"""Text counting: the exact count, or credit that falls with the relative error."""

import re

from vst.grading.ocrbench_v2 import vqa
from vst.grading.ocrbench_v2.columns import fault, label
from vst.grading.reading import Mark
from vst.grading.reading.numbers import only_number
from vst.grading.reading.phrase import read_phrase
from vst.records import Reference

_LEAST_CREDIT = 0.5


def official(reference: Reference, answer: str) -> float:
    if not _is_regression(reference):
        return vqa.official(reference, answer)
    digits = re.search(r"\d+", answer)
    given = float(digits[0]) if digits else 0.0
    return max(_credit(given, count) if given else 0.0 for count in _counts(reference))


def careful(reference: Reference, answer: str) -> Mark:
    if not _is_regression(reference):
        return vqa.careful(reference, answer)
    reading = read_phrase(answer, reference.answers)
    number = only_number(reading.value or "", reference.question)
    if number is None:
        return Mark()
    score = max(_credit(float(number.value), count) for count in _counts(reference))
    return Mark(reading._replace(value=number.text), score)


def _is_regression(reference: Reference) -> bool:
    method = label(reference, "eval")
    if method not in ("regression", "exact match"):
        raise fault(reference, "text counting needs `eval` to be `regression` or `exact match`")
    return method == "regression"


def _counts(reference: Reference) -> list[int]:
    try:
        return [int(text) for text in reference.answers]
    except ValueError:
        raise fault(reference, "its answer is not a count") from None


def _credit(given: float, count: int) -> float:
    credit = 1 - abs(given - count) / count if count else float(given == 0)
    return credit if credit > _LEAST_CREDIT else 0.0
