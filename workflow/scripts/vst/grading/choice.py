"""Multiple choice. There is no official rule, so both scores are the careful one."""

from vst.grading.reading import Mark
from vst.grading.reading.letter import read_letter
from vst.records import Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    return mark(reference, answer).as_official()


def mark(reference: Reference, answer: str) -> Mark:
    reading = read_letter(reference.options, answer)
    return Mark(reading, float(reading.value in reference.answers))
