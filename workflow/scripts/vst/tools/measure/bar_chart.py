"""Give each bar its name and its value."""

from collections.abc import Sequence
from itertools import pairwise

from vst.images.boxes import X, holds
from vst.records import Box
from vst.tools.measure.axes import Axis, find_axis
from vst.tools.measure.bar_values import BarValues
from vst.tools.measure.bars import Bars, Segment, find_bars, outline
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.categories import Category, names_below, names_beside
from vst.tools.measure.colours import Colour, colour_name, distinct_names
from vst.tools.measure.labels import Label, find_title, read_labels, without
from vst.tools.measure.legend import read_legend
from vst.tools.measure.lettering import Lettering, Mark, find_lettering
from vst.tools.measure.wording import Chart, Reading, colour_key
from vst.tools.page import Page


def read_bar_chart(page: Page, canvas: Canvas) -> Chart | None:
    bars = find_bars(canvas)
    if bars is None:
        return None
    ink = find_lettering(canvas, [_mark(segment) for segment in bars.segments])
    labels = read_labels(page, ink, _fences(bars, ink.letter))
    axis = find_axis(labels, bars.box, bars.along, ink.letter)
    labels = without(labels, axis.labels if axis else [])
    legend = read_legend(canvas, ink, labels, bars.colours) if len(bars.colours) > 1 else {}
    labels = without(labels, legend.values())
    values = BarValues(bars, axis, labels, ink.letter)
    labels = without(labels, values.used)
    names = _names(page, ink, labels, bars, axis)
    if values.scale is None and not _are_labelled(bars, names, labels):
        return None

    readings = _readings(bars, names, legend, values, has_axis=axis is not None)
    top = min(bars.box[1], axis.box[1]) if axis else bars.box[1]
    return Chart(
        kind=_kind(bars, readings),
        title=find_title(labels, top, ink.letter),
        readings=readings,
        notes=colour_key({label.text: colour for colour, label in legend.items()}) + values.notes,
        doubts=values.doubts,
    )


def _readings(
    bars: Bars,
    names: Sequence[Category],
    legend: dict[Colour, Label],
    values: BarValues,
    has_axis: bool,
) -> list[Reading]:
    has_series = any(len(group) > 1 for group in bars.groups.values())
    colours = distinct_names(bars.colours)
    placed = []
    for place, group in bars.groups.items():
        label = " ".join(one.name for one in names if abs(one.place - place) < 0.45 * bars.pitch)
        for segment in group:
            text, size = values.of(segment)
            series = legend[segment.colour].text if segment.colour in legend else ""
            if has_series:
                series = series or colours[segment.colour]
            elif len(colours) > 1 and not series:
                text += f" ({colour_name(segment.colour)} bar)"
            placed.append((place, Reading(label, series, text, size)))
    for name in names:
        if any(abs(name.place - place) < 0.8 * bars.pitch for place in bars.groups):
            continue
        value = None if has_series else values.at_empty(name.place)
        if value:
            placed.append((name.place, Reading(name.name, "", *value)))
        elif has_axis:
            placed.append((name.place, Reading(name.name, "", "no bar found", None)))
    return [reading for _, reading in sorted(placed, key=lambda pair: pair[0])]


def _are_labelled(bars: Bars, names: Sequence[Category], labels: Sequence[Label]) -> bool:
    """Without a scale, tell bars with names from shaded cells and boxes with words in them."""
    worded = [label.box for label in labels if sum(map(str.isalpha, label.text)) >= 3]
    filled = [part for part in bars.segments if any(holds(part.box, box) for box in worded)]
    return len(names) >= max(2, 0.7 * len(bars.groups)) and len(filled) < len(bars.segments) / 3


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


def _names(
    page: Page, ink: Lettering, labels: Sequence[Label], bars: Bars, axis: Axis | None
) -> list[Category]:
    left, top, right, floor = bars.box
    if bars.along == X:
        edge = max(outline(stack)[0] for stack in bars.stacks)
        end = axis.box[1] if axis and axis.box[1] > top else page.image.height
        slots = [slot for slot in _slots(bars) if slot < end]
        return names_beside(labels, slots, bars.pitch, edge, ink.letter)
    if axis and floor > bars.baseline + 2:
        floor = max(floor, axis.box[3] - ink.letter // 2)
    return names_below(page, ink, labels, (left, top, right, floor), list(bars.groups))


def _slots(bars: Bars) -> list[float]:
    """Give the bars' places, and those where a bar could lie that is too short to be seen."""
    slots = [min(bars.groups)]
    for near, far in pairwise(bars.groups):
        steps = max(1, round((far - near) / bars.pitch))
        slots += [near + (far - near) * step / steps for step in range(1, steps + 1)]
    return slots + [slots[-1] + bars.pitch * step for step in range(1, 9)]


def _kind(bars: Bars, readings: Sequence[Reading]) -> str:
    if any(len(stack) > 1 for stack in bars.stacks):
        return "Stacked bar chart"
    if len(bars.groups) < len(bars.stacks):
        return "Grouped bar chart"
    is_whole = all(reading.size is not None for reading in readings)
    return f"Bar chart of {len(readings)} bars" if is_whole else "Bar chart"
