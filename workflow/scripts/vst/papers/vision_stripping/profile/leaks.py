"""Evidence that gives the answer away, so that the score is not the reasoner's."""

from collections.abc import Collection, Iterator
from functools import partial

import pandas as pd

from vst.records import ORACLE, Result
from vst.report.cautions import caution_where
from vst.report.display import NO_SCORE, NOTES, SCORE, Display, N, bounds, cells_of, column
from vst.results.entries import methods_of
from vst.results.outcome import Outcome
from vst.results.scores import asked, of_method, percent, without_errors, without_placebos
from vst.stats.grouping import BY_METHOD, SUBSET, Row, bounded, table_by
from vst.stats.intervals import estimate
from vst.wording import count, whole

QUESTION_GUIDED = ("V2", "Full")  # the paths whose vision model sees the question
LEAK_COLUMNS = [
    *(*BY_METHOD, "n", "leaked_n", "rate", "score", "leaked_score"),
    *("clean_n", *bounded("clean_score"), "clean_p0", "note"),
]


class SearchedForLeaks:
    """The methods whose evidence was searched for leaks. A plugin's path may be among them."""

    def __init__(self) -> None:
        self.methods: set[str] = set()

    def note(self, result: Result) -> None:
        if any(label.kind == "leak" for label in result.labels):
            self.methods.add(result.method)


def leaks(scores: pd.DataFrame, checked: bool, searched: Collection[str] = ()) -> pd.DataFrame:
    """Return how often evidence leaks, and the scores without those items.

    Scores from elsewhere are not known to be `checked` for leaks, unless they flag one.
    """
    checked = checked or bool(scores["leak"].any())
    describe = partial(_leaks, checked, {*QUESTION_GUIDED, *searched})
    return table_by(scores, SUBSET, describe, LEAK_COLUMNS)


def _leaks(checked: bool, searched: Collection[str], rows: pd.DataFrame) -> Iterator[Row]:
    kept = without_errors(rows)
    blind = of_method(kept, "P0")
    for method in without_placebos(rows)["method"].unique():
        runs = asked(of_method(kept, method))
        leaked = runs[runs["leak"]]
        if method not in searched and leaked.empty:
            continue
        row = {"method": method, "n": runs["id"].nunique(), "score": percent(runs)}
        if not checked:
            yield row | {"note": "these scores flag no leak, and may not have been checked"}
            continue
        clean = runs[~runs["id"].isin(leaked["id"].unique())]
        score = estimate(clean)
        yield row | {
            "leaked_n": leaked["id"].nunique(),
            "rate": percent(runs, "leak"),
            "leaked_score": percent(leaked),
            "clean_n": score.n,
            **score.beside("clean_score"),
            "clean_p0": percent(blind.merge(clean.dropna(subset="score")[["id", "repeat"]])),
            "note": "every item leaks" if len(runs) and clean.empty else "",
        }


DISPLAYS = {
    "leaks": Display(
        "Evidence that gives an answer away",
        "Evidence leaks if it names an answer or argues for one. Then the vision model has "
        "answered in place of the reasoner. Clean items are those without a leak.",
        cells_of(
            "leaks",
            column("Path", "method", str),
            N,
            column("Items that leak", "leaked_n", whole),
            column("Replies (%)", "rate"),
            SCORE,
            column("Leaked score", "leaked_score"),
            column("Clean n", "clean_n", whole),
            column("Clean score", "clean_score"),
            bounds("clean_score_"),
            column("No image on clean", "clean_p0"),
            NOTES,
        ),
        words=2,
        if_empty="No path ran whose evidence comes from a model that saw the question.",
        if_cut_short=f"Their rows are about those items. {NO_SCORE}",
    ),
}


def cautions(outcome: Outcome) -> Iterator[str]:
    table = outcome.named("leaks")
    is_oracle = table["method"].isin([ORACLE, *methods_of(outcome.manifest, ORACLE)])
    yield from caution_where(
        "Some evidence gives an answer away, so the score measures the VLM and not the reasoner",
        table[~is_oracle],
        _leaking_paths,
    )
    yield from caution_where(
        "Some descriptions give an answer away, so solving those items explains nothing",
        table[is_oracle],
        _leaking_paths,
    )
    if not outcome.manifest and table["leaked_n"].isna().any():
        yield "These scores flag no leak. Evidence that gives an answer away may have been missed."


def _leaking_paths(rows: pd.DataFrame) -> str:
    return ", ".join(
        f"{row.method} {whole(row.leaked_n)} of {count(row.n, 'item')}"
        for row in rows[rows["leaked_n"] > 0].itertuples()
    )
