"""How the page, the summary and the figures write names and numbers."""

import pandas as pd

Tables = dict[str, pd.DataFrame]


def subset_name(benchmark: str, perturbation: str) -> str:
    return benchmark if perturbation == "base" else f"{benchmark} ({perturbation})"


def number(value: float, digits: int = 1) -> str:
    return "–" if pd.isna(value) else f"{round(value, digits) + 0.0:,.{digits}f}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" + ("" if amount == 1 else "s")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
