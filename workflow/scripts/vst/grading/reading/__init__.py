"""How a careful person reads a reply. The graders share this."""

from typing import NamedTuple

from pydantic import JsonValue

from vst.records import Grade


class Reading(NamedTuple):
    """What a reply commits to, and how that was found. `value` is None if it gives no answer."""

    value: str | None = None
    rule: str | None = None
    span: str | None = None


class Mark(NamedTuple):
    """The careful half of a grade."""

    reading: Reading = Reading()
    score: float = 0.0
    flags: tuple[str, ...] = ()

    def beside(self, official_parsed: JsonValue, official_score: float | None) -> Grade:
        return Grade(
            status="unparsed" if self.reading.value is None else "ok",
            parsed=self.reading.value,
            score=self.score,
            official_parsed=official_parsed,
            official_score=official_score,
            rule=self.reading.rule,
            span=self.reading.span,
            flags=self.flags,
        )

    def as_official(self) -> Grade:
        """Give the grade of a grader that has no official rule."""
        return self.beside(self.reading.value, self.score)
