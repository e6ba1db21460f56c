"""Trace the lines of a chart. A line is a thin stroke of one hue that runs from left to right."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vst.images.boxes import X, Y, extent, middle, window
from vst.records import Box
from vst.tools.measure.canvas import Canvas, Colour, is_tinted
from vst.tools.measure.strokes import (
    count_crossings,
    find_strokes,
    is_dot,
    long_parts,
    without_initial,
    without_text,
)
from vst.tools.measure.text_layer import TEXT_CONTRAST, find_font_size
from vst.tools.morphology import (
    Raster,
    closing,
    connected_components,
    dilate,
    true_runs,
)

MAX_CURVES = 8
# Two pixels share a hue if their differences from the background have at least this cosine.
SAME_HUE = 0.988


@dataclass(frozen=True, eq=False)
class Curve:
    colour: Colour
    xs: NDArray[np.float64]
    ys: NDArray[np.float64]
    mask: Raster
    markers: list[tuple[float, float]]  # the centres of the dots on it

    @property
    def box(self) -> Box:
        return (int(self.xs[0]), int(self.ys.min()), int(self.xs[-1]) + 1, int(self.ys.max()) + 1)

    def height_at(self, x: float) -> float:
        return float(np.interp(x, self.xs, self.ys))

    def distance_to(self, box: Box) -> float:
        return float(np.hypot(self.xs - middle(box, X), self.ys - middle(box, Y)).min())

    def corner_at(self, x: float, reach: float) -> float:
        """Return the height of the point near `x`, from the straight stretches that meet in it.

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
        around = (self.height_at(x - reach) + self.height_at(x + reach)) / 2
        return max(self.markers_at(x), key=lambda y: abs(y - around), default=self.height_at(x))

    def share_on(self, mask: Raster) -> float:
        return float(mask[self.ys.astype(int), self.xs.astype(int)].mean())

    def markers_at(self, x: float) -> list[float]:
        return [y for at, y in self.markers if abs(at - x) <= 2]


@dataclass(frozen=True)
class Drawing:
    curves: list[Curve]
    untraced: list[Box]  # strokes that are neither text nor part of a curve


