"""The data of a chart, and their description as text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from vst.tools.measure.canvas import Colour, distinct_names
from vst.tools.page import Finding

UNREAD = "(label not read)"
MAX_TITLE_LENGTH = 140
# Beyond this many characters, the series become the columns of a table.
MAX_CHARACTERS = 1300
# A chart is in doubt if more than this share of its values are.
DOUBTFUL_SHARE = 0.1

# The doubts. docs/reference/tools.md explains them.
NO_SCALE = "no_axis_scale"
PARTLY_READ = "partly_read"
PRINTED_DIFFERS = "printed_differs"
ROUGH = "rough_values"
UNNAMED = "unnamed_series"
UNSURE_NAME = "unsure_names"


@dataclass(frozen=True)
class DataPoint:
    """One bar, point or slice."""

    label: str
    series: str
    text: str  # the value as it is shown
    size: float | None  # for ranking alone; None where the value was not read
    doubt: str = ""  # why it may be wrong
    place: float = 0  # along the category axis


@dataclass(frozen=True)
class Chart:
    kind: str
    title: str
    points: Sequence[DataPoint]
    notes: Sequence[str] = ()
    doubts: Sequence[str] = ()
    includes_extremes: bool = True  # false if a line peaks or dips between its data points


def describe(chart: Chart) -> Finding:
    title = f': "{chart.title[:MAX_TITLE_LENGTH]}"' if chart.title else ""
    heading = [f"{chart.kind}{title}", *chart.notes]
    extremes = _extremes(chart.points) if chart.includes_extremes else []
    lines = [*heading, *map(_line, chart.points), *extremes]
    if len("\n".join(lines)) > MAX_CHARACTERS:
        lines = [*heading, *extremes, *_table(chart.points)]
    whole = [bool(point.label) and point.size is not None for point in chart.points]
    doubts = [*chart.doubts, *([] if all(whole) else [PARTLY_READ]), *_doubts(chart.points)]
    confidence = (0.5 if NO_SCALE in doubts else 0.9) * (0.4 + 0.6 * fmean(whole))
    return Finding(
        text="\n".join(lines), confidence=round(confidence, 2), doubts=tuple(dict.fromkeys(doubts))
    )


def colour_key(series: dict[str, Colour]) -> list[str]:
    """Say which colour each series has, as questions often name a series by it."""
    names = distinct_names(series.values())
    key = " ".join(f"{name} is {names[colour]}." for name, colour in series.items())
    return [key] if key else []


def _line(point: DataPoint) -> str:
    name = ", ".join(filter(None, [point.label or UNREAD, point.series]))
    return f"{name}: {point.text}"


def _doubts(points: Sequence[DataPoint]) -> list[str]:
    """Return the points' doubts, if they are more than a few."""
    repeated = Counter((point.label, point.series) for point in points)
    cut = _fragments({point.label for point in points}) | _fragments({p.series for p in points})
    doubts = [
        UNSURE_NAME
        if point.label
        and (repeated[point.label, point.series] > 1 or {point.label, point.series} & cut)
        else point.doubt
        for point in points
    ]
    found = list(filter(None, doubts))
    return found if len(found) > DOUBTFUL_SHARE * len(points) else []


def _fragments(names: set[str]) -> set[str]:
    """Return the names that seem to lack their start: a capital, or the "Q1" of "Q1 2020"."""
    lower = {it for it in names if re.match("[a-z](?![A-Z])", it) and not it.endswith(" line")}
    dated = {name for name in names if re.fullmatch(r"[A-Z]\w{1,2}\W+\d{2,4}", name)}
    bare = {name for name in names if re.fullmatch(r"\W*\d\w", name)}
    has_capitals = any(name[:1].isupper() for name in names)
    return (lower if has_capitals else set()) | (bare if dated else set())


def _table(points: Sequence[DataPoint]) -> list[str]:
    """Write a row for each category, so that a cut at the end takes no whole series away."""
    columns = list(dict.fromkeys(point.series for point in points))
    cells = {(point.label, point.series): point.text for point in points}
    if len(columns) == 1 or len(cells) < len(points):
        return list(map(_line, points))
    rows = [
        f"{label or UNREAD}: {' | '.join(cells.get((label, name), '-') for name in columns)}"
        for label in dict.fromkeys(point.label for point in sorted(points, key=lambda p: p.place))
    ]
    heading = f"Columns (~ means about): {' | '.join(columns)}"
    return [heading, *(row.replace(": about ", ": ~").replace("| about ", "| ~") for row in rows)]


def _extremes(points: Sequence[DataPoint]) -> list[str]:
    """Name the highest and the lowest point, if there is one series and all of it was read."""
    sizes = [point.size for point in points if point.size is not None]
    if len(sizes) < max(3, len(points)) or any(point.series for point in points):
        return []
    lines = []
    for word, extreme in (("Highest", max(sizes)), ("Lowest", min(sizes))):
        tied = [point.label for point in points if point.size == extreme]
        if all(tied) and len(tied) <= 3:
            lines.append(f"{word}: {' and '.join(tied)}")
    return lines
