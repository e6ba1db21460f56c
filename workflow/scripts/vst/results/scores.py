"""Select and average the rows of items.csv, in the same way for every table."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from vst.records import BASE, CHAIN, NOT_ASKED, NOT_REPEATED, SKIPPED, UNSOLVED, Result
from vst.results.entries import benchmarks_of, methods_of
from vst.results.run import Run
from vst.stats.grouping import ATTEMPT, BY_METHOD, ITEM, SUBSET, Row

# The note on a path that `chain: until_solved` cut short.
CUT_SHORT = "asked only about unsolved items; the empty cells need chain: all"


def ordered(run: Run) -> pd.DataFrame:
    """Return the rows from which any table may take a method's score."""
    return without_leftovers(full_repeats(every_row(run)))


def every_row(run: Run) -> pd.DataFrame:
    """Sort by the study's order, and then by name, so that no table depends on the rows' order."""
    leading = {
        "benchmark": list(benchmarks_of(run.manifest)),
        "perturbation": [BASE, *(run.manifest.perturbations if run.manifest else [])],
        "method": [*CHAIN, *methods_of(run.manifest)],
    }

    def place(column: pd.Series) -> pd.Series:
        names = dict.fromkeys([*leading.get(str(column.name), []), *sorted(column.unique())])
        return column.map({name: number for number, name in enumerate(names)})

    keys = [*SUBSET, "method", "placebo", "id", "repeat"]
    scores = run.scores.sort_values(keys, key=place, ignore_index=True)
    return scores.fillna({"parsed": "", "category": ""})


def full_repeats(scores: pd.DataFrame) -> pd.DataFrame:
    """Keep only repeat 0 if repeats were stopped, as the later ones have only some items."""
    is_stopped = scores["status"].eq(NOT_REPEATED).any()
    return scores[scores["repeat"] == 0] if is_stopped else scores


def is_cut_short(scores: pd.DataFrame) -> pd.Series:
    """Mark all rows of each path that skipped an item of their benchmark and perturbation."""
    skipped = scores["status"].eq(SKIPPED)
    if not skipped.any():
        return skipped
    return skipped.groupby([scores[key] for key in BY_METHOD]).transform("any")


def without_leftovers(scores: pd.DataFrame) -> pd.DataFrame:
    """Empty the scores of a path that was cut short. Their mean is not the path's score."""
    cut = is_cut_short(scores)
    if not cut.any():
        return scores
    return scores.assign(**{name: scores[name].mask(cut) for name in ("score", "official_score")})


def noted(table: pd.DataFrame, scores: pd.DataFrame, note: str = CUT_SHORT) -> pd.DataFrame:
    """Add the note to the table's rows about a path that was cut short."""
    cut = set(scores.loc[scores["status"] == SKIPPED, BY_METHOD].itertuples(index=False, name=None))
    if not cut:
        return table
    rows = table[BY_METHOD].itertuples(index=False, name=None)
    before = table["note"].fillna("") if "note" in table else [""] * len(table)
    notes = [(old, note * (row in cut)) for row, old in zip(rows, before, strict=True)]
    return table.assign(note=["; ".join(filter(None, pair)) for pair in notes])


def asked(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[~scores["status"].isin(NOT_ASKED)]


def without_errors(scores: pd.DataFrame) -> pd.DataFrame:
    """Drop an item with any error from every method, so that all keep the same subset."""
    failed = scores["status"].eq("error")
    if not failed.any():
        return scores
    return scores[~failed.groupby([scores[key] for key in ITEM]).transform("any")]


def without_placebos(scores: pd.DataFrame) -> pd.DataFrame:
    """Leave out the placebos."""
    return scores[~scores["placebo"]]


def of_method(scores: pd.DataFrame, method: str, placebo: bool = False) -> pd.DataFrame:
    named = scores["method"].eq(method).to_numpy(bool)
    return scores[named & (scores["placebo"].to_numpy() == placebo)]


def first_success(solved: pd.DataFrame) -> pd.Series:
    """Name, for each row, the first of the columns' paths that solves it."""
    with_rest = solved.assign(**{UNSOLVED: True})
    places = with_rest.to_numpy(bool).argmax(axis=1)
    return pd.Series(with_rest.columns[places], index=solved.index)


def item_mean(values: pd.Series, ids: pd.Series) -> float:
    """Average each item's repeats and then the items, so that all items weigh the same."""
    numbers = values.to_numpy(float, na_value=np.nan)
    known = ~np.isnan(numbers)
    if not known.any():
        return np.nan
    item = pd.factorize(pd.factorize(ids)[0][known])[0]
    return float(np.mean(np.bincount(item, numbers[known]) / np.bincount(item)))


def percent(rows: pd.DataFrame, column: str = "score") -> float:
    return 100 * item_mean(rows[column], rows["id"])


def with_records(run: Run, rows: Iterable[Row], columns: Sequence[str]) -> pd.DataFrame:
    """Join the scores with `rows`, which hold `columns` taken from each attempt's record.

    Placebos, items with an error and paths that were cut short are left out.
    """
    scores = without_placebos(without_errors(ordered(run)))
    scores = scores[~is_cut_short(scores)]
    described = pd.DataFrame(rows, columns=[*ATTEMPT, *columns]).astype(scores[ATTEMPT].dtypes)
    return scores.merge(described, on=ATTEMPT)


def attempt_key(result: Result) -> Row:
    return {name: getattr(result, name) for name in ATTEMPT}
