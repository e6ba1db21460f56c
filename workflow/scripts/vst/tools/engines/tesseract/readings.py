"""Draw a strip for Tesseract in several ways, and choose among what it reads."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vst.tools.engines.tesseract.mending import mend
from vst.tools.engines.tesseract.program import Mode, Program
from vst.tools.engines.tesseract.strips import Strip
from vst.tools.ink import moved, resize
from vst.tools.lines import confidence, is_chinese
from vst.tools.masks import Raster
from vst.tools.page import Word

Reading = list[Word]  # with boxes in the strip's own frame

SURE = 0.9
LONGEST_LINE = 20_000
NUMBER = re.compile(r"[-+(]?[$€£]?\d[\d.,/:-]*%?\)?")


class Look(NamedTuple):
    height: int
    stretch: float
    gamma: float  # over 1 thins the strokes, which parts a point from its neighbours

    @property
    def margin(self) -> int:
        return self.height // 3

    def scale(self, strip: Strip) -> float:
        return min(self.height / strip.height, LONGEST_LINE / strip.pixels.shape[1])


# Each round is one process, and takes only the strips that are still in doubt. Line mode gives
# nothing for some lone characters; raw mode always gives something, but makes more mistakes.
ROUNDS = (
    (Mode.LINE, [Look(30, 1.15, 1.0)]),
    (Mode.LINE, [Look(22, 1.4, 1.3), Look(36, 1.0, 0.85)]),
    (Mode.RAW_LINE, [Look(30, 1.25, 1.0)]),
)


def read_strips(
    program: Program, strips: Sequence[Strip], rounds: int = len(ROUNDS)
) -> list[Reading]:
    """Read each strip, and again in other looks for as long as it is in doubt."""
    readings: list[list[Reading]] = [[] for _ in strips]
    for mode, looks in ROUNDS[:rounds]:
        tasks = [
            (n, look)
            for n, strip in enumerate(strips)
            if _in_doubt(readings[n], strip)
            for look in looks
        ]
        pages = program.read([_draw(strips[n], look) for n, look in tasks], mode)
        for (n, look), words in zip(tasks, pages, strict=True):
            readings[n].append(mend([_undrawn(word, strips[n], look) for word in words], strips[n]))
    return [_best(tried, strip) for tried, strip in zip(readings, strips, strict=True)]


def _draw(strip: Strip, look: Look) -> Raster:
    strength = resize(strip.pixels, look.scale(strip), look.stretch).astype(float)
    level = (strength / (np.percentile(strength, 99) + 1) - 0.08) / 0.92
    grey = (255 - 255 * level.clip(0, 1) ** look.gamma).astype(np.uint8)
    return np.pad(grey, look.margin, constant_values=255)


def _undrawn(word: Word, strip: Strip, look: Look) -> Word:
    shift = np.array([[1, 0, -look.margin], [0, 1, -look.margin]])
    return replace(word, box=moved(word.box, shift / [[look.stretch], [1]] / look.scale(strip)))


def _text(reading: Reading) -> str:
    return "".join(word.text for word in reading)


def _fits_marks(reading: Reading, strip: Strip) -> bool:
    text = _text(reading)
    if is_chinese(text) or not re.search(r"\d", text):
        return True
    return (
        len(re.findall("[.,:;]", text)) >= len(strip.points)
        and text.startswith("-") >= strip.signed
    )


def _in_doubt(readings: list[Reading], strip: Strip) -> bool:
    if not readings:
        return True
    best = _best(readings, strip)
    # More looks are wasted on the texture of a picture, and are slow on a long line.
    if strip.clutter > 0.06 and confidence(best) < 0.5:
        return False
    if len(_text(best)) > 25:
        return len(readings) == 1 and confidence(best) < 0.85
    if len(readings) > 1:
        return confidence(best) < 0.6 and strip.pixels.shape[1] < 4 * strip.height
    return not best or not _fits_marks(best, strip) or min(w.confidence for w in best) < SURE


def _best(readings: list[Reading], strip: Strip) -> Reading:
    def merit(reading: Reading) -> float:
        text = _text(reading)
        support = sum(0.3 + confidence(other) for other in readings if _text(other) == text)
        well_formed = 1.25 if NUMBER.fullmatch(text) else 1.0
        return bool(text) * support * well_formed * (1.0 if _fits_marks(reading, strip) else 0.3)

    best = max(readings, key=lambda reading: (merit(reading), confidence(reading)))
    if sum(_text(other) == _text(best) for other in readings) > 1 and NUMBER.fullmatch(_text(best)):
        # Tesseract's confidence in a number is often low only because of its spacing.
        return [replace(word, confidence=max(word.confidence, 0.7)) for word in best]
    return best
