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
        texts = [[spell(cell) for cell in row] for row in self.rows]
        if self.is_sparse:
            # A reader would otherwise have to count empty cells to find an entry's column.
            has_stubs = all(row[0] for row in texts[1:])
            for row in texts[1:]:
                for n, heading in list(enumerate(texts[0]))[has_stubs:]:
                    row[n] = f"{heading}: {row[n]}" if heading and row[n] else row[n]
        return [" | ".join(row).strip() for row in texts]

    @property
    def is_sparse(self) -> bool:
        """Tell a table that is mostly empty, such as a rota, by its full line of headings."""
        header, *body = self.rows
        if len(header) < 3 or len(body) < 2 or not all(header[1:]):
            return False
        entries = fmean(bool(cell) for row in body for cell in row[1:])
        return entries < 0.4 and self._aligned(self.rows) >= 0.9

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
        regular = (self.filled >= 0.8 and len(self.rows) > 2) or numeric or self.is_sparse
        return regular and labels < len(self.rows) / 3 and self._aligned(self.rows[1:]) >= 0.75

    def _aligned(self, rows: list[Row]) -> float:
        """Give the share of cells that keep to their column's left edge, right edge or middle."""
        tolerance = median(map(height, self.phrases)) / 2
        aligned = cells = 0
        for column in zip(*rows, strict=True):
            edges = np.array([cell[0].box[::2] for cell in column if cell]).reshape(-1, 2)
            edges = np.column_stack([edges, edges.mean(axis=1)])
            aligned += (np.abs(edges[:, None] - edges) <= tolerance).sum(axis=1).max(initial=0)
            cells += len(edges)
        return aligned / cells
