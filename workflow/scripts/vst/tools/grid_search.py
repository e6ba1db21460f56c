"""Find tables from the places of phrases, and the rulings and shading between them."""

from itertools import pairwise
from statistics import fmean, median

import numpy as np

from vst.tools.blocks import is_prose
from vst.tools.grid import Grid, Row
from vst.tools.layout import Layout, is_number
from vst.tools.lines import Line, enclosing, group_lines, is_upright, merged, middle, spell
from vst.tools.page import Page, Word

Span = tuple[int, int]


def find_grids(page: Page) -> list[Grid]:
    layout = page.derived(Layout)
    return grids_among(layout.lines, layout)


def grids_among(lines: list[Line], layout: Layout) -> list[Grid]:
    level_lines = [line for line in lines if not is_upright(line[0])]
    grids = [_grid(run, layout) for run in _runs(level_lines, layout)]
    return [grid for grid in grids if _is_table(grid)]


def _runs(lines: list[Line], layout: Layout) -> list[list[Line]]:
    """Give the stretches of lines that have gaps, with the short lines among and beside them."""
    size = layout.height
    runs: list[list[Line]] = []
    for n, line in enumerate(lines):
        if len(line) < 2:
            continue
        if runs:
            run = runs[-1]
            between = lines[lines.index(run[-1]) + 1 : n]
            steps = np.diff([_middle(other) for other in (run[-1], *between, line)])
            usual = median(np.diff([_middle(other) for other in run])) if len(run) > 1 else 3 * size
            near = len(between) <= 5 and steps.max() < max(4.5 * size, 2 * usual)
            widest = max(run, key=len)
            spans = [(phrase.box[0], phrase.box[2]) for phrase in widest]
            *inner, last = (
                [piece for phrase in other for piece in _parted(phrase, spans, layout)]
                for other in (*between, line)
            )
            alike = not _bridges(last, widest) or len(run) < 3 or len(last) > len(widest) / 2 + 1
            if near and alike and not any(_bridges(other, widest) for other in inner):
                run += [*between, line]
                continue
        runs.append([line])
    starts = {lines.index(run[0]) for run in runs}
    runs = [run + _lone_entries(run, lines, starts, size) for run in runs]
    return [_with_wraps(run, lines, size) for run in runs if len(run) > 1]


def _lone_entries(run: list[Line], lines: list[Line], starts: set[int], size: float) -> list[Line]:
    """In a sparse table, give the last rows, which have one entry in line with a heading."""
    header, *body = run
    if len(header) < 3 or (body and fmean(map(len, body)) > 0.7 * len(header)):
        return []
    edges = np.array([(h.box[0], h.box[2], (h.box[0] + h.box[2]) / 2) for h in header])
    entries: list[Line] = []
    for n in range(lines.index(run[-1]) + 1, len(lines)):
        left, _, right, _ = lines[n][0].box
        in_line = np.abs(edges - (left, right, (left + right) / 2)).min() < 0.6 * size
        near = _middle(lines[n]) - _middle(lines[n - 1]) < 10 * size
        if n in starts or not in_line or not near or _bridges(lines[n], header):
            break
        entries.append(lines[n])
    return entries


def _with_wraps(run: list[Line], lines: list[Line], size: float) -> list[Line]:
    """Add the lone lines of cells that wrap beyond the first or last row."""
    widest = max(run, key=len)

    def wraps(outer: Line, inner: Line, spacing: float) -> bool:
        near = abs(_middle(outer) - _middle(inner)) < spacing * size
        return near and len(outer) == 1 and not _bridges(outer, widest)

    first, last = lines.index(run[0]), lines.index(run[-1])
    while first and wraps(lines[first - 1], lines[first], 1.2):
        first -= 1
    while last + 1 < len(lines) and wraps(lines[last + 1], lines[last], 2.0):
        last += 1
    return lines[first : last + 1]


def _bridges(line: Line, other: Line) -> int:
    """Count the phrases of `line` that reach over a gap of `other`."""
    spans = [(phrase.box[0], phrase.box[2]) for phrase in other]
    return sum(len(_touched(phrase, spans)) > 1 for phrase in line)


def _touched(phrase: Word, spans: list[Span]) -> list[int]:
    return [
        n for n, span in enumerate(spans) if span[0] < phrase.box[2] and phrase.box[0] < span[1]
    ]


def _middle(line: Line) -> float:
    return fmean(map(middle, line))


def _columns(run: list[Line], layout: Layout) -> list[Span]:
    """Grow columns from the fullest lines, so that a heading over two does not make them one."""
    spans: list[Span] = []
    for line in sorted(run, key=len)[::-1]:
        for phrase in line:
            left, _, right, _ = phrase.box
            touched = _touched(phrase, spans)
            if not touched:
                spans = sorted([*spans, (left, right)])
            elif len(touched) == 1:
                [n] = touched
                spans[n] = (min(left, spans[n][0]), max(right, spans[n][1]))
    while (stray := _stray(spans, run, layout)) is not None:
        spans[stray : stray + 2] = [(spans[stray][0], spans[stray + 1][1])]
    return spans


