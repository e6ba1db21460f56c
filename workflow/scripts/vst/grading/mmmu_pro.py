"""MMMU-Pro, whose official rule looks for an `Answer:` line before it tries MMMU's ways."""

from collections.abc import Sequence

from vst.grading import mmmu, mmmu_open
from vst.records import LETTERS, Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    if not reference.options:
        return mmmu_open.grade(reference, answer)
    letter = _official_letter(mmmu.official_options(reference), answer)
    return mmmu.graded(reference, answer, letter)


def _official_letter(options: Sequence[str], answer: str) -> str | None:
    _, cue, rest = answer.rpartition("Answer:")
    capitals = [letter for letter in LETTERS[: len(options)] if letter in rest]
    if cue and len(capitals) == 1:
        return capitals[0]
    return mmmu.official_letter(options, answer, forms=["{} ", "{}."])
