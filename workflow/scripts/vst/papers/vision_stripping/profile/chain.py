"""The paths of one benchmark and perturbation side by side, on the items that all of them have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from vst.records import CHAIN, SKIPPED, SOLVED
from vst.results.scores import first_success, item_mean, of_method, without_errors, without_placebos
from vst.stats.grouping import ITEM, SUBSET, Row, parts
from vst.stats.intervals import Estimate, estimate
from vst.wording import listing

ITEM_COLUMNS = [*ITEM, "category", "image_hash", "repeat"]


@dataclass(frozen=True)
class Chain:
    """`items`, `scores` and `placebos` have the same rows: one for each item and repeat.

    A score is missing only where the path was skipped, because an earlier one solved the item.
    """

    key: Row  # the benchmark and the perturbation
    rows: pd.DataFrame  # all their scores, as in items.csv
    items: pd.DataFrame
    scores: pd.DataFrame  # a column for each path that ran, in the chain's order
    placebos: pd.DataFrame  # a column for each path that has a placebo

    @property
    def paths(self) -> list[str]:
        return list(self.scores.columns)

    @cached_property
    def n(self) -> int:
        return int(self.items["id"].nunique())

    @cached_property
    def cut_short(self) -> list[str]:
        """The paths that skipped an item."""
        skipping = set(self.rows.loc[self.rows["status"] == SKIPPED, "method"])
        return [path for path in self.paths if path in skipping]

    @cached_property
    def solved(self) -> pd.DataFrame:
        return self.scores >= SOLVED

    @cached_property
    def first(self) -> pd.Series:
        """The first path that solves each item."""
        return first_success(self.solved)

    def left_for(self, path: str) -> pd.Series:
        """Mark the items that no earlier path solves."""
        return ~self.first.isin(self.paths[: self.paths.index(path)])

    def beside(self, column: str, path: str, placebo: bool = False) -> pd.Series:
        """Return a column of a path's rows, in the order of `items`."""
        rows = of_method(self.rows, path, placebo)[["id", "repeat", column]]
        return self.items.merge(rows, how="left")[column].set_axis(self.items.index)

    def percent(self, values: pd.Series) -> float:
        return 100 * item_mean(values, self.items["id"])

    def estimate(self, values: pd.Series, bounds: tuple[float, float] = (0, 1)) -> Estimate:
        return estimate(self.items.assign(value=values), "value", bounds)


def chains(scores: pd.DataFrame) -> list[Chain]:
    """Return a chain for each benchmark and perturbation on which any path ran."""
    subsets = parts(scores, SUBSET)
    return [
        _chain(key, rows)
        for key, rows in subsets
        if without_placebos(rows)["method"].isin(CHAIN).any()
    ]


def missing_paths(rows: pd.DataFrame) -> str:
    ran = set(without_placebos(rows)["method"].unique())
    return not_run([path for path in CHAIN if path not in ran])


def not_run(methods: list[str]) -> str:
    return f"{', '.join(methods)} did not run" if methods else ""


def on_benchmarks(benchmarks: Sequence[str], table: pd.DataFrame) -> str:
    """Return " on a and b" for a sentence, or nothing if these are all the table's benchmarks."""
    return "" if set(benchmarks) == set(table["benchmark"]) else f" on {listing(benchmarks)}"


def _chain(key: Row, rows: pd.DataFrame) -> Chain:
    ran = set(rows[["placebo", "method"]].drop_duplicates().itertuples(index=False, name=None))
    paths = [path for path in CHAIN if (False, path) in ran]
    with_placebo = [path for path in paths if path != "P0" and (True, path) in ran]
    kept = without_errors(rows)
    kept = kept[kept["method"].isin(paths)]
    real = without_placebos(kept)
    items = real.drop_duplicates(["id", "repeat"]).sort_values(["id", "repeat"])
    scores = _side_by_side(real, items, paths)
    placebos = _side_by_side(kept[kept["placebo"]], items, with_placebo)
    known = scores.notna(), placebos.notna()
    if (skipped := real[real["status"] == SKIPPED]).size:
        is_solved = (scores >= SOLVED).cummax(axis="columns")
        is_spared = is_solved & _side_by_side(skipped.assign(score=0), items, paths).notna()
        known = known[0] | is_spared, known[1] | is_spared[with_placebo]
    complete = known[0].all(axis="columns") & known[1].all(axis="columns")
    return Chain(key, rows, items.loc[complete, ITEM_COLUMNS], scores[complete], placebos[complete])


def _side_by_side(rows: pd.DataFrame, items: pd.DataFrame, paths: list[str]) -> pd.DataFrame:
    wide = rows.pivot(index=["id", "repeat"], columns="method", values="score")
    wide = wide.reindex(index=pd.MultiIndex.from_frame(items[["id", "repeat"]]), columns=paths)
    return wide.set_axis(items.index).astype(float)
