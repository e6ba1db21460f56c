"""Give each line its name, and its value at each name of the horizontal axis."""

from collections.abc import Sequence
from itertools import chain, pairwise
from statistics import median

import numpy as np

from vst.images.boxes import X, Y, extent, middle, union
from vst.records import Box
from vst.tools.measure.axes import Scale, find_axis, fit_scale, may_have_axis, on_grid
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.categories import Category, names_below, with_years_between
from vst.tools.measure.colours import colour_name, is_tinted
from vst.tools.measure.curves import Curve, find_curves
from vst.tools.measure.labels import Label, find_title, read_labels, without
from vst.tools.measure.legend import series_names
from vst.tools.measure.lettering import find_lettering
from vst.tools.measure.numbers import Number
from vst.tools.measure.wording import Chart, Reading, colour_key
from vst.tools.page import Page


def read_line_chart(page: Page, canvas: Canvas) -> Chart | None:
    curves = find_curves(canvas)
    if not any(extent(curve.box, Y) > 0.02 * canvas.height for curve in curves):
        return None
    ink = find_lettering(canvas, curves=np.maximum.reduce([curve.mask for curve in curves]))
    left, top, right, floor = plot = union(curve.box for curve in curves)
    is_coloured = any(is_tinted(curve.colour) for curve in curves)
    if not is_coloured and not may_have_axis(ink, left):
        return None
    labels = read_labels(page, ink)
    axis = find_axis(labels, plot, Y, ink.letter)
    if axis:
        labels = without(labels, axis.labels)
        top, floor = min(top, axis.box[1]), max(floor, axis.box[3] - ink.letter // 2)
    nearby = {curve: _numbers_near(curve, labels, ink.letter) for curve in curves}
    scale = on_grid(axis, canvas, plot, ink.letter) if axis else _printed_scale(nearby, ink.letter)
    printed = {curve: _confirmed(curve, nearby[curve], scale, ink.letter) for curve in curves}
    labels = without(labels, chain(*printed.values()))

    names = names_below(page, ink, labels, (left, top, right, floor), [left, right])
    names = [name for name in names if left - 2 * ink.letter < name.place < right + 2 * ink.letter]
    if len(names) < 2 or (scale is None and not _are_regular(names)):
        return None
    series = series_names(canvas, ink, labels, curves)
    readings = []
    for curve in curves:
        name = series.get(curve, f"{colour_name(curve.colour)} line") if curves[1:] else ""
        readings += _read(curve, name, names, printed[curve], scale, plot)
    if not readings:
        return None
    notes = colour_key({name: curve.colour for curve, name in series.items() if curves[1:]})
    named_heights = [curves[0].height_at(name.place) for name in names]
    holds_extremes = np.ptp(curves[0].ys) < np.ptp(named_heights) + ink.letter
    if scale and len(curves) == 1 and not holds_extremes:
        lowest, highest = (scale.estimate(scale.value(y)) for y in (plot[3], plot[1]))
        notes.append(f"Over its whole length, the line ranges from {lowest} to {highest}.")
    if scale is None:
        notes.append("No scale was read. Heights run from 0, the lowest point, to 1, the highest.")
    return Chart(
        kind="Line chart" if len(curves) == 1 else f"Line chart of {len(curves)} lines",
        title=find_title(labels, top, ink.letter),
        readings=readings,
        notes=notes,
        doubts=[] if scale else ["no_axis_scale"],
        holds_extremes=holds_extremes,
    )


def _read(
    curve: Curve,
    series: str,
    names: Sequence[Category],
    printed: dict[Label, Number],
    scale: Scale | None,
    plot: Box,
) -> list[Reading]:
    """Give a value at every name, and at a year between two names if one is printed there."""
    reach = median(far.place - near.place for near, far in pairwise(names)) / 2
    points = with_years_between(names)
    numbers = {}
    for label, number in printed.items():
        x = middle(label.box, X)
        nearest = min(points, key=lambda point: abs(point.place - x))
        if abs(nearest.place - x) < min(reach, max(6, 0.6 * extent(label.box, X))):
            numbers[nearest] = number
    readings = []
    for point in points:
        if point in numbers:
            text, size = numbers[point].text, numbers[point].value
        elif point not in names or not curve.xs[0] - 6 <= point.place <= curve.xs[-1] + 6:
            continue
        elif scale:
            size = scale.value(curve.corner_at(point.place, reach))
            text = scale.estimate(size)
        else:
            size = (plot[3] - curve.height_at(point.place)) / extent(plot, Y)
            text = f"relative height {size:.2f}"
        readings.append(Reading(point.name, series, text, size))
    return readings


def _numbers_near(curve: Curve, labels: Sequence[Label], letter: int) -> list[Label]:
    return [
        label
        for label in labels
        if any(map(str.isdigit, label.text))
        and curve.xs[0] - letter < middle(label.box, X) < curve.xs[-1] + letter
        and curve.distance_to(label.box) < 3.2 * letter
    ]


def _confirmed(
    curve: Curve, labels: Sequence[Label], scale: Scale | None, letter: int
) -> dict[Label, Number]:
    confirmed = {}
    for label in labels:
        x = middle(label.box, X)
        # Where the line is steep, a small shift of the label is a large one in height.
        heights = [curve.height_at(x + shift) for shift in range(-letter // 2, letter // 2 + 1)]
        height, slack = (max(heights) + min(heights)) / 2, 0.6 * (max(heights) - min(heights))
        if scale and (number := scale.confirm(label.text, scale.value(height), slack)):
            confirmed[label] = number
    return confirmed


def _printed_scale(nearby: dict[Curve, list[Label]], letter: int) -> Scale | None:
    points = [
        (curve.height_at(middle(label.box, X)), label.number)
        for curve, labels in nearby.items()
        for label in labels
        if label.number
    ]
    fit = fit_scale(points, -1, max(2, 0.3 * letter))
    return fit[0] if fit and fit[1] >= max(3, 0.4 * len(points)) else None


def _are_regular(names: Sequence[Category]) -> bool:
    steps = [far.place - near.place for near, far in pairwise(names)]
    return len(steps) >= 3 and max(steps) < 1.1 * min(steps)
