"""How an agent spent its steps."""

from collections.abc import Iterable

import pandas as pd

from vst.analysis.scores import SUBSET
from vst.records import Result

NO_CALL = "(no valid call)"


def tool_use(results: Iterable[Result]) -> pd.DataFrame:
    """Count the steps that named each tool, and those of them that added nothing."""
    keys = [*SUBSET, "method", "tool"]
    steps = [
        (result.benchmark, result.perturbation, result.method, step.tool or NO_CALL, step.wasted)
        for result in results
        for step in result.steps
        if step.feedback is not None
    ]
    groups = pd.DataFrame(steps, columns=[*keys, "wasted"]).groupby(keys, sort=False)["wasted"]
    return groups.agg(calls="size", wasted="sum").reset_index()
