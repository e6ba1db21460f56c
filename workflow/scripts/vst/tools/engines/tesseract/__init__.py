"""The Tesseract engine. We find the lines of text, and Tesseract recognises each one.

In every mode, Tesseract's page segmentation loses single digits, light text and text that touches a
ruling. So we use it only on the parts of the image that remain unread.

The steps are `segmentation`, `recognition`, `corrections`, and then `drop_false_text` here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from vst.images.boxes import covered, window
from vst.tools.engines import code_hash
from vst.tools.engines.tesseract.corrections import correct_option_i
from vst.tools.engines.tesseract.program import Mode, Program
from vst.tools.engines.tesseract.recognition import Reading, read_crops
from vst.tools.engines.tesseract.segmentation import Components, LineCrop
from vst.tools.lines import confidence, is_chinese, join_words
from vst.tools.morphology import dilate
from vst.tools.page import Word
from vst.tools.preprocessing import (
    MIN_CONTRAST,
    Deskewed,
    Foreground,
    deskew,
    resize,
    transform_box,
)

TRUSTED = 0.8
SYMBOLS = tuple("&%$=+-<>")

SPARSE_PIXELS = 5_000_000
ONE_LINE_PIXELS = 150_000


class Tesseract:
    def __init__(self, languages: tuple[str, ...]) -> None:
        self.program = Program(languages)
        code = code_hash(Path(__file__).parent)
        self.identity = f"{self.program.version} {self.program.languages} {code}"

    def read(self, image: Image.Image) -> list[Word]:
        deskewed = deskew(image)
        components = Components(Foreground(deskewed))
        words = self._horizontal_words(components)
        for alternative in self._rotated_lines(components, words):
            words = _replace_if_better(words, alternative)
        for alternative in [*self._sparse_words(deskewed, words), *self._whole_line(deskewed)]:
            words = _replace_if_better(words, alternative)
        return [replace(word, box=deskewed.original(word.box)) for word in correct_option_i(words)]

    def _horizontal_words(self, components: Components) -> list[Word]:
        crops = [crop for crop in components.horizontal_crops() if not is_texture(crop)]
        read = list(zip(crops, read_crops(self.program, crops), strict=True))
        words = []
        for crop, reading in drop_false_text(read, components.foreground):
            shift = np.array([[1.0, 0, crop.box[0]], [0, 1, crop.box[1]]])
            words += [replace(word, box=transform_box(word.box, shift)) for word in reading]
        return words

    def _rotated_lines(self, components: Components, words: list[Word]) -> list[Reading]:
        """Return each rotated line as one word with spaces, so that tools keep it together."""
        crops = list(components.rotated_crops([word.box for word in words if is_trusted([word])]))
        return [
            [Word(join_words(reading), crop.box, confidence(reading))]
            for crop, reading in zip(crops, read_crops(self.program, crops, 1), strict=True)
            if is_trusted(reading)
        ]

    def _sparse_words(self, deskewed: Deskewed, words: list[Word]) -> list[Reading]:
        """Find text that segmentation missed, such as very large text or text on a photograph."""
        rest = deskewed.grey.copy()
        for word in words:
            if word.confidence >= TRUSTED and count_characters([word]) > 1:
                patch = rest[window(word.box, 1)]
                patch[:] = np.median(patch) if patch.size else 0
        scale = min(
            3.0, 24 / deskewed.height, (SPARSE_PIXELS / rest.size) ** 0.5, 30_000 / max(rest.shape)
        )
        [found] = self.program.read([resize(rest, scale)], Mode.SPARSE)
        back = np.eye(2, 3) / scale
        found = [
            Word(word.text.strip("|_"), transform_box(word.box, back), word.confidence)
            for word in found
        ]
        return [[word] for word in found if is_trusted([word])]

    def _whole_line(self, deskewed: Deskewed) -> list[Reading]:
        """Read a small image as one line. A tight crop has too little background to binarize."""
        height, width = deskewed.grey.shape
        if (
            deskewed.grey.size > ONE_LINE_PIXELS
            or not 0.4 < width / height < 100
            or np.ptp(deskewed.grey) < 20
        ):
            return []
        scale, margin = 44 / height, 12
        grey = resize(deskewed.grey, scale)
        background = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
        padded = np.pad(grey, margin, constant_values=background)
        dark_on_light = padded if background >= grey.mean() else 255 - padded
        [reading] = self.program.read([dark_on_light], Mode.LINE)
        back = np.array([[1, 0, -margin], [0, 1, -margin]]) / scale
        if confidence(reading) < 0.6 or count_characters(reading) < 2:
            return []
        return [[replace(word, box=transform_box(word.box, back)) for word in reading]]


def _replace_if_better(words: list[Word], alternative: Reading) -> list[Word]:
    """Replace the words that `alternative` overlaps, if it is clearly the better reading."""

    def weight(reading: Reading) -> float:
        return sum(word.confidence * count_characters([word]) for word in reading)

    def overlaps(word: Word) -> bool:
        return any(
            max(covered(word.box, other.box), covered(other.box, word.box)) > 0.4
            for other in alternative
        )

    if weight(alternative) <= 1.25 * weight([word for word in words if overlaps(word)]):
        return words
    return [word for word in words if not overlaps(word)] + alternative


def count_characters(reading: Reading) -> int:
    """Count letters and digits. A Chinese character is as unlikely by chance as two letters."""
    return sum(c.isalnum() + is_chinese(c) for word in reading for c in word.text)


def is_trusted(reading: Reading) -> bool:
    return confidence(reading) >= TRUSTED and count_characters(reading) >= 3


def is_texture(crop: LineCrop) -> bool:
    """Return whether a crop is short and in a cluttered area. A photograph has thousands."""
    return crop.clutter >= 0.12 and crop.pixels.shape[1] <= 3 * crop.height


def drop_false_text(
    read: Sequence[tuple[LineCrop, Reading]], foreground: Foreground
) -> Iterator[tuple[LineCrop, Reading]]:
    """Drop the text that Tesseract reads in drawings, icons and the remains of rulings.

    A reading needs more confidence if it is short, or if much foreground around it is unread.
    """
    rulings = np.maximum(foreground.horizontal_rulings, foreground.vertical_rulings)
    by_rulings = dilate(rulings, 7, 7) > MIN_CONTRAST
    unread = (foreground.strokes > MIN_CONTRAST // 2) & ~by_rulings
    for crop, reading in read:
        if confidence(reading) >= 0.7 and count_characters(reading):
            unread[window(crop.box, 1)] = False
    strengths = [crop.pixels.max() for crop, reading in read if is_trusted(reading)]
    faint = 0.55 * float(np.percentile(strengths, 10)) if strengths else None
    legible = sum(confidence(reading) >= TRUSTED for _, reading in read)
    is_picture = len(read) > 30 and legible < len(read) / 3 and len(strengths) < 2
    for crop, reading in read:
        around = unread[window(crop.box, round(1.5 * crop.height))]
        noise = float(around.sum() - unread[window(crop.box, 1)].sum()) / around.size
        if count_characters(reading) > 3:
            if confidence(reading) >= min(0.7, 0.15 + 6 * noise):
                kept = [
                    w
                    for w in reading
                    if w.confidence > 0.3 or count_characters([w]) > 1 or w.text in SYMBOLS
                ]
                yield crop, kept
        elif count_characters(reading) and not _is_decoration(crop, join_words(reading)):
            size = crop.height / foreground.height
            odd = noise > 0.02 or not 0.75 < size < 1.3 or by_rulings[window(crop.box)].mean() > 0.3
            if is_picture or (faint and odd and crop.pixels.max() < faint):
                continue
            needed = _min_confidence(join_words(reading), size, noise, alone=not faint)
            if confidence(reading) >= needed:
                yield crop, reading


def _is_decoration(crop: LineCrop, text: str) -> bool:
    """Return whether the crop shows a bar, a bullet or a solid icon."""
    height, width = np.subtract(crop.pixels.shape, 2)
    filled = (crop.pixels > crop.pixels.max() // 2).sum() / (width * height + 1)
    most_filled = 0.7 if text.islower() else 1.0 if text == "1" else 0.8
    return bool(width < 0.2 * crop.height or filled > most_filled)


def _min_confidence(text: str, size: float, noise: float, alone: bool) -> float:
    """`size` is relative to the usual text. `alone` means that the page has no trusted words."""
    minimum = 0.5 if any(map(str.isdigit, text)) else 0.65 if text.isupper() else 0.8
    minimum += 6 * noise + 0.25 * (not 0.65 < size < 1.5) + 0.25 * alone
    return min(minimum, 0.93 if len(text) < 3 else 0.85)
