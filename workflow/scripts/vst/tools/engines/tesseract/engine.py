"""Tesseract, given one clean line at a time.

Its own page analysis loses lone digits, light print and whatever touches a ruling, in every mode.
So we find the print ourselves, and let that analysis look only at what is left.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from vst.images.boxes import covered, window
from vst.tools.engines import driving_code
from vst.tools.engines.tesseract.mending import mend_option_i
from vst.tools.engines.tesseract.program import Mode, Program
from vst.tools.engines.tesseract.readings import Reading, read_strips
from vst.tools.engines.tesseract.sifting import TRUSTED, characters, is_texture, is_trusted, sift
from vst.tools.engines.tesseract.strips import Blots
from vst.tools.ink import Ink, Levelled, level, moved, resize
from vst.tools.lines import confidence, spell
from vst.tools.page import Word

SPARSE_PIXELS = 5_000_000
ONE_LINE_PIXELS = 150_000


class Tesseract:
    def __init__(self, languages: tuple[str, ...]) -> None:
        self.program = Program(languages)
        code = driving_code(Path(__file__).parent)
        self.identity = f"{self.program.version} {self.program.languages} {code}"

    def read(self, image: Image.Image) -> list[Word]:
        levelled = level(image)
        blots = Blots(Ink(levelled))
        words = self._level_words(blots)
        for rival in self._slanted_lines(blots, words):
            words = _challenge(words, rival)
        for rival in [*self._sparse_words(levelled, words), *self._whole_line(levelled)]:
            words = _challenge(words, rival)
        return [replace(word, box=levelled.original(word.box)) for word in mend_option_i(words)]

    def _level_words(self, blots: Blots) -> list[Word]:
        strips = [strip for strip in blots.level_strips() if not is_texture(strip)]
        read = list(zip(strips, read_strips(self.program, strips), strict=True))
        words = []
        for strip, reading in sift(read, blots.ink):
            shift = np.array([[1.0, 0, strip.box[0]], [0, 1, strip.box[1]]])
            words += [replace(word, box=moved(word.box, shift)) for word in reading]
        return words

    def _slanted_lines(self, blots: Blots, words: list[Word]) -> list[Reading]:
        """A slanted line is one word, spaces and all, so that tools keep it in one piece."""
        strips = list(blots.slanted_strips([word.box for word in words if is_trusted([word])]))
        return [
            [Word(spell(reading), strip.box, confidence(reading))]
            for strip, reading in zip(strips, read_strips(self.program, strips, 1), strict=True)
            if is_trusted(reading)
        ]

    def _sparse_words(self, levelled: Levelled, words: list[Word]) -> list[Reading]:
        """Find what the strips missed, such as very large print or print on a picture."""
        rest = levelled.grey.copy()
        for word in words:
            if word.confidence >= TRUSTED and characters([word]) > 1:
                patch = rest[window(word.box, 1)]
                patch[:] = np.median(patch) if patch.size else 0
        scale = min(
            3.0, 24 / levelled.height, (SPARSE_PIXELS / rest.size) ** 0.5, 30_000 / max(rest.shape)
        )
        [found] = self.program.read([resize(rest, scale)], Mode.SPARSE, any_polarity=True)
        back = np.eye(2, 3) / scale
        found = [
            Word(word.text.strip("|_"), moved(word.box, back), word.confidence) for word in found
        ]
        return [[word] for word in found if is_trusted([word])]

    def _whole_line(self, levelled: Levelled) -> list[Reading]:
        """Try a small image as one line: cut close, it has too little paper to be told from ink."""
        height, width = levelled.grey.shape
        if (
            levelled.grey.size > ONE_LINE_PIXELS
            or not 0.4 < width / height < 100
            or np.ptp(levelled.grey) < 20
        ):
            return []
        scale, margin = 44 / height, 12
        grey = resize(levelled.grey, scale)
        paper = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
        padded = np.pad(grey, margin, constant_values=paper)
        dark_on_light = padded if paper >= grey.mean() else 255 - padded
        [reading] = self.program.read([dark_on_light], Mode.LINE)
        back = np.array([[1, 0, -margin], [0, 1, -margin]]) / scale
        if confidence(reading) < 0.6 or characters(reading) < 2:
            return []
        return [[replace(word, box=moved(word.box, back)) for word in reading]]


def _challenge(words: list[Word], rival: Reading) -> list[Word]:
    """Put a rival reading in place of the words under it, if it is clearly the better."""

    def weight(reading: Reading) -> float:
        return sum(word.confidence * characters([word]) for word in reading)

    def clashes(word: Word) -> bool:
        return any(
            max(covered(word.box, other.box), covered(other.box, word.box)) > 0.4 for other in rival
        )

    if weight(rival) <= 1.25 * weight([word for word in words if clashes(word)]):
        return words
    return [word for word in words if not clashes(word)] + rival
