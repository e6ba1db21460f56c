"""Tesseract, given one clean line at a time.

Its own page analysis loses lone digits, light print and whatever touches a ruling, in every mode.
So we find the print ourselves, and let that analysis look only at what is left.
"""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vst.hashing import content_digest
from vst.records import Box
from vst.tools.engines.readings import Reading, confidence, read_strips
from vst.tools.engines.strips import Blots, Strip
from vst.tools.engines.tesseract_program import Mode, Program
from vst.tools.ink import Ink, find_ink, moved, resize
from vst.tools.lines import covered, is_chinese
from vst.tools.page import Word

SOURCES = (
    "tesseract.py",
    "tesseract_program.py",
    "readings.py",
    "strips.py",
    "../ink.py",
    "../lines.py",
)
TRUSTED = 0.8
SPARSE_PIXELS = 5_000_000
ONE_LINE_PIXELS = 150_000


class Tesseract:
    def __init__(self, languages: tuple[str, ...]) -> None:
        self.program = Program(languages)
        code = content_digest(Path(__file__).parent / name for name in SOURCES)
        self.identity = f"{self.program.version} {self.program.languages} {code[:12]}"

    def read(self, image: Image.Image) -> list[Word]:
        ink = find_ink(image)
        blots = Blots(ink)
        words = self._level_words(blots)
        for rival in self._slanted_lines(blots, words):
            words = _challenge(words, rival)
        for rival in [*self._sparse_words(ink, words), *self._whole_line(ink, words)]:
            words = _challenge(words, rival)
        back = np.asarray(cv2.invertAffineTransform(ink.matrix), dtype=np.float64)
        return [replace(word, box=_within(moved(word.box, back), image)) for word in words]

    def _level_words(self, blots: Blots) -> list[Word]:
        strips = blots.level_strips()
        words = []
        for strip, reading in zip(strips, read_strips(self.program, strips), strict=True):
            matrix = np.array([[1.0, 0, strip.box[0]], [0, 1, strip.box[1]]])
            for word in _print_only(reading, strip, blots.ink):
                words.append(replace(word, box=moved(word.box, matrix)))
        return words

    def _slanted_lines(self, blots: Blots, words: list[Word]) -> list[Reading]:
        """A slanted line is one word, spaces and all, so that tools keep it in one piece."""
        strips = list(blots.slanted_strips([word.box for word in words if _trusted([word])]))
        return [
            [Word(" ".join(word.text for word in reading), strip.box, confidence(reading))]
            for strip, reading in zip(strips, read_strips(self.program, strips, 1), strict=True)
            if _trusted(reading)
        ]

    def _sparse_words(self, ink: Ink, words: list[Word]) -> list[Reading]:
        """Find what the strips missed, such as very large print or print on a picture."""
        rest = ink.grey.copy()
        for word in words:
            if word.confidence >= TRUSTED and _characters([word]) > 1:
                left, top, right, bottom = word.box
                patch = rest[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1]
                patch[:] = np.median(patch)
        scale = min(
            3.0, 24 / ink.height, (SPARSE_PIXELS / rest.size) ** 0.5, 30_000 / max(rest.shape)
        )
        [found] = self.program.read([resize(rest, scale)], Mode.SPARSE, any_polarity=True)
        back = np.eye(2, 3) / scale
        found = [
            Word(word.text.strip("|_"), moved(word.box, back), word.confidence) for word in found
        ]
        return [[word] for word in found if _trusted([word])]

    def _whole_line(self, ink: Ink, words: list[Word]) -> list[Reading]:
        """Try a small image as one line: cut close, it has too little paper to be told from ink."""
        height, width = ink.grey.shape
        if (
            ink.grey.size > ONE_LINE_PIXELS
            or not 0.4 < width / height < 100
            or np.ptp(ink.grey) < 20
        ):
            return []
        scale, margin = 44 / height, 12
        grey = resize(ink.grey, scale)
        paper = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
        padded = np.pad(grey, margin, constant_values=paper)
        dark_on_light = padded if paper >= grey.mean() else 255 - padded
        [reading] = self.program.read([dark_on_light], Mode.LINE)
        back = np.array([[1, 0, -margin], [0, 1, -margin]]) / scale
        if confidence(reading) < 0.6 or _characters(reading) < 2:
            return []
        return [[replace(word, box=moved(word.box, back)) for word in reading]]


def _characters(reading: Reading) -> int:
    """Count letters and digits. A Chinese character is as unlikely by chance as two letters."""
    return sum(c.isalnum() + is_chinese(c) for word in reading for c in word.text)


def _trusted(reading: Reading) -> bool:
    return confidence(reading) >= TRUSTED and _characters(reading) >= 3


def _print_only(reading: Reading, strip: Strip, ink: Ink) -> Reading:
    """Drop what Tesseract made of a drawing. The shorter a reading, the more it has to show."""
    text, sure = "".join(word.text for word in reading), confidence(reading)
    if _characters(reading) > 3:
        if sure < 0.4 + 2 * min(strip.clutter, 0.1):
            return []
        return [word for word in reading if word.confidence > 0.3 or _characters([word]) > 1]
    usual_size = 0.6 < strip.height / ink.height < 2.5
    needed = 0.5 if any(map(str.isdigit, text)) else 0.7
    needed += 4 * strip.clutter + (0 if usual_size else 0.15)
    bar = strip.pixels.shape[1] - 2 < 0.22 * strip.height
    meaningful = _characters(reading) > 0 or text in tuple("=+<>%$")
    return reading if meaningful and not bar and sure >= min(needed, 0.92) else []


def _challenge(words: list[Word], rival: Reading) -> list[Word]:
    """Put a rival reading in place of the words under it, if it is clearly the better."""

    def weight(reading: Reading) -> float:
        return sum(word.confidence * _characters([word]) for word in reading)

    def clashes(word: Word) -> bool:
        return any(
            max(covered(word.box, other.box), covered(other.box, word.box)) > 0.4 for other in rival
        )

    if weight(rival) <= 1.25 * weight([word for word in words if clashes(word)]):
        return words
    return [word for word in words if not clashes(word)] + rival


def _within(box: Box, image: Image.Image) -> Box:
    left, top = min(max(box[0], 0), image.width - 1), min(max(box[1], 0), image.height - 1)
    return (
        left,
        top,
        min(max(box[2], left + 1), image.width),
        min(max(box[3], top + 1), image.height),
    )
