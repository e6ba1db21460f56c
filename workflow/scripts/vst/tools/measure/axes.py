"""Fit the scale that turns a position into a value, although some tick labels are misread."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import inf
from statistics import linear_regression, median_low, mode
from typing import TypeVar

import numpy as np

from vst.images.boxes import Direction, X, Y, across, extent, gap, middle, span, union
from vst.records import Box
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.labels import Label, find_phrases
from vst.tools.measure.numbers import (
    MULTIPLES,
    Number,
    parse_number,
    rounded,
    with_point_restored,
)
from vst.tools.measure.text_layer import TextLayer
from vst.tools.morphology import true_runs

Key = TypeVar("Key")

# How far, in pixels, a mark may lie from where its printed value puts it.
TOLERANCE = 2.5
# A measurement is good to about 0.75 pixels, which is 5% of this length.
ROUGH_PIXELS = 15


@dataclass(frozen=True)
class Scale:
    slope: float  # value per pixel
    offset: float
    currency: str = ""
    unit: str = ""
    multiple: str = ""

    def value(self, position: float) -> float:
        return self.slope * position + self.offset

    def position(self, value: float) -> float:
        return (value - self.offset) / self.slope

    def zeroed_at(self, position: float) -> "Scale":
        return replace(self, offset=-self.slope * position)

    def estimate(self, value: float) -> str:
        factor = MULTIPLES.get(self.multiple, 1)
        digits = rounded(value / factor, abs(self.slope) / factor)
        multiple = f" {self.multiple}" if self.multiple[1:] else self.multiple
        return f"about {self.currency}{digits}{multiple}{self.unit}"

    def is_rough(self, value: float) -> bool:
        """Return whether a measured value may be more than 5% off."""
        return abs(value / self.slope) < ROUGH_PIXELS

    def in_units_of(self, numbers: Sequence[Number]) -> "Scale":
        return replace(
            self,
            currency=mode(number.currency for number in numbers),
            unit=mode(number.unit for number in numbers),
            multiple=mode(number.multiple for number in numbers),
        )

    def confirm(self, text: str, measured: float, slack: float = 0) -> Number | None:
        """Return the printed number if it agrees with the measurement, within `slack` pixels."""
        allowed = (TOLERANCE + slack) * abs(self.slope) + 0.005 * abs(measured)
        for number in filter(None, [parse_number(text), *with_point_restored(text)]):
            is_misread = len(number.unit) == 1 and number.unit.isalpha() and not self.unit
            # A last digit that OCR took for a letter would pass for a unit.
            if not is_misread and abs(number.value - measured) <= allowed + number.precision / 2:
                return number
        return None


@dataclass(frozen=True)
class Axis:
    scale: Scale
    labels: list[Label]  # all labels along the axis, including misread ones
    fitted: int  # how many of them the scale agrees with
    factor: float = 1  # multiplies the labels, as "1e6" at the end of an axis does

    @property
    def box(self) -> Box:
        return union(label.box for label in self.labels)


def plausible(confirmed: dict[Key, tuple[Label, Number]]) -> dict[Key, tuple[Label, Number]]:
    """Drop a number whose restored point gives it more decimals than the others have."""
    exact = [number.precision for label, number in confirmed.values() if label.number == number]
    finest = min(exact, default=0)
    return {key: pair for key, pair in confirmed.items() if pair[1].precision >= finest}


def find_axis(labels: Sequence[Label], plot: Box, along: Direction, font_size: int) -> Axis | None:
    """Find the tick labels beside `plot` whose values grow to the right, or upwards."""
    side = across(along)
    near, far = span(plot, side)
    axes = [
        axis
        for row in _aligned(labels, side, font_size)
        if (axis := _as_axis(row, along, font_size)) and gap(axis.box, plot, along) < 2 * font_size
    ]
    beside = [axis for axis in axes if not near + font_size / 2 < middle(axis.box, side) < far - 2]
    if not beside:
        return None
    best = max(beside, key=lambda axis: (axis.fitted, -gap(axis.box, plot, side)))
    for other in axes:
        is_apart = gap(other.box, best.box, side) > 0.3 * (far - near)
        is_certain = other in beside or other.fitted >= 4
        if is_apart and is_certain and abs(other.scale.slope / best.scale.slope - 1) > 0.02:
            # With two axes or two panels, nothing says which scale a mark belongs to.
            return None
    factor = _common_factor(labels, best, font_size)
    scale = replace(best.scale, slope=best.scale.slope * factor, offset=best.scale.offset * factor)
    return replace(best, scale=scale, factor=factor)


def may_have_axis(layer: TextLayer, edge: int) -> bool:
    """Return whether short phrases are evenly spaced to the left of `edge`. This needs no OCR."""
    phrases = find_phrases(layer.strength[:, : edge + layer.font_size], layer.font_size)
    short = [box for box in phrases if extent(box, X) < 10 * layer.font_size]
    for seed in short:
        column = [box for box in short if _offset(box, seed, X) <= 0.5 * layer.font_size]
        steps = np.diff(sorted(middle(box, Y) for box in column))
        if ((np.abs(np.diff(steps)) <= 2) & (steps[1:] > 2 * layer.font_size)).any():
            return True
    return False


def on_grid(axis: Axis, canvas: Canvas, plot: Box, font_size: int) -> Scale:
    """Align a vertical axis's scale with the grid lines, because labels may sit above them."""
    grey = canvas.pixels[:, plot[0] : plot[2]].mean(axis=2)
    above, below = grey[2:-2] - grey[:-4], grey[2:-2] - grey[4:]
    ridges = (above * below > 0) * np.minimum(np.abs(above), np.abs(below))
    strength = np.pad(np.percentile(ridges, 65, axis=1), 2)
    lines = [
        float(np.average(np.arange(start, end) + 0.5, weights=strength[start:end]))
        for start, end in true_runs(strength > 4)
    ]
    ticks = [
        axis.scale.position(label.number.value * axis.factor)
        for label in axis.labels
        if label.number
    ]
    offsets = [min((line - tick for line in lines), key=abs, default=inf) for tick in ticks]
    shift = median_low(offsets)
    agreeing = sum(abs(offset - shift) <= 1.5 for offset in offsets)
    if abs(shift) > 1.4 * font_size or agreeing < 0.6 * len(ticks):
        return axis.scale
    return axis.scale.zeroed_at(axis.scale.position(0) + shift)


