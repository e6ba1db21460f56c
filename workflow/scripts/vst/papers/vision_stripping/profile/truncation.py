"""Whether the token budget cuts off one path more than another, which would bias the partition.

A truncated reply scores 0, so its item goes to a later path that may have added nothing.
docs/reference/statistics.md gives the rule, and its reasons.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from vst.papers.vision_stripping.profile.chain import Chain
from vst.records import SKIPPED
from vst.report.cautions import caution_where
from vst.report.display import P_HOLM, PATH, Column, Display, N, cells_of, column
from vst.results.entries import method_name
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, Row, table_of
from vst.stats.intervals import DIGITS, by_image, wilson
from vst.stats.paired import holm, sign_flip
from vst.wording import number, signed, yes_no

PLACEBO = "placebo"
LEAST_POINTS = 2  # a smaller bias is within the margin of error of a small share on 500 items
LEVEL = 0.01  # stricter than elsewhere, as a false alarm makes users pay for all replies again
COLUMNS = [*BY_METHOD, "against", "n", "difference", "p", "p_holm", "biases"]


def truncation(chains: Sequence[Chain]) -> pd.DataFrame:
    """Return a row for each two paths, or path and placebo, that are not cut off alike."""
    table = table_of(((chain.key, _comparisons(chain)) for chain in chains), COLUMNS)
    p_holm = holm(table["p"].astype(float))
    is_large = table["difference"].astype(float).abs() >= LEAST_POINTS
    return table.assign(p_holm=p_holm, biases=is_large & (p_holm < LEVEL))


def _comparisons(chain: Chain) -> Iterator[Row]:
    if not chain.rows["status"].eq("truncated").any():
        return
    cut = {path: _is_cut(chain, path) for path in chain.paths}
    sides = [(first, later, cut[later]) for first, later in combinations(chain.paths, 2)]
    sides += [(path, PLACEBO, _is_cut(chain, path, placebo=True)) for path in chain.placebos]
    for path, against, other in sides:
        gaps = _gaps(cut[path], other)
        if gaps.any():
            yield {
                "method": path,
                "against": against,
                "n": chain.n,
                "difference": round(chain.percent(gaps), DIGITS) + 0.0,  # never -0.0
                "p": sign_flip(by_image(chain.items.assign(gap=gaps), "gap").sums),
            }


def _is_cut(chain: Chain, path: str, placebo: bool = False) -> pd.Series:
    """Return 1 for a truncated reply, 0 for any other, and NaN where the path was skipped."""
    status = chain.beside("status", path, placebo)
    return status.eq("truncated").astype(float).mask(status.eq(SKIPPED))


def _gaps(first: pd.Series, later: pd.Series) -> pd.Series:
    """Return `first` minus `later`, and 0 where neither was asked.

    The items that a later path gets under `until_solved` are no fair sample: they are the hard
    ones, and include all on which the first was cut off. So its skipped items get the rate that
    makes the two most alike, from 0 to the most that its rate on those hard items allows.
    """
    unknown, seen = first.notna() & later.isna(), later.dropna()
    if unknown.any():
        most = wilson(seen.sum(), len(seen))[1] if len(seen) else 1
        rate = np.clip((first.sum() - seen.sum()) / unknown.sum(), 0, most)
        later = later.mask(unknown, rate)
    return (first - later).fillna(0)


def _against(name: str) -> str:
    return "its placebo" if name == PLACEBO else method_name(name)


DISPLAYS = {
    "truncation": Display(
        "Truncation by path",
        "How much more often a path's reply was cut off than the other's, in points of all "
        f"items. A difference of {LEAST_POINTS} points or more biases the partition, or the net "
        f"share, if it is significant at {LEVEL} after Holm's correction over this table.",
        cells_of(
            "truncation",
            PATH,
            Column("Against", ("against",), _against),
            N,
            column("Difference", "difference", signed),
            P_HOLM,
            column("Biases", "biases", yes_no),
        ),
        words=3,
        if_empty="No path was cut off on other items than another path, or than its placebo.",
    ),
}


def cautions(outcome: Outcome) -> Iterator[str]:
    table = outcome["truncation"]
    table = table[table["biases"].astype(bool)]
    for between, rows in (
        ("paths, which biases the partition", table[table["against"] != PLACEBO]),
        ("a path and its placebo, which biases its net share", table[table["against"] == PLACEBO]),
    ):
        caution = f"Truncation differs between {between} (raise the reasoner's max_tokens)"
        yield from caution_where(caution, rows, partial(_largest, outcome))


def _largest(outcome: Outcome, rows: pd.DataFrame) -> str:
    row = rows.loc[rows["difference"].abs().idxmax()]
    more_or_less = "more" if row["difference"] > 0 else "less"
    return (
        f"{outcome.method_name(row['method'])} is cut off {number(abs(row['difference']))} points "
        f"{more_or_less} often than {_against(row['against'])}"
    )
