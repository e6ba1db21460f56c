"""Two runs' partitions on the same items, and how far they give each item to the same path."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pandas as pd

from vst.records import CHAIN, SKIPPED, SOLVED, UNSOLVED
from vst.results.run import Run
from vst.results.scores import (
    every_row,
    first_success,
    full_repeats,
    percent,
    without_errors,
    without_placebos,
)
from vst.stats.grouping import BY_METHOD, ITEM, SUBSET, Row, bounded, parts, table_of
from vst.stats.intervals import Floats, estimate
from vst.stats.paired import DIFFERENCE, corrected, difference
from vst.stats.terms import FEW_IMAGES, HIGHER, LOWER

PARTITIONS = [*BY_METHOD, "n", "images", "baseline_share", "share", *DIFFERENCE, "note"]
AGREEMENT = [
    *(*SUBSET, "measure", "n", "images", "agreement", "chance", *bounded("kappa")),
    *("repeat_kappa", *bounded("gap"), "belongs_to"),
]
CHANGED = [*ITEM, "category", "baseline_method", "method", "question", "answer"]

# The measure `path` asks which path is first. Each of these asks if it is one of the given paths.
PATH = "path"
SIMPLER = {"blind": ("P0",), "ocr": ("P0", "T0", "T1")}

# Above this kappa, agreement is "moderate" or better: Landis and Koch (1977), Biometrics 33, 159.
MODERATE = 0.4
BENCHMARK, RUN, BOTH, UNCLEAR = "benchmark", "run", "both", "unclear"


class Firsts:
    """For each item and repeat that both runs scored, the place of the first path to solve it."""

    def __init__(self, ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
        ran = [set(rows["method"]) for rows in (ours, theirs)]
        either = [path for path in CHAIN if path in ran[0] | ran[1]]
        shared = ran[0] & ran[1]
        # Where a path of one run alone solved an item, `chain: until_solved` asked no later one.
        has_skipped = any(rows["status"].eq(SKIPPED).any() for rows in (ours, theirs))
        self.paths = [*(takewhile if has_skipped else filter)(shared.__contains__, either)]
        self.left_out = [path for path in either if path not in self.paths]
        self.labels = [*self.paths, UNSOLVED]
        places = {"place": self._places(ours), "baseline": self._places(theirs)}
        both = pd.concat(places, axis="columns", join="inner").reset_index()
        self.rows = both.merge(ours.drop_duplicates("id")[[*ITEM, "category", "image_hash"]])

    def _places(self, rows: pd.DataFrame) -> pd.Series:
        scores = rows.pivot(index=["id", "repeat"], columns="method", values="score")
        firsts = first_success(scores.reindex(columns=self.paths) >= SOLVED)
        return firsts.map(self.labels.index)


def compare_profiles(run: Run, baseline: Run, shared: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return `partitions`, `agreement` and `changed`, for the items in `shared`."""
    sides = [_chain_rows(each, shared) for each in (run, baseline)]
    others = {tuple(key.values()): rows for key, rows in parts(sides[1], SUBSET)}
    compared = [
        (key, firsts)
        for key, rows in parts(sides[0], SUBSET)
        if (theirs := others.get(tuple(key.values()))) is not None
        and (firsts := Firsts(rows, theirs)).paths
        and len(firsts.rows)
    ]
    shares = corrected(table_of(((k, _shares(f)) for k, f in compared), PARTITIONS), SUBSET)
    agreement = table_of(((key, _agreements(firsts)) for key, firsts in compared), AGREEMENT)
    changed = table_of(((key, _changed(firsts, shared)) for key, firsts in compared), CHANGED)
    moved = shares.loc[shares["verdict"].isin([HIGHER, LOWER]), SUBSET]
    has_moved = set(moved.itertuples(index=False, name=None))
    agreement["belongs_to"] = [
        _belongs_to(row, tuple(row[SUBSET]) in has_moved) if row["measure"] == PATH else ""
        for _, row in agreement.iterrows()
    ]
    return {"partitions": shares, "agreement": agreement, "changed": changed}


def _chain_rows(run: Run, shared: pd.DataFrame) -> pd.DataFrame:
    rows = without_placebos(without_errors(full_repeats(every_row(run))))
    return rows[rows["method"].isin(CHAIN)].merge(shared[ITEM])


