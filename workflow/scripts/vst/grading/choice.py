"""Multiple choice. There is no official rule, so both scores are the careful one."""

from vst.grading.reading import Reading
from vst.grading.reading.letter import read_letter
from vst.records import Grade, Reference


def grade(reference: Reference, answer: str) -> Grade:
    reading = read_letter(reference.options, answer)
    score = float(reading is not None and reading.value in reference.answers)
    return graded(reading, score)


def graded(reading: Reading | None, score: float) -> Grade:
    value = reading.value if reading else None
    return Grade(
        status="unparsed" if value is None else "ok",
        parsed=value,
        score=score,
        official_parsed=value,
        official_score=score,
        rule=reading.rule if reading else None,
        span=reading.span if reading else None,
    )
