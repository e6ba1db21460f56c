"""The first-success partition: each item goes to the first path that solves it."""

from collections.abc import Iterator, Sequence

import pandas as pd

from vst.analysis.intervals import bootstrap
from vst.analysis.scores import ITEM, SOLVED, SUBSET, real, without_errors
from vst.records import CHAIN, UNSOLVED

COLUMNS = ["method", "n", "share", "placebo", "net", "net_low", "net_high", "shapley", "unique"]
ITEM_COLUMNS = [*ITEM, "category", "image_hash", "repeat"]


def first_success(solved: pd.DataFrame, order: Sequence[str]) -> pd.Series:
    """Name, for each item, the first path in `order` that solves it."""
    ordered = solved[list(order)]
    return ordered.idxmax(axis="columns").where(ordered.any(axis="columns"), UNSOLVED)


def first_successes(scores: pd.DataFrame) -> pd.DataFrame:
    """Give a row an item, with its first-solving path under `method`."""
    solved = _solved(real(_chain(scores)))
    if solved.empty:
        return pd.DataFrame(columns=[*ITEM_COLUMNS, "method"])
    return first_success(solved, solved.columns).rename("method").reset_index()


def partition(scores: pd.DataFrame) -> pd.DataFrame:
    rows = [
        dict(zip(SUBSET, subset, strict=True)) | row
        for subset, runs in _chain(scores).groupby(SUBSET, sort=False)
        for row in _shares(_solved(real(runs)), _solved(runs[runs["placebo"]]))
    ]
    return pd.DataFrame(rows, columns=[*SUBSET, *COLUMNS])


def categories(scores: pd.DataFrame) -> pd.DataFrame:
    """Set each category against the methods: how they score on it, and how often they are first."""
    keys = [*SUBSET, "category", "method"]
    groups = real(without_errors(scores)).groupby(keys, sort=False)
    table = pd.DataFrame({"n": groups["id"].nunique(), "score": 100 * groups["score"].mean()})
    first = first_successes(scores).groupby(keys).size().reindex(table.index, fill_value=0)
    table["first"] = first.where(table.index.get_level_values("method").isin(CHAIN))
    return table.reset_index()


def _chain(scores: pd.DataFrame) -> pd.DataFrame:
    kept = without_errors(scores)
    return kept[kept["method"].isin(CHAIN)]


def _solved(runs: pd.DataFrame) -> pd.DataFrame:
    """Give a row an item and a column a path, in their orders."""
    scores = runs.pivot(index=ITEM_COLUMNS, columns="method", values="score")
    items = pd.MultiIndex.from_frame(runs[ITEM_COLUMNS].drop_duplicates())
    return scores.reindex(index=items, columns=[p for p in CHAIN if p in scores]) >= SOLVED


def _shares(solved: pd.DataFrame, placebos: pd.DataFrame) -> Iterator[dict[str, object]]:
    paths = list(solved.columns)
    first = first_success(solved, paths)
    solvers = solved.sum(axis="columns")
    images = solved.index.to_frame()["image_hash"]
    count = solved.index.get_level_values("id").nunique()
    for place, path in enumerate(paths):
        row: dict[str, object] = {
            "method": path,
            "n": count,
            "share": 100 * (first == path).mean(),
            "shapley": 100 * (solved[path] / solvers.clip(lower=1)).mean(),
            "unique": 100 * (solved[path] & (solvers == 1)).mean(),
        }
        if path in placebos:
            # Both are measured on the items that the real paths before this one left over.
            lucky = placebos[path] & ~solved[paths[:place]].any(axis="columns")
            gain = (first == path).astype(int) - lucky.astype(int)
            low, high = bootstrap(gain, images, bounds=(-1, 1))
            row |= {"placebo": 100 * lucky.mean(), "net": 100 * gain.mean()}
            row |= {"net_low": 100 * low, "net_high": 100 * high}
        yield row
    row = {"method": UNSOLVED, "n": count, "share": 100 * (first == UNSOLVED).mean()}
    if not placebos.empty:
        blind = pd.concat([solved.filter(["P0"]), placebos], axis="columns")
        row["placebo"] = 100 * (~blind.any(axis="columns")).mean()
    yield row
