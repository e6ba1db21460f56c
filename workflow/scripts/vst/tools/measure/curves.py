"""Find the lines of a line chart: thin strokes of one colour that run from left to right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vst.records import Box
from vst.tools.measure.boxes import (
    Raster,
    X,
    Y,
    closed,
    components,
    extent,
    grown,
    opened,
    runs,
    window,
)
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.colours import Colour
from vst.tools.measure.ink import INKED, letter_height, rules

MOST_CURVES = 8
# The least cosine between two pixels' departures from the background, for them to share a hue.
SAME_HUE = 0.988


@dataclass(frozen=True, eq=False)
class Curve:
    colour: Colour
    xs: NDArray[np.float64]
    ys: NDArray[np.float64]
    mask: Raster

    @property
    def box(self) -> Box:
        return (int(self.xs[0]), int(self.ys.min()), int(self.xs[-1]) + 1, int(self.ys.max()) + 1)

    def height_at(self, x: float) -> float:
        return float(np.interp(x, self.xs, self.ys))


def find_curves(canvas: Canvas) -> list[Curve]:
    letter = letter_height(canvas.contrast)
    strokes = _strokes(canvas)
    rows, columns = np.nonzero(strokes)
    pixels = canvas.pixels[rows, columns].astype(np.float32)
    hues = pixels - canvas.backgrounds[-1]
    hues /= np.linalg.norm(hues, axis=1, keepdims=True) + 1e-6
    seeds = _long_parts(closed(strokes, 5, 3), canvas.width // 8, letter)[rows, columns] > 0
    curves = []
    for _ in range(MOST_CURVES):
        if seeds.sum() < canvas.width / 6:
            break
        sample = hues[seeds][:: max(1, seeds.sum() // 200)]
        commonest = sample[(sample @ sample.T > 0.997).sum(axis=1).argmax()]
        alike = hues @ commonest > SAME_HUE
        mask = np.zeros_like(strokes)
        mask[rows[alike], columns[alike]] = 1
        curve = _trace(canvas, mask, letter)
        if curve:
            curves.append(curve)
            strokes[curve.mask > 0] = 0
        seeds &= ~alike
        hues[alike] = 0
    return curves


def _strokes(canvas: Canvas) -> Raster:
    """Keep what is drawn thinly, but for axes and grid lines, which are straight and grey."""
    drawn = (canvas.contrast > 0.75 * INKED).astype(np.uint8)
    red, green, blue = np.moveaxis(canvas.pixels, 2, 0)
    chroma = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    grey = chroma < 30
    ruled = rules(drawn) | _dashed_rules(drawn & grey)
    drawn[(grown(ruled, 3, 3) > 0) & grey] = 0
    thickest = max(15, canvas.width // 40)
    drawn[grown(opened(drawn, thickest, thickest), 5, 5) > 0] = 0
    return drawn


def _dashed_rules(mask: Raster) -> Raster:
    height, width = mask.shape
    thin = mask & (1 - opened(mask, 3, 3))
    return opened(closed(thin, 7, 1), width // 3, 1) | opened(closed(thin, 1, 7), 1, height // 3)


def _long_parts(mask: Raster, length: int, letter: int) -> Raster:
    """Keep the long parts of a mask that are not lines of text."""
    parts, boxes = components(mask)
    kept = []
    for part, box in boxes.items():
        width, height = extent(box, X), extent(box, Y)
        if max(width, height) >= length:
            thickness = (parts[window(box)] == part).sum() / width
            if height > 3 * letter or thickness < 0.55 * letter:
                kept.append(part)
    return np.isin(parts, kept).astype(np.uint8)


def _trace(canvas: Canvas, hue: Raster, letter: int) -> Curve | None:
    """Follow the one line in `hue`, the mask of a colour, over dashes and crossings."""
    mask = _long_parts(closed(hue, 3, 3), 4 * letter, letter)
    if not mask.any():
        return None
    reach = max(5, round(0.7 * letter))
    parts, boxes = components(grown(hue, reach, reach))
    # Pieces are taken from the longest down, each only for columns that none before it covers.
    line = np.zeros_like(mask)
    touched = set(np.unique(parts[mask > 0]).tolist()) - {0}
    for part in sorted(touched, key=lambda part: -extent(boxes[part], X)):
        piece = (parts == part) & (hue > 0)
        columns = piece.any(axis=0)
        if (columns & line.any(axis=0)).sum() < 0.3 * columns.sum():
            line[piece] = 1
    line &= mask | (1 - _letters(line & (1 - mask), letter))

    weights = canvas.contrast * line
    xs, ys, forks = [], [], 0
    for x in np.flatnonzero(line.any(axis=0)).tolist():
        crossings = runs(line[:, x] > 0)
        top, bottom = crossings[0][0], crossings[-1][1]
        if len(crossings) > 1 and bottom - top > 1.3 * letter:
            forks += 1
            continue
        xs.append(x + 0.5)
        ys.append(np.average(np.arange(top, bottom) + 0.5, weights=weights[top:bottom, x]))
    if len(xs) < max(canvas.width / 5, 2 * forks, 0.45 * np.ptp(xs or [0])):
        return None
    strong = weights >= np.percentile(weights[line > 0], 75)
    red, green, blue = np.median(canvas.pixels[strong], axis=0).astype(int).tolist()
    return Curve((red, green, blue), np.array(xs), np.array(ys), grown(line, 3, 3))


def _letters(loose: Raster, letter: int) -> Raster:
    """Keep those loose pieces that are text in the line's colour, and not its dashes."""
    parts, boxes = components(loose)
    tall = [part for part, box in boxes.items() if extent(box, Y) >= 0.6 * letter]
    upright = [part for part in tall if extent(boxes[part], Y) <= 1.5 * letter]
    return np.isin(parts, upright).astype(np.uint8)
