"""Give each line its name, and its value at each name of the horizontal axis."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from vst.records import Box
from vst.tools.measure.axes import Scale, find_axis, fit_scale
from vst.tools.measure.boxes import X, Y, holds, middle, union
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.categories import Category, names_below
from vst.tools.measure.colours import colour_name
from vst.tools.measure.curves import SAME_HUE, Curve, find_curves
from vst.tools.measure.ink import Ink, find_ink
from vst.tools.measure.labels import Label, find_title, read_labels, text_blocks
from vst.tools.measure.legend import read_legend, strongest_colour
from vst.tools.measure.wording import Chart, Reading
from vst.tools.page import Page


def read_line_chart(page: Page, canvas: Canvas) -> Chart | None:
    curves = find_curves(canvas)
    if not any(np.ptp(curve.ys) > 0.03 * canvas.height for curve in curves):
        return None
    ink = find_ink(canvas, curves=np.maximum.reduce([curve.mask for curve in curves]))
    labels = read_labels(page, ink)
    plot = union(curve.box for curve in curves)
    axis = find_axis(labels, plot, Y, ink.letter)
    if axis:
        labels = [label for label in labels if label not in axis.labels]
        # What runs wholly above or below the axis is a rule of the page.
        reach = (axis.box[3] - axis.box[1]) / (axis.fitted - 1)
        top, bottom = axis.box[1] - reach, axis.box[3] + reach
        curves = [c for c in curves if np.ptp(c.ys) > 3 or top < c.ys[0] < bottom]
        plot = union(curve.box for curve in curves)
    nearby = {curve: _numbers_near(curve, labels, ink.letter) for curve in curves}
    scale = axis.scale if axis else _printed_scale(nearby, ink.letter)
    values = [
        label for curve in curves for label in nearby[curve] if _is_value(label, curve, scale)
    ]
    labels = [label for label in labels if label not in values]

    floor = max(plot[3], axis.box[3] - ink.letter // 2 if axis else 0)
    names = names_below(page, ink, labels, (*plot[:3], floor), [plot[0], plot[2]])
    names = [
        name for name in names if plot[0] - 2 * ink.letter < name.place < plot[2] + 2 * ink.letter
    ]
    if len(names) < 2 or (scale is None and not _are_regular(names)):
        return None
    series = _series_names(canvas, ink, labels, curves) if len(curves) > 1 else {}
    readings = [
        reading
        for curve in curves
        for reading in _read(curve, series.get(curve, ""), names, nearby[curve], scale, plot, ink)
    ]
    if not readings:
        return None
    named = [(name, colour_name(curve.colour)) for curve, name in series.items()]
    key = " ".join(f"{name} is {colour}." for name, colour in named if colour not in name)
    notes = [key] if key else []
    if scale is None:
        notes.append("No scale was read. Heights run from 0, the lowest point, to 1, the highest.")
    return Chart(
        kind="Line chart" if len(curves) == 1 else f"Line chart of {len(curves)} lines",
        title=find_title(labels, min(plot[1], axis.box[1] if axis else plot[1]), ink.letter),
        readings=readings,
        notes=notes,
        doubts=[] if scale else ["no_axis_scale"],
    )


def _read(
    curve: Curve,
    series: str,
    names: Sequence[Category],
    nearby: Sequence[Label],
    scale: Scale | None,
    plot: Box,
    ink: Ink,
) -> list[Reading]:
    pitch = median(far.place - near.place for near, far in pairwise(names))
    readings = []
    for name in names:
        reach = min(pitch / 2, 1.5 * ink.letter)
        if not curve.xs[0] - reach <= name.place <= curve.xs[-1] + reach:
            continue
        height = curve.height_at(name.place)
        if scale is None:
            size = (plot[3] - height) / (plot[3] - plot[1])
            readings.append(Reading(name.name, series, f"relative height {size:.2f}", size))
            continue
        size = scale.value(height)
        text = scale.estimate(size)
        for label in nearby:
            x = middle(label.box, X)
            if abs(x - name.place) < reach:
                heights = (height, curve.height_at(x))
                numbers = [scale.confirm(label.text, scale.value(y)) for y in heights]
                if number := numbers[0] or numbers[1]:
                    text, size = number.text, number.value
        readings.append(Reading(name.name, series, text, size))
    return readings


def _numbers_near(curve: Curve, labels: Sequence[Label], letter: int) -> list[Label]:
    return [
        label
        for label in labels
        if any(map(str.isdigit, label.text))
        and curve.xs[0] - letter < middle(label.box, X) < curve.xs[-1] + letter
        and abs(curve.height_at(middle(label.box, X)) - middle(label.box, Y)) < 2.8 * letter
    ]


def _is_value(label: Label, curve: Curve, scale: Scale | None) -> bool:
    height = curve.height_at(middle(label.box, X))
    return bool(scale and scale.confirm(label.text, scale.value(height)))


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


def _series_names(
    canvas: Canvas, ink: Ink, labels: Sequence[Label], curves: Sequence[Curve]
) -> dict[Curve, str]:
    """Take a line's name from the legend, from text in its colour, or from text at its end."""
    legend = read_legend(canvas, ink, labels, [curve.colour for curve in curves])
    words = [label for label in labels if sum(map(str.isalpha, label.text)) >= 2]
    names = {}
    for curve in curves:
        tinted = [label for label in words if _shares_hue(canvas, label, curve)]
        x, y = int(curve.xs[-1]), int(curve.ys[-1])
        end = (x - 6 * ink.letter, y - 2 * ink.letter, x + 10 * ink.letter, y + 2 * ink.letter)
        at_end = [label for label in words if holds(end, label.box)]
        nearest = min(
            text_blocks(tinted, ink.letter) or at_end,
            key=lambda label: abs(middle(label.box, Y) - curve.height_at(middle(label.box, X))),
            default=None,
        )
        label = legend.get(curve.colour, nearest)
        names[curve] = label.text if label else f"{colour_name(curve.colour)} line"
    found = list(names.values())
    return {
        curve: name if found.count(name) == 1 else f"{colour_name(curve.colour)} line"
        for curve, name in names.items()
    }


def _shares_hue(canvas: Canvas, label: Label, curve: Curve) -> bool:
    shade = strongest_colour(canvas, label.box)
    text, line = np.array([shade, curve.colour]) - canvas.backgrounds[-1]
    is_tinted = max(shade) - min(shade) > 20
    return is_tinted and text @ line > SAME_HUE * np.linalg.norm(text) * np.linalg.norm(line)
