"""This run's search agents on MFCL Vision, above the table that its paper published."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from vst.analysis.entries import benchmarks_of, built_in, methods_of
from vst.analysis.grouping import Row, parts
from vst.analysis.run import Run
from vst.analysis.scores import ordered, percent, without_errors
from vst.images.perturbations import OVERALL, PAPER_VARIANTS

PUBLISHED = Path(__file__).with_name("accuracy.csv")
COLUMNS = ["source", "benchmark", "method", "model", "rule", "n", OVERALL, *PAPER_VARIANTS]
RULES = {"score": "the paper's", "official_score": "the release's"}


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    published = pd.read_csv(PUBLISHED).assign(source="published")
    rows = [*_ours(run), *published.to_dict("records")]
    return {"published_mfcl": pd.DataFrame(rows, columns=COLUMNS)}


def _ours(run: Run) -> Iterator[Row]:
    """It is not known which rule gave the published table, so both stand beside it."""
    agents, settings = methods_of(run.manifest, "search"), benchmarks_of(run.manifest)
    names = [
        n for n in built_in(run.manifest, "mfcl") if settings[n].get("grader") in (None, "mfcl")
    ]
    scores = without_errors(ordered(run))
    scores = scores[scores["benchmark"].isin(names) & scores["method"].isin(agents)]
    for key, rows in parts(scores, ["benchmark", "method"]):
        model = agents[key["method"]].model_name("vlm")
        about = key | {"source": "this run", "model": model, "n": rows["id"].nunique()}
        for column, rule in RULES.items():
            means = {
                name: percent(rows[rows["perturbation"] == name], column) for name in PAPER_VARIANTS
            }
            yield about | means | {"rule": rule, OVERALL: sum(means.values()) / len(means)}
