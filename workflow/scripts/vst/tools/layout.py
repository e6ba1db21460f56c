"""The words of a page, levelled and grouped into phrases, with the rulings between them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from vst.images.boxes import window
from vst.records import Box
from vst.tools.finding import Finding
from vst.tools.ink import level
from vst.tools.lines import Line, confidence, group_lines, height, is_chinese, merged, spell_row
from vst.tools.page import Page, Word

NUMBER = re.compile(r"[-−–+(<>~]*[$€£¥]?\s?[.]?\d[\d\s.,/:±–-]*[%)*†]*")
OPTION = re.compile(r"\(?[A-J]\)|[A-J]\. ")
POOR_READING = 0.7


def is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(text))


class Layout:
    """Its boxes are in the levelled frame. Get one by `page.derived(Layout)`.

    A phrase is a `Word` made of the words between two wide gaps or rulings.
    """

    def __init__(self, page: Page) -> None:
        self.levelled = level(page.image)
        self.words = [replace(word, box=self.levelled_box(word.box)) for word in page.words]
        self.height = median(map(height, self.words)) if self.words else 1.0
        self.words_of: dict[Word, Line] = {}
        self.lines = [self._phrases(line) for line in group_lines(self.words)]
        self.phrases = [phrase for line in self.lines for phrase in line]

    def levelled_box(self, box: Box) -> Box:
        """Map the box around a tilted word to the tighter box around the level word."""
        matrix = self.levelled.matrix
        x, y = matrix @ ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2, 1)
        scale = np.hypot(*matrix[0, :2])
        around = scale * np.array([box[2] - box[0], box[3] - box[1]])
        own = np.linalg.solve(np.abs(matrix[:, :2]) / scale, around)
        wide, tall = np.maximum(own, min(around.min(), 0.6 * self.levelled.height)) / 2
        return max(0, round(x - wide)), max(0, round(y - tall)), round(x + wide), round(y + tall)

    def ruled_across(self, left: int, top: float, right: int, bottom: float) -> bool:
        """Tell whether a ruling, or an edge of shading, runs the whole width of a box."""
        patch = self.levelled.grey[max(0, int(top)) : int(bottom), left:right]
        return _has_line(patch, contrast=6)

    def ruled_down(self, left: int, top: float, right: int, bottom: float) -> bool:
        """Tell whether a ruling runs the whole height of a box, as no letter's stem does."""
        patch = self.levelled.grey[max(0, int(top)) : int(bottom), left:right]
        ends = np.concatenate([patch[:2], patch[-2:]])
        return _has_line(patch.T, contrast=18) and _has_line(ends.T, contrast=18)

    def holds_dash(self, box: Box) -> bool:
        """Tell whether a box holds a dash and nothing else. No engine reports so small a mark."""
        patch = self.levelled.grey[window(box)].astype(int)
        if not patch.size:
            return False
        ys, xs = np.nonzero(np.abs(patch - np.median(patch)) > 50)
        if not len(xs):
            return False
        wide, tall = np.ptp(xs) + 1, np.ptp(ys) + 1
        return bool(
            max(1.4 * tall, 0.2 * self.height) < wide < 1.8 * self.height
            and tall < 0.3 * self.height
        )

    def place(self, box: Box) -> str:
        """Name the ninth of the image in which a box lies."""
        left, top, right, bottom = self.levelled.original(box)
        width, tall = self.levelled.size
        row = ("top", "middle", "bottom")[3 * (top + bottom) // (2 * tall)]
        column = ("left", "centre", "right")[3 * (left + right) // (2 * width)]
        return "centre" if (row, column) == ("middle", "centre") else f"{row} {column}"

    def rows(self, phrases: Iterable[Word]) -> list[str]:
        """Spell some of the phrases, in the lines that they have on the page."""
        chosen = set(phrases)
        lines = ([phrase for phrase in line if phrase in chosen] for line in self.lines)
        return [spell_row(line) for line in lines if line]

    def with_the_rest(self, lines: Sequence[str], used: Iterable[Word]) -> list[str]:
        """Add the text that a tool has not `used`, so that choosing the tool loses nothing."""
        rest = self.rows(set(self.phrases) - set(used))
        return [*lines, "Other text:", *rest] if lines and rest else [*lines, *rest]

    def finding(self, lines: Iterable[str], *doubts: str) -> Finding:
        if not self.words:
            return Finding(text="")
        sure = confidence(self.words)
        doubts += ("poor_reading",) if sure < POOR_READING else ()
        return Finding(text="\n".join(lines), confidence=sure, doubts=doubts)

    def _phrases(self, line: Line) -> Line:
        groups = [[line[0]]]
        for before, word in pairwise(line):
            if self._apart(before, word):
                groups.append([])
            groups[-1].append(word)
        phrases = list(map(merged, groups))
        self.words_of.update(zip(phrases, groups, strict=True))
        return phrases

    def _apart(self, before: Word, after: Word) -> bool:
        gap = after.box[0] - before.box[2]
        tall = max(height(before), height(after), 0.8 * self.height)
        letters = before.text + after.text
        # A space in a typewriter's font is as wide as a letter.
        pitch = (after.box[2] - before.box[0] - gap) / (len(letters) * (1 + is_chinese(letters)))
        widest_space = max(1.1 * tall, min(2.1 * pitch, 1.8 * tall))
        if gap > widest_space * (1.4 if before.text.endswith(",") else 1):
            return True
        if is_number(before.text) and is_number(after.text) and before.text[-1] != ",":
            # A narrower space may be the one in 1 250, or in a telephone number.
            seam = f"{before.text} {after.text}"
            thousands = re.match(r"\d{3}\b", after.text) and not re.search("[.,]", before.text)
            if gap > (0.9 if thousands else 0.7) * tall or re.search(r"[.,]\d+ \d+[.,]\d", seam):
                return True
        top, bottom = min(before.box[1], after.box[1]), max(before.box[3], after.box[3])
        around = (before.box[2] + 1, top - 0.3 * tall, after.box[0] - 1, bottom + 0.3 * tall)
        return gap > 0.5 * tall and self.ruled_down(*around)


def _has_line(patch: np.ndarray, contrast: int) -> bool:
    """Tell whether the tone changes between two near rows, in three quarters of the columns."""
    if len(patch) < 3 or not patch.size:
        return False
    # Means over short stretches let a faint ruling show through noise.
    stretches = np.array_split(patch.astype(float), min(16, patch.shape[1] // 6 + 1), axis=1)
    tones = np.stack([stretch.mean(axis=1) for stretch in stretches], axis=1)
    low, high = np.percentile(tones[2:] - tones[:-2], (25, 75), axis=1)
    return bool((low > contrast).any() or (high < -contrast).any())
