"""Read many snippets of text in one OCR call.

OCR engines miss much of a chart's small, scattered and light-on-dark text. Cut out, enlarged and
set in black on white, the same text is read well, and its place in the chart is known exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from vst.images.boxes import holds, union
from vst.records import Box
from vst.tools.lines import group_lines
from vst.tools.masks import Raster
from vst.tools.page import Page, Word

LETTER = 24  # the height that capitals are brought to
SHEET_WIDTH = 800
LONGEST_TILE = 3000
SPACING = 6 * LETTER


@dataclass(frozen=True)
class Snippet:
    strength: Raster
    letter: float


def read_snippets(page: Page, snippets: Sequence[Snippet]) -> list[str]:
    """Give each snippet's text, which is empty where none was read."""
    if not snippets:
        return []
    tiles = [_tile(snippet) for snippet in snippets]
    cells = _arrange(tiles)
    _, _, right, bottom = union(cells)
    # PaddleOCR's detector misses words on a sheet that is a mere strip.
    size = (right + LETTER, max(bottom + LETTER, SHEET_WIDTH // 2))
    sheet = Image.new("RGB", size, "white")
    for tile, cell in zip(tiles, cells, strict=True):
        sheet.paste(tile, cell[:2])
    words = page.of(sheet).words
    return [_text([word for word in words if holds(cell, word.box)]) for cell in cells]


def _tile(snippet: Snippet) -> Image.Image:
    darkness = snippet.strength / max(1, np.percentile(snippet.strength, 99))
    tile = Image.fromarray((255 * (1 - darkness.clip(0, 1))).astype(np.uint8))
    zoom = min(LETTER / snippet.letter, LONGEST_TILE / tile.width)
    size = (max(1, round(tile.width * zoom)), max(1, round(tile.height * zoom)))
    return tile.resize(size, Image.Resampling.LANCZOS)


def _arrange(tiles: Sequence[Image.Image]) -> list[Box]:
    cells: list[Box] = []
    left, level, bottom = LETTER, 0, 0
    for tile in tiles:
        width = tile.width
        is_tall = tile.height > 2.4 * LETTER
        if not cells or is_tall or left + width > SHEET_WIDTH:
            left, level = LETTER, bottom + LETTER + max(tile.height // 2, LETTER)
        top = level - tile.height // 2
        cells.append((left, top, left + width, top + tile.height))
        left, bottom = left + width + SPACING, max(bottom, top + tile.height)
    return cells


def _text(words: list[Word]) -> str:
    return " ".join(word.text for line in group_lines(words) for word in line)
