"""Read line crops, rendered in several ways, and pick the best reading."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vst.tools.engines.tesseract.corrections import correct
from vst.tools.engines.tesseract.program import Mode, Program
from vst.tools.engines.tesseract.segmentation import LineCrop
from vst.tools.lines import confidence, is_chinese
from vst.tools.morphology import Raster
from vst.tools.page import Word
from vst.tools.preprocessing import resize, transform_box

Reading = list[Word]  # with boxes in the coordinates of the crop

CERTAIN = 0.9
MAX_LINE_WIDTH = 20_000
NUMBER = re.compile(r"[-+(]?[$€£]?\d[\d.,/:-]*%?\)?")


class Rendering(NamedTuple):
    height: int
    stretch: float
    gamma: float  # above 1 thins the strokes, which separates a point from its neighbours

    @property
    def margin(self) -> int:
        return self.height // 3

    def scale(self, crop: LineCrop) -> float:
        return min(self.height / crop.height, MAX_LINE_WIDTH / crop.pixels.shape[1])


# Each round takes only the crops that are still uncertain. Line mode returns nothing for some
# single characters. Raw mode always returns something, but makes more mistakes.
ROUNDS = (
    (Mode.LINE, [Rendering(30, 1.15, 1.0)]),
    (Mode.LINE, [Rendering(22, 1.4, 1.3), Rendering(36, 1.0, 0.85)]),
    (Mode.RAW_LINE, [Rendering(30, 1.25, 1.0)]),
)


def read_crops(
    program: Program, crops: Sequence[LineCrop], rounds: int = len(ROUNDS)
) -> list[Reading]:
    """Read each crop, and read it again in other renderings while the result is uncertain."""
    readings: list[list[Reading]] = [[] for _ in crops]
    for mode, renderings in ROUNDS[:rounds]:
        tasks = [
            (n, rendering)
            for n, crop in enumerate(crops)
            if _is_uncertain(readings[n], crop)
            for rendering in renderings
        ]
        pages = program.read([_render(crops[n], rendering) for n, rendering in tasks], mode)
        for (n, rendering), words in zip(tasks, pages, strict=True):
            readings[n].append(
                correct([_to_crop_frame(word, crops[n], rendering) for word in words], crops[n])
            )
    return [_best(tried, crop) for tried, crop in zip(readings, crops, strict=True)]


def _render(crop: LineCrop, rendering: Rendering) -> Raster:
    strength = resize(crop.pixels, rendering.scale(crop), rendering.stretch).astype(float)
    level = (strength / (np.percentile(strength, 99) + 1) - 0.08) / 0.92
    grey = (255 - 255 * level.clip(0, 1) ** rendering.gamma).astype(np.uint8)
    return np.pad(grey, rendering.margin, constant_values=255)


def _to_crop_frame(word: Word, crop: LineCrop, rendering: Rendering) -> Word:
    shift = np.array([[1, 0, -rendering.margin], [0, 1, -rendering.margin]])
    return replace(
        word,
        box=transform_box(word.box, shift / [[rendering.stretch], [1]] / rendering.scale(crop)),
    )


def _text(reading: Reading) -> str:
    return "".join(word.text for word in reading)


def _fits_punctuation(reading: Reading, crop: LineCrop) -> bool:
    text = _text(reading)
    if is_chinese(text) or not re.search(r"\d", text):
        return True
    return (
        len(re.findall("[.,:;]", text)) >= len(crop.points)
        and text.startswith("-") >= crop.has_minus
    )


def _is_uncertain(readings: list[Reading], crop: LineCrop) -> bool:
    if not readings:
        return True
    best = _best(readings, crop)
    # More renderings do not help with the texture of a photograph, and are slow on a long line.
    if crop.clutter > 0.06 and confidence(best) < 0.5:
        return False
    if len(_text(best)) > 25:
        return len(readings) == 1 and confidence(best) < 0.85
    if len(readings) > 1:
        return confidence(best) < 0.6 and crop.pixels.shape[1] < 4 * crop.height
    return (
        not best or not _fits_punctuation(best, crop) or min(w.confidence for w in best) < CERTAIN
    )


def _best(readings: list[Reading], crop: LineCrop) -> Reading:
    def score(reading: Reading) -> float:
        text = _text(reading)
        support = sum(0.3 + confidence(other) for other in readings if _text(other) == text)
        well_formed = 1.25 if NUMBER.fullmatch(text) else 1.0
        return (
            bool(text) * support * well_formed * (1.0 if _fits_punctuation(reading, crop) else 0.3)
        )

    best = max(readings, key=lambda reading: (score(reading), confidence(reading)))
    if sum(_text(other) == _text(best) for other in readings) > 1 and NUMBER.fullmatch(_text(best)):
        # Tesseract's confidence in a number is often low only because of its spacing.
        return [replace(word, confidence=max(word.confidence, 0.7)) for word in best]
    return best
