"""Restore two signs that Tesseract turns into other numbers: % as 96, and ± as +."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vst.tools.ink import window
from vst.tools.page import Word

Inked = NDArray[np.bool_]


def restore_signs(word: Word, inked: Inked) -> Word:
    own, text = inked[window(word.box)], word.text
    if not own.any():
        return word
    if re.search(r"\d9[6o]$", text) and _ends_in_percent(own):
        text = f"{text[:-2]}%"
    if "+" in text and text.count("+") == sum(map(_is_plus_minus, _glyphs(own))):
        text = text.replace("+", "±")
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
    return glyph.shape[1] >= 4 and bool(re.fullmatch(r"\|+-+\|+-+", profile))
