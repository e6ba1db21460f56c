"""The figures. Each is a function of the table of its name, and a line in FIGURES."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import fill
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure

from vst.errors import UserError, unknown
from vst.report import style
from vst.report.wording import subset_name

LEAST_LABELLED_SHARE = 4


def partition(table: pd.DataFrame) -> Figure:
    """A stacked bar for each benchmark: the share of items that each path is first to solve."""
    subsets = list(table.groupby(["benchmark", "perturbation"], sort=False))
    figure = Figure(figsize=(6.5, 1.0 + 0.42 * max(1, len(subsets))))
    axes = figure.subplots()
    handles: dict[str, Any] = {}
    for row, (_, shares) in enumerate(subsets):
        left = 0.0
        for path, share in zip(shares["method"], shares["share"], strict=True):
            bar = axes.barh(row, share, 0.72, left, color=style.COLOURS[path], edgecolor="white")
            if share >= LEAST_LABELLED_SHARE:
                ink = "white" if path in style.DARK else "black"
                axes.bar_label(bar, [f"{share:.0f}"], label_type="center", color=ink)
            handles[path] = bar
            left += share
    names = [f"{fill(subset_name(*key), 24)}\nn = {rows['n'].iloc[0]}" for key, rows in subsets]
    axes.set_yticks(range(len(subsets)), names)
    axes.set(xlim=(0, 100), xlabel="Items first solved by each path (%)")
    axes.invert_yaxis()
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    if handles:
        figure.legend(
            list(handles.values()),
            list(handles),
            loc="outside upper right",
            ncols=len(handles),
            frameon=False,
            handlelength=1.1,
            columnspacing=1.4,
        )
    else:
        axes.text(50, 0.5, "No item ran on a path of the chain", ha="center", va="center")
    return figure


FIGURES = {"partition": partition}


def draw(name: str, table: pd.DataFrame, files: Iterable[str]) -> None:
    if name not in FIGURES:
        raise UserError(unknown("figure", name, FIGURES))
    with matplotlib.style.context(["default", style.RC]):
        for file in files:
            FIGURES[name](table).savefig(file, metadata=style.METADATA[Path(file).suffix])
