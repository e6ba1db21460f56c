"""The matrix: each method's score on each benchmark."""

import pandas as pd

from vst.analysis.intervals import score_interval
from vst.analysis.scores import SUBSET, real, without_errors
from vst.records import STATUSES


def matrix(scores: pd.DataFrame) -> pd.DataFrame:
    kept = scores.index.isin(without_errors(scores).index)
    rows = []
    for (benchmark, perturbation, method), runs in scores.assign(kept=kept).groupby(
        [*SUBSET, "method"], sort=False
    ):
        scored = real(runs[runs["kept"]])
        low, high = score_interval(scored["score"], scored["image_hash"])
        counts = scored["status"].value_counts()
        rows.append(
            {
                "benchmark": benchmark,
                "perturbation": perturbation,
                "method": method,
                "n": scored["id"].nunique(),
                "score": 100 * scored["score"].mean(),
                "low": 100 * low,
                "high": 100 * high,
                "official_score": 100 * scored["official_score"].mean(),
                "placebo": 100 * runs.loc[runs["kept"] & runs["placebo"], "score"].mean(),
                **counts.reindex(STATUSES, fill_value=0).to_dict(),
                "error": runs.loc[runs["status"] == "error", "id"].nunique(),
            }
        )
    return pd.DataFrame(rows)
