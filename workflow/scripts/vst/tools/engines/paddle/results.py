"""Turn the results of PaddleOCR's models into our records."""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vst.records import Box
from vst.tools.page import Cell, Region, Word

Result = Mapping[str, Any]

LEAST_SCORE = 0.5
# The detector pads a line by about this share of its height, above and below.
PADDING = 0.14


def words_of(result: Result) -> list[Word]:
    """Part each line at its spaces, so that close cells and axis labels keep their own places."""
    words = []
    fields = ("rec_texts", "rec_scores", "rec_polys", "text_word", "text_word_region")
    for text, score, corners, pieces, regions in zip(*(result[f] for f in fields), strict=True):
        # The detector fires on drawings too, and mostly reads them as one character.
        if text.strip() and score >= (LEAST_SCORE if len(text.strip()) > 1 else 0.8):
            left, top, right, bottom = _around(corners)
            # PaddleOCR turns a narrow box on its side, where a lone 1 is the Chinese for one.
            if text == "一" and bottom - top > right - left:
                text = "1"
            boxes = _word_boxes(text, np.asarray(corners, dtype=float), pieces, regions)
            words += [Word(word, box, float(score)) for word, box in boxes]
    return words


def _word_boxes(
    text: str, corners: Any, pieces: list[str], regions: list[Any]
) -> list[tuple[str, Box]]:
    top_left, top_right, _, bottom_left = corners
    along, down = top_right - top_left, bottom_left - top_left
    is_level = abs(along[1]) < 0.5 * along[0] and np.ptp(corners[:, 1]) <= 1.5 * np.ptp(
        corners[:, 0]
    )
    if not is_level and len(text) > 1:
        return [(text.strip(), _around(corners))]
    # Pieces are runs of letters or of signs; within one, characters are taken as equally wide.
    edges = [
        np.linspace(*_around(region)[::2], len(piece) + 1)
        for piece, region in zip(pieces, regions, strict=True)
    ]
    lefts, rights = np.concatenate([e[:-1] for e in edges]), np.concatenate([e[1:] for e in edges])
    pad = PADDING * down[1]
    boxes = []
    for match in re.finditer(r"\S+", text):
        # The recogniser marks the middle of a character, not its edges.
        left = lefts[match.start()] - pad if match.start() else top_left[0] + pad
        right = rights[match.end() - 1] + pad if match.end() < len(text) else top_right[0] - pad
        shares = (np.array([left, max(right, left + 1)]) - top_left[0]) / max(1, along[0])
        points = [
            top_left + share * along + depth * down
            for share in shares
            for depth in (PADDING, 1 - PADDING)
        ]
        boxes.append((match.group(), _around(points)))
    return boxes


def regions_of(result: Result) -> list[Region]:
    regions = [Region(found["label"], _around(found["coordinate"])) for found in result["boxes"]]
    return [r for r in regions if r.box[0] < r.box[2] and r.box[1] < r.box[3]]


def cells_of(result: Result) -> list[Cell]:
    """Walk the HTML tags of a table. Each `<td` has a box, and may span rows or columns."""
    boxes = iter(result["bbox"])
    cells = []
    taken: set[tuple[int, int]] = set()
    for row, tags in enumerate("".join(result["structure"]).split("<tr>")[1:]):
        for attributes, box in zip(re.findall(r"<td([^>]*)>", tags), boxes, strict=False):
            spans = {name: int(n) for name, n in re.findall(r'(row|col)span="(\d+)"', attributes)}
            column = next(n for n in count() if (row, n) not in taken)
            rows, columns = range(spans.get("row", 1)), range(spans.get("col", 1))
            taken.update((row + down, column + across) for down in rows for across in columns)
            cells.append(Cell(row, column, _around(box)))
    return cells


def _around(points: ArrayLike) -> Box:
    xs, ys = np.asarray(points, dtype=float).reshape(-1, 2).T
    return round(xs.min()), round(ys.min()), round(xs.max()), round(ys.max())