def fit_scale(
    points: Sequence[tuple[float, Number]], sign: int, tolerance: float
) -> tuple[Scale, int] | None:
    """Fit the line through the most (position, number) points. Also return how many it meets."""
    best: list[tuple[float, Number]] = []
    for (position, number), (other_position, other) in combinations(points[:40], 2):
        if abs(other_position - position) < 2 * tolerance:
            continue
        slope = (other.value - number.value) / (other_position - position)
        if slope * sign > 0:
            line = Scale(slope, number.value - slope * position)
            met = [(at, n) for at, n in points if abs(line.position(n.value) - at) <= tolerance]
            best = max(best, met, key=_distinct)
    if not best:
        return None
    numbers = [number for _, number in best]
    slope, offset = linear_regression([at for at, _ in best], [n.value for n in numbers])
    if slope * sign <= 0:
        return None
    return Scale(slope, offset).in_units_of(numbers), _distinct(best)


def _as_axis(row: list[Label], along: Direction, font_size: int) -> Axis | None:
    ticks = [(middle(label.box, along), label.number) for label in row if label.number]
    fit = fit_scale(ticks, 1 if along == X else -1, max(1.5, 0.2 * font_size))
    if fit is None or fit[1] < max(3, 0.5 * len(ticks)):
        return None
    # OCR reads the powers of ten on a logarithmic axis as 101, 102, 103.
    is_logarithmic = all(re.fullmatch(r"10\d?", number.text) for _, number in ticks)
    scale, fitted = fit
    met = sorted(at for at, number in ticks if abs(scale.position(number.value) - at) <= 3)
    step = max(1.0, min(np.diff(met), default=1.0))

    def belongs(label: Label) -> bool:
        """The first name of the other axis may be in line with this one's labels."""
        beyond = max(met[0] - middle(label.box, along), middle(label.box, along) - met[-1])
        is_next = abs(beyond - step * round(beyond / step)) <= 3 and not re.fullmatch(
            r"\w\d{3}", label.text
        )
        return beyond <= 3 or is_next

    return None if is_logarithmic or not met else Axis(scale, list(filter(belongs, row)), fitted)


def _common_factor(labels: Sequence[Label], axis: Axis, font_size: int) -> float:
    """Read a factor such as "1e6", which matplotlib sets at the end of an axis."""
    for label in labels:
        match = re.fullmatch(r"[1lI]e([-−+]?\d\d?)", label.text)
        if match and max(gap(label.box, axis.box, way) for way in (X, Y)) < 10 * font_size:
            return 10.0 ** int(match[1].replace("−", "-"))
    return 1


def _distinct(points: Sequence[tuple[float, Number]]) -> int:
    return len({number.value for _, number in points})


def _aligned(labels: Sequence[Label], side: Direction, font_size: int) -> list[list[Label]]:
    """Return the rows, or the columns, of labels that share an edge or a centre with a number."""
    rows = []
    for seed in (label for label in labels if label.number):
        row = [label for label in labels if _offset(label.box, seed.box, side) <= 0.5 * font_size]
        if len(row) >= 3 and row not in rows:
            rows.append(row)
    return rows


def _offset(one: Box, other: Box, side: Direction) -> float:
    near, far = (a - b for a, b in zip(span(one, side), span(other, side), strict=True))
    return min(abs(near), abs(far), abs(near + far) / 2)
