"""Restore signs whose misreading gives another number: % as 96, ± as +, a comma as a point."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vst.images.boxes import window
from vst.tools.engines.tesseract.strips import Point
from vst.tools.page import Word

Inked = NDArray[np.bool_]


def restore_signs(word: Word, inked: Inked, points: Sequence[Point]) -> Word:
    own, text = inked[window(word.box)], word.text
    if not own.any():
        return word
    if re.search(r"\d9[6o]$", text) and _ends_in_percent(own):
        text = f"{text[:-2]}%"
    if "+" in text and text.count("+") == sum(map(_is_plus_minus, _glyphs(own))):
        text = text.replace("+", "±")
    own_points = sorted(
        (point.x, point.has_tail) for point in points if word.box[0] < point.x < word.box[2]
    )
    separators = list(re.finditer(r"(?<=\d)[.,](?=\d)", text))
    if len(own_points) == len(separators):
        for (_, has_tail), separator in zip(own_points, separators, strict=True):
            before, after = text[: separator.start()], text[separator.end() :]
            if has_tail and re.match(r"\d{3}(?!\d)", after) and before.lstrip("-") != "0":
                text = f"{before},{after}"
    return replace(word, text=text)


def _glyphs(inked: Inked) -> list[Inked]:
    pieces = np.split(inked, np.flatnonzero(~inked.any(axis=0)), axis=1)
    return [piece[piece.any(axis=1)][:, piece.any(axis=0)] for piece in pieces if piece.any()]


def _ends_in_percent(inked: Inked) -> bool:
    """The sign is one wide glyph, whose last ring lies low, where a 6 reaches the top."""
    last = _glyphs(inked)[-1]
    height, width = last.shape
    corner = last[: max(1, height // 4), -max(1, round(0.17 * height)) :]
    return bool(width > 0.9 * height and not corner.any())


def _is_plus_minus(glyph: Inked) -> bool:
    """From the top it has a stem, a bar, more stem, and a bar."""
    shares = glyph.mean(axis=1)
    profile = "".join("-" if share > 0.75 else "|" for share in shares)
    width = glyph.shape[1]
    has_stem = glyph[:, (width - 1) // 2 : width // 2 + 1].any(axis=1).all()
    return bool(width >= 4 and has_stem and re.fullmatch(r"\|+-+\|+-+", profile))
