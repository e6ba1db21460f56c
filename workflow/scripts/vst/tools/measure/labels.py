"""The phrases printed on a chart, each with its place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vst.images.boxes import X, Y, extent, gap, holds, middle, union, window
from vst.records import Box
from vst.tools.masks import Raster, components
from vst.tools.measure.lettering import INKED, Lettering
from vst.tools.measure.montage import Snippet, read_snippets
from vst.tools.measure.numbers import Number, parse_number
from vst.tools.page import Page

# More than this is a page of text, and would take long to read.
MOST_PHRASES = 300


@dataclass(frozen=True)
class Label:
    text: str
    box: Box

    @cached_property
    def number(self) -> Number | None:
        return parse_number(self.text)


def read_labels(page: Page, ink: Lettering, fences: Sequence[Box] = ()) -> list[Label]:
    """Read the level phrases. No phrase runs on over a space that lies in one of `fences`."""
    labels = read_phrases(page, ink.strength, find_phrases(ink.strength, ink.letter, fences))
    return _with_thousands_joined(labels, fences)


def read_phrases(page: Page, strength: Raster, phrases: dict[Box, float]) -> list[Label]:
    if len(phrases) > MOST_PHRASES:
        return []
    snippets = [Snippet(strength[window(box, 2)], letter) for box, letter in phrases.items()]
    texts = read_snippets(page, snippets)
    return [Label(text, box) for text, box in zip(texts, phrases, strict=True) if text]


def find_phrases(strength: Raster, letter: int, fences: Sequence[Box] = ()) -> dict[Box, float]:
    """Give the box of each run of letters, with the height of its tall letters."""
    _, parts = components(strength > INKED)
    glyphs = [box for box in parts.values() if _is_glyph(box, letter)]
    words, phrases = np.zeros_like(strength), np.zeros_like(strength)
    for left, top, right, bottom in glyphs:
        height = max(bottom - top, letter)
        # Only the glyphs' waists are joined, so that close lines stay apart.
        inset = (bottom - top) // 4
        for mask, reach in ((words, round(0.13 * height)), (phrases, round(0.45 * height))):
            mask[window((left - reach, top + inset, right + reach, bottom - inset))] = 1
    for point in (box for box in parts.values() if _is_point(box, letter)):
        # In a wide font, the digits on both sides of a decimal point are a space apart.
        left, right = point[0] - letter // 4 - 1, point[2] + letter // 4 + 1
        waist = phrases[window((left, point[1] - letter // 3, right, point[1] - letter // 3 + 1))]
        if waist.size and waist[0, 0] and waist[0, -1]:
            waist[:] = 1
    for fence in fences:
        phrases[window(fence)] = 0
    numbers, _ = components(words | phrases)
    members: dict[int, list[Box]] = {}
    for box in glyphs:
        members.setdefault(numbers[int(middle(box, Y)), int(middle(box, X))], []).append(box)
    found = {}
    for boxes in members.values():
        tallest = max(extent(box, Y) for box in boxes)
        last = max(boxes, key=lambda box: box[2])
        if extent(last, Y) < 0.3 * tallest:
            boxes.remove(last)  # a tick mark
        if tallest >= max(4, 0.5 * letter):
            usual = np.percentile([extent(box, Y) for box in boxes], 80, method="higher")
            found[union(boxes)] = float(max(usual, 0.75 * tallest))
    return found


def text_lines(labels: Iterable[Label], reach: float) -> list[Label]:
    """Join the labels that follow each other on a line within `reach` pixels."""
    lines: list[Label] = []
    for label in sorted(labels, key=lambda label: label.box[0]):
        for place, line in enumerate(lines):
            is_level = gap(line.box, label.box, Y) < -0.5 * extent(label.box, Y)
            if is_level and gap(line.box, label.box, X) <= reach:
                lines[place] = joined([line, label])
                break
        else:
            lines.append(label)
    return sorted(lines, key=lambda line: line.box[1])


def text_blocks(labels: Iterable[Label], letter: int) -> list[Label]:
    """Join the lines of wrapped text."""
    blocks: list[Label] = []
    for line in text_lines(labels, 1.3 * letter):
        for place, block in enumerate(blocks):
            if gap(block.box, line.box, X) < 0 and gap(block.box, line.box, Y) < 0.9 * letter:
                blocks[place] = joined([block, line])
                break
        else:
            blocks.append(line)
    return blocks


def without(labels: Iterable[Label], taken: Iterable[Label]) -> list[Label]:
    """Leave out the labels that are part of those in `taken`."""
    boxes = [label.box for label in taken]
    return [label for label in labels if not any(holds(box, label.box) for box in boxes)]


def joined(labels: Sequence[Label]) -> Label:
    return Label(" ".join(label.text for label in labels), union(label.box for label in labels))


def find_title(labels: Iterable[Label], top: int, letter: int) -> str:
    """Give the first lines of one size among those above `top`."""
    above = [label for label in labels if middle(label.box, Y) < top]
    lines = [
        line for line in text_lines(above, 3 * letter) if sum(map(str.isalpha, line.text)) >= 4
    ]
    if not lines:
        return ""
    title, height = lines[:1], extent(lines[0].box, Y)
    for line in lines[1:3]:
        follows = gap(title[-1].box, line.box, Y) < 0.75 * height
        if follows and gap(title[0].box, line.box, X) < 0 and extent(line.box, Y) > 0.7 * height:
            title.append(line)
    return joined(title).text


def _is_glyph(box: Box, letter: int) -> bool:
    width, height = extent(box, X), extent(box, Y)
    is_minus = 3 <= width <= 1.3 * letter and width > 1.5 * height
    return is_minus or 0.4 * letter <= height <= 4 * letter


def _is_point(box: Box, letter: int) -> bool:
    return max(extent(box, X), extent(box, Y)) <= 0.5 * letter


def _with_thousands_joined(labels: Sequence[Label], fences: Sequence[Box]) -> list[Label]:
    """Rejoin "20" and "000", which a wide space parts: alone, the first is a plausible tick."""
    whole: list[Label] = []
    for label in sorted(labels, key=lambda label: label.box[0]):
        for place, head in enumerate(whole):
            if _continues(head, label, fences):
                whole[place] = joined([head, label])
                break
        else:
            whole.append(label)
    return whole


def _continues(head: Label, tail: Label, fences: Sequence[Box]) -> bool:
    both, reach = joined([head, tail]), 1.5 * extent(head.box, Y)
    if gap(head.box, tail.box, X) >= reach or extent(both.box, Y) >= reach:
        return False
    if any(gap(fence, both.box, X) < 0 and gap(fence, both.box, Y) < 0 for fence in fences):
        return False
    return bool(head.number and tail.text[:3].isdigit() and both.number)
