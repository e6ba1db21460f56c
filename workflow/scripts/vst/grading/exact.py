"""Equality with an accepted text. There is no official rule, so both scores are the careful one."""

from vst.grading import choice
from vst.grading.reading import Mark, Reading
from vst.grading.reading.agreement import gives
from vst.grading.reading.phrase import fold, read_phrase
from vst.records import Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    if reference.options:
        return choice.grade(reference, answer)
    return (verbatim(reference, answer) or _mark(reference, answer)).as_official()


def verbatim(reference: Reference, answer: str, keep_case: bool = False) -> Mark | None:
    """Credit a copy of an accepted text, even one that reads like a refusal or a cue."""
    said = fold(answer, keep_case)
    if said and any(said == fold(text, keep_case) for text in reference.answers):
        return Mark(Reading(answer.strip(), "whole", answer.strip()), 1.0)
    return None


def _mark(reference: Reference, answer: str) -> Mark:
    reading = read_phrase(answer, reference.answers)
    if reading.value is None:
        return Mark()
    return Mark(reading, float(any(gives(reading.value, text) for text in reference.answers)))
