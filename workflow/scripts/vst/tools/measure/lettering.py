"""The lettering of a chart, parted from its marks, rules and legend keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from vst.images.boxes import X, Y, extent, window
from vst.records import Box
from vst.tools.masks import Raster, components, grown, opened, shrunk
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.colours import Colour

# The least contrast of a pixel that belongs to a letter.
INKED = 60


@dataclass(frozen=True)
class Mark:
    """A filled area, such as a bar or a slice, that may have text printed on it."""

    colour: Colour
    corners: Sequence[tuple[int, int]]
    rim: int = 1  # how far its outline or its blur reaches inwards, in pixels


@dataclass(frozen=True)
class Lettering:
    strength: Raster  # 0 where nothing is printed, whatever the colours of text and ground
    letter: int  # the height of a digit or a capital, in pixels
    keys: list[Box]  # the swatches of a legend


def find_lettering(
    canvas: Canvas, marks: Sequence[Mark] = (), curves: Raster | None = None
) -> Lettering:
    strength = canvas.contrast.copy()
    if curves is not None:
        strength[curves > 0] = 0
    _erase_rules(strength)
    _lift_off_marks(strength, canvas, marks)
    letter = letter_height(strength)
    return Lettering(strength, letter, _take_keys(strength, letter))


def letter_height(strength: Raster) -> int:
    _, boxes = components(strength > INKED)
    heights = sorted(
        extent(box, Y)
        for box in boxes.values()
        if 5 <= extent(box, Y) <= 60 and 2 <= extent(box, X) <= 4 * extent(box, Y)
    )
    # Most letters are lower case, so digits and capitals are in the upper half.
    return round(median(heights[len(heights) // 3 :])) if heights else 10


def rules(strength: Raster) -> Raster:
    """Keep the long level or upright lines."""
    length = max(30, max(strength.shape) // 14)
    return np.maximum(opened(strength, length, 1), opened(strength, 1, length))


def _lift_off_marks(strength: Raster, canvas: Canvas, marks: Sequence[Mark]) -> None:
    """Blank the marks, but for what is printed on them."""
    grey = cv2.cvtColor(canvas.pixels, cv2.COLOR_RGB2GRAY).astype(np.int16)
    printed = np.zeros_like(strength)
    for mark in marks:
        mask = np.zeros_like(strength)
        cv2.fillPoly(mask, [np.array(mark.corners, np.int32)], (1,))
        strength[grown(mask, 3, 3) > 0] = 0
        inside = shrunk(mask, 2 * mark.rim, 2 * mark.rim) > 0
        lighter = grey[inside] - round(np.dot(mark.colour, (0.299, 0.587, 0.114)))
        # White text often has a dark halo, which must not count as ink.
        is_light = (lighter > INKED).sum() > 0.25 * (lighter < -INKED).sum()
        printed[inside] = (1.3 * (lighter if is_light else -lighter)).clip(0, 255)
    np.maximum(strength, printed, out=strength)


def _erase_rules(strength: Raster) -> None:
    """Erase axes and grid lines with their tick marks, and keep the letters that they cross."""
    ruling = rules(strength)
    strength[(ruling > 20) & (strength < ruling.astype(np.int16) + INKED)] = 0
    beside = grown(ruling > INKED, 3, 3)
    parts, boxes = components(strength > INKED)
    for part in np.unique(parts[(beside > 0) & (parts > 0)]).tolist():
        if min(extent(boxes[part], X), extent(boxes[part], Y)) <= 2:
            strength[window(boxes[part], 1)] = 0


def _take_keys(strength: Raster, letter: int) -> list[Box]:
    """Erase the solid spots and short strokes of a legend, and give their places."""
    parts, boxes = components(strength > INKED * 0.6)
    keys = []
    for part, box in boxes.items():
        width, height = extent(box, X), extent(box, Y)
        if width < max(5, 0.55 * letter, 0.7 * height):
            continue
        mask = parts[window(box)] == part
        values = strength[window(box)]
        core = max(3, round(0.6 * height))
        is_spot = height >= 0.55 * letter and shrunk(values > 0.8 * values.max(), core, core).any()
        # A stroke is met once in every column, which no word is.
        entries = np.diff((mask & (values > 0.4 * values.max())).astype(np.int8), axis=0, prepend=0)
        is_unbroken = ((entries == 1).sum(axis=0) == 1).mean() > 0.85
        is_level = mask[(height - 1) // 2 : height // 2 + 1].any(axis=0).mean() > 0.9
        is_stroke = width >= max(1.6 * letter, 1.8 * height) and is_unbroken and is_level
        if is_spot or is_stroke:
            strength[window(box, 1)] = 0
            if 2 <= height <= 1.9 * letter or (height == 1 and values.max() > 1.5 * INKED):
                keys.append(box)
    return keys
