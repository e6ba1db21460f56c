"""How often each edge of the flowchart is taken. The figure's lengths are in inches."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from vst.papers.vistra.flowchart import (
    ANSWERS,
    GRADE,
    READING,
    UNPUBLISHED,
    Tag,
    following,
    tags_in,
)
from vst.papers.vistra.report.rows import (
    MODEL_LABELLED,
    NO_TAGS,
    agent_cells,
    meaning_of_state_3,
    of_agents,
    tagged,
)
from vst.report.contents import Plot
from vst.report.display import Display, column, counts
from vst.report.figures import canvas, style, text
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, Row, table_by
from vst.wording import whole

END = 0  # stands for a state after the grade
EDGES = dict.fromkeys(
    (state, target)
    for state, answers in ANSWERS.items()
    for answer in answers
    for target in following(Tag(state, answer)) or (END,)
    if target != UNPUBLISHED
)


def table(traces: pd.DataFrame) -> pd.DataFrame:
    columns = [*BY_METHOD, "from_state", "to_state", "count", "text"]
    return table_by(traces, BY_METHOD, _edges, columns)


def _edges(traces: pd.DataFrame) -> Iterator[Row]:
    taken: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for line in tagged(traces)["tags"]:
        tags = [tag for tag in tags_in(line) if tag.state != UNPUBLISHED]
        for tag, after in pairwise([*tags, Tag(END, "")]):
            taken[tag.state, after.state][tag.answer] += 1
    for source, target in EDGES if taken else ():
        answers = taken[source, target]
        if (source, target) == (READING, GRADE) and not answers:
            continue  # the bundles of 0.1.0 have no such row, and must still verify
        named = ", ".join(f"{each} {answers[each]}" for each in ANSWERS[source] if answers[each])
        yield {"from_state": source, "to_state": target, "count": answers.total(), "text": named}


DISPLAY = Display(
    "The edges of the flowchart",
    "The times that each edge is taken in the traces with valid tags, and by which tags.",
    agent_cells(
        "trace_flowchart",
        column("From state", "from_state", whole),
        column("To state", "to_state", lambda state: whole(state) if state else "end"),
        column("Tags", "text", str),
        *counts(count="Times"),
    ),
    words=5,
    if_empty=NO_TAGS,
)


Point = tuple[float, float]


class Arrow(NamedTuple):
    label_at: Point
    word: str = ""
    bend: float = 0


WIDTH, HEIGHT = 3.2, 2.5
BOX = (0.54, 0.34)
STATES = {
    1: ("1 Uses\na tool?", (0.3, 1.85)),
    2: ("2 Which\ntool?", (1.17, 1.85)),
    3: ("3 What is\nfound?", (2.03, 1.85)),
    4: ("4 Does it\nverify?", (2.9, 1.85)),
    6: ("6 With\nwhich?", (1.3, 1.0)),
    7: ("7 Is it\nright?", (2.03, 0.3)),
}
ARROWS = {
    (1, 2): Arrow((0.73, 2.08), "Y"),
    (1, 7): Arrow((0.55, 0.5), "N", 0.5),
    (2, 3): Arrow((1.6, 2.08)),
    (3, 1): Arrow((1.17, 2.42), "R", 0.55),
    (3, 4): Arrow((2.46, 2.08), "Y"),
    (3, 7): Arrow((2.22, 0.9), "N"),
    (4, 6): Arrow((2.45, 1.45), "Y"),
    (4, 7): Arrow((2.95, 0.8), "N", -0.35),
    (6, 1): Arrow((0.95, 1.47)),
    (6, 3): Arrow((1.5, 1.47)),
    (6, 6): Arrow((0.76, 1.03), bend=1.8),
    (6, 7): Arrow((1.76, 0.74)),
}


def _draw(outcome: Outcome) -> Figure:
    counted = of_agents(outcome, "trace_flowchart")
    if counted.empty:
        return canvas.empty(NO_TAGS)
    charts = canvas.subsets(counted, "method")
    columns = min(len(charts), 2)
    rows = ceil(len(charts) / columns)
    figure = canvas.canvas(style.PAGE if columns == 2 else style.COLUMN, rows * (HEIGHT + 0.3))
    for place, (name, edges) in enumerate(charts.items(), start=1):
        axes = figure.add_subplot(rows, columns, place)
        axes.set_title(text.name(name, WIDTH, lines=1, bold=True))
        _chart(axes, edges.set_index(["from_state", "to_state"]))
    canvas.note(
        figure,
        "The times that each edge is taken in the traces with valid tags. Y: yes. N: no. T: right. "
        f"F: wrong. In state 3, the model {meaning_of_state_3(outcome)}. {MODEL_LABELLED}",
    )
    return figure


def _chart(axes: Axes, edges: pd.DataFrame) -> None:
    axes.set(xlim=(0, WIDTH), ylim=(0, HEIGHT), aspect="equal")
    axes.set_axis_off()
    boxes = {}
    for state, (words, (x, y)) in STATES.items():
        corner = (x - BOX[0] / 2, y - BOX[1] / 2)
        shape = "round,pad=0,rounding_size=0.05"
        boxes[state] = FancyBboxPatch(corner, *BOX, shape, fc=style.STRIPE, ec=style.MUTED)
        axes.add_patch(boxes[state])
        axes.text(x, y, words, ha="center", va="center", size=style.SMALL_TYPE)
    for (source, target), edge in ARROWS.items():
        n = int(edges["count"].get((source, target), 0))
        start, end = STATES[source][1], STATES[target][1]
        if source == target:
            start, end = ((start[0] - BOX[0] / 2, start[1] + rise) for rise in (0.09, -0.07))
        arrow = FancyArrowPatch(
            start,
            end,
            patchA=None if source == target else boxes[source],
            patchB=None if source == target else boxes[target],
            connectionstyle=f"arc3,rad={edge.bend}",
            arrowstyle="-|>",
            mutation_scale=6,
            linewidth=0.5 + 1.8 * n / edges["count"].max(),
            color=style.ACCENT if n else style.PLACEBO,
        )
        axes.add_patch(arrow)
        _count(axes, edge.label_at, f"{edge.word} {n:,}".strip(), style.INK if n else style.MUTED)
    _count(axes, (STATES[7][1][0], 0.04), edges["text"][7].iloc[0], style.INK)


def _count(axes: Axes, at: Point, words: str, colour: str) -> None:
    axes.text(*at, words, ha="center", va="center", size=style.SMALL_TYPE, color=colour)


PLOT = Plot(
    _draw,
    "The flowchart against which traces are tagged, with the number of times that each edge "
    "is taken.",
)
