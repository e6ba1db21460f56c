"""An image as a drawing: its background, and the patches of flat colour on it."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vst.images.boxes import X, Y, extent, window
from vst.records import Box
from vst.tools.masks import Raster, components, grown, shrunk
from vst.tools.measure.colours import Colour

LARGEST_SIDE = 1600
SMALLEST_SIDE = 40
MOST_COLOURS = 32
# Colours nearer than this, in RGB space, count as one.
SAME_COLOUR = 20


@dataclass(frozen=True, eq=False)
class Patch:
    """A connected area of one colour. `outline` goes round it, whatever is printed inside."""

    colour: Colour
    box: Box
    outline: NDArray[np.int32]
    area: int


class Canvas:
    def __init__(self, image: Image.Image) -> None:
        reduced = image.convert("RGB")
        reduced.thumbnail((LARGEST_SIDE, LARGEST_SIDE), Image.Resampling.BOX)
        self.pixels: Raster = np.asarray(reduced)
        self.width, self.height = reduced.size
        self._channels = [np.asarray(band) for band in reduced.split()]

    @cached_property
    def is_drawing(self) -> bool:
        """Tell a few flat colours from a photograph."""
        if min(self.width, self.height) < SMALLEST_SIDE or not self.palette:
            return False
        return bool((self.colour_numbers < 12).mean() > 0.6 and self._flat.mean() > 0.45)

    @cached_property
    def palette(self) -> list[Colour]:
        """The colours of flat areas, the commonest first."""
        flat = self.pixels[self._flat].astype(np.int32)
        bins = (flat >> 3) @ np.array([1024, 32, 1])
        counts = np.bincount(bins, minlength=1)
        sums = np.stack([np.bincount(bins, channel, minlength=1) for channel in flat.T], axis=1)
        palette: list[Colour] = []
        for fullest in np.argsort(-counts, kind="stable")[:400]:
            if counts[fullest] < 12 or len(palette) == MOST_COLOURS:
                break
            red, green, blue = (round(total / counts[fullest]) for total in sums[fullest])
            if all(math.dist((red, green, blue), known) > SAME_COLOUR for known in palette):
                palette.append((red, green, blue))
        return palette

    @cached_property
    def colour_numbers(self) -> Raster:
        """Each pixel's place in the palette, or `MOST_COLOURS` if it has none."""
        numbers = np.full((self.height, self.width), MOST_COLOURS, np.uint8)
        least = np.full(numbers.shape, SAME_COLOUR + 6, np.uint8)
        for number, colour in enumerate(self.palette):
            away = self.away_from(colour)
            numbers[away < least] = number
            least = np.minimum(least, away)
        return numbers

    @cached_property
    def backgrounds(self) -> list[Colour]:
        """The paper's colour and, where the plot lies on a tinted panel, the panel's."""
        rim = np.ones(self.colour_numbers.shape, bool)
        rim[8:-8, 8:-8] = False
        counts = np.bincount(self.colour_numbers[rim], minlength=MOST_COLOURS)
        paper = self.palette[int(counts[: len(self.palette)].argmax())]
        panels = []
        for number, colour in enumerate(self.palette[:4]):
            mask = (self.colour_numbers == number) & self._flat
            _, _, width, height = cv2.boundingRect(mask.astype(np.uint8))
            is_wide = width * height > 0.35 * mask.size and mask.mean() > 0.1
            is_pale = math.dist(colour, paper) < 75 or min(colour) > 240
            if is_wide and is_pale and colour != paper:
                panels.append(colour)
        return [paper, *panels]

    @cached_property
    def contrast(self) -> Raster:
        """How far each pixel stands out from the background."""
        return np.minimum.reduce([self.away_from(colour) for colour in self.backgrounds])

    @cached_property
    def patches(self) -> list[Patch]:
        patches = []
        for number, colour in enumerate(self.palette):
            if colour in self.backgrounds:
                continue
            parts, boxes = components(_without_fringes(self.colour_numbers == number))
            for part, box in boxes.items():
                sides = sorted((extent(box, X), extent(box, Y)))
                if sides[0] >= 2 and sides[1] >= 5:
                    mask = (parts[window(box)] == part).astype(np.uint8)
                    outlines, _ = cv2.findContours(
                        mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=box[:2]
                    )
                    outline = np.asarray(outlines[0], np.int32)
                    patches.append(Patch(colour, box, outline, int(mask.sum())))
        return patches

    def away_from(self, colour: Colour) -> Raster:
        """Give each pixel's largest difference from `colour` in any channel."""
        red, green, blue = (
            cv2.absdiff(channel, np.full_like(channel, level))
            for channel, level in zip(self._channels, colour, strict=True)
        )
        return np.asarray(np.maximum(np.maximum(red, green), blue), np.uint8)

    @cached_property
    def _flat(self) -> NDArray[np.bool_]:
        spread = grown(self.pixels, 3, 3) - shrunk(self.pixels, 3, 3)
        return np.maximum(np.maximum(spread[..., 0], spread[..., 1]), spread[..., 2]) < 14


def _without_fringes(mask: NDArray[np.bool_]) -> Raster:
    """Drop lines one pixel wide: the blurred edge of one area can have another's colour."""
    kernel = np.ones((2, 2), np.uint8)
    cores = cv2.erode(mask.astype(np.uint8), kernel, anchor=(0, 0))
    return np.asarray(cv2.dilate(cores, kernel, anchor=(1, 1)), np.uint8)
