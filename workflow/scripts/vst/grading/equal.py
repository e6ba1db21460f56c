"""The same text as `exact` asks for, or the same amount however it is written."""

from vst.grading import choice
from vst.grading.exact import best_mark
from vst.grading.reading import Mark, Reading
from vst.grading.reading.agreement import gives
from vst.grading.reading.amounts import same_amount
from vst.records import Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    if reference.options:
        return choice.grade(reference, answer)
    return best_mark(reference, answer, _compare).as_official()


def _compare(reading: Reading, accepted: str, question: str) -> Mark:
    phrase = reading.value or ""
    return Mark(reading, float(gives(phrase, accepted) or same_amount(phrase, accepted, question)))
