"""What every table asks of the scores first."""

import pandas as pd

SUBSET = ["benchmark", "perturbation"]
ITEM = [*SUBSET, "id"]

SOLVED = 0.5  # the least score at which a graded answer counts as solving its item


def without_errors(scores: pd.DataFrame) -> pd.DataFrame:
    """Drop an item with any error from every method, so that all keep the same subset."""
    failed = scores["status"].eq("error").groupby([scores[key] for key in ITEM]).transform("any")
    return scores[~failed]


def real(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[~scores["placebo"]]
