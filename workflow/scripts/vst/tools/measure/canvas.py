"""An image as a drawing: its background, its patches of flat colour, and the colours' names."""

import colorsys
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vst.images.boxes import X, Y, extent, window
from vst.records import Box
from vst.tools.morphology import Raster, connected_components, dilate, erode

Colour = tuple[int, int, int]

MAX_SIDE = 1600
MIN_SIDE = 40
MAX_COLOURS = 32
# Colours nearer than this, in RGB space, count as one.
SAME_COLOUR = 20

# Each name applies up to this hue, in degrees.
HUES = (
    (14, "red"),
    (42, "orange"),
    (68, "yellow"),
    (165, "green"),
    (188, "teal"),
    (255, "blue"),
    (305, "purple"),
    (345, "pink"),
    (361, "red"),
)


def is_tinted(colour: Colour) -> bool:
    return max(colour) - min(colour) > 20


def colour_name(colour: Colour) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in colour))
    if value < 0.16 or (saturation < 0.3 and value < 0.25):
        return "black"
    if saturation < 0.09 or (saturation < 0.16 and value < 0.75):
        return "white" if value > 0.93 else "grey"
    name = next(name for limit, name in HUES if hue * 360 < limit)
    if name == "orange" and value < 0.76:
        return "brown"
    if name == "yellow" and value < 0.72:
        return "olive green" if hue * 360 > 52 else "brown"
    if name in ("orange", "yellow") and saturation < 0.22:
        return "beige"
    if name == "red" and saturation < 0.45 and value > 0.8:
        return "pink"
    if name == "pink" and value < 0.66:
        return "purple"
    if name == "blue" and value < 0.45:
        return "dark blue"
    if name != "pink" and saturation < 0.5 and value > 0.75:
        return f"light {name}"
    return name


def distinct_names(colours: Iterable[Colour]) -> dict[Colour, str]:
    """Name colours, and number the shades that share a name from the darkest."""
    plain = {colour: colour_name(colour) for colour in sorted(colours, key=sum)}
    names = {}
    for colour, name in plain.items():
        shades = [other for other in plain if plain[other] == name]
        names[colour] = f"{name} (shade {shades.index(colour) + 1})" if shades[1:] else name
    return names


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
        reduced.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.BOX)
        self.pixels: Raster = np.asarray(reduced)
        self.width, self.height = reduced.size
        self._channels = [np.asarray(band) for band in reduced.split()]

    @cached_property
    def is_drawing(self) -> bool:
        """Whether the image has a few flat colours, unlike a photograph."""
        if min(self.width, self.height) < MIN_SIDE or not self.palette:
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
            if counts[fullest] < 12 or len(palette) == MAX_COLOURS:
                break
            red, green, blue = (round(total / counts[fullest]) for total in sums[fullest])
            if all(math.dist((red, green, blue), known) > SAME_COLOUR for known in palette):
                palette.append((red, green, blue))
        return palette

    @cached_property
    def colour_numbers(self) -> Raster:
        """Each pixel's index in the palette, or `MAX_COLOURS` if it has none."""
        numbers = np.full((self.height, self.width), MAX_COLOURS, np.uint8)
        least = np.full(numbers.shape, SAME_COLOUR + 6, np.uint8)
        for number, colour in enumerate(self.palette):
            distance = self.distance_from(colour)
            numbers[distance < least] = number
            least = np.minimum(least, distance)
        return numbers

    @cached_property
    def backgrounds(self) -> list[Colour]:
        """The colour of the page and, if the plot lies on a tinted panel, that of the panel."""
        rim = np.ones(self.colour_numbers.shape, bool)
        rim[8:-8, 8:-8] = False
        counts = np.bincount(self.colour_numbers[rim], minlength=MAX_COLOURS)
        background = self.palette[int(counts[: len(self.palette)].argmax())]
        panels = []
        for number, colour in enumerate(self.palette[:4]):
            mask = (self.colour_numbers == number) & self._flat
            _, _, width, height = cv2.boundingRect(mask.astype(np.uint8))
            is_wide = width * height > 0.35 * mask.size and mask.mean() > 0.1
            is_pale = math.dist(colour, background) < 75 or min(colour) > 240
            if is_wide and is_pale and colour != background:
                panels.append(colour)
        return [background, *panels]

    @cached_property
    def contrast(self) -> Raster:
        """How far each pixel stands out from the background."""
        return np.minimum.reduce([self.distance_from(colour) for colour in self.backgrounds])

    @cached_property
    def patches(self) -> list[Patch]:
        patches = []
        for number, colour in enumerate(self.palette):
            if colour in self.backgrounds:
                continue
            parts, boxes = connected_components(_without_thin_lines(self.colour_numbers == number))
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

    def is_grey(self, box: Box) -> bool:
        """Whether the text in `box` has no hue. Its coloured fringes cancel in the mean."""
        ink = self.pixels[window(box)][self.contrast[window(box)] > 40].astype(float)
        return not ink.size or bool(np.ptp(ink.mean(axis=0)) < 35)

    def distance_from(self, colour: Colour) -> Raster:
        """Return each pixel's largest difference from `colour` in any channel."""
        red, green, blue = (
            cv2.absdiff(channel, np.full_like(channel, level))
            for channel, level in zip(self._channels, colour, strict=True)
        )
        return np.asarray(np.maximum(np.maximum(red, green), blue), np.uint8)

    @cached_property
    def _flat(self) -> NDArray[np.bool_]:
        spread = dilate(self.pixels, 3, 3) - erode(self.pixels, 3, 3)
        return np.maximum(np.maximum(spread[..., 0], spread[..., 1]), spread[..., 2]) < 14


def _without_thin_lines(mask: NDArray[np.bool_]) -> Raster:
    """Drop lines one pixel wide: the blurred edge of one area can have another's colour."""
    kernel = np.ones((2, 2), np.uint8)
    cores = cv2.erode(mask.astype(np.uint8), kernel, anchor=(0, 0))
    return np.asarray(cv2.dilate(cores, kernel, anchor=(1, 1)), np.uint8)
