"""Scores by category, and by each facet that a benchmark has, such as question type and skill."""

from collections.abc import Iterator

import pandas as pd

from vst.analysis.grouping import Row, bounded, groups
from vst.analysis.intervals import estimate
from vst.analysis.paired import summarise
from vst.analysis.refinement.attempts import by_arm
from vst.analysis.refinement.cast import Arm, Cast
from vst.analysis.refinement.gains import over_first
from vst.analysis.scores import percent

COLUMNS = ["facet", "group", "n", "score", "low", "high", "first", *bounded("difference")]


def by_group(attempts: pd.DataFrame, cast: Cast) -> pd.DataFrame:
    return by_arm(attempts, cast, _groups, COLUMNS)


def _groups(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    for key, own in groups(rows):
        row = key | estimate(own).row("score")
        if arm.options:
            paired = over_first(own)
            row |= {"first": percent(paired, "baseline"), **summarise(paired).beside("difference")}
        yield row
