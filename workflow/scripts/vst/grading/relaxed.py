"""ChartQA's relaxed accuracy."""

from vst.grading import choice, exact
from vst.records import Grade, Reference

TOLERANCE = 0.05


def grade(reference: Reference, answer: str) -> Grade:
    if reference.options:
        return choice.grade(reference, answer)
    reading = exact.read_short(answer)
    value = reading.value or ""
    score = any(_officially_right(text, value) for text in reference.answers)
    official = any(_officially_right(text, answer) for text in reference.answers)
    update = {"official_parsed": answer, "official_score": float(official)}
    return choice.graded(reading, float(score)).model_copy(update=update)


def _officially_right(accepted: str, answer: str) -> bool:
    expected, given = _official_number(accepted), _official_number(answer)
    if expected and given is not None:
        return abs(given - expected) / abs(expected) <= TOLERANCE
    return answer.lower() == accepted.lower()


def _official_number(text: str) -> float | None:
    try:
        return float(text.rstrip("%")) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None
