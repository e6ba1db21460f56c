"""The names along a chart's category axis: level, wrapped or slanted."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from vst.images.boxes import X, Y, gap, holds, middle
from vst.records import Box
from vst.tools.masks import Raster, closed, opened, runs
from vst.tools.measure.labels import (
    Label,
    find_phrases,
    joined,
    read_phrases,
    text_blocks,
    text_lines,
)
from vst.tools.measure.lettering import INKED, Lettering
from vst.tools.measure.numbers import YEAR
from vst.tools.page import Page

# The slants that are tried, in degrees anticlockwise.
SLANTS = (0, 30, 45, 60, 90, -30, -45)


@dataclass(frozen=True)
class Category:
    name: str
    place: float  # along the category axis


def names_beside(
    labels: Sequence[Label], places: Sequence[float], pitch: float, edge: int, letter: int
) -> list[Category]:
    """Read the names to the left of `edge`, for horizontal bars whose centres are at `places`."""
    left = [label for label in labels if middle(label.box, X) < edge]
    lines = [line for line in text_lines(left, 1.5 * letter) if line.box[2] <= edge + letter]
    found = []
    for place in places:
        near = [line for line in lines if abs(middle(line.box, Y) - place) < pitch / 2]
        blocks = [
            block
            for block in text_blocks(near, letter)
            if abs(middle(block.box, Y) - place) < max(letter, pitch / 4)
        ]
        if blocks:
            found.append(Category(max(blocks, key=lambda block: block.box[2]).text, place))
    return _years_mended(found)


def names_below(
    page: Page, ink: Lettering, labels: Sequence[Label], plot: Box, places: Sequence[float]
) -> list[Category]:
    """Read the first band of text under `plot`. `places` are where names are expected."""
    left, _, right, floor = plot
    inked = ink.strength > INKED
    if floor >= len(inked):
        return []
    rows = closed(np.max(inked[floor:, left:right], axis=1, keepdims=True), 1, 3)[:, 0] > 0
    for start, end in runs(rows):
        top, bottom = floor + start, floor + end
        columns = np.flatnonzero(inked[top:bottom, left:right].any(axis=0))
        if end - start < 0.6 * ink.letter or np.ptp(columns) < 0.4 * (right - left):
            continue
        strip = ink.strength[max(0, top - 1) : bottom + 1]
        slant = _slant(strip, ink.letter) if end - start > 1.7 * ink.letter else 0
        if slant == 90:
            # The spaces of upright names can line up, and so cut the band.
            spaced = closed(rows[start:, None], 1, round(1.5 * ink.letter))[:, 0] > 0
            strip = ink.strength[max(0, top - 1) : top + runs(spaced)[0][1] + 1]
        if slant:
            return _years_mended(_slanted(page, strip, slant, ink.letter, places))
        band = (0, top, inked.shape[1], bottom)
        first = [label for label in labels if holds(band, label.box)]
        places_read = [middle(label.box, X) for label in first if left < label.box[2]]
        if places_read and np.ptp(places_read) > 0.3 * (right - left):
            return _years_mended(_level(first, labels, ink.letter))
    return []


def _level(first: Sequence[Label], labels: Sequence[Label], letter: int) -> list[Category]:
    """Add to each label of the first line the lines that are centred under it."""
    names: list[Label] = []
    for label in sorted(labels, key=lambda label: label.box[1]):
        for place, name in enumerate(names):
            is_centred = abs(middle(name.box, X) - middle(label.box, X)) < 0.6 * letter
            space = gap(name.box, label.box, Y)
            # A line with no tall letter leaves a wider space above it.
            is_next = space < 0.8 * letter or label.box[3] - name.box[3] < 1.8 * letter
            if is_centred and is_next and space >= -2:
                names[place] = joined([name, label])
                break
        else:
            if label in first:
                names.append(label)
    names.sort(key=lambda name: name.box[0])
    return [Category(name.text, middle(name.box, X)) for name in names]


def _slant(strip: Raster, letter: int) -> int:
    """Find the direction in which letters join up into the longest runs."""

    def joined_ink(slant: int) -> float:
        mask = _turned(strip, slant)[0] > INKED
        long_runs = opened(closed(mask, round(0.5 * letter), 1), round(2.2 * letter), 1)
        return float(long_runs.sum()) * (1 if slant else 1.3)

    return max(SLANTS, key=joined_ink)


def _turned(strip: Raster, slant: int, zoom: int = 1) -> tuple[Raster, NDArray[np.float64]]:
    """Turn slanted text level. Also give the matrix that leads back."""
    height, width = strip.shape
    matrix = cv2.getRotationMatrix2D((0, 0), -slant, zoom)
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ matrix[:, :2].T
    matrix[:, 2] = -corners.min(axis=0)
    size = np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()
    turned = cv2.warpAffine(strip, matrix, size, flags=cv2.INTER_CUBIC)
    return np.asarray(turned, np.uint8), np.asarray(cv2.invertAffineTransform(matrix), np.float64)


def _slanted(
    page: Page, strip: Raster, slant: int, letter: int, places: Sequence[float]
) -> list[Category]:
    # Small text that is turned at its own size blurs.
    zoom = 3 if letter < 14 else 1
    turned, back = _turned(strip, slant, zoom)
    labels = read_phrases(page, turned, find_phrases(turned, letter * zoom))
    lines = text_lines(labels, 1.2 * letter * zoom)
    # A slanted name hangs from its tick either by its upper end or by its middle.
    readings: list[list[Category]] = [[], []]
    for line in lines:
        upper_end = line.box[2] if slant > 0 else line.box[0]
        for reading, x in zip(readings, (upper_end, middle(line.box, X)), strict=True):
            reading.append(Category(line.text, float(back[0] @ (x, middle(line.box, Y), 1))))

    def misfit(reading: list[Category]) -> float:
        return sum(min(abs(name.place - place) for name in reading) for place in places)

    return sorted(min(readings, key=misfit), key=lambda name: name.place) if lines else []


def _years_mended(names: list[Category]) -> list[Category]:
    """Between 2011 and 2013 in a run of years, a name that is not read as 2012 is misread."""
    years = [_year(name) for name in names]
    mended = list(names)
    for place in range(1, len(names) - 1):
        before, after = years[place - 1], years[place + 1]
        is_run = before and abs(after - before) == 2 and sum(map(bool, years)) > len(years) / 2
        year = str((before + after) // 2)
        if is_run and year not in names[place].name:
            mended[place] = Category(year, names[place].place)
    return mended


def with_years_between(names: Sequence[Category]) -> list[Category]:
    """Add the years that an axis leaves out between those that it names."""
    filled = list(names[:1])
    for near, far in pairwise(names):
        first, last = _year(near), _year(far)
        for year in range(first + 1, last) if first and last else ():
            share = (year - first) / (last - first)
            filled.append(Category(str(year), near.place + share * (far.place - near.place)))
        filled.append(far)
    return filled


def _year(category: Category) -> int:
    return int(category.name) if YEAR.fullmatch(category.name) else 0
