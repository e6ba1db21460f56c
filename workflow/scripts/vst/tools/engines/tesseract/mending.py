"""Mend Tesseract's reading of a strip with what the ink itself shows."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from vst.tools.engines.tesseract.signs import restore_signs
from vst.tools.engines.tesseract.strips import Strip
from vst.tools.lines import confidence, enclosing, height, is_chinese, merged
from vst.tools.page import Word

CONFUSIONS = (
    (r"^[|_\\]+|[|_\\]+$|^[—_=~-]{2,}$", ""),  # what is left of a ruling
    (r"^(-?[—–−]|—-)(?=[$\d.])", "-"),
    (r"(?<![A-Za-z])[O@](?=\.\d)", "0"),
    (r"(?<=\d)(°/?[0o]|°%o?|%o)$", "%"),
)


def mend(words: list[Word], strip: Strip) -> list[Word]:
    inked = strip.pixels > strip.pixels.max() // 3
    columns = np.flatnonzero(inked.any(axis=0))
    gaps = [
        (before + 1, after) for before, after in pairwise(columns.tolist()) if after > before + 1
    ]
    mended: list[Word] = []
    for word in _fitted(_chinese_joined(words, strip.height), inked, gaps, strip.height):
        word = _respelled(word)
        if mended and _one_word(mended[-1], word, gaps, strip.height):
            both = [mended.pop(), word]
            word = Word(both[0].text + word.text, enclosing(both), confidence(both))
        if word.text:
            mended.append(word)
    return [restore_signs(word, inked, strip.points) for word in mended]


def _chinese_joined(words: list[Word], size: float) -> list[Word]:
    """Tesseract parts Chinese anywhere, with boxes so loose that they would reorder it."""
    joined: list[Word] = []
    for word in words:
        close = bool(joined) and word.box[0] - joined[-1].box[2] < size
        if close and is_chinese(joined[-1].text[-1]) and is_chinese(word.text[0]):
            word = merged([joined.pop(), word])
        joined.append(word)
    return joined


def _fitted(
    words: list[Word], inked: np.ndarray, gaps: list[tuple[int, int]], size: float
) -> list[Word]:
    """Tesseract's boxes can be a letter out. Part the words at gaps, and fit each to its ink."""
    seams = [0]
    for word in words[1:]:
        # Its left edges are better than its right ones.
        start = word.box[0]
        merits = {
            (left + right) // 2: right - left - 0.3 * abs(right - start)
            for left, right in gaps
            if left > seams[-1] and abs(right - start) < size
        }
        seams.append(max(merits, key=merits.__getitem__, default=max(start, seams[-1] + 1)))
    fitted = []
    for word, left, right in zip(words, seams, [*seams[1:], inked.shape[1]], strict=False):
        # Ink that is far from any word went unread, and belongs to none.
        left, right = max(left, int(word.box[0] - size)), min(right, int(word.box[2] + size))
        ys, xs = np.nonzero(inked[:, left : max(left, right)])
        if len(xs):
            box = (left + int(xs.min()), int(ys.min()), left + int(xs.max()) + 1, int(ys.max()) + 1)
            word = replace(word, box=box)
        fitted.append(word)
    return fitted


def _respelled(word: Word) -> Word:
    text = word.text
    for pattern, meant in CONFUSIONS:
        text = re.sub(pattern, meant, text)
    # With no neighbours, Tesseract takes a zero for the letter, which is rounder.
    if text in ("O", "o", "Q") and word.box[2] - word.box[0] < 0.82 * height(word):
        return Word("0", word.box, max(word.confidence, 0.7))
    return replace(word, text=text)


def _one_word(before: Word, after: Word, gaps: list[tuple[int, int]], size: float) -> bool:
    """Tell "540, 215" from 540,215 in a wide font, where the comma lies midway between digits."""
    seam = f"{before.text[-2:]} {after.text}"
    gap = (after.box[0] - before.box[2]) / size
    if re.search(r"\d\. \d|\d, \d{3}(?!\d)", seam):
        earlier = [end - start for start, end in gaps if end < before.box[2]]
        return gap < 0.22 + 1.2 * (earlier[-1] / size if earlier else 0)
    if re.search(r"\d [.,](\d|$)", seam):
        return gap < 0.7
    if re.search(r"[-/] \d|\w [-/](\d|$)", seam):
        usual = median(end - start for start, end in gaps) / size if gaps else 0
        return gap < min(0.55, 0.12 + 1.8 * usual)
    return bool(re.search(r"\d \d", seam)) and gap < 0.22


def mend_option_i(words: list[Word]) -> list[Word]:
    """The ninth of ten lettered options looks like (1) or (l), and only its neighbours can tell."""
    labels = {word.text[:3] for word in words}
    if not labels >= {"(G)", "(H)"} or labels & {"(I)", "(2)"}:
        return words
    return [
        replace(word, text=re.sub(r"^\([1lI|]{1,2}\)|^\(D(?!.*\))", "(I)", word.text))
        for word in words
    ]
