"""A table as the tools hold it."""

from dataclasses import dataclass
from statistics import fmean, median

import numpy as np

from vst.tools.layout import is_number
from vst.tools.lines import height, spell
from vst.tools.page import Word

Row = list[list[Word]]  # the phrases of each column


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    phrases: list[Word]  # of the page, which the rows stand for

    @property
    def lines(self) -> list[str]:
        return [" | ".join(map(spell, row)).strip() for row in self.rows]

    @property
    def filled(self) -> float:
        return fmean(bool(cell) for row in self.rows for cell in row)

    @property
    def is_plain(self) -> bool:
        """Tell a clear table from the fields of a form, or labels that happen to line up."""
        columns = [
            [spell(cell) for cell in column if cell] for column in zip(*self.rows, strict=True)
        ]
        numeric = any(sum(map(is_number, column)) > max(1, len(column) / 2) for column in columns)
        labels = sum(":" in phrase.text and not is_number(phrase.text) for phrase in self.phrases)
        regular = (self.filled >= 0.8 and len(self.rows) > 2) or numeric
        return regular and labels < len(self.rows) / 3 and self._aligned >= 0.75

    @property
    def _aligned(self) -> float:
        """Give the share of cells that keep to their column's left edge, right edge or middle."""
        tolerance = median(map(height, self.phrases)) / 2
        aligned = cells = 0
        for column in zip(*self.rows[1:], strict=True):
            edges = np.array([cell[0].box[::2] for cell in column if cell]).reshape(-1, 2)
            edges = np.column_stack([edges, edges.mean(axis=1)])
            aligned += (np.abs(edges[:, None] - edges) <= tolerance).sum(axis=1).max(initial=0)
            cells += len(edges)
        return aligned / cells
