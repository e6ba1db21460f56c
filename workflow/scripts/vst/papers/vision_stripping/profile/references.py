"""The direct references: methods that answer without the reasoner, compared with Full."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.vision_stripping.profile.matrix import noting_cut_short
from vst.records import CHAIN, ORACLE, Result
from vst.report.contents import Plot
from vst.report.display import METHOD, NO_SCORE, SCORE, Display, N, P, bounds, cells_of, column
from vst.report.figures import canvas, style
from vst.report.figures.panels import bar_panels
from vst.results.manifest import Manifest
from vst.results.outcome import Outcome
from vst.results.scores import of_method, without_placebos
from vst.stats.grouping import BY_METHOD, SUBSET, Row, bounded, table_by
from vst.stats.paired import difference
from vst.wording import short_model, signed

SCORES = ["n", "score", "low", "high", "official_score"]
AHEAD = [*bounded("full_ahead"), "p"]
COLUMNS = [*BY_METHOD, "direct", "model", *SCORES, *AHEAD]


class ModelsAsked:
    """The models that each method called. Its settings do not say which of them it uses."""

    def __init__(self, manifest: Manifest | None) -> None:
        self._models = manifest.study["models"] if manifest else {}
        # For each method and model, the earliest step in which it was asked.
        self._places: dict[str, dict[str, int]] = defaultdict(dict)

    def note(self, result: Result) -> None:
        if result.placebo:
            return
        places = self._places[result.method]
        for place, step in enumerate(result.steps):
            places[step.model] = min(place, places.get(step.model, place))

    def of(self, method: str) -> str:
        """Return the models' names. An imported trace may name one that is not in the study."""
        places = self._places[method]
        keys = sorted(places, key=lambda key: (places[key], key))
        names = (self._models[key]["name"] if key in self._models else key for key in keys)
        return " + ".join(dict.fromkeys(names))


def references(
    scores: pd.DataFrame, matrix: pd.DataFrame, manifest: Manifest | None, models: ModelsAsked
) -> pd.DataFrame:
    table = table_by(scores, SUBSET, partial(_methods, manifest), [*BY_METHOD, "direct", *AHEAD])
    if table.empty:
        return pd.DataFrame(columns=COLUMNS)
    table["model"] = table["method"].map(models.of)
    return table.merge(matrix[[*BY_METHOD, *SCORES]], on=BY_METHOD)[COLUMNS]


def _methods(manifest: Manifest | None, rows: pd.DataFrame) -> Iterator[Row]:
    methods = without_placebos(rows)["method"].unique()
    if manifest:
        direct = [method for method in methods if method in manifest.direct]
    else:  # only a path has a placebo
        paths = {*CHAIN, ORACLE, "P0-silent", *rows.loc[rows["placebo"], "method"]}
        direct = [method for method in methods if method not in paths]
    full = of_method(rows, "Full")
    if direct and len(full):
        yield {"method": "Full", "direct": False}
    for method in direct:
        ahead = difference(full, of_method(rows, method))
        yield {"method": method, "direct": True, **ahead.beside("full_ahead"), "p": ahead.p}


DISPLAYS = {
    "references": Display(
        "Direct references",
        "Models that see the image and answer by themselves, compared with Agent (Full). Agent "
        "ahead is the agent's score minus the model's, paired by item. Its p is not corrected.",
        cells_of(
            "references",
            METHOD,
            column("Model", "model", str),
            N,
            SCORE,
            bounds(),
            column("Agent ahead", "full_ahead", signed),
            bounds("full_ahead_"),
            P,
        ),
        words=3,
        if_empty="No method ran in which a model answers by itself, such as VLM (D1).",
        if_cut_short=NO_SCORE,
    ),
}


def draw_references(outcome: Outcome) -> Figure:
    table = outcome["references"]
    if table.empty or table.loc[table["direct"], "score"].isna().all():
        return canvas.empty("No direct references: no method such as VLM (D1) has a score.")
    table.index = [
        f"{row.method}: {short_model(row.model)}" if row.direct and row.model else row.method
        for row in outcome.named("references").itertuples()
    ]

    table["colour"] = [style.COLOURS.get(name, style.COLOURS["D1"]) for name in table["method"]]
    subsets = canvas.subsets(table)
    figure, grid = bar_panels(subsets, "score", "Score", absent="not run")
    entries = {}
    for axes, rows in zip(grid, subsets.values(), strict=True):
        for score in rows.loc[~rows["direct"], "score"].dropna():
            line = axes.axvline(score, color=style.COLOURS["Full"], linewidth=0.7, zorder=0.9)
            entries[f"Score of {outcome.method_name('Full')}"] = line
    canvas.legend(figure, entries)
    return noting_cut_short(figure, outcome)


PLOTS = {
    "references": Plot(
        draw_references,
        "The scores of models that see the image and answer by themselves, and the score of Agent "
        "(Full), whose reasoner reads only text, with 95% intervals.",
    ),
}
