"""Read a line chart: name each line, and measure it at each category on the x axis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

import numpy as np

from vst.images.boxes import X, Y, contains_centre, covered, extent, middle, union
from vst.records import Box
from vst.tools.measure.axes import Scale, find_axis, fit_scale, may_have_axis, on_grid, plausible
from vst.tools.measure.canvas import Canvas, distinct_names, is_tinted
from vst.tools.measure.chart import (
    NO_SCALE,
    PARTLY_READ,
    ROUGH,
    UNNAMED,
    UNSURE_NAME,
    Chart,
    DataPoint,
    colour_key,
)
from vst.tools.measure.curves import Curve, Drawing, find_curves
from vst.tools.measure.labels import Label, find_title, read_labels, without
from vst.tools.measure.legend import read_legend, read_line_names
from vst.tools.measure.names import Category, names_below, with_other_years, year_scale
from vst.tools.measure.numbers import YEAR, Number
from vst.tools.measure.text_layer import find_text_layer
from vst.tools.page import Page


@dataclass(frozen=True)
class Plot:
    box: Box  # around the lines
    scale: Scale | None
    categories: list[Category]
    named: set[str]  # the categories that the axis names
    font_size: int

    @property
    def reach(self) -> float:
        """Half the distance from one category to the next."""
        return median(far.position - near.position for near, far in pairwise(self.categories)) / 2


def read_line_chart(page: Page, canvas: Canvas) -> Chart | None:
    drawing = find_curves(canvas)
    curves = drawing.curves
    if not any(extent(it.box, Y) > 0.02 * canvas.height or it.markers[3:] for it in curves):
        return None
    layer = find_text_layer(canvas, curves=np.maximum.reduce([curve.mask for curve in curves]))
    font_size = layer.font_size
    left, top, right, floor = box = union(curve.box for curve in curves)
    if not any(is_tinted(curve.colour) for curve in curves) and not may_have_axis(layer, left):
        return None
    labels = every_label = read_labels(page, layer)
    axis = find_axis(labels, box, Y, font_size)
    if axis:
        labels = without(labels, axis.labels)
        top, floor = min(top, axis.box[1]), max(floor, axis.box[3] - font_size // 2)
    nearby = {curve: _numbers_near(curve, labels, font_size) for curve in curves}
    scale = on_grid(axis, canvas, box, font_size) if axis else _printed_scale(nearby, font_size)
    printed = {curve: _confirmed(curve, nearby[curve], scale, font_size) for curve in curves}
    labels = without(labels, [label for numbers in printed.values() for label in numbers])

    # Values and names in the lines' colours can lie between the lines and the axis.
    plain = [label for label in labels if canvas.is_grey(label.box)]
    below = names_below(page, layer, plain, (left, top, right, floor), [left, right])
    names = [it for it in below if left - 2 * font_size < it.position < right + 2 * font_size]
    if len(names) < 2 or (scale is None and not _are_regular(names, 4)):
        return None
    categories = _on_markers(with_other_years(names, left - 4, right + 4), curves, font_size)
    plot = Plot(box, scale, categories, {name.name for name in names}, font_size)
    legend = read_legend(canvas, layer, labels, [curve.colour for curve in curves])
    series = {curve: legend.names[curve.colour] for curve in curves if curve.colour in legend.names}
    if len(series) <= max(1, len(curves) / 2):
        bottom = floor + (1 if axis else 10) * font_size
        inside = [it for it in labels if top - 5 * font_size < middle(it.box, Y) < bottom]
        series = read_line_names(canvas, inside, curves, font_size)

    colours = distinct_names(curve.colour for curve in curves)
    points, notes = [], colour_key({label.text: it.colour for it, label in series.items()})
    is_whole = not legend.has_more and not _has_more(drawing, every_label, series, plot, floor)
    for curve in curves:
        name = series[curve].text if curve in series else f"{colours[curve.colour]} line"
        read = _data_points(curve, name if curves[1:] else "", printed[curve], plot)
        if curves[1:] and curve in series and not series[curve].is_sure:
            read = [replace(point, doubt=UNSURE_NAME) for point in read]
        points += read
        if not _is_covered(curve, [point.place for point in read], plot):
            is_whole = False
            notes += _range(curve, name if curves[1:] else "the line", scale)
    if not points:
        return None
    # A line that stops short of the last name may have been lost there.
    is_whole &= not any(
        0 < max(left - name.position, name.position - right) - 2 * font_size < 2 * plot.reach
        for name in below
    )
    if scale is None:
        notes.append("No scale was read. Heights run from 0, the lowest point, to 1, the highest.")
    doubts = {
        NO_SCALE: scale is None,
        PARTLY_READ: not is_whole,
        UNNAMED: len(series) < len(curves) > 1,
        UNSURE_NAME: not (year_scale(names) or _are_regular(names, 2)),
    }
    return Chart(
        kind="Line chart" if len(curves) == 1 else f"Line chart of {len(curves)} lines",
        title=find_title(labels, top, font_size),
        points=points,
        notes=notes,
        doubts=[doubt for doubt, applies in doubts.items() if applies],
        includes_extremes=is_whole,
    )


def _on_markers(
    categories: Sequence[Category], curves: Sequence[Curve], font_size: int
) -> list[Category]:
    """Move the categories to the lines' markers, because a slanted name is not under its own."""
    markers = [x for curve in curves for x, _ in curve.markers]
    if len(markers) < len(categories) / 2:
        return list(categories)

    def offset(position: float) -> float:
        return min((x - position for x in markers), key=abs)

    step = min(far.position - near.position for near, far in pairwise(categories))
    shift = median(offset(category.position) for category in categories)
    moved = []
    for category in categories:
        position = category.position + (shift if abs(shift) < font_size else 0)
        rest = offset(position) if abs(offset(position)) < min(step / 4, font_size) else 0
        moved.append(replace(category, position=position + rest))
    return moved


