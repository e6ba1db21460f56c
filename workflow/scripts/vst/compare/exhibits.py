"""The LaTeX tables and the figure of a comparison."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from vst.records import CHAIN, UNSOLVED
from vst.report.display import (
    DIFFERENCE,
    METHOD,
    NOTES,
    P_HOLM,
    PATH,
    SCORE,
    Column,
    Display,
    N,
    P,
    column,
    written,
)
from vst.report.figures import canvas, style, text
from vst.report.figures.bars import stack
from vst.report.figures.draw import laid_out, save, styled
from vst.report.latex import latex_label, latex_table
from vst.results.entries import method_name
from vst.results.topics import FIGURE_FORMATS
from vst.stats.grouping import bounded
from vst.wording import estimate, hundredths

RUN = column("Run", "run", str)


def latex_tables(tables: dict[str, pd.DataFrame], runs: Sequence[str]) -> dict[str, str]:
    """Return each table for a paper. The first of `runs` is the baseline."""

    def latex(name: str, title: str, caption: str, *columns: Column) -> tuple[str, str]:
        cells = written(tables[name], *columns)
        display = Display(title, caption, lambda outcome: cells, words=3)
        return name, latex_table(latex_label(*runs, name), display, cells)

    minus = f"Each run minus the baseline, {runs[0]}, in points and on the items that both have."
    return dict(
        [
            latex(
                "differences",
                "Differences between runs",
                f"{minus} Holm's correction covers the methods of one benchmark and run.",
                *(METHOD, RUN, N, column("Baseline", "baseline_score"), SCORE),
                *(*DIFFERENCE, P, P_HOLM, NOTES),
            ),
            latex(
                "partitions",
                "Partitions of the runs",
                f"The percentage of items that a path is the first to solve. {minus}",
                *(RUN, PATH._replace(write=method_name), N, column("Baseline", "baseline_share")),
                *(column("Share", "share"), *DIFFERENCE, P_HOLM, NOTES),
            ),
            latex(
                "agreement",
                "Agreement on the items",
                f"The percentage of items on which a run agrees with {runs[0]}: on the first path "
                "to solve them (path), on whether they need no image (blind), and on whether they "
                "need at most OCR and tools (ocr). Kappa is 0 at chance and 1 at full agreement. "
                "With repeats, each is compared with the other run's other repeats.",
                *(RUN, column("Measure", "measure", str), N),
                *(column("Agreement", "agreement"), column("Chance", "chance")),
                Column("Kappa", tuple(bounded("kappa")), partial(estimate, digits=2)),
                column("Between repeats", "repeat_kappa", hundredths, optional=True),
            ),
        ]
    )


def draw_partitions(table: pd.DataFrame, folder: Path) -> None:
    with styled():
        figure = laid_out("partitions", _partitions(table))
        save(figure, [folder / f"partitions{ending}" for ending in FIGURE_FORMATS])


def _partitions(table: pd.DataFrame) -> Figure:
    if table.empty:
        return canvas.empty("No partitions: the runs share no scored path of the chain.")
    panels = {name: _bars(rows) for name, rows in canvas.subsets(table).items()}
    heights = [canvas.rows_height(list(bars.index), least=0.22) for bars in panels.values()]
    figure = canvas.canvas(style.PAGE, 0.4 + sum(heights) + 0.3 * len(panels))
    grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    paths = [path for path in (*CHAIN, UNSOLVED) if path in set(table["method"])]
    colours = style.colours(paths)
    for axes, (name, bars) in zip(grid, panels.items(), strict=True):
        shares = bars.reindex(columns=paths).reset_index(drop=True)
        stack(axes, shares, colours, least_labelled=3)
        canvas.name_rows(axes, list(bars.index))
        canvas.side_column(axes, {y: f"{n:,.0f}" for y, n in enumerate(bars["n"])}, "n", False)
        axes.grid(False)
        axes.set_title(text.name(name, style.PAGE - 2.5, lines=1, bold=True))
    grid[-1].set_xlabel("Items first solved by each path (%)")
    canvas.legend(figure, canvas.swatches(colours, method_name))
    canvas.note(
        figure,
        "Each run is under the baseline, on the items and paths that both have. Lucky guesses "
        "count as solved.",
    )
    return figure


def _bars(table: pd.DataFrame) -> pd.DataFrame:
    """Return a row of shares for each run, and one for the baseline wherever that changes."""
    bars: list[pd.Series] = []
    above = None
    for run, rows in table.groupby("run", sort=False):
        paths = rows.set_index("method")
        paths.loc["n", ["baseline_share", "share"]] = rows["n"].iloc[0]
        baseline = paths["baseline_share"].rename(rows["baseline_run"].iloc[0])
        if above is None or not baseline.equals(above):
            bars.append(above := baseline)
        bars.append(paths["share"].rename(run))
    return pd.DataFrame(bars)
