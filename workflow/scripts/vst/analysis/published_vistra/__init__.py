"""This run's figures on V* Bench, beside those that Sugiyama, Koga and Nishijima published."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from vst.analysis.entries import built_in, methods_of
from vst.analysis.grouping import BY_METHOD, Row, parts
from vst.analysis.run import Run
from vst.analysis.traces import behaviours
from vst.analysis.traces.rows import trace_rows
from vst.records import BASE
from vst.traces.behaviour import ACCEPTANCES, COURSES

PUBLISHED = Path(__file__).with_name("behaviour.csv")
RATES = ["attempts", "accuracy", "direct_rate", "replanning_rate", "cyclic_rate"]
THEIR_ITEMS = 238
NOTES = (
    "The paper uses 238 items of V* Bench. The standard set has 191.",
    "Its re-planning rates differ from its counts: ft-gpt-4o has 39.8%, but 80 of 238 is 33.6%.",
    "The counts of gpt-4o sum to 226 of the 238 items, and its accuracy is that of the 226.",
    "Its models write Python, and GPT-4o tags their traces. Here the models call tools, and the "
    "prompts are our own.",
)


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    theirs = pd.read_csv(PUBLISHED).assign(source="published", attempts=THEIR_ITEMS)
    columns = list(dict.fromkeys(["source", "benchmark", "method", "model", *RATES, *theirs]))
    both = pd.DataFrame([*_ours(run), *theirs.to_dict("records")], columns=columns)
    return {"published_vistra": both, "published_vistra_notes": pd.DataFrame({"text": NOTES})}


def _ours(run: Run) -> Iterator[Row]:
    agents, traces = methods_of(run.manifest, "sketchpad"), trace_rows(run, "sketchpad")
    is_vstar = traces["benchmark"].isin(built_in(run.manifest, "vstar"))
    for key, own in parts(traces[is_vstar & traces["perturbation"].eq(BASE)], BY_METHOD):
        courses = behaviours.by_course(own).set_index("course")
        accuracy = 100 * own.groupby("acceptance")["correct"].mean()
        yield {
            **key,
            "source": "this run",
            "model": agents[key["method"]].model_name("vlm"),
            **behaviours.rates(own).iloc[0][RATES],
            **{f"{name}_accuracy": accuracy.get(name) for name in ACCEPTANCES},
            **{f"{c}_{n}": courses[n][c] for c in COURSES for n in ("correct", "attempts")},
        }
