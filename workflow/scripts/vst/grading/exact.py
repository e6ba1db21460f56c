"""Equality with an accepted text. There is no official rule, so both scores are the careful one."""

from collections.abc import Callable

from vst.grading import choice
from vst.grading.reading import Mark, Reading
from vst.grading.reading.agreement import gives
from vst.grading.reading.amounts import same_amount
from vst.grading.reading.phrase import fold, read_phrase
from vst.records import Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    if reference.options:
        return choice.grade(reference, answer)
    return best_mark(reference, answer, _compare).as_official()


def verbatim(reference: Reference, answer: str, keep_case: bool = False) -> Mark | None:
    """Credit a copy of an accepted text, even one that reads like a refusal or a cue."""
    said = fold(answer, keep_case)
    if said and any(said == fold(text, keep_case) for text in reference.answers):
        return Mark(Reading(answer.strip(), "whole", answer.strip()), 1.0)
    return None


def best_mark(
    reference: Reference, answer: str, compare: Callable[[Reading, str, str], Mark]
) -> Mark:
    """Read a short answer, and `compare` it with each accepted text, given the question."""
    if copy := verbatim(reference, answer):
        return copy
    reading = read_phrase(answer, reference.answers)
    if reading.value is None:
        return Mark()
    marks = [compare(reading, accepted, reference.question) for accepted in reference.answers]
    return max(marks, key=lambda mark: mark.score, default=Mark(reading))


def _compare(reading: Reading, accepted: str, question: str) -> Mark:
    if gives(reading.value or "", accepted):
        return Mark(reading, 1.0)
    # A spreadsheet saves 12.50 as 12.5, so the key may be at fault.
    is_equal = same_amount(reading.value or "", accepted, question)
    return Mark(reading, 0.0, ("equal_only_as_numbers",) if is_equal else ())
