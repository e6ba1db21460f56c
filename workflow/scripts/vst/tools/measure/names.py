"""The names of a chart's categories (horizontal, wrapped or slanted)."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from vst.images.boxes import X, Y, contains_centre, gap, middle
from vst.records import Box
from vst.tools.measure.axes import Scale, fit_scale
from vst.tools.measure.labels import (
    Label,
    find_phrases,
    join_labels,
    read_phrases,
    text_blocks,
    text_lines,
)
from vst.tools.measure.numbers import YEAR, parse_number
from vst.tools.measure.text_layer import TEXT_CONTRAST, TextLayer
from vst.tools.morphology import Raster, closing, opening, true_runs
from vst.tools.page import Page

# The slants that are tried, in degrees anticlockwise.
SLANTS = (0, 30, 45, 60, 90, -30, -45)
SPLIT_YEAR = re.compile(r"\b(19\d|20[0-3]) (\d)\b")


@dataclass(frozen=True)
class Category:
    name: str
    position: float  # along the category axis
    is_sure: bool = True


def names_beside(
    labels: Sequence[Label], positions: Sequence[float], pitch: float, edge: int, font_size: int
) -> list[Category]:
    """Read the names to the left of `edge`, for horizontal bars centred at `positions`."""
    left = [label for label in labels if middle(label.box, X) < edge]
    lines = [line for line in text_lines(left, 1.5 * font_size) if line.box[2] <= edge + font_size]
    found = []
    for position in positions:
        near = [line for line in lines if abs(middle(line.box, Y) - position) < pitch / 2]
        blocks = [
            block
            for block in text_blocks(near, font_size)
            if abs(middle(block.box, Y) - position) < max(font_size, pitch / 4)
        ]
        if blocks:
            name = max(blocks, key=lambda block: block.box[2])
            found.append(Category(name.text, position, name.is_sure))
    return _corrected(found)


def names_below(
    page: Page, layer: TextLayer, labels: Sequence[Label], plot: Box, positions: Sequence[float]
) -> list[Category]:
    """Read the first band of text under `plot`. Names are expected at `positions`."""
    left, _, right, floor = plot
    mask = layer.strength > TEXT_CONTRAST
    if floor >= len(mask):
        return []
    rows = closing(np.max(mask[floor:, left:right], axis=1, keepdims=True), 1, 3)[:, 0] > 0
    for start, end in true_runs(rows):
        top, bottom = floor + start, floor + end
        columns = np.flatnonzero(mask[top:bottom, left:right].any(axis=0))
        if end - start < 0.6 * layer.font_size or np.ptp(columns) < 0.4 * (right - left):
            continue
        strip = layer.strength[max(0, top - 1) : bottom + 1]
        slant = _slant(strip, layer.font_size) if end - start > 1.7 * layer.font_size else 0
        if slant not in (0, 90):
            # The outer names run on beside the plot.
            reach = end - start
            wide = mask[top:, max(0, left - reach) : right + reach * (slant < 0)]
            bottom = (
                top + true_runs(closing(np.max(wide, axis=1, keepdims=True), 1, 3)[:, 0] > 0)[0][1]
            )
            strip = layer.strength[max(0, top - 1) : bottom + 1]
        if slant == 90:
            # The spaces of vertical names can line up, and so cut the band.
            spaced = closing(rows[start:, None], 1, round(1.5 * layer.font_size))[:, 0] > 0
            strip = layer.strength[max(0, top - 1) : top + true_runs(spaced)[0][1] + 1]
        if slant:
            return _corrected(_slanted_names(page, strip, slant, layer.font_size, positions))
        band = (0, top, mask.shape[1], bottom)
        first = [label for label in labels if contains_centre(band, label.box)]
        positions_read = [middle(label.box, X) for label in first if left < label.box[2]]
        if positions_read and np.ptp(positions_read) > 0.3 * (right - left):
            return _corrected(_horizontal_names(first, labels, layer.font_size))
    return []


def _horizontal_names(
    first: Sequence[Label], labels: Sequence[Label], font_size: int
) -> list[Category]:
    """Add to each label of the first line the lines that are centred under it."""
    names: list[Label] = []
    for label in sorted(labels, key=lambda label: label.box[1]):
        for index, name in enumerate(names):
            is_centred = abs(middle(name.box, X) - middle(label.box, X)) < 0.6 * font_size
            space = gap(name.box, label.box, Y)
            # A line with no tall letter leaves a wider space above it.
            is_next = space < 0.8 * font_size or label.box[3] - name.box[3] < 1.8 * font_size
            if is_centred and is_next and space >= -2:
                names[index] = join_labels([name, label])
                break
        else:
            if label in first:
                names.append(label)
    names.sort(key=lambda name: name.box[0])
    return [Category(name.text, middle(name.box, X), name.is_sure) for name in names]


def _slant(strip: Raster, font_size: int) -> int:
    """Find the direction in which letters join up into the longest runs."""

    def joined_pixels(slant: int, space: float) -> float:
        mask = _rotated(strip, slant)[0] > TEXT_CONTRAST
        long_runs = opening(closing(mask, round(space * font_size), 1), round(2.2 * font_size), 1)
        return float(long_runs.sum()) * (1 if slant else 1.3)

    # Short words join up only over their spaces.
    return max(SLANTS, key=lambda slant: (joined_pixels(slant, 0.5), joined_pixels(slant, 1)))


def _rotated(strip: Raster, slant: int, zoom: int = 1) -> tuple[Raster, NDArray[np.float64]]:
    """Rotate slanted text to the horizontal. Also return the inverse matrix."""
    height, width = strip.shape
    matrix = cv2.getRotationMatrix2D((0, 0), -slant, zoom)
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ matrix[:, :2].T
    matrix[:, 2] = -corners.min(axis=0)
    size = np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()
    rotated = cv2.warpAffine(strip, matrix, size, flags=cv2.INTER_CUBIC)
    return np.asarray(rotated, np.uint8), np.asarray(cv2.invertAffineTransform(matrix), np.float64)


def _slanted_names(
    page: Page, strip: Raster, slant: int, font_size: int, positions: Sequence[float]
) -> list[Category]:
    # Small text blurs if it is rotated without being enlarged.
    zoom = 3 if font_size < 14 else 1
    rotated, back = _rotated(strip, slant, zoom)
    labels = read_phrases(page, rotated, find_phrases(rotated, font_size * zoom))
    lines = text_lines(labels, 3 * font_size * zoom)
    # Either the upper end or the middle of a slanted name is at its tick.
    readings: list[list[Category]] = [[], []]
    for line in lines:
        upper_end = line.box[2] if slant > 0 else line.box[0]
        for reading, x in zip(readings, (upper_end, middle(line.box, X)), strict=True):
            position = float(back[0] @ (x, middle(line.box, Y), 1))
            reading.append(Category(line.text, position, line.is_sure))

    def misfit(reading: list[Category]) -> float:
        return sum(min(abs(name.position - position) for name in reading) for position in positions)

    return sorted(min(readings, key=misfit), key=lambda name: name.position) if lines else []


def _corrected(names: list[Category]) -> list[Category]:
    """Correct the usual misreadings of quarters, and of a year in a run of years."""
    names = [
        replace(one, name=name, is_sure=True) if name != one.name else one
        for one in names
        for name in [
            re.sub(
                r"(?<![A-Za-z])([QHS])(?:[iIl]\b|[\])]$)",
                r"\g<1>1",
                SPLIT_YEAR.sub(r"\1\2", one.name),
            )
        ]
    ]
    years = [0, *map(year_of, names), 0]
    scale = year_scale(names)
    for index, one in enumerate(names):
        before, year, after = years[index : index + 3]
        expected = round(scale.value(one.position)) if scale else 0
        if before and abs(after - before) == 2 and sum(map(bool, years)) > len(names) / 2:
            expected = (before + after) // 2
        elif not scale or Levenshtein.distance(one.name, str(expected)) > 2:
            continue
        elif year and year != expected:
            # An axis may skip years, but it keeps their order.
            steps = [(b - a) * scale.slope for a, b in ((before, year), (year, after)) if a and b]
            is_slip = (
                Levenshtein.distance(str(year), str(expected)) == 1 < abs(year - expected) / 20
            )
            if all(step > 0 for step in steps) and not is_slip:
                continue
        elif abs(scale.position(expected) - one.position) > 3 or len(one.name) < 3:
            continue
        is_right = year == expected or f"{expected} " in one.name
        names[index] = Category(one.name if is_right else str(expected), one.position)
    return names


def year_scale(names: Sequence[Category]) -> Scale | None:
    """Return the scale from position to year, if most names are years that fit one."""
    years = [
        (one.position, n) for one in names if year_of(one) and (n := parse_number(one.name[:4]))
    ]
    fits = [fit for sign in (1, -1) if (fit := fit_scale(years, sign, 3))]
    return next(
        (scale for scale, met in fits if met >= max(min(3, len(names)), 0.6 * len(names))), None
    )


def with_other_years(names: Sequence[Category], left: float, right: float) -> list[Category]:
    """Add the years from `left` to `right` that an axis of years leaves without a name."""
    scale = year_scale(names)
    if not scale or abs(scale.slope) > 1 / 3:
        return list(names)
    named = set(map(year_of, names))
    # Where the axis jumps, the years before the jump are not on its scale.
    jumps = [one.position for one in names if abs(scale.position(year_of(one)) - one.position) > 6]
    first, last = sorted((scale.value(left), scale.value(right)))
    others = []
    for year in set(range(math.ceil(first), math.floor(last) + 1)) - named:
        position = scale.position(year)
        before = max((one.position for one in names if one.position < position + 3), default=None)
        after = min((one.position for one in names if one.position > position - 3), default=None)
        if before not in jumps and after not in jumps:
            others.append(Category(str(year), position))
    return sorted([*names, *others], key=lambda one: one.position)


def year_of(category: Category) -> int:
    """A mark may follow the year, as in "2021*"."""
    return int(category.name[:4]) if re.fullmatch(rf"{YEAR.pattern}\W*", category.name) else 0
