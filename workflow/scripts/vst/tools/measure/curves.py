"""Find the lines of a line chart: thin strokes of one colour that run from left to right."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vst.images.boxes import X, Y, extent, middle, window
from vst.records import Box
from vst.tools.masks import Raster, closed, components, grown, opened, runs
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.colours import Colour
from vst.tools.measure.lettering import INKED, letter_height, rules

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

    def distance_to(self, box: Box) -> float:
        return float(np.hypot(self.xs - middle(box, X), self.ys - middle(box, Y)).min())

    def corner_at(self, x: float, reach: float) -> float:
        """Give the height of the point near `x`, from the straight stretches that meet in it.

        The stroke itself falls short of a sharp peak.
        """
        stretches = []
        for side in (-1, 1):
            offsets = side * (self.xs - x)
            chosen = (offsets > reach / 4) & (offsets < reach)
            if chosen.sum() >= 5:
                slope, height = np.polyfit(self.xs[chosen] - x, self.ys[chosen], 1)
                errors = slope * (self.xs[chosen] - x) + height - self.ys[chosen]
                if np.abs(errors).mean() < 0.3 * math.hypot(1, slope):
                    stretches.append((float(slope), float(height)))
        if len(stretches) == 2:
            (slope, height), (next_slope, next_height) = stretches
            if abs(next_height - height) < abs(slope - next_slope) * min(4, reach / 4):
                return height + slope * (next_height - height) / (slope - next_slope)
        is_end = not self.xs[0] + reach / 4 < x < self.xs[-1] - reach / 4
        if is_end and stretches and self.xs[0] - 2 < x < self.xs[-1] + 2:
            return stretches[0][1]
        return self.height_at(x)


def find_curves(canvas: Canvas) -> list[Curve]:
    letter = letter_height(canvas.contrast)
    strokes = _strokes(canvas)
    rows, columns = np.nonzero(strokes)
    pixels = canvas.pixels[rows, columns].astype(np.float32)
    hues = pixels - canvas.backgrounds[-1]
    hues /= np.linalg.norm(hues, axis=1, keepdims=True) + 1e-6
    seeds = _long_parts(strokes, canvas.width // 10, letter)[rows, columns] > 0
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
        if curve and not _is_rule(curve, canvas):
            curves.append(curve)
        seeds &= ~alike
        hues[alike] = 0
    return curves


def _is_rule(curve: Curve, canvas: Canvas) -> bool:
    return extent(curve.box, Y) <= 3 and extent(curve.box, X) > 0.93 * canvas.width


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
    """Keep the long parts of a mask that are neither text nor a legend's short level key."""
    parts, boxes = components(closed(mask, 3, 3))
    kept = []
    for part, box in boxes.items():
        width, height = extent(box, X), extent(box, Y)
        if max(width, height) < length:
            continue
        piece = (parts[window(box)] == part) & (mask[window(box)] > 0)
        is_key = width < 5 * letter and abs(piece[:, 0].argmax() - piece[:, -1].argmax()) < 2
        is_thin = piece.sum() < 0.6 * letter * width and _crossings(piece) < 1.25
        if height > 3 * letter or (is_thin and not is_key):
            kept.append(part)
    return np.isin(parts, kept).astype(np.uint8) & mask


def _crossings(piece: NDArray[np.bool_]) -> float:
    """Count how often a column meets the piece: once for a line, and more often for a letter."""
    entries = np.diff(piece.astype(np.int8), axis=0, prepend=0) == 1
    return float(entries.sum() / piece.any(axis=0).sum())


def _trace(canvas: Canvas, hue: Raster, letter: int) -> Curve | None:
    """Follow the one line in `hue`, the mask of a colour, over dashes and crossings."""
    mask = _long_parts(hue, 2 * letter, letter)
    if not mask.any():
        return None
    line = _with_pieces(mask, hue, letter)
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


def _with_pieces(strokes: Raster, hue: Raster, letter: int) -> Raster:
    """Join long strokes into one line, with the dashes and the dots that carry it on."""
    loose = _dashes(hue & (1 - strokes), letter) & ~strokes.any(axis=0)
    parts, boxes = components(grown(strokes | loose, letter, letter))
    line = np.zeros_like(strokes)
    touched = set(np.unique(parts[strokes > 0]).tolist())
    # The longest piece comes first. Another one in the same columns is a legend's key.
    for part in sorted(touched, key=lambda part: -extent(boxes[part], X)):
        piece = (parts == part) & ((strokes | loose) > 0)
        columns = piece.any(axis=0)
        drawn = line.any(axis=0)
        is_near = grown(columns[None], 2 * max(6 * letter, int(columns.sum())), 1)[0][drawn].any()
        if not drawn.any() or (is_near and (columns & drawn).sum() < 0.3 * columns.sum()):
            line[piece] = 1
    # A name tag can hide the line just before its last point.
    if line.any():
        x = int(np.flatnonzero(line.any(axis=0))[-1])
        y = int(line[:, x].argmax())
        beyond = window((x, y - 3 * letter, x + 8 * letter, y + 3 * letter))
        keys = grown(opened(loose, 2 * letter, 1), 1, 2 * letter)
        line[beyond] |= (opened(loose, 3, 3) & (1 - keys))[beyond]
    return line


def _dashes(mask: Raster, letter: int) -> Raster:
    """Keep dashes and dots, and leave out text in the line's colour."""
    parts, boxes = components(closed(mask, 3, 3))
    kept = []
    for part, box in boxes.items():
        piece = (parts[window(box)] == part) & (mask[window(box)] > 0)
        is_stem = extent(box, Y) > max(0.7 * letter, 1.6 * extent(box, X))
        if piece.any() and _crossings(piece) < 1.2 and not is_stem:
            kept.append(part)
    return np.isin(parts, kept).astype(np.uint8) & mask
