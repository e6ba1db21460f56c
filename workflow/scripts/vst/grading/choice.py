"""Multiple choice. There is no official rule, so both scores are the careful one."""

from vst.grading.reading import Mark
from vst.grading.reading.letter import read_letter
from vst.records import LETTERS, Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    return mark(reference, answer).as_official()


def mark(reference: Reference, answer: str) -> Mark:
    # One MMMU-Pro item has its options nested, so that its answer is a letter beyond them.
    needed = max((LETTERS.find(letter) + 1 for letter in reference.answers), default=0)
    missing = ("",) * (needed - len(reference.options))
    reading = read_letter(reference.options + missing, answer)
    flags = ("answer_beyond_options",) if missing else ()
    return Mark(reading, float(reading.value in reference.answers), flags)
