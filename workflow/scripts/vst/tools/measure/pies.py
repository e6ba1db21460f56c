"""Find a pie or a doughnut: a disc whose colour changes with the angle alone."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vst.tools.masks import closed, opened, runs
from vst.tools.measure.canvas import MOST_COLOURS, Canvas
from vst.tools.measure.colours import Colour

RAYS = 1440


@dataclass(frozen=True)
class Slice:
    """Angles are shares of a turn, clockwise from the top."""

    colour: Colour
    start: float
    share: float

    def turn_to(self, angle: float) -> float:
        """Give how far `angle` lies outside the slice."""
        off_centre = abs((angle - self.start - self.share / 2 + 0.5) % 1 - 0.5)
        return max(0.0, off_centre - self.share / 2)


@dataclass(frozen=True)
class Pie:
    x: float
    y: float
    radius: float
    hole: float  # the inner radius of a doughnut, or 0
    slices: list[Slice]

    def point(self, angle: float, radius: float) -> tuple[int, int]:
        turn = math.tau * angle
        return round(self.x + radius * math.sin(turn)), round(self.y - radius * math.cos(turn))


def find_pie(canvas: Canvas) -> Pie | None:
    filled = opened(canvas.contrast > 14, 5, 5)
    outlines, _ = cv2.findContours(closed(filled, 9, 9), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:2]:
        if cv2.contourArea(outline) < 0.03 * canvas.width * canvas.height:
            break
        circle = _circle(outline[:, 0].astype(float))
        if circle and (pie := _cut(canvas, *circle)):
            return pie
    return None


def _circle(points: np.ndarray) -> tuple[float, float, float] | None:
    """Fit a circle, again and again to the points that are nearest it, as text may touch it."""
    kept = points
    for _ in range(4):
        terms = np.column_stack([2 * kept, np.ones(len(kept))])
        (x, y, rest), *_ = np.linalg.lstsq(terms, (kept**2).sum(axis=1))
        radius = math.sqrt(max(0, rest + x**2 + y**2))
        errors = np.abs(np.hypot(*(points - (x, y)).T) - radius)
        kept = points[errors <= np.percentile(errors, 70)]
    is_round = (errors < 1.5 + 0.015 * radius).mean() > 0.65
    return (x, y, radius) if is_round and radius < np.ptp(points, axis=0).min() else None


def _cut(canvas: Canvas, x: float, y: float, radius: float) -> Pie | None:
    radii = np.linspace(0.1, 0.96, 44) * radius
    turns = np.arange(RAYS) * math.tau / RAYS
    columns = (x + np.outer(radii, np.sin(turns))).round().astype(int).clip(0, canvas.width - 1)
    rows = (y - np.outer(radii, np.cos(turns))).round().astype(int).clip(0, canvas.height - 1)
    samples = canvas.colour_numbers[rows, columns]
    blank = [canvas.palette.index(colour) for colour in canvas.backgrounds]
    hollow = np.flatnonzero(np.isin(samples, blank).mean(axis=1) > 0.7)
    first = hollow.max() + 1 if hollow.size else 0
    ring = samples[max(first, len(radii) // 3) :]
    if len(ring) < 4:
        return None
    votes = np.stack([(ring == number).sum(axis=0) for number in range(MOST_COLOURS)])
    if votes.max(axis=0).mean() < 0.8 * len(ring):
        return None
    slices = _slices(canvas, votes.argmax(axis=0), blank, radius)
    if len({piece.colour for piece in slices}) < 2:
        return None
    return Pie(x, y, radius, radii[first] if first else 0, slices)


def _slices(canvas: Canvas, rays: np.ndarray, blank: list[int], radius: float) -> list[Slice]:
    """Give a slice for each run of one colour. It takes half of the seams on both its sides."""
    shift = int(np.argmax(rays != np.roll(rays, 1)))
    rays = np.roll(rays, -shift)
    seam = 3 * RAYS / (math.tau * radius)
    arcs = sorted(
        (start, end, number)
        for number in np.unique(rays).tolist()
        for start, end in runs(rays == number)
        if end - start > (3 * seam if number in blank else seam) and number < len(canvas.palette)
    )
    slices = []
    for place, (start, end, number) in enumerate(arcs):
        before = (start - arcs[place - 1][1]) % RAYS
        after = (arcs[(place + 1) % len(arcs)][0] - end) % RAYS
        first = (start + shift - before / 2) / RAYS % 1
        share = (end - start + (before + after) / 2) / RAYS
        slices.append(Slice(canvas.palette[number], first, share))
    return sorted(slices, key=lambda piece: (piece.start + piece.share / 2) % 1)
