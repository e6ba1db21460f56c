"""Tell print from what Tesseract makes of drawings, icons and the remains of rulings."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vst.images.boxes import window
from vst.tools.engines.tesseract.readings import Reading
from vst.tools.engines.tesseract.strips import Strip
from vst.tools.ink import FAINTEST_PRINT, Ink
from vst.tools.lines import confidence, is_chinese, spell
from vst.tools.masks import kernel

TRUSTED = 0.8
SIGNS = tuple("&%$=+-<>")


def characters(reading: Reading) -> int:
    """Count letters and digits. A Chinese character is as unlikely by chance as two letters."""
    return sum(c.isalnum() + is_chinese(c) for word in reading for c in word.text)


def is_trusted(reading: Reading) -> bool:
    return confidence(reading) >= TRUSTED and characters(reading) >= 3


def is_texture(strip: Strip) -> bool:
    """A picture has thousands of short runs in the thick of other ink, not worth reading."""
    return strip.clutter >= 0.12 and strip.pixels.shape[1] <= 3 * strip.height


def sift(read: Sequence[tuple[Strip, Reading]], ink: Ink) -> Iterator[tuple[Strip, Reading]]:
    """The shorter a reading, and the more unread ink lies around it, the surer it must be."""
    by_rulings = cv2.dilate(np.maximum(ink.across, ink.down), kernel(7, 7)) > FAINTEST_PRINT
    unread = (ink.strokes > FAINTEST_PRINT // 2) & ~by_rulings
    for strip, reading in read:
        if confidence(reading) >= 0.7 and characters(reading):
            unread[window(strip.box, 1)] = False
    strengths = [strip.pixels.max() for strip, reading in read if is_trusted(reading)]
    faint = 0.55 * float(np.percentile(strengths, 10)) if strengths else None
    legible = sum(confidence(reading) >= TRUSTED for _, reading in read)
    is_picture = len(read) > 30 and legible < len(read) / 3 and len(strengths) < 2
    for strip, reading in read:
        around = unread[window(strip.box, round(1.5 * strip.height))]
        litter = float(around.sum() - unread[window(strip.box, 1)].sum()) / around.size
        if characters(reading) > 3:
            if confidence(reading) >= min(0.7, 0.15 + 6 * litter):
                kept = [
                    w
                    for w in reading
                    if w.confidence > 0.3 or characters([w]) > 1 or w.text in SIGNS
                ]
                yield strip, kept
        elif characters(reading) and not _is_ornament(strip, spell(reading)):
            size = strip.height / ink.height
            odd = (
                litter > 0.02 or not 0.75 < size < 1.3 or by_rulings[window(strip.box)].mean() > 0.3
            )
            if is_picture or (faint and odd and strip.pixels.max() < faint):
                continue
            if confidence(reading) >= _least_confidence(
                spell(reading), size, litter, alone=not faint
            ):
                yield strip, reading


def _is_ornament(strip: Strip, text: str) -> bool:
    """Tell a bar, a bullet or a solid icon."""
    height, width = np.subtract(strip.pixels.shape, 2)
    filled = (strip.pixels > strip.pixels.max() // 2).sum() / (width * height + 1)
    most_filled = 0.7 if text.islower() else 1.0 if text == "1" else 0.8
    return bool(width < 0.2 * strip.height or filled > most_filled)


def _least_confidence(text: str, size: float, litter: float, alone: bool) -> float:
    """`size` is relative to the common print, and `alone` says that the page has no sure words."""
    least = 0.5 if any(map(str.isdigit, text)) else 0.65 if text.isupper() else 0.8
    least += 6 * litter + 0.25 * (not 0.65 < size < 1.5) + 0.25 * alone
    return min(least, 0.93 if len(text) < 3 else 0.85)
