"""Each method's score under each perturbation, and what the perturbations did to the items."""

import pandas as pd

from vst.analysis.robustness.scores import differences, robustness
from vst.analysis.robustness.variants import variant_tables
from vst.analysis.run import Run
from vst.analysis.scores import ordered, real, without_errors


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    scores = ordered(run)
    # An item with an error leaves all methods under that perturbation, as in the profile.
    kept = without_errors(scores).index
    scores = real(scores.assign(score=scores["score"].where(scores.index.isin(kept))))
    return {
        "robustness": robustness(scores),
        "robustness_differences": differences(scores),
        **variant_tables(run),
    }