def find_curves(canvas: Canvas) -> Drawing:
    font_size = find_font_size(canvas.contrast)
    drawn = find_strokes(canvas)
    strokes = without_text(drawn, font_size)
    long = long_parts(strokes, canvas.width // 10, font_size)
    if not long.any():
        return Drawing([], [])
    rows, columns = np.nonzero(strokes)
    hues = _unit(canvas.pixels[rows, columns].astype(np.float32) - canvas.backgrounds[-1])
    seeds = long[rows, columns] > 0
    centres: list[NDArray[np.float32]] = []
    while len(centres) < MAX_CURVES and seeds.sum() >= canvas.width / 6:
        sample = hues[seeds][:: max(1, seeds.sum() // 200)]
        centres.append(sample[(sample @ sample.T > 0.999).sum(axis=1).argmax()])
        seeds &= hues @ centres[-1] <= SAME_HUE
    # Text is mostly grey, and the hue of a dark line is near to that.
    grey = _unit(np.sign(127.5 - np.array(canvas.backgrounds[-1], np.float32)))
    rivals = centres if any(centre @ grey > 0.999 for centre in centres) else [*centres, grey]
    likeness = hues @ np.transpose(rivals)
    curves = []
    for number in range(len(rivals)):
        alike = (likeness.argmax(axis=1) == number) & (likeness[:, number] > SAME_HUE)
        if (alike & (long[rows, columns] > 0)).sum() < canvas.width / 6:
            continue
        hue = np.zeros_like(strokes)
        hue[rows[alike], columns[alike]] = 1
        hue = without_initial(without_text(hue, font_size), drawn - strokes, font_size)
        whole = _trace(canvas, hue, font_size)
        curves += [whole] if whole else _trace_shades(canvas, hue, font_size)
    curves = [
        curve
        for curve in curves
        if not _is_text(curve, canvas)
        and not _is_grid_line(curve)
        and not any(_is_fringe(curve, other) for other in curves)
    ]
    for curve in curves:
        strokes[dilate(curve.mask, 3, 3) > 0] = 0
    rest = long_parts(without_text(strokes, font_size), 3 * font_size, font_size)
    return Drawing(curves, list(connected_components(closing(rest, 5, 5))[1].values()))


def _unit(vectors: NDArray[np.floating]) -> NDArray[np.float32]:
    return (vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)).astype(np.float32)


def _is_fringe(curve: Curve, other: Curve) -> bool:
    """JPEG gives the edges of a line another hue."""
    is_smaller = bool(curve.mask.sum() < other.mask.sum())
    return is_smaller and curve.share_on(dilate(other.mask, 3, 3)) > 0.8


def _is_text(curve: Curve, canvas: Canvas) -> bool:
    """The remains of blurred grey words can line up, but have ink all around them."""
    around = dilate((canvas.contrast > TEXT_CONTRAST) & (curve.mask == 0), 9, 7)
    return not is_tinted(curve.colour) and curve.share_on(around) > 0.5


def _is_grid_line(curve: Curve) -> bool:
    return bool(np.ptp(np.percentile(curve.ys, [5, 95])) <= 1) and not (
        is_tinted(curve.colour) or len(curve.markers) > 2
    )


def _trace_shades(canvas: Canvas, hue: Raster, font_size: int) -> list[Curve]:
    """Trace a dark and a light line of one hue."""
    strength = dilate(canvas.contrast * hue, 5, 5)
    cut, _ = cv2.threshold(strength[hue > 0][None], 0, 1, cv2.THRESH_OTSU) if hue.any() else (0, 0)
    shades = [(hue & side).astype(np.uint8) for side in (strength > cut, strength <= cut)]
    return [curve for shade in shades if (curve := _trace(canvas, shade, font_size))]


def _trace(canvas: Canvas, hue: Raster, font_size: int) -> Curve | None:
    """Follow the one line in `hue`, the mask of a colour, over dashes and crossings."""
    mask = long_parts(hue, 2 * font_size, font_size)
    if not mask.any():
        return None
    line = _with_pieces(mask, hue, font_size)
    weights = canvas.contrast * line
    xs, ys, forks = [], [], 0
    for x in np.flatnonzero(line.any(axis=0)).tolist():
        crossings = true_runs(line[:, x] > 0)
        top, bottom = crossings[0][0], crossings[-1][1]
        if len(crossings) > 1 and bottom - top > 1.3 * font_size:
            forks += 1
            continue
        xs.append(x + 0.5)
        ys.append(np.average(np.arange(top, bottom) + 0.5, weights=weights[top:bottom, x]))
    if len(xs) < max(canvas.width / 8, 2 * forks, 0.45 * np.ptp(xs or [0])):
        return None
    if count_crossings(closing(line, 1, 3) > 0) > 1.35:
        return None
    strong = weights >= np.percentile(weights[line > 0], 75)
    red, green, blue = np.median(canvas.pixels[strong], axis=0).astype(int).tolist()
    markers = _markers(weights)
    return Curve((red, green, blue), np.array(xs), np.array(ys), dilate(line, 3, 3), markers)


def _with_pieces(strokes: Raster, hue: Raster, font_size: int) -> Raster:
    """Join long strokes into one line, with the dashes and dots that continue it."""
    loose = hue & (1 - strokes) & ~strokes.any(axis=0)
    parts, boxes = connected_components(dilate(strokes | loose, font_size, 2 * font_size))
    line = np.zeros_like(strokes)
    touched = set(np.unique(parts[strokes > 0]).tolist())
    # The longest piece comes first. Another one in the same columns is a legend's swatch.
    for part in sorted(touched, key=lambda part: -extent(boxes[part], X)):
        piece = (parts == part) & ((strokes | loose) > 0)
        columns = piece.any(axis=0)
        drawn = line.any(axis=0)
        is_near = line[window(boxes[part], max(6 * font_size, int(columns.sum())))].any()
        if not drawn.any() or (is_near and (columns & drawn).sum() < 0.3 * columns.sum()):
            line[piece] = 1
    # A name tag can hide the line just before its last point.
    x = int(np.flatnonzero(line.any(axis=0))[-1])
    y = int(line[:, x].argmax())
    beyond = window((x, y - 4 * font_size, x + 14 * font_size, y + 4 * font_size))
    parts, boxes = connected_components(hue & (1 - line))
    for part in np.unique(parts[beyond]).tolist():
        if part and boxes[part][0] > x and is_dot(parts[window(boxes[part])] == part):
            line[parts == part] = 1
    return line


def _markers(weights: Raster) -> list[tuple[float, float]]:
    """Find the dots on a line: the places where it has clearly more ink than elsewhere."""
    solid = (weights > 0).astype(np.uint8)
    outlines, family = cv2.findContours(solid, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    filled = weights.astype(np.float32)
    for outline, (*_, parent) in zip(outlines, family[0], strict=True):
        if parent >= 0 and cv2.contourArea(outline) < 200:
            cv2.fillPoly(filled, [outline], (float(weights.max()),))
    ink = cv2.GaussianBlur(filled, (0, 0), 2)
    # The ink of a thin line swells and shrinks slowly, but a dot stands out on both sides.
    profile = np.pad(ink.max(axis=0), 8)
    least = np.lib.stride_tricks.sliding_window_view(profile, 9).min(axis=1)
    usual = np.maximum(least[:-8], least[8:]).clip(np.percentile(profile[profile > 0], 25))
    is_peak = (ink == cv2.dilate(ink, np.ones((7, 7), np.uint8))) & (ink > 1.15 * usual)
    _, _, _, centres = cv2.connectedComponentsWithStats(is_peak.astype(np.uint8))
    return sorted((x + 0.5, y + 0.5) for x, y in centres[1:].tolist())
