"""What was read off a chart, and how it is put to a reader."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from vst.tools.finding import Finding
from vst.tools.measure.colours import Colour, distinct_names

UNREAD = "(label not read)"
LONGEST_TITLE = 140
# Beyond this many characters, each series is named once, above its values.
BUDGET = 1800


@dataclass(frozen=True)
class Reading:
    """One bar, point or slice."""

    label: str
    series: str
    text: str  # the value as it is shown
    size: float | None  # for ranking alone; None where the value was not read


@dataclass(frozen=True)
class Chart:
    kind: str
    title: str
    readings: Sequence[Reading]
    notes: Sequence[str] = ()
    doubts: Sequence[str] = ()
    holds_extremes: bool = True  # false where a line peaks or dips between its readings


def describe(chart: Chart) -> Finding:
    title = f': "{chart.title[:LONGEST_TITLE]}"' if chart.title else ""
    heading = [f"{chart.kind}{title}", *chart.notes]
    extremes = _extremes(chart.readings) if chart.holds_extremes else []
    lines = [*heading, *map(_line, chart.readings), *extremes]
    if len("\n".join(lines)) > BUDGET:
        lines = [*heading, *extremes, *_by_series(chart.readings)]
    whole = [bool(reading.label) and reading.size is not None for reading in chart.readings]
    doubts = [*chart.doubts, *([] if all(whole) else ["partly_read"])]
    confidence = (0.5 if "no_axis_scale" in doubts else 0.9) * (0.4 + 0.6 * fmean(whole))
    return Finding(text="\n".join(lines), confidence=round(confidence, 2), doubts=tuple(doubts))


def colour_key(series: dict[str, Colour]) -> list[str]:
    """Say which colour each series has, as questions often name a series by it."""
    names = distinct_names(series.values())
    key = " ".join(f"{name} is {names[colour]}." for name, colour in series.items())
    return [key] if key else []


def _line(reading: Reading) -> str:
    name = ", ".join(filter(None, [reading.label or UNREAD, reading.series]))
    return f"{name}: {reading.text}"


def _by_series(readings: Sequence[Reading]) -> list[str]:
    lines = []
    for series in dict.fromkeys(reading.series for reading in readings):
        if series:
            lines.append(f"Series {series}:")
        lines += [_line(replace(one, series="")) for one in readings if one.series == series]
    return lines


def _extremes(readings: Sequence[Reading]) -> list[str]:
    """Name the highest and the lowest of a single series that was read whole."""
    sizes = [reading.size for reading in readings if reading.size is not None]
    if len(sizes) < max(3, len(readings)) or any(reading.series for reading in readings):
        return []
    lines = []
    for word, extreme in (("Highest", max(sizes)), ("Lowest", min(sizes))):
        tied = [reading.label for reading in readings if reading.size == extreme]
        if all(tied) and len(tied) <= 3:
            lines.append(f"{word}: {' and '.join(tied)}")
    return lines