def _stray(spans: list[Span], run: list[Line], layout: Layout) -> int | None:
    """Find two columns that are one, as where a centred heading misses the numbers under it."""
    users: list[set[int]] = [set() for _ in spans]
    for n, line in enumerate(run):
        for phrase in line:
            users[_touched(phrase, spans)[0]].add(n)
    _, top, _, bottom = enclosing(phrase for line in run for phrase in line)
    gaps = {
        n: after[0] - before[1]
        for n, (before, after) in enumerate(pairwise(spans))
        if not users[n] & users[n + 1]
        and min(len(users[n]), len(users[n + 1])) <= 2
        and not layout.ruled_down(before[1], top, after[0], bottom)
    }
    return min(gaps, key=gaps.__getitem__, default=None)


def _grid(run: list[Line], layout: Layout) -> Grid:
    spans = _columns(run, layout)
    first, *others = _in_columns(run, spans, layout)
    steps = np.diff([_middle(line) for line in run])
    ruled = [_divided(upper, lower, spans, layout) for upper, lower in pairwise(run)]
    row_step = float(np.percentile(steps, 75))
    all_ruled = sum(ruled) >= max(2, len(ruled) / 3)
    rows = [first]
    for line, step, is_ruled in zip(others, steps, ruled, strict=True):
        staggered = step < 1.05 * layout.height
        tight = step < min(0.85 * row_step, 2.2 * layout.height)
        in_header = len(rows) == 1 and any(ruled[:2]) and len(run) > 3
        joins = _continues(rows[-1], line, staggered or in_header, tight, all_ruled)
        if joins and (staggered or not is_ruled):
            rows[-1] = [above + below for above, below in zip(rows[-1], line, strict=True)]
        else:
            rows.append(line)
    phrases = [phrase for line in run for phrase in line]
    return Grid([_finished(row, spans, layout) for row in rows], phrases)


def _in_columns(run: list[Line], spans: list[Span], layout: Layout) -> list[Row]:
    two_headers = any(0 not in _touched(line[0], spans) for line in run[:2])
    subheaded = {column for phrase in run[1] for column in _touched(phrase, spans)}
    rows: list[Row] = [[[] for _ in spans] for _ in run]
    for n, line in enumerate(run):
        for whole, phrase in ((w, piece) for w in line for piece in _parted(w, spans, layout)):
            touched = _touched(phrase, spans) or _touched(whole, spans)
            # A heading speaks of every heading under it; a value is never repeated.
            heads = n == 0 and two_headers and subheaded.issuperset(touched)
            for column in touched if heads else touched[:1]:
                rows[n][column].append(phrase)
    return rows


def _parted(phrase: Word, spans: list[Span], layout: Layout) -> list[Word]:
    """Part cells that are so close as to make one phrase, where other rows show the gap."""
    words = layout.words_of[phrase]
    pieces = [words[:1]]
    for before, word in pairwise(words):
        left, right = _touched(before, spans), _touched(word, spans)
        if right and right[0] and right[0] not in left:
            gutter = spans[right[0]][0] - spans[right[0] - 1][1]
            if is_number(word.text) or (left and word.box[0] - before.box[2] > 0.3 * gutter):
                pieces.append([])
        pieces[-1].append(word)
    return list(map(merged, pieces))


def _divided(upper: Line, lower: Line, spans: list[Span], layout: Layout) -> bool:
    """A ruling also crosses the widest gap between columns, which the edge of print does not."""
    gaps = [(before[1], after[0]) for before, after in pairwise(spans)]
    gap = max(gaps, key=lambda gap: gap[1] - gap[0], default=spans[0])
    stretches = [(spans[0][0], spans[-1][1]), gap]
    return all(
        layout.ruled_across(left, _middle(upper), right, _middle(lower))
        for left, right in stretches
    )


def _continues(row: Row, line: Row, belongs: bool, tight: bool, all_ruled: bool) -> bool:
    """Tell whether a line holds wrapped cells of the row above, with no ruling between them."""
    both = [
        (spell(above), spell(below))
        for above, below in zip(row, line, strict=True)
        if above and below
    ]
    if any(is_number(above) and is_number(below) for above, below in both):
        return False
    partial = min(sum(map(bool, line)), sum(map(bool, row))) < len(row)
    mid_sentence = bool(both) and all(below[0].islower() for _, below in both)
    lone_text = len(both) == sum(map(bool, line)) and not any(is_number(below) for _, below in both)
    # Any two of these signs are enough.
    return (
        belongs or sum([tight, all_ruled, partial and (lone_text or all_ruled), mid_sentence]) >= 2
    )


def _finished(row: Row, spans: list[Span], layout: Layout) -> Row:
    """Put each cell's phrases in order, and tell a dash from an empty cell."""
    _, top, _, bottom = enclosing(phrase for cell in row for phrase in cell)
    cells = [[phrase for line in group_lines(cell) for phrase in line] for cell in row]
    for cell, (left, right) in zip(cells, spans, strict=True):
        box = (left - 1, top + 1, right + 1, bottom - 1)
        if not cell and layout.holds_dash(box):
            cell.append(Word("-", box, 1.0))
    return cells


def _is_table(grid: Grid) -> bool:
    width = len(grid.rows[0])
    full_rows = sum(sum(map(bool, row)) > 1 for row in grid.rows)
    columns = [[phrase for row in grid.rows for phrase in row[n]] for n in range(width)]
    large_enough = full_rows >= 3 or (full_rows == 2 and width >= 3 and grid.filled > 0.8)
    dense = large_enough and grid.filled >= 0.6
    return (dense or grid.is_sparse) and not all(map(is_prose, columns))
