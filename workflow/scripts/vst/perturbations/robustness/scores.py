"""Each method's score under each perturbation, and its mean over the perturbations."""

import re
from collections.abc import Iterable, Iterator

import pandas as pd
from matplotlib.figure import Figure

from vst.perturbations import OVERALL, PAPER_VARIANTS
from vst.report.contents import Plot
from vst.report.display import (
    BENCHMARK,
    METHOD,
    NO_SCORE,
    Display,
    bounds,
    column,
    side_by_side,
    why_cut_short,
    written,
)
from vst.report.figures import canvas
from vst.report.figures.panels import heat_panels
from vst.results.outcome import Outcome
from vst.results.scores import percent
from vst.stats.grouping import BY_METHOD, Row, parts, table_by
from vst.stats.intervals import Estimate, estimate
from vst.wording import short_model

OVER_PERTURBATIONS = ["benchmark", "method"]
SCORES = [*BY_METHOD, "n", "score", "low", "high", "official_score", "note"]
RATIO = re.compile(r"_(\d+)_(\d+)$")


def robustness(scores: pd.DataFrame) -> pd.DataFrame:
    def methods(rows: pd.DataFrame) -> Iterator[Row]:
        averaged = in_overall(rows["perturbation"].unique())
        for key, part in parts(rows, ["method"]):
            yield from (key | row for row in _rows_of_method(part, averaged))

    return table_by(scores, ["benchmark"], methods, SCORES)


def in_overall(present: Iterable[str]) -> list[str]:
    """Return the perturbations that Overall averages: the paper's eight if all ran, else all."""
    names = list(present)
    return list(PAPER_VARIANTS) if {*PAPER_VARIANTS} <= {*names} else names


def overall(rows: pd.DataFrame) -> Estimate:
    """Average the perturbations' means. All variants of an item count as one observation."""
    items = _scored(rows).groupby(["id", "perturbation"])["score"].mean().unstack()
    if items.empty:
        return estimate(rows.iloc[:0])
    # With these weights every perturbation counts the same, even if it lacks some items.
    values = (items * len(items) / items.count()).fillna(0).mean(axis="columns")
    images = rows.drop_duplicates("id").set_index("id")["image_hash"]
    found = estimate(values.to_frame("score").assign(image_hash=images).reset_index())
    return found._replace(high=min(found.high, 100))


def _rows_of_method(rows: pd.DataFrame, averaged: list[str]) -> Iterator[Row]:
    scored = _scored(rows)
    official = {}
    for name in rows["perturbation"].unique():
        part = scored[scored["perturbation"] == name]
        official[name] = percent(part, "official_score")
        yield estimate(part).row("score") | {
            "perturbation": name,
            "official_score": official[name],
        }
    if lacking := [name for name in averaged if name not in {*scored["perturbation"]}]:
        yield {"perturbation": OVERALL, "n": 0, "note": f"no score under {', '.join(lacking)}"}
        return
    yield overall(scored[scored["perturbation"].isin(averaged)]).row("score") | {
        "perturbation": OVERALL,
        "official_score": sum(official[name] for name in averaged) / len(averaged),
        "note": f"the mean over {', '.join(averaged)}",
    }


def _scored(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype({"score": float}).dropna(subset="score")


def with_models(outcome: Outcome, name: str) -> pd.DataFrame:
    """Return a table that names its methods, and the direct methods' models if they differ."""
    table = outcome.named(name)
    if outcome.manifest and len(outcome.manifest.direct) > 1:
        direct = outcome["references"].drop_duplicates("method").set_index("method")
        models = direct.loc[direct["direct"].eq(True) & direct["model"].ne(""), "model"]
        if models.nunique() > 1:
            names = {label: f"{short_model(model)} ({label})" for label, model in models.items()}
            table["method"] = outcome[name]["method"].map(names).fillna(table["method"])
    return table


def _cells(outcome: Outcome) -> pd.DataFrame:
    table = with_models(outcome, "robustness")
    names = {name: name for name in table["perturbation"] if name != OVERALL}
    # Each method's first row is the one that is kept.
    table = table.sort_values("perturbation", key=lambda name: name != OVERALL, kind="stable")
    wide, columns = side_by_side(table, ["benchmark", "method"], "perturbation", names, ["score"])
    return written(wide, BENCHMARK, METHOD, column("Overall", "score"), bounds(), *columns)


DISPLAY = Display(
    "Scores under each perturbation",
    "Each method's score from 0 to 100. Overall is the mean over the perturbations: over MFCL "
    "Vision's eight if all of them ran, and otherwise over all that did. Its interval "
    "resamples images, each under all perturbations. The profile gives the interval and the "
    "partition under each.",
    _cells,
    words=2,
    if_cut_short=NO_SCORE,
)


def _draw(outcome: Outcome) -> Figure:
    table = with_models(outcome, "robustness")
    if table["score"].isna().all():
        return canvas.empty("No scores: no item was graded.")
    names = [*(name for name in table["perturbation"].unique() if name != OVERALL), OVERALL]
    scores = {}
    for benchmark, rows in table.groupby("benchmark", sort=False):
        wide = rows.pivot(index="method", columns="perturbation", values="score")
        wide = wide.reindex(index=rows["method"].unique(), columns=names)
        scores[f"{benchmark} (n = {rows['n'].max():,})"] = wide.rename(columns=heading)
    figure, grid = heat_panels(scores, name_width=1.1, row_height=0.22)
    for axes in grid:
        axes.axvline(len(names) - 1.5, color="white", linewidth=4)
    words = "Scores from 0 to 100. A dash: no score. The tables give intervals."
    canvas.note(figure, f"{words} {why_cut_short(outcome)}".strip())
    return figure


def heading(perturbation: str) -> str:
    """A narrow column would break crop_16_9 within its ratio."""
    return "Overall" if perturbation == OVERALL else RATIO.sub(r" \1:\2", perturbation)


PLOT = Plot(_draw, "Each method's score under each perturbation, and their mean.")
