"""Separate the text of a chart from its bars, lines, axes and legend swatches."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from vst.images.boxes import X, Y, extent, window
from vst.records import Box
from vst.tools.measure.canvas import Canvas, Colour
from vst.tools.morphology import Raster, connected_components, dilate, erode, opening, true_runs

# The minimum contrast of a pixel that belongs to a letter.
TEXT_CONTRAST = 60


@dataclass(frozen=True)
class FilledArea:
    """A filled area, such as a bar or a slice, that may have text printed on it."""

    colour: Colour
    corners: Sequence[tuple[int, int]]
    rim: int = 1  # how far its outline or its blur reaches inwards, in pixels


@dataclass(frozen=True)
class TextLayer:
    strength: Raster  # 0 where there is no text, whatever the colours of text and background
    font_size: int  # the height of a digit or a capital, in pixels
    swatches: list[Box]  # the colour samples of a legend


def find_text_layer(
    canvas: Canvas, areas: Sequence[FilledArea] = (), curves: Raster | None = None
) -> TextLayer:
    strength = canvas.contrast.copy()
    if curves is not None:
        strength[curves > 0] = 0
    _erase_long_lines(strength)
    _erase_filled_areas(strength, canvas, areas)
    font_size = find_font_size(strength)
    return TextLayer(strength, font_size, _take_swatches(strength, font_size))


def find_font_size(strength: Raster) -> int:
    _, boxes = connected_components(strength > TEXT_CONTRAST)
    heights = sorted(
        extent(box, Y)
        for box in boxes.values()
        if 5 <= extent(box, Y) <= 60 and 2 <= extent(box, X) <= 4 * extent(box, Y)
    )
    # Most letters are lower case, so digits and capitals are in the upper half.
    return round(median(heights[len(heights) // 3 :])) if heights else 10


def long_lines(strength: Raster) -> Raster:
    """Keep only the long horizontal and vertical lines."""
    length = max(30, max(strength.shape) // 14)
    return np.maximum(opening(strength, length, 1), opening(strength, 1, length))


def _erase_filled_areas(strength: Raster, canvas: Canvas, areas: Sequence[FilledArea]) -> None:
    """Erase the filled areas, but keep the text that is printed on them."""
    grey = cv2.cvtColor(canvas.pixels, cv2.COLOR_RGB2GRAY).astype(np.int16)
    printed = np.zeros_like(strength)
    for area in areas:
        mask = np.zeros_like(strength)
        cv2.fillPoly(mask, [np.array(area.corners, np.int32)], (1,))
        strength[dilate(mask, 3, 3) > 0] = 0
        inside = erode(mask, 2 * area.rim, 2 * area.rim) > 0
        lighter = grey[inside] - round(np.dot(area.colour, (0.299, 0.587, 0.114)))
        # White text often has a dark halo, which must not count as text.
        is_light = (lighter > TEXT_CONTRAST).sum() > 0.25 * (lighter < -TEXT_CONTRAST).sum()
        printed[inside] = (1.3 * (lighter if is_light else -lighter)).clip(0, 255)
    np.maximum(strength, printed, out=strength)


def _erase_long_lines(strength: Raster) -> None:
    """Erase axes and grid lines with their tick marks, and keep the letters that they cross."""
    ruling = long_lines(strength)
    strength[(ruling > 20) & (strength < ruling.astype(np.int16) + TEXT_CONTRAST)] = 0
    beside = dilate(ruling > TEXT_CONTRAST, 3, 3)
    parts, boxes = connected_components(strength > TEXT_CONTRAST)
    for part in np.unique(parts[(beside > 0) & (parts > 0)]).tolist():
        if min(extent(boxes[part], X), extent(boxes[part], Y)) <= 2:
            strength[window(boxes[part], 1)] = 0


def _take_swatches(strength: Raster, font_size: int) -> list[Box]:
    """Erase the solid spots and short strokes of a legend, and return their boxes."""
    parts, boxes = connected_components(strength > TEXT_CONTRAST * 0.6)
    swatches = []
    for part, box in boxes.items():
        width, height = extent(box, X), extent(box, Y)
        if width < max(5, 0.55 * font_size, 0.7 * height):
            continue
        mask = parts[window(box)] == part
        values = strength[window(box)]
        core = max(3, round(0.6 * height))
        is_spot = (
            height >= 0.55 * font_size and erode(values > 0.8 * values.max(), core, core).any()
        )
        # Each column of pixels crosses a stroke exactly once, which is not true of a word.
        entries = np.diff((mask & (values > 0.4 * values.max())).astype(np.int8), axis=0, prepend=0)
        is_unbroken = ((entries == 1).sum(axis=0) == 1).mean() > 0.85
        is_horizontal = mask[(height - 1) // 2 : height // 2 + 1].any(axis=0).mean() > 0.9
        is_stroke = width >= max(1.6 * font_size, 1.8 * height) and is_unbroken and is_horizontal
        # The letters of a bold word run together, but its middle row has many stems.
        stems = true_runs(values[height // 2] > 0.75 * values.max())
        is_word = (
            len(stems) >= 4
            and height >= 0.6 * font_size
            and np.median(mask.sum(axis=0)) > height / 2
        )
        if (is_spot or is_stroke) and not is_word:
            strength[window(box, 1)] = 0
            if 2 <= height <= 1.9 * font_size or (
                height == 1 and values.max() > 1.5 * TEXT_CONTRAST
            ):
                swatches.append(box)
    return swatches
