"""Level an image, and part its ink from its paper, whatever their colours."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vst.images.boxes import clipped
from vst.records import Box
from vst.tools.masks import Raster, kernel

MAX_PIXELS = 24_000_000
MAX_SIDE = 30_000  # OpenCV and Tesseract both hold coordinates in 16 bits
USUAL_HEIGHT = 14.0
MAX_HEIGHT = 32.0
FAINTEST_PRINT = 40

# Callers read several images at once, a core for each.
cv2.setNumThreads(1)


@dataclass(frozen=True)
class Levelled:
    """An image in grey, turned so that its print is level, and perhaps rescaled."""

    grey: Raster
    height: float  # of a capital in the common print
    matrix: NDArray[np.float64]  # from the original frame to this one
    size: tuple[int, int]  # of the original

    def original(self, box: Box) -> Box:
        """Map a box back. It ends up inside the image, and is never empty."""
        back = np.asarray(cv2.invertAffineTransform(self.matrix), dtype=np.float64)
        return clipped(moved(box, back), *self.size)


class Ink:
    """How strongly each pixel stands out from its paper, from 0 to 255."""

    def __init__(self, levelled: Levelled) -> None:
        self.height = levelled.height
        self.strength = _strength(levelled.grey, self.height)
        self.across = _runs(self.strength, 4 * self.height, 1)  # the horizontal rulings
        self.down = _runs(self.strength, 1, 3 * self.height)
        self.strokes = _without(_without(self.strength, self.across, (1, 3)), self.down, (3, 1))


def level(image: Image.Image) -> Levelled:
    scale = min(1.0, (MAX_PIXELS / (image.width * image.height)) ** 0.5, MAX_SIDE / max(image.size))
    grey = resize(np.asarray(image.convert("L")), scale)
    guess = max(USUAL_HEIGHT, min(*grey.shape, 4000) / 60)
    first_look = solid(_strength(grey, guess), guess)
    height, tilt = _print_height(first_look), _tilt(first_look)
    if height > MAX_HEIGHT:
        shrink = MAX_HEIGHT / height
        grey, scale, height = resize(grey, shrink), scale * shrink, MAX_HEIGHT
    # Turning blurs small print unless it is enlarged too.
    zoom = 2.0 if tilt and height < USUAL_HEIGHT and max(grey.shape) < 2500 else 1.0
    grey, matrix = turn(grey, tilt, zoom, cv2.BORDER_REPLICATE)
    matrix[:, :2] *= scale
    return Levelled(grey, height * zoom, matrix, image.size)


def resize(pixels: Raster, scale: float, stretch: float = 1.0) -> Raster:
    size = (
        max(1, round(pixels.shape[1] * scale * stretch)),
        max(1, round(pixels.shape[0] * scale)),
    )
    return np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.LANCZOS))


def turn(
    pixels: Raster, degrees: float, zoom: float = 1.0, border: int = cv2.BORDER_CONSTANT
) -> tuple[Raster, NDArray[np.float64]]:
    """Turn anticlockwise onto a canvas that holds it all, and give the matrix that did it."""
    matrix = np.asarray(cv2.getRotationMatrix2D((0, 0), degrees, zoom), dtype=np.float64)
    left, top, right, bottom = moved((0, 0, pixels.shape[1], pixels.shape[0]), matrix)
    matrix[:, 2] = -left, -top
    size = (right - left, bottom - top)
    turned = cv2.warpAffine(pixels, matrix, size, flags=cv2.INTER_CUBIC, borderMode=border)
    return np.asarray(turned), matrix


def moved(box: Box, matrix: NDArray[np.float64]) -> Box:
    """Give the upright box around `box` after an affine map."""
    corners = np.array([(x, y, 1) for x in box[::2] for y in box[1::2]]) @ matrix.T
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    return round(left), round(top), round(right), round(bottom)


def solid(strength: Raster, height: float) -> Raster:
    """Mark the pixels that are strong beside their neighbours, so that pale print counts too."""
    strongest = cv2.dilate(strength, kernel(height, height))
    return ((strength > strongest // 5 * 2) & (strongest > FAINTEST_PRINT)).astype(np.uint8)


def _strength(grey: Raster, height: float) -> Raster:
    # The paper is what remains when thin dark strokes are filled, or thin light ones: whichever
    # is nearer the tone around. So light print on a dark bar comes out like any other.
    brush = kernel(1.2 * height, 1.2 * height)
    light = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, brush)
    dark = cv2.morphologyEx(grey, cv2.MORPH_OPEN, brush)
    tone = _tone(grey, height)
    strength = cv2.absdiff(
        grey, np.where(cv2.absdiff(light, tone) <= cv2.absdiff(dark, tone), light, dark)
    )
    # Where two plates meet, their blended edge belongs to neither, and leaves a sliver like a 1.
    darker, lighter = cv2.erode(tone, kernel(3, 3)), cv2.dilate(tone, kernel(3, 3))
    is_paper = cv2.absdiff(grey, np.clip(grey, darker, lighter)) < FAINTEST_PRINT
    strength[is_paper & (lighter - darker > FAINTEST_PRINT)] = 0
    grain = np.minimum(_median(np.asarray(strength), 2.6 * height), FAINTEST_PRINT)
    return np.asarray(cv2.subtract(strength, grain))


def _tone(grey: Raster, height: float) -> Raster:
    """Give the tone of the nearest plate of flat colour, or the local median in a picture.

    The median alone takes the wrong side in a header that is little taller than its print.
    """
    side = max(2, round(height / 7))  # large print comes with soft edges
    flat = (
        cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) < FAINTEST_PRINT
    ).astype(np.uint8)
    labels = np.asarray(cv2.connectedComponents(flat, connectivity=4)[1], dtype=np.int32)
    count = labels.max() + 1
    wide = cv2.erode(flat, kernel(0.7 * height, 0.7 * height))[::2, ::2] > 0
    plates, tones = labels[::2, ::2][wide], grey[::2, ::2][wide].astype(float)
    sizes = np.bincount(plates, minlength=count)
    means = np.bincount(plates, tones, count) / np.maximum(sizes, 1)
    spreads = np.bincount(plates, np.abs(tones - means[plates]), count) / np.maximum(sizes, 1)
    is_plate = (sizes > 0) & (np.bincount(labels.ravel()) > 3 * height**2) & (spreads < 20)
    tone_of = means.astype(np.uint8)[labels]
    on_plate = is_plate[labels] & (cv2.absdiff(grey, tone_of) < FAINTEST_PRINT)
    median = _median(grey, 2.6 * height)
    if not on_plate.any():
        return median
    distance, nearest = cv2.distanceTransformWithLabels(
        (~on_plate).astype(np.uint8), cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    plate_tone = tone_of[on_plate][np.asarray(nearest, dtype=np.int32) - 1]
    return np.where(distance < height, plate_tone, median)


def _median(pixels: Raster, side: float) -> Raster:
    step = max(1, int(side / 10))
    coarse = cv2.medianBlur(pixels[::step, ::step].copy(), int(side / step) | 1)
    return np.asarray(cv2.resize(coarse, pixels.shape[::-1], interpolation=cv2.INTER_NEAREST))


def _print_height(mask: Raster) -> float:
    _, _, stats, _ = cv2.connectedComponentsWithStats(mask)
    _, _, widths, heights, areas = stats[1:].T
    letters = (heights >= 5) & (widths <= 4 * heights) & (areas > 0.2 * widths * heights)
    letters &= (heights <= 8 * widths) & (heights < 400)
    if not letters.any():
        return USUAL_HEIGHT
    # Weighted by height, or the specks of a picture outvote the few letters beside it.
    return max(7.0, float(np.percentile(np.repeat(heights[letters], heights[letters]), 60)))


def _tilt(mask: Raster) -> float:
    """Find the angle at which the ink falls into the sharpest rows, or 0 if none stands out."""
    ys, xs = np.nonzero(mask)
    if len(xs) < 200 or np.ptp(xs) < 120:
        return 0.0
    chosen = np.random.default_rng(0).permutation(len(xs))[:20_000]
    xs, ys = xs[chosen], ys[chosen]

    def sharpness(degrees: float) -> float:
        rows = (ys - xs * np.tan(np.radians(degrees))).round().astype(int)
        counts = np.bincount(rows - rows.min()).astype(float)
        return float(np.square(counts).sum())

    rough = max(np.arange(-15, 15.1, 0.5), key=sharpness)
    best = max(rough + np.arange(-0.4, 0.41, 0.05), key=sharpness)
    stands_out = sharpness(best) > 1.08 * sharpness(0)
    return float(best) if stands_out and 0.2 < abs(best) < 15 else 0.0


def _runs(strength: Raster, width: float, height: float) -> Raster:
    """Give the strength of the ink that runs unbroken for the length of a brush."""
    brush = kernel(width, height)
    weakest = cv2.morphologyEx(
        strength, cv2.MORPH_OPEN, brush, borderType=cv2.BORDER_CONSTANT, borderValue=0
    )
    # A thin line that was tilted waxes and wanes, so its weakest pixel would leave beads behind.
    usual = cv2.blur(strength, brush.shape[::-1])
    return np.asarray(np.clip(usual, weakest, cv2.add(weakest, weakest // 3 * 2)))


def _without(strength: Raster, rulings: Raster, sideways: tuple[int, int]) -> Raster:
    """Rub out rulings, and mend the strokes that crossed them."""
    ragged = np.where(rulings > FAINTEST_PRINT, cv2.dilate(rulings, kernel(*sideways)), rulings)
    above = cv2.subtract(strength, cv2.add(ragged, ragged // 3))
    rubbed = np.where(above > FAINTEST_PRINT, strength, above)
    bridge = kernel(*(2 * side - 1 for side in sideways))
    return np.minimum(strength, cv2.morphologyEx(rubbed, cv2.MORPH_CLOSE, bridge))
