"""What was read off a chart, and how it is put to a reader."""

from collections.abc import Sequence
from dataclasses import dataclass

from vst.tools.finding import Finding

UNREAD = "(label not read)"
LONGEST_TITLE = 140


@dataclass(frozen=True)
class Reading:
    """One bar, point or slice."""

    label: str
    series: str
    text: str  # the value as it is shown
    size: float  # for ranking alone


@dataclass(frozen=True)
class Chart:
    kind: str
    title: str
    readings: Sequence[Reading]
    notes: Sequence[str] = ()
    doubts: Sequence[str] = ()


def describe(chart: Chart) -> Finding:
    title = f': "{chart.title[:LONGEST_TITLE]}"' if chart.title else ""
    lines = [f"{chart.kind}{title}", *chart.notes]
    for reading in chart.readings:
        name = ", ".join(filter(None, [reading.label or UNREAD, reading.series]))
        lines.append(f"{name}: {reading.text}")
    lines += _extremes(chart.readings)
    named = sum(bool(reading.label) for reading in chart.readings) / len(chart.readings)
    doubts = [*chart.doubts, *(["unread_labels"] if named < 1 else [])]
    confidence = (0.5 if "no_axis_scale" in doubts else 0.9) * (0.4 + 0.6 * named)
    return Finding(text="\n".join(lines), confidence=round(confidence, 2), doubts=tuple(doubts))


def _extremes(readings: Sequence[Reading]) -> list[str]:
    """Name the highest and the lowest of a single series."""
    if len(readings) < 3 or any(reading.series for reading in readings):
        return []
    lines = []
    for word, pick in (("Highest", max), ("Lowest", min)):
        extreme = pick(readings, key=lambda reading: reading.size)
        tied = [reading.label for reading in readings if reading.size == extreme.size]
        if all(tied) and len(tied) <= 3:
            lines.append(f"{word}: {' and '.join(tied)}")
    return lines
