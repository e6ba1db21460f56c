"""How often each sequence of tags occurs."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vst.papers.vistra.flowchart import INVALID, tags_in, walk, written
from vst.papers.vistra.report.rows import (
    AGENT,
    MODEL_LABELLED,
    meaning_of_state_3,
    of_agents,
    tagged,
)
from vst.report import display
from vst.report.contents import Plot
from vst.report.display import ATTEMPTS, Display, column, counts
from vst.report.figures import bars, canvas, style, text
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, Row, table_by

MOST_LISTED = 10
MOST_DRAWN = 8
SEQUENCE_INCHES = 3.2
PALE = 0.35


def table(traces: pd.DataFrame) -> pd.DataFrame:
    columns = [*BY_METHOD, "tags", "attempts", "correct", "rate"]
    return table_by(traces, BY_METHOD, _sequences, columns)


def _sequences(traces: pd.DataFrame) -> Iterator[Row]:
    """A row is a sequence without its grade. All the invalid ones share the last row."""
    valid, invalid = tagged(traces), traces[traces["tagging"] == INVALID]
    walks = [written(walk(tags_in(tags))) for tags in valid["tags"]]
    alike = [(str(tags), part) for tags, part in valid.assign(tags=walks).groupby("tags")]
    alike.sort(key=lambda named: -len(named[1]))
    for tags, part in [*alike, (INVALID, invalid)]:
        if len(part):
            yield {
                "tags": tags,
                "attempts": len(part),
                "correct": part["correct"].sum(),
                "rate": 100 * len(part) / (len(valid) + len(invalid)),
            }


def _cells(outcome: Outcome) -> pd.DataFrame:
    sequences = of_agents(outcome, "trace_sequences")
    shown = (sequences.groupby(BY_METHOD).cumcount() < MOST_LISTED) | (sequences["tags"] == INVALID)
    tags = column("Tags", "tags", lambda tags: tags.replace(",", ", "))
    figures = (ATTEMPTS, *counts(correct="Correct"), column("%", "rate"))
    return display.written(sequences[shown], AGENT, tags, *figures)


DISPLAY = Display(
    "The most frequent sequences",
    f"Each agent's {MOST_LISTED} most frequent sequences of tags, without the grade, and "
    "its invalid ones together.",
    _cells,
    words=3,
    if_empty="No trace is tagged.",
)


def _draw(outcome: Outcome) -> Figure:
    sequences = of_agents(outcome, "trace_sequences")
    if sequences.empty:
        return canvas.empty("No trace is tagged.")
    colours = style.colours(sequences["method"])
    shown = {name: _most_frequent(rows) for name, rows in canvas.subsets(sequences).items()}
    least = bars.BAR * len(colours) + 0.07
    heights = [canvas.rows_height(list(t.index), SEQUENCE_INCHES, least) for t in shown.values()]
    figure = canvas.canvas(style.PAGE, sum(heights) + 0.5 * len(shown) + 0.25)
    grid = figure.subplots(len(shown), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (name, totals) in zip(grid, shown.items(), strict=True):
        _bars(axes, totals, colours)
        axes.set_title(text.name(name, 3.2, lines=1, bold=True))
    grid[-1].set_xlim(0, 1.25 * max(each["rate"].max(axis=None) for each in shown.values()))
    grid[-1].set_xticks([tick for tick in grid[-1].get_xticks()[:-1] if tick <= 100])
    grid[-1].set_xlabel("Share of the agent's tagged traces (%)")
    canvas.legend(figure, canvas.swatches(colours))
    canvas.note(
        figure,
        "The dark part of a bar, and the first number, are the right answers. 1: uses a tool? "
        "2: which? 3: finds none (E), some (P) or all (A), and "
        f"{meaning_of_state_3(outcome)}. 4: verifies? 6: with which tool? D detection, S sliding "
        f"window, Z zoom, M segmentation, V display, O other. {MODEL_LABELLED}",
    )
    return figure


def _most_frequent(rows: pd.DataFrame) -> pd.DataFrame:
    """Return each agent's totals for the sequences whose shares add up to the most.

    Every trace stays in view: the rare sequences share a row, as the invalid ones do.
    """
    shares = rows.groupby("tags", sort=False)["rate"].sum().drop(INVALID, errors="ignore")
    names = {tags: tags.replace(",", " ") for tags in shares.nlargest(len(shares)).index}
    if len(rare := list(names)[MOST_DRAWN:]) > 1:
        names |= dict.fromkeys(rare, f"{len(rare)} other sequences")
    names[INVALID] = INVALID
    totals = rows.assign(tags=rows["tags"].map(names)).pivot_table(
        ["attempts", "correct", "rate"], "tags", "method", "sum", fill_value=0
    )
    return totals.loc[[name for name in dict.fromkeys(names.values()) if name in totals.index]]


def _bars(axes: Axes, totals: pd.DataFrame, colours: Mapping[str, str]) -> None:
    thickness = 0.8 / len(colours)
    for place, (agent, colour) in enumerate(colours.items()):
        if agent not in totals["rate"]:
            continue
        attempts, correct, rate = (totals[name][agent] for name in ("attempts", "correct", "rate"))
        rows = np.arange(len(totals)) - 0.4 + thickness * (place + 0.5)
        axes.barh(rows, rate, 0.9 * thickness, color=colour, alpha=PALE)
        axes.barh(rows, (rate * correct / attempts).fillna(0), 0.9 * thickness, color=colour)
        for row, end, right, n in zip(rows, rate, correct, attempts, strict=True):
            bars.end_label(axes, end, row, f"{right:,} of {n:,}" if n else "0")
    canvas.name_rows(axes, list(totals.index), SEQUENCE_INCHES)


PLOT = Plot(
    _draw,
    "The most frequent sequences of tags, with each agent's share of traces, and how many of them "
    "end in a right answer.",
)
