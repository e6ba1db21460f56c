"""`relaxed` with no tolerance: the same amount however it is written, or the same text."""

from decimal import Decimal

from vst.grading import choice
from vst.grading.relaxed import mark_within
from vst.records import Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    if reference.options:
        return choice.grade(reference, answer)
    return mark_within(Decimal(0), reference, answer).as_official()