def _data_points(
    curve: Curve, series: str, printed: dict[Label, Number], plot: Plot
) -> list[DataPoint]:
    """Return a value at every name, and at each other year where the line shows a data point."""
    within = [it for it in plot.categories if curve.xs[0] - 6 <= it.position <= curve.xs[-1] + 6]
    others = [category for category in within if category.name not in plot.named]
    shown = [it for it in others if _has_point(curve, it.position, 2 * plot.reach)]
    if len(shown) > len(others) / 2:
        shown = others
    categories = [category for category in within if category not in others or category in shown]

    def misfit(pair: tuple[Label, Number]) -> float:
        height = curve.height_at(middle(pair[0].box, X))
        return abs(plot.scale.position(pair[1].value) - height) if plot.scale else 0

    numbers = {}
    # Of two numbers at one point, the later wins: that is the one nearer to the line's value.
    for label, number in sorted(printed.items(), key=misfit, reverse=True) if categories else ():
        x = middle(label.box, X)
        nearest = min(categories, key=lambda category: abs(category.position - x))
        if abs(nearest.position - x) < max(6, 0.6 * extent(label.box, X)):
            numbers[nearest] = number
    points = []
    for category in categories:
        x, doubt = category.position, ""
        size: float | None
        if category in numbers:
            text, size = numbers[category].text, numbers[category].value
        elif np.abs(curve.xs - x).min() > plot.font_size:
            text, size = "hidden", None
        elif plot.scale:
            size = plot.scale.value(curve.corner_at(x, plot.reach))
            text, doubt = plot.scale.estimate(size), ROUGH * plot.scale.is_rough(size)
        else:
            size = (plot.box[3] - curve.height_at(x)) / extent(plot.box, Y)
            text = f"relative height {size:.2f}"
        doubt = doubt if category.is_sure else UNSURE_NAME
        points.append(DataPoint(category.name, series, text, size, doubt, x))
    return points


def _has_point(curve: Curve, x: float, step: float) -> bool:
    """Return whether the line has a marker or a corner at `x`."""
    straight = (curve.height_at(x - step) + curve.height_at(x + step)) / 2
    return bool(curve.markers_at(x)) or abs(curve.height_at(x) - straight) > 1.5


