"""Find runs of print in the ink, and cut each out as a clean strip of one line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import cv2
import numpy as np
from numpy.typing import NDArray

from vst.images.boxes import window
from vst.records import Box
from vst.tools.ink import FAINTEST_PRINT, Ink, solid, turn
from vst.tools.masks import Raster, kernel

Indices = NDArray[np.intp]

MAX_STRIPS = 3000


@dataclass(frozen=True)
class Point:
    """A mark on the baseline between letters: a check that no decimal point is lost or changed."""

    x: int  # within the strip
    has_tail: bool


@dataclass(frozen=True)
class Strip:
    pixels: Raster  # strength of ink, with the print level
    box: Box
    height: float  # of its print
    clutter: float = 0.0  # the share of its surroundings that other ink covers
    points: tuple[Point, ...] = ()
    signed: bool = False  # it starts with a dash


class Blots:
    """The connected pieces of ink: letters, marks such as points and dashes, and drawings."""

    def __init__(self, ink: Ink) -> None:
        self.ink = ink
        _, labels, stats, _ = cv2.connectedComponentsWithStats(solid(ink.strokes, ink.height))
        self.labels = np.asarray(labels) - 1
        self.left, self.top, width, self.tall, area = np.asarray(stats)[1:].T
        self.right, self.bottom = self.left + width, self.top + self.tall
        self.longest = np.maximum(width, self.tall)
        small = self.tall < max(4, 0.45 * ink.height)
        drawn = (area < 0.12 * width * self.tall) | (width > 14 * self.tall)
        drawn |= (self.tall > 1.7 * ink.height) & (self.tall > 9 * width)
        self.letters = np.flatnonzero(~small & ~drawn & (self.tall < 6 * ink.height))
        self.marks = np.flatnonzero(small & (width < 1.8 * ink.height))

    def level_strips(self) -> list[Strip]:
        """Give the horizontal runs, the longest first."""
        groups = sorted(self._runs(), key=len, reverse=True)[:MAX_STRIPS]
        # A comma can be as tall as a small letter, and then hangs below its line, alone.
        alone = [g for g in groups if len(g) == 1 and self.tall[g[0]] < 0.7 * self.ink.height]
        marks = np.concatenate([self._undotted(self.marks), *alone])
        lines = [g for g in groups if len(g) > 1 or g[0] not in marks]
        lines = [self._with_marks(line, marks) for line in lines]
        claimed = {n for line in lines for n in line}
        groups = self._joined(lines + [group for group in alone if group[0] not in claimed])
        return [self._cut(group) for group in groups]

    def slanted_strips(self, taken: Sequence[Box]) -> Iterator[Strip]:
        """Give upright and diagonal runs, such as axis labels, outside the boxes `taken`."""
        free = np.isin(self.labels, np.flatnonzero(self.longest < 6 * self.ink.height))
        for box in taken:
            free[window(box)] = False
        reach = int(0.8 * self.ink.height) | 1
        diagonal = np.eye(int(0.7 * reach) | 1, dtype=np.uint8)
        for angle, brush in ((-90, kernel(1, reach)), (-45, diagonal[::-1]), (45, diagonal)):
            smeared = cv2.dilate(cv2.dilate(free.astype(np.uint8), brush.copy()), kernel(3, 3))
            outlines, _ = cv2.findContours(smeared, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            for outline in outlines:
                yield from self._turned(np.asarray(outline), angle)

    def _turned(self, outline: NDArray[np.int32], angle: int) -> Iterator[Strip]:
        along, across = (outline[:, 0] @ cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2].T).T
        length, thickness = np.ptp(along), np.ptp(across)
        if not 0.7 * self.ink.height < thickness < min(3 * self.ink.height, length / 2.2):
            return
        left, top, width, height = cv2.boundingRect(outline)
        inside = np.zeros((height, width), np.uint8)
        cv2.fillPoly(inside, [outline - np.array([left, top], np.int32)], (1,))
        own = self.ink.strokes[top : top + height, left : left + width] * inside
        ys, xs = np.nonzero(own > own.max() // 3)
        if not len(xs):
            return
        box = (left + xs.min(), top + ys.min(), left + xs.max() + 1, top + ys.max() + 1)
        for degrees in (angle, 90) if angle == -90 else (angle,):
            level, _ = turn(np.pad(own, 2), degrees, zoom=2)
            x, y, wide, tall = cv2.boundingRect((level > level.max() // 3).astype(np.uint8))
            pixels = level[max(0, y - 2) : y + tall + 2, max(0, x - 2) : x + wide + 2]
            yield Strip(pixels, box, max(1.0, 0.85 * tall))

    def _runs(self) -> list[Indices]:
        """Chain letters whose middles touch when each is widened, though not across a ruling."""
        runs = []
        large = self.tall[self.letters] > 2.2 * self.ink.height
        # Large blots are chained apart, or a drawing would tie the lines beside it together.
        for letters in (self.letters[~large], self.letters[large]):
            middles = np.zeros(self.labels.shape, np.uint8)
            ys = (self.top[letters] + self.bottom[letters]) // 2
            for n, y in zip(letters, ys, strict=True):
                reach, half = int(0.55 * max(self.tall[n], self.ink.height)), self.tall[n] // 5
                left, right = max(0, self.left[n] - reach), self.right[n] + reach
                middles[y - half : y + half + 1, left:right] = 1
            middles[self.ink.down > FAINTEST_PRINT] = 0
            middles[ys, self.left[letters]] = 1
            chains = np.asarray(cv2.connectedComponents(middles)[1])[ys, self.left[letters]]
            runs += [letters[chains == chain] for chain in np.unique(chains)]
        return runs

    def _undotted(self, marks: Indices) -> Indices:
        """Leave out the marks of dotted lines, which would be read as points and minus signs."""
        dots = np.isin(self.labels, marks).astype(np.uint8)
        joined = cv2.morphologyEx(dots, cv2.MORPH_CLOSE, kernel(0.7 * self.ink.height, 1))
        lines = cv2.morphologyEx(joined, cv2.MORPH_OPEN, kernel(3.5 * self.ink.height, 1))
        return np.setdiff1d(marks, self.labels[lines > 0])

    def _with_marks(self, group: Indices, marks: Indices) -> Indices:
        left, top, right, bottom = self._box(group)
        tall = max(self.tall[group].max(), self.ink.height)
        near = (self.right[marks] > left - 0.7 * tall) & (self.left[marks] < right + 0.7 * tall)
        near &= self.bottom[marks] > min(top, bottom - tall) - 0.1 * tall
        near &= self.top[marks] < bottom + 0.05 * tall
        return np.union1d(group, marks[near])

    def _joined(self, groups: list[Indices]) -> list[Indices]:
        """Join runs that touch on one line: across a point, or the parts of a Chinese character."""
        joined: list[Indices] = []
        boxes = np.zeros((len(groups), 4), int)
        for group in sorted(groups, key=lambda group: self.left[group].min()):
            left, top, _, bottom = self._box(group)
            _, tops, rights, bottoms = boxes[: len(joined)].T
            shared = np.minimum(bottoms, bottom) - np.maximum(tops, top)
            lower, higher = (
                np.minimum(bottoms - tops, bottom - top),
                np.maximum(bottoms - tops, bottom - top),
            )
            fits = (left - rights < 0.6 * lower) & (shared > 0.6 * lower) & (higher < 2.6 * lower)
            if fits.any():
                n = int(fits.argmax())
                joined[n] = np.union1d(joined[n], group)
            else:
                n = len(joined)
                joined.append(group)
            boxes[n] = self._box(joined[n])
        return joined

    def _box(self, group: Indices) -> Box:
        left, top = self.left[group].min(), self.top[group].min()
        return int(left), int(top), int(self.right[group].max()), int(self.bottom[group].max())

    def _cut(self, group: Indices) -> Strip:
        left, top, right, bottom = self._box(group)
        letters = group[self.tall[group] >= 0.5 * self.tall[group].max()]
        height = max(float(np.percentile(self.tall[letters], 85)), 0.7 * (bottom - top))
        if len(letters) > 1 and 0.65 < height / self.ink.height < 1:
            height = self.ink.height  # a word such as "was" has no tall letter
        around = self.labels[window((left, top, right, bottom), round(height / 2))]
        clutter = float(((around >= 0) & ~np.isin(around, group)).mean())
        box = (max(0, left - 1), max(0, top - 1), right + 1, bottom + 1)
        labels = self.labels[window(box)]
        own = np.isin(labels, group)
        foreign = cv2.dilate(((labels >= 0) & ~own).astype(np.uint8), kernel(3, 3))
        pixels = self.ink.strokes[window(box)] * (own | (foreign == 0))
        marks = np.setdiff1d(group, letters)
        marks = marks[self.longest[marks] > 0.08 * height]
        baseline = np.median(self.bottom[letters])
        rise = (baseline - self.top[marks]) / height
        inner = (self.left[marks] > left) & (self.right[marks] < right)
        dashes = (rise > 0.3) & (rise < 0.7) & (self.longest[marks] >= 1.5 * self.tall[marks])
        signed = bool((dashes & (self.left[marks] == left)).any())
        points = marks[inner & (rise > 0) & (rise < 0.3)]
        tails = self._tails(points, letters, height) if len(points) else []
        xs = (self.left[points] - box[0]).tolist()
        return Strip(pixels, box, height, clutter, tuple(map(Point, xs, tails)), signed)

    def _tails(self, points: Indices, letters: Indices, height: float) -> list[bool]:
        """Tell which points reach below the letters. A comma's tail can be under a pixel long."""
        baseline = int(np.median(self.bottom[letters]))
        rows = slice(
            max(0, baseline - max(2, int(0.15 * height))), baseline + int(0.3 * height) + 1
        )

        def depth(blot: int) -> float:
            profile = self.ink.strokes[rows, self.left[blot] : self.right[blot]].max(axis=1)
            strongest = int(profile.argmax())
            fading = profile[strongest:] / max(1, profile.max())
            return strongest + sum(takewhile(lambda share: share > 0.15, fading))

        usual = np.median([depth(letter) for letter in letters])
        return [bool(depth(point) - usual > 0.047 * height) for point in points]
