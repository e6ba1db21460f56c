"""What each method costs: tokens an item, over all its calls."""

import pandas as pd

from vst.analysis.scores import SUBSET, real, without_errors

COUNTS = ["input_tokens", "output_tokens"]


def tokens(scores: pd.DataFrame) -> pd.DataFrame:
    groups = real(without_errors(scores)).groupby([*SUBSET, "method"], sort=False)
    table = groups[COUNTS].mean(skipna=False).reset_index()
    total = table[COUNTS].sum(axis="columns", skipna=False)
    direct = total.where(table["method"] == "D1").groupby([table[key] for key in SUBSET])
    return table.assign(ratio_to_d1=total / direct.transform("max").where(lambda d1: d1 > 0))