def _is_covered(curve: Curve, places: Sequence[float], plot: Plot) -> bool:
    """Return whether the values at `places` give the whole line: its ends, turns and markers."""
    if not places or max(places[0] - curve.xs[0], curve.xs[-1] - places[-1]) > 1.2 * plot.font_size:
        return False
    expected = np.interp(curve.xs, places, [curve.corner_at(x, plot.reach) for x in places])
    apart = np.abs(curve.ys - expected) / np.hypot(1, np.gradient(expected, curve.xs))
    others = [x for x, _ in curve.markers if min(abs(x - place) for place in places) > 6]
    # Noise can pass for markers, but it is not evenly spaced.
    steps = np.diff([x for x, _ in curve.markers])
    skips_markers = (
        len(others) > 0.25 * len(places)
        and steps.size
        and np.mean(np.abs(steps - np.median(steps)) <= 2) > 0.6
    )
    return bool(np.percentile(apart, 97) < 4 and not skips_markers)


def _range(curve: Curve, name: str, scale: Scale | None) -> list[str]:
    if not scale:
        return []
    first, last, lowest, highest = (
        scale.estimate(scale.value(y))
        for y in (curve.ys[0], curve.ys[-1], curve.ys.max(), curve.ys.min())
    )
    return [
        f"Not all points of {name} are listed. It starts at {first}, ends at {last}, and ranges "
        f"from {lowest} to {highest}."
    ]


def _has_more(
    drawing: Drawing, labels: Sequence[Label], series: dict[Curve, Label], plot: Plot, floor: int
) -> bool:
    """Look for signs of a line that was not traced, or that runs on under another."""
    left, top, right, _ = plot.box
    margin = plot.font_size
    area = (left - margin, top - margin, right + margin, floor)
    strokes = [
        box
        for box in drawing.untraced
        if covered(box, area) > 0.3 and sum(covered(box, label.box) for label in labels) < 0.4
    ]
    names = [
        label
        for label in without(labels, series.values())
        if contains_centre(
            (right, top, right + 3 * margin, floor), (*label.box[:2], *label.box[:2])
        )
        and sum(map(str.isalpha, label.text)) >= 3
    ]
    merges = [
        curve
        for curve in drawing.curves
        for x, y in ((curve.xs[0], curve.ys[0]), (curve.xs[-1], curve.ys[-1]))
        for other in drawing.curves
        if other.xs[0] + margin < x < other.xs[-1] - margin and abs(other.height_at(x) - y) < 6
    ]
    return bool(strokes or names or merges)


def _numbers_near(curve: Curve, labels: Sequence[Label], font_size: int) -> list[Label]:
    return [
        label
        for label in labels
        if any(map(str.isdigit, label.text))
        and curve.xs[0] - font_size < middle(label.box, X) < curve.xs[-1] + font_size
        and curve.distance_to(label.box) < 3.2 * font_size
    ]


def _confirmed(
    curve: Curve, labels: Sequence[Label], scale: Scale | None, font_size: int
) -> dict[Label, Number]:
    confirmed = {}
    for label in labels:
        x = middle(label.box, X)
        # Where the line is steep, a small shift of the label is a large one in height.
        heights = [
            curve.height_at(x + shift) for shift in range(-font_size // 2, font_size // 2 + 1)
        ]
        height, slack = (max(heights) + min(heights)) / 2, 0.6 * (max(heights) - min(heights))
        # On a scale of millions, the year under a low line agrees with it too.
        if not scale or (YEAR.fullmatch(label.text) and scale.is_rough(scale.value(height))):
            continue
        if number := scale.confirm(label.text, scale.value(height), slack):
            confirmed[label] = label, number
    return dict(plausible(confirmed).values())


def _printed_scale(nearby: dict[Curve, list[Label]], font_size: int) -> Scale | None:
    points = [
        (curve.height_at(middle(label.box, X)), label.number)
        for curve, labels in nearby.items()
        for label in labels
        if label.number
    ]
    fit = fit_scale(points, -1, max(2, 0.3 * font_size))
    return fit[0] if fit and fit[1] >= max(3, 0.4 * len(points)) else None


def _are_regular(names: Sequence[Category], at_least: int) -> bool:
    steps = [far.position - near.position for near, far in pairwise(names)]
    return len(names) >= at_least and max(steps) < 1.1 * min(steps) + 4
