"""Equality with an accepted text."""

from vst.grading import choice
from vst.grading.reading import Reading, phrases
from vst.grading.reading.plain import Plain
from vst.records import Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    if reference.options:
        return choice.grade(reference, answer)
    reading = read_short(answer)
    accepted = {_fold(Plain(text).text) for text in reference.answers}
    return choice.graded(reading, float(_fold(reading.value or "") in accepted))


def read_short(answer: str) -> Reading:
    said = phrases.CUE.split(Plain(answer).text)[-1].strip().partition("\n")[0].strip(' ."')
    return Reading(None if phrases.REFUSAL.search(said) else said or None, "cue", said)


def _fold(text: str) -> str:
    return " ".join(text.casefold().split()).strip(".")