def _shares(firsts: Firsts) -> Iterator[Row]:
    rows = firsts.rows
    note = f"without {', '.join(firsts.left_out)}" if firsts.left_out else ""
    for place, label in enumerate(firsts.labels):
        ours, theirs = (rows.assign(score=rows[side] == place) for side in ("place", "baseline"))
        shares = {"share": percent(ours), "baseline_share": percent(theirs)}
        yield {"method": label, **shares, **difference(ours, theirs).row(), "note": note}


def _agreements(firsts: Firsts) -> Iterator[Row]:
    rows = firsts.rows
    yield {"measure": PATH} | _agreement(rows)
    for measure, paths in SIMPLER.items():
        places = [place for place, path in enumerate(firsts.paths) if path in paths]
        if {*(paths[1:] or paths)} & {*firsts.paths}:
            sides = {side: rows[side].isin(places).astype(int) for side in ("place", "baseline")}
            yield {"measure": measure} | _agreement(rows.assign(**sides))


def _agreement(rows: pd.DataFrame) -> Row:
    """Return the kappa of Cohen (1960), doi:10.1177/001316446002000104.

    As there, its interval is that of the agreement, with chance taken as known. With repeats, a
    reply is compared with the other repeats, whose options are in another order. So two models
    that favour one letter do not seem to agree, and a run can be compared with itself.
    """
    items = rows.drop_duplicates("id")[["id", "image_hash"]]
    item = pd.factorize(rows["id"])[0]
    ours, theirs = (np.eye(len(CHAIN) + 1)[rows[side]] for side in ("place", "baseline"))

    def by_item(values: Floats) -> Floats:
        return np.asarray(pd.DataFrame(values).groupby(item).sum())

    repeats = np.bincount(item)
    has_repeats = repeats.min() > 1

    def agreeing(first: Floats, second: Floats) -> Floats:
        same_repeat = by_item(first * second).sum(axis=1)
        if not has_repeats:
            return np.asarray(same_repeat / repeats)
        any_repeat = (by_item(first) * by_item(second)).sum(axis=1)
        return np.asarray((any_repeat - same_repeat) / (repeats * (repeats - 1)))

    def chance_of(first: Floats, second: Floats) -> float:
        shares = [np.mean(by_item(side) / repeats[:, None], axis=0) for side in (first, second)]
        return float(100 * shares[0] @ shares[1])

    between, chance = agreeing(ours, theirs), chance_of(ours, theirs)
    found = estimate(items.assign(score=between))
    kappas = [_kappa(value, chance) for value in (found.mean, found.low, found.high)]
    row = {"n": found.n, "images": found.images, "agreement": found.mean, "chance": chance}
    row |= dict(zip(bounded("kappa"), kappas, strict=True))
    if has_repeats:
        within = (agreeing(ours, ours) + agreeing(theirs, theirs)) / 2
        own_chance = (chance_of(ours, ours) + chance_of(theirs, theirs)) / 2
        row["repeat_kappa"] = _kappa(100 * float(within.mean()), own_chance)
        row |= estimate(items.assign(score=within - between), bounds=(-1, 1)).beside("gap")
    return row


def _kappa(agreement: float, chance: float) -> float:
    """It is undefined if both runs give all items the same label."""
    if np.isclose(chance, 100):
        return np.nan
    return float(np.maximum((agreement - chance) / (100 - chance), -1))


def _belongs_to(row: pd.Series, has_moved: bool) -> str:
    """Items that change their path show no difference between runs, as luck changes them too."""
    differs = has_moved or row["gap_low"] > 0
    if row["images"] < FEW_IMAGES:
        return UNCLEAR
    if differs and row["kappa_low"] > 0:
        return BOTH
    # Where a run agrees little even with itself, a low kappa is no sign of the other run's effect.
    if differs and row["kappa_high"] < np.fmin(MODERATE, row["repeat_kappa"] / 2):
        return RUN
    return BENCHMARK if not differs and row["kappa_low"] >= MODERATE else UNCLEAR


def _changed(firsts: Firsts, texts: pd.DataFrame) -> list[Row]:
    """An item's path is the first by which half of its repeats are solved. Far moves come first."""
    by_item = firsts.rows.groupby([*ITEM, "category"])[["place", "baseline"]]
    items = by_item.quantile(0.5, interpolation="lower").reset_index().merge(texts, on=ITEM)
    items["distance"] = (items["place"] - items["baseline"]).abs()
    moved = items[items["distance"] > 0].sort_values("distance", ascending=False, kind="stable")
    names = dict(enumerate(firsts.labels))
    named = moved.assign(
        method=moved["place"].map(names), baseline_method=moved["baseline"].map(names)
    )
    return [row.to_dict() for _, row in named.iterrows()]
