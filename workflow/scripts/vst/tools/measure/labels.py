"""Find and read the labels of a chart.

OCR engines miss much of a chart's small, scattered and light-on-dark text. So we cut out each
phrase, enlarge it, and paste it in black on one white sheet. The sheet is read well, in one OCR
call, and we know exactly where each phrase came from.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np
from PIL import Image

from vst.images.boxes import X, Y, contains_centre, extent, gap, middle, span, union, window
from vst.records import Box
from vst.tools.lines import group_lines
from vst.tools.measure.numbers import Number, parse_number
from vst.tools.measure.text_layer import TEXT_CONTRAST, TextLayer
from vst.tools.morphology import Raster, connected_components
from vst.tools.page import Page, Word

# More than this is a page of text, and would take long to read.
MAX_PHRASES = 300

FONT_SIZE = 24  # the height to which capitals are scaled
SHEET_WIDTH = 800
MAX_TILE_WIDTH = 3000
SPACING = 6 * FONT_SIZE


@dataclass(frozen=True)
class Label:
    text: str
    box: Box
    confidence: float = 1  # of its least certain word; 0 if a part of it was not read

    @property
    def is_sure(self) -> bool:
        return self.confidence >= 0.7

    @cached_property
    def number(self) -> Number | None:
        return parse_number(self.text)


def read_labels(page: Page, layer: TextLayer, separators: Sequence[Box] = ()) -> list[Label]:
    """Read the horizontal phrases. A space inside one of `separators` always ends a phrase."""
    labels = read_phrases(
        page, layer.strength, find_phrases(layer.strength, layer.font_size, separators)
    )
    return _with_thousands_joined(labels, separators)


def read_phrases(page: Page, strength: Raster, phrases: dict[Box, float]) -> list[Label]:
    if len(phrases) > MAX_PHRASES:
        return []
    snippets = [Snippet(strength[window(box, 2)], font_size) for box, font_size in phrases.items()]
    readings = dict(zip(phrases, read_snippets(page, snippets), strict=True))
    # A word that the engine passes over is often read at another size.
    tallest = 2 * median(phrases.values()) if phrases else 0
    again = [
        box
        for box, (text, _) in readings.items()
        if not text and 5 <= extent(box, Y) <= min(tallest, 0.75 * extent(box, X))
    ]
    larger = [Snippet(strength[window(box, 2)], 0.7 * phrases[box]) for box in again]
    readings.update(zip(again, read_snippets(page, larger), strict=True))
    unread = [box for box in again if not readings[box][0]]
    labels = []
    for box, (text, confidence) in readings.items():
        is_part = any(gap(box, it, X) < phrases[box] and gap(box, it, Y) < -3 for it in unread)
        if text:
            labels.append(Label(text, box, 0 if is_part else confidence))
    return labels


def find_phrases(
    strength: Raster, font_size: int, separators: Sequence[Box] = ()
) -> dict[Box, float]:
    """Return the box of each run of letters, with the height of its tall letters."""
    _, parts = connected_components(strength > TEXT_CONTRAST)
    glyphs = [box for box in parts.values() if _is_glyph(box, font_size)]
    words, phrases = np.zeros_like(strength), np.zeros_like(strength)
    for left, top, right, bottom in glyphs:
        height = max(bottom - top, font_size)
        # Only the middle bands of glyphs are joined, so that close lines stay separate.
        inset = (bottom - top) // 4
        for mask, reach in ((words, round(0.13 * height)), (phrases, round(0.45 * height))):
            mask[window((left - reach, top + inset, right + reach, bottom - inset))] = 1
    for point in (box for box in parts.values() if _is_point(box, font_size)):
        # In a wide font, the digits on both sides of a decimal point are a space apart.
        left, right = point[0] - font_size // 4 - 1, point[2] + font_size // 4 + 1
        band = phrases[
            window((left, point[1] - font_size // 3, right, point[1] - font_size // 3 + 1))
        ]
        if band.size and band[0, 0] and band[0, -1]:
            band[:] = 1
    for separator in separators:
        phrases[window(separator)] = 0
    numbers, _ = connected_components(words | phrases)
    members: dict[int, list[Box]] = {}
    for box in glyphs:
        members.setdefault(numbers[int(middle(box, Y)), int(middle(box, X))], []).append(box)
    found = {}
    for boxes in members.values():
        tallest = max(extent(box, Y) for box in boxes)
        last = max(boxes, key=lambda box: box[2])
        if extent(last, Y) < 0.3 * tallest:
            boxes.remove(last)  # a tick mark
        if tallest >= max(4, 0.5 * font_size):
            usual = np.percentile([extent(box, Y) for box in boxes], 80, method="higher")
            found[union(boxes)] = float(max(usual, 0.75 * tallest))
    return found


@dataclass(frozen=True)
class Snippet:
    strength: Raster
    font_size: float


def read_snippets(page: Page, snippets: Sequence[Snippet]) -> list[tuple[str, float]]:
    """Return each snippet's text, which is empty where none was read, and the confidence in it."""
    if not snippets:
        return []
    tiles = [_tile(snippet) for snippet in snippets]
    cells = _arrange(tiles)
    _, _, right, bottom = union(cells)
    # PaddleOCR's detector misses words on a very narrow sheet.
    size = (right + FONT_SIZE, max(bottom + FONT_SIZE, SHEET_WIDTH // 2))
    sheet = Image.new("RGB", size, "white")
    for tile, cell in zip(tiles, cells, strict=True):
        sheet.paste(tile, cell[:2])
    words = page.of(sheet).words
    return [_reading(words, cell) for cell in cells]


def _tile(snippet: Snippet) -> Image.Image:
    darkness = snippet.strength / max(1, np.percentile(snippet.strength, 99))
    tile = Image.fromarray((255 * (1 - darkness.clip(0, 1))).astype(np.uint8))
    zoom = min(FONT_SIZE / snippet.font_size, MAX_TILE_WIDTH / tile.width)
    size = (max(1, round(tile.width * zoom)), max(1, round(tile.height * zoom)))
    return tile.resize(size, Image.Resampling.LANCZOS)


def _arrange(tiles: Sequence[Image.Image]) -> list[Box]:
    cells: list[Box] = []
    left, level, bottom = FONT_SIZE, 0, 0
    for tile in tiles:
        width = tile.width
        is_tall = tile.height > 2.4 * FONT_SIZE
        if not cells or is_tall or left + width > SHEET_WIDTH:
            left, level = FONT_SIZE, bottom + FONT_SIZE + max(tile.height // 2, FONT_SIZE)
        top = level - tile.height // 2
        cells.append((left, top, left + width, top + tile.height))
        left, bottom = left + width + SPACING, max(bottom, top + tile.height)
    return cells


def _reading(words: list[Word], cell: Box) -> tuple[str, float]:
    inside = [word for word in words if contains_centre(cell, word.box)]
    if not inside:
        return "", 0
    text = " ".join(word.text for line in group_lines(inside) for word in line)
    edges = [cell[0], *sorted(x for word in inside for x in span(word.box, X)), cell[2]]
    is_whole = max(np.diff(edges)[::2]) < 1.5 * FONT_SIZE
    return text, min(word.confidence for word in inside) * bool(is_whole)


def text_lines(labels: Iterable[Label], reach: float) -> list[Label]:
    """Join the labels that follow each other on a line within `reach` pixels."""
    lines: list[Label] = []
    for label in sorted(labels, key=lambda label: label.box[0]):
        for index, line in enumerate(lines):
            is_horizontal = gap(line.box, label.box, Y) < -0.5 * extent(label.box, Y)
            if is_horizontal and gap(line.box, label.box, X) <= reach:
                lines[index] = join_labels([line, label])
                break
        else:
            lines.append(label)
    return sorted(lines, key=lambda line: line.box[1])


def text_blocks(labels: Iterable[Label], font_size: int, reach: float = 1.3) -> list[Label]:
    """Join the lines of wrapped text. A line goes on over a space of `reach` letter heights."""
    blocks: list[Label] = []
    for line in text_lines(labels, reach * font_size):
        for index, block in enumerate(blocks):
            if gap(block.box, line.box, X) < 0 and gap(block.box, line.box, Y) < 0.9 * font_size:
                blocks[index] = join_labels([block, line])
                break
        else:
            blocks.append(line)
    return blocks


def without(labels: Iterable[Label], taken: Iterable[Label]) -> list[Label]:
    """Leave out the labels that are part of those in `taken`."""
    boxes = [label.box for label in taken]
    return [label for label in labels if not any(contains_centre(box, label.box) for box in boxes)]


def join_labels(labels: Sequence[Label]) -> Label:
    return Label(
        " ".join(label.text for label in labels),
        union(label.box for label in labels),
        min(label.confidence for label in labels),
    )


def find_title(labels: Iterable[Label], top: int, font_size: int) -> str:
    """Return the first lines of one size among those above `top`."""
    above = [label for label in labels if middle(label.box, Y) < top]
    lines = [
        line for line in text_lines(above, 3 * font_size) if sum(map(str.isalpha, line.text)) >= 4
    ]
    if not lines:
        return ""
    title, height = lines[:1], extent(lines[0].box, Y)
    for line in lines[1:3]:
        follows = gap(title[-1].box, line.box, Y) < 0.75 * height
        if follows and gap(title[0].box, line.box, X) < 0 and extent(line.box, Y) > 0.7 * height:
            title.append(line)
    return join_labels(title).text


def _is_glyph(box: Box, font_size: int) -> bool:
    width, height = extent(box, X), extent(box, Y)
    is_minus = 3 <= width <= 1.3 * font_size and width > 1.5 * height
    return is_minus or 0.4 * font_size <= height <= 4 * font_size


def _is_point(box: Box, font_size: int) -> bool:
    return max(extent(box, X), extent(box, Y)) <= 0.5 * font_size


def _with_thousands_joined(labels: Sequence[Label], separators: Sequence[Box]) -> list[Label]:
    """Join "20" and "000" across a wide space. Alone, the first would be a plausible tick."""
    whole: list[Label] = []
    for label in sorted(labels, key=lambda label: label.box[0]):
        for index, head in enumerate(whole):
            if _continues(head, label, separators):
                whole[index] = join_labels([head, label])
                break
        else:
            whole.append(label)
    return whole


def _continues(head: Label, tail: Label, separators: Sequence[Box]) -> bool:
    both, reach = join_labels([head, tail]), 1.5 * extent(head.box, Y)
    if gap(head.box, tail.box, X) >= reach or extent(both.box, Y) >= reach:
        return False
    if any(
        gap(separator, both.box, X) < 0 and gap(separator, both.box, Y) < 0
        for separator in separators
    ):
        return False
    return bool(head.number and tail.text[:3].isdigit() and both.number)
