"""Find the powers, indices and fractions of a formula in its ink, one level deep."""

from dataclasses import dataclass
from itertools import groupby
from statistics import median
from typing import Literal

import cv2
import numpy as np

from vst.images.boxes import window
from vst.records import Box
from vst.tools.ink import Ink, solid
from vst.tools.masks import Raster

Role = Literal["base", "power", "index", "numerator", "denominator"]


@dataclass(frozen=True)
class Glyph:
    label: int
    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def is_bar(self) -> bool:
        return self.right - self.left > 2.5 * self.height


@dataclass(frozen=True)
class Part:
    role: Role
    glyphs: list[Glyph]


def box_of(glyphs: list[Glyph]) -> Box:
    left, top = min(glyph.left for glyph in glyphs), min(glyph.top for glyph in glyphs)
    return left, top, max(glyph.right for glyph in glyphs), max(glyph.bottom for glyph in glyphs)


class Notation:
    def __init__(self, ink: Ink) -> None:
        # Not the strokes, which have lost their fraction bars with the rulings.
        self.strength = ink.strength
        self.height = ink.height
        _, labels, stats, _ = cv2.connectedComponentsWithStats(solid(ink.strength, ink.height))
        self.labels = np.asarray(labels)
        self.glyphs = [
            Glyph(label, left, top, left + width, top + height)
            for label, (left, top, width, height, _) in enumerate(np.asarray(stats).tolist())
            if label and height < 3 * ink.height and width < 25 * ink.height
        ]

    def equals_signs(self) -> list[Box]:
        """Find pairs of like bars, one close over the other, with print on both sides."""
        bars = [g for g in self.glyphs if g.is_bar and 0.45 < (g.right - g.left) / self.height < 2][
            :500
        ]
        signs = [
            box_of([upper, lower])
            for upper in bars
            for lower in bars
            if 0 < lower.top - upper.bottom < 0.5 * (upper.right - upper.left)
            and abs(upper.left - lower.left) + abs(upper.right - lower.right) <= 2
        ]
        return [sign for sign in signs if self._is_flanked(sign)]

    def parts(self, sign: Box) -> list[Part]:
        """Give the parts of the formula whose axis runs through `sign`, from the left."""
        line = self._line(sign)
        fractions = {bar: halves for bar in line if bar.is_bar and (halves := self._halves(bar))}
        inside = {
            glyph for halves in fractions.values() for part in halves for glyph in part.glyphs
        }
        line = [glyph for glyph in line if glyph not in inside]
        axis = (sign[1] + sign[3]) / 2
        letters = [g for g in line if g.top < axis - 1 and g.bottom > axis + 1 and not g.is_bar]
        baseline = median(glyph.bottom for glyph in letters) if letters else axis + self.height / 3
        parts: list[Part] = []
        runs = groupby(
            line, lambda glyph: glyph if glyph in fractions else _role(glyph, axis, baseline)
        )
        for kind, glyphs in runs:
            parts += fractions[kind] if isinstance(kind, Glyph) else [Part(kind, list(glyphs))]
        return parts

    def cut(self, part: Part) -> Raster:
        area = window(box_of(part.glyphs), 1)
        own = np.isin(self.labels[area], [0, *(glyph.label for glyph in part.glyphs)])
        return self.strength[area] * own

    def _is_flanked(self, sign: Box) -> bool:
        left, _, right, _ = box_of(self._line(sign))
        return left < sign[0] and right > sign[2]

    def _line(self, sign: Box) -> list[Glyph]:
        axis, size = (sign[1] + sign[3]) / 2, max(self.height, sign[2] - sign[0])
        band = [glyph for glyph in self.glyphs if -0.95 < (glyph.middle - axis) / size < 0.7]
        line: list[Glyph] = []
        for glyph in sorted(band, key=lambda glyph: glyph.left):
            if line and glyph.left - box_of(line)[2] > 1.5 * size:
                if glyph.left > sign[2]:
                    break
                line = []
            line.append(glyph)
        return line

    def _halves(self, bar: Glyph) -> list[Part]:
        spanned = [g for g in self.glyphs if bar.left - 2 <= g.left and g.right <= bar.right + 2]
        above = [g for g in spanned if 0 < bar.top - g.middle < 1.4 * self.height]
        below = [g for g in spanned if 0 < g.middle - bar.bottom < 1.4 * self.height]
        if not all(any(g.height > 0.4 * self.height for g in half) for half in (above, below)):
            return []
        # The two bars of an equals sign may have other lines of print above and below them.
        if any(g.is_bar and abs(g.middle - bar.middle) < 0.4 * self.height for g in above + below):
            return []
        return [Part("numerator", above), Part("denominator", below)]


def _role(glyph: Glyph, axis: float, baseline: float) -> Role:
    # The axis lies about a third of a capital's height above the baseline.
    third = max(2.0, baseline - axis)
    if glyph.height < 1.1 * third:
        raised_sign = glyph.is_bar and glyph.bottom < axis - 0.6 * third
        return "power" if raised_sign else "base"
    if glyph.bottom < axis + 0.25 * third:
        return "power"
    lowered = glyph.top > axis - 0.45 * third and glyph.bottom > baseline + 0.3 * third
    return "index" if lowered and glyph.height > 1.4 * third else "base"
