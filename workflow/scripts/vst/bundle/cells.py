"""Name the cells in which two versions of a table differ."""

import math
from collections.abc import Iterator

import pandas as pd

# The columns that tell a reader which row is meant.
NAMING = ("benchmark", "id", "perturbation", "method", "contrast", "category", "baseline", "repeat")


def differing_cells(name: str, bundled: pd.DataFrame, computed: pd.DataFrame) -> Iterator[str]:
    """A later release may compute more columns, which is no difference."""
    if len(bundled) != len(computed):
        yield f"{name}: the bundle has {len(bundled)} rows, and we compute {len(computed)}"
        return
    for column in bundled:
        if column not in computed:
            yield f"{name}: the bundle has a column `{column}` that we do not compute"
            continue
        for row, (theirs, ours) in enumerate(zip(bundled[column], computed[column], strict=True)):
            if not agree(theirs, ours):
                keys = ", ".join(str(computed[key].iloc[row]) for key in NAMING if key in computed)
                yield f"{name}, row {row + 1} ({keys}), {column}: {contrast(theirs, ours)}"


def agree(theirs: object, ours: object) -> bool:
    """Numbers may differ in their last digits from one machine to another."""
    if isinstance(theirs, int | float) and isinstance(ours, int | float):
        both_blank = math.isnan(theirs) and math.isnan(ours)
        return both_blank or math.isclose(theirs, ours, rel_tol=1e-6, abs_tol=1e-12)
    return theirs == ours


def contrast(theirs: object, ours: object) -> str:
    return f"the bundle has {theirs!r:.80}, and we compute {ours!r:.80}"
