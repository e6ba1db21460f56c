"""Separate the thin strokes of a line chart from its frame, its grid and its text."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from vst.images.boxes import X, Y, extent, size, window
from vst.records import Box
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.text_layer import TEXT_CONTRAST, long_lines
from vst.tools.morphology import (
    Raster,
    closing,
    connected_components,
    dilate,
    erode,
    opening,
)


def find_strokes(canvas: Canvas) -> Raster:
    """Return a mask of the thin strokes, without axes, frames and grid lines."""
    drawn = (canvas.contrast > 0.75 * TEXT_CONTRAST).astype(np.uint8)
    red, green, blue = np.moveaxis(canvas.pixels, 2, 0)
    chroma = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    grey = chroma < 30
    straight = long_lines(drawn)
    # A grey line of data can be level for a while, but it is thicker than a grid line.
    ruled = (straight & (1 - opening(drawn, 3, 3))) | _dashed_lines(drawn & grey)
    drawn[(dilate(ruled, 3, 3) > 0) & grey] = 0
    drawn[dilate(_frames(straight), 3, 3) > 0] = 0
    thickest = max(15, canvas.width // 40)
    drawn[dilate(opening(drawn, thickest, thickest), 5, 5) > 0] = 0
    for box in connected_components(drawn)[1].values():
        if min(size(box)) >= thickest and drawn[window(box)].mean() > 0.7:
            drawn[window(box)] = 0  # a logo
    return drawn


def _frames(straight: Raster) -> Raster:
    """Keep the straight lines, of any colour, that reach the image's edge or enclose the plot."""
    height, width = straight.shape
    upright = dilate(opening(straight, 1, height // 3), 5, 5)
    parts, boxes = connected_components(opening(straight, 29, 1))
    frames = [
        part
        for part, (left, top, right, bottom) in boxes.items()
        if min(left, width - right) <= 2
        or right - left > 0.93 * width
        or (upright[top:bottom, [left, right - 1]].any() and _is_corner(upright, boxes[part]))
    ]
    level = np.isin(parts, frames)
    # An upright stroke that meets none of these is a spike in the data.
    sides, _ = connected_components(upright)
    return (level | (np.isin(sides, sides[level]) & (upright & straight > 0))).astype(np.uint8)


def _is_corner(upright: Raster, line: Box) -> bool:
    """Return whether a level line meets an upright one at that one's end."""
    left, top, right, bottom = line
    rows = [max(0, top - 12), min(len(upright) - 1, bottom + 12)]
    return any(upright[top, x] and not upright[rows, x].all() for x in (left, right - 1))


def _dashed_lines(mask: Raster) -> Raster:
    height, width = mask.shape
    thin = mask & (1 - opening(mask, 3, 3))
    return opening(closing(thin, 7, 1), width // 3, 1) | opening(
        closing(thin, 1, 7), 1, height // 3
    )


def without_text(mask: Raster, font_size: int) -> Raster:
    """Erase letters, rows of stems such as "ill", and the small marks beside them."""
    parts, boxes = connected_components(mask)
    small, letters = [], []
    stems = defaultdict(list)  # by the row on which they stand
    for part, box in boxes.items():
        width, height = size(box)
        if height > 2.2 * font_size or width > 20 * font_size:
            continue
        piece = parts[window(box)] == part
        if height >= 0.55 * font_size and _is_letter(piece):
            letters.append(part)
        elif max(width, height) <= 1.5 * font_size and not _has_dot(piece, font_size):
            small.append(part)
            if height >= 0.55 * font_size and width < 0.7 * height:
                stems[box[3]].append(part)
    for row in stems.values():
        lefts = np.array([boxes[part][0] for part in row])
        neighbours = (np.abs(lefts - lefts[:, None]) <= font_size).sum(axis=0)
        letters += np.compress(neighbours >= 3, row).tolist()
    is_text, is_small = np.zeros((2, len(boxes) + 1), bool)
    is_text[letters], is_small[small] = True, True
    drawn = mask > 0
    numbers, text = parts[drawn], np.zeros_like(mask)
    for _ in range(4):
        text[drawn] = is_text[numbers]
        beside = numbers[dilate(text, round(1.2 * font_size), 1)[drawn] > 0]
        is_text[beside] |= is_small[beside]
    text[drawn] = is_text[numbers]
    return mask - text


def without_initial(hue: Raster, text: Raster, font_size: int) -> Raster:
    """Cut off the first letter of a name where it touches the end of its line."""
    parts, boxes = connected_components(hue)
    for part, (left, _, right, _) in boxes.items():
        start = right - round(2.5 * font_size)
        if start <= left:
            continue
        y = int((parts[:, right - 1] == part).argmax())
        beside = text[window((right, y - font_size, right + 3 * font_size, y + font_size))]
        if not beside[:, : font_size // 2 + 1].any():
            continue
        band = np.flatnonzero(beside.any(axis=1)) + max(0, y - font_size)
        columns = [np.flatnonzero(parts[:, x] == part) for x in range(start, right)]
        for at in range(2, len(columns)):
            earlier, before, here = columns[at - 2 : at + 1]
            # From one column to the next, a line moves about as far as it did before.
            step = abs(before.mean() - earlier.mean()) + 2.5
            jumps = here[0] < before[0] - step or here[-1] > before[-1] + step
            rest = np.concatenate(columns[at:])
            if jumps and band[0] - 4 <= rest.min() and rest.max() <= band[-1] + 4:
                letter = parts[:, start + at - 1 : right] == part
                if not erode(letter, 5, 5).any():  # or else it is the line's last marker
                    hue[:, start + at - 1 : right][letter] = 0
                break
    return hue


def _is_letter(piece: NDArray[np.bool_]) -> bool:
    """A ring is a marker, although a column meets it twice."""
    is_crossed_often = count_crossings(piece) >= 1.3
    if not is_crossed_often or piece.shape[1] < piece.shape[0] - 1:
        return is_crossed_often
    _, blanks = connected_components(np.pad(~piece, 1, constant_values=True))
    holes = [size(box) for box in blanks.values() if box[0]]
    return not (len(holes) == 1 and min(holes[0]) >= max(4, max(holes[0]) - 1))


def long_parts(mask: Raster, length: int, font_size: int) -> Raster:
    """Keep the long parts of a mask that are neither text nor a legend's swatch."""
    parts, boxes = connected_components(closing(mask, 5, 5))
    kept = []
    for part, box in boxes.items():
        width, height = extent(box, X), extent(box, Y)
        if max(width, height) < length:
            continue
        piece = (parts[window(box)] == part) & (mask[window(box)] > 0)
        is_swatch = width < 5 * font_size and abs(piece[:, 0].argmax() - piece[:, -1].argmax()) < 2
        is_thin = piece.sum() < 0.6 * font_size * width and count_crossings(piece) < 1.25
        is_prose = count_crossings(piece) > 3 and piece.mean() > 0.2
        if (height > 3 * font_size and not is_prose) or (is_thin and not is_swatch):
            kept.append(part)
    return np.isin(parts, kept).astype(np.uint8) & mask


def count_crossings(piece: NDArray[np.bool_]) -> float:
    """Count how often a column meets the piece: once for a line, and more often for a letter."""
    entries = np.diff(piece.astype(np.int8), axis=0, prepend=0) == 1
    return float(entries.sum() / piece.any(axis=0).sum())


def _has_dot(piece: NDArray[np.bool_], font_size: int) -> bool:
    core = max(5, font_size // 2)
    return is_dot(piece) or bool(erode(piece, core, core).any())


def is_dot(piece: NDArray[np.bool_]) -> bool:
    height, width = piece.shape
    is_round = abs(width - height) <= 1 and 0.65 < piece.mean() < 0.95
    return is_round and width >= 4 and count_crossings(piece) == count_crossings(piece.T) == 1
