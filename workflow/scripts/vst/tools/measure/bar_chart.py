"""Give each bar its name and its value."""

from collections.abc import Sequence
from itertools import pairwise

from vst.records import Box
from vst.tools.measure.axes import Axis, find_axis
from vst.tools.measure.bar_values import BarValues
from vst.tools.measure.bars import Bars, Segment, Stack, find_bars, outline
from vst.tools.measure.boxes import X, Y, across, holds, middle
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.categories import Category, names_below, names_beside
from vst.tools.measure.colours import Colour, colour_name
from vst.tools.measure.ink import Ink, Mark, find_ink
from vst.tools.measure.labels import Label, find_title, read_labels
from vst.tools.measure.legend import read_legend
from vst.tools.measure.wording import Chart, Reading
from vst.tools.page import Page


def read_bar_chart(page: Page, canvas: Canvas) -> Chart | None:
    bars = find_bars(canvas)
    if bars is None:
        return None
    ink = find_ink(canvas, [_mark(segment) for segment in bars.segments])
    labels = read_labels(page, ink, _fences(bars, ink.letter))
    axis = find_axis(labels, bars.box, bars.along, ink.letter)
    groups = bars.groups()
    colours = list(dict.fromkeys(segment.colour for segment in bars.segments))
    legend = read_legend(canvas, ink, labels, colours) if len(colours) > 1 else {}
    taken = [label.box for label in [*(axis.labels if axis else []), *legend.values()]]
    labels = [label for label in labels if not any(holds(box, label.box) for box in taken)]

    values = BarValues(bars, axis, labels, ink.letter)
    labels = [label for label in labels if label not in values.used]
    places = [
        middle(outline([s for stack in g for s in stack]), across(bars.along)) for g in groups
    ]
    pitch = min(far - near for near, far in pairwise(places))
    names = _names(page, ink, labels, bars, axis, _slots(places, pitch), pitch)
    has_series = any(len(group) > 1 or len(group[0]) > 1 for group in groups)

    placed = []
    for place, group in zip(places, groups, strict=True):
        name = " ".join(n.name for n in names if abs(n.place - place) < 0.45 * pitch)
        for segment in (segment for stack in group for segment in stack):
            series = _series(segment.colour, legend) if has_series or len(legend) > 1 else ""
            text, size = values.of(segment)
            if len(colours) > 1 and not series:
                text += f" ({colour_name(segment.colour)} bar)"
            placed.append((place, Reading(name, series, text, size)))
    if values.scale is None and sum(bool(reading.label) for _, reading in placed) < len(placed) / 2:
        return None
    for empty in [] if has_series else names:
        is_free = all(abs(empty.place - place) > 0.8 * pitch for place in places)
        if is_free and (value := values.at_empty(empty.place)):
            placed.append((empty.place, Reading(empty.name, "", *value)))
    readings = [reading for _, reading in sorted(placed, key=lambda pair: pair[0])]

    top = min(bars.box[1], axis.box[1]) if axis else bars.box[1]
    notes = [f"{label.text} is {colour_name(colour)}." for colour, label in legend.items()]
    return Chart(
        kind=_kind(bars, groups, len(readings)),
        title=find_title(labels, top, ink.letter),
        readings=readings,
        notes=[" ".join(notes)] * bool(notes) + values.notes,
        doubts=values.doubts,
    )


def _mark(segment: Segment) -> Mark:
    left, top, right, bottom = segment.box
    corners = [(left, top), (right - 1, top), (right - 1, bottom - 1), (left, bottom - 1)]
    return Mark(segment.colour, corners)


def _fences(bars: Bars, letter: int) -> list[Box]:
    """Keep apart the values, and the names, of columns that stand close together."""
    if bars.along == X:
        return []
    fences = []
    for one, other in pairwise(outline(stack) for stack in bars.stacks):
        between = (one[2] + other[0]) // 2
        top = min(one[1], other[1]) - 3 * letter
        fences.append((between - 2, top, between + 3, bars.box[3] + 3 * letter))
    return fences


def _slots(places: Sequence[float], pitch: float) -> list[float]:
    """Add the places where a bar could stand that is too short to be seen."""
    slots = [places[0]]
    for near, far in pairwise(places):
        steps = max(1, round((far - near) / pitch))
        slots += [near + (far - near) * step / steps for step in range(1, steps + 1)]
    return slots + [places[-1] + pitch * step for step in range(1, 4)]


def _names(
    page: Page,
    ink: Ink,
    labels: Sequence[Label],
    bars: Bars,
    axis: Axis | None,
    slots: Sequence[float],
    pitch: float,
) -> list[Category]:
    left, top, right, bottom = bars.box
    if bars.along == X:
        edge = max(outline(stack)[0] for stack in bars.stacks)
        return names_beside(labels, slots, pitch, edge, ink.letter)
    floor = (
        max(bottom, round(middle(max((t.box for t in axis.labels), key=lambda b: b[1]), Y)))
        if axis
        else bottom
    )
    floor = min(floor, bottom + 1) if bottom <= bars.baseline + 2 else floor
    return names_below(
        page, ink, labels, (left, top, right, floor), [s for s in slots if s < right]
    )


def _series(colour: Colour, legend: dict[Colour, Label]) -> str:
    return legend[colour].text if colour in legend else colour_name(colour)


def _kind(bars: Bars, groups: Sequence[Sequence[Stack]], count: int) -> str:
    if any(len(stack) > 1 for stack in bars.stacks):
        return f"Stacked bar chart of {len(bars.stacks)} bars"
    if len(groups) < len(bars.stacks):
        return f"Grouped bar chart of {len(groups)} groups"
    return f"Bar chart of {count} bars"
