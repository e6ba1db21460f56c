"""A row for each trace, and the rate among such rows. All tables are made from these."""

from collections import defaultdict
from collections.abc import Callable

import pandas as pd

from vst.papers.vistra.detections import Detection
from vst.papers.vistra.flowchart import INVALID, UNTAGGED, VALID
from vst.papers.vistra.trace_records import UNKNOWN_MODEL
from vst.papers.vistra.turns import FURTHER_TOOLS, uses_of
from vst.records import SOLVED, Result
from vst.report.display import Column, column, written
from vst.results.entries import methods_of
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.scores import attempt_key, with_records
from vst.stats.grouping import Row
from vst.stats.intervals import Estimate, estimate
from vst.wording import short_model

AGENT = column("Agent", "method", str)
NO_TAGS = "No trace has valid tags."
MODEL_LABELLED = "The tags are model-labelled."
EARLIER_TAGS = (
    "The tagger's rules have no 3:EN, like those of vst 0.1.0. So a Y in state 3 means only that "
    "the model made no new plan, and not, as in VisTRA, that it acknowledged the tool's output."
)

# The columns of trace_tags.csv.
LISTED = [
    *("correct", "answered", "tools", "failed_calls", "joint_turns"),
    *("tagging", "tags", "fault", "tools_corrected"),
    *("acceptance", "course", "reference_tags"),
]
FACTS = [*LISTED, "detections"]


def trace_rows(run: Run, *methods: str) -> pd.DataFrame:
    """`methods` are names of methods, not the labels that a study gives them."""
    labels = methods_of(run.manifest, *methods)
    traces = []
    imported_models: dict[str, set[str]] = defaultdict(set)
    for result in run.results():
        if result.method in labels:
            traces.append(describe_trace(result))
            imported_models[result.method].update(step.model for step in result.steps)
    models = {
        label: method.model_name("vlm")
        if "vlm" in method.settings
        else ", ".join(sorted(imported_models[label] - {UNKNOWN_MODEL}))
        for label, method in labels.items()
    }
    rows = with_records(run, traces, FACTS)
    return rows.assign(model=rows["method"].map(models))


def of_agents(outcome: Outcome, name: str) -> pd.DataFrame:
    """Return a table whose `method` names the model too. The tables of 0.1.0 have no `model`."""
    table = outcome[name]
    models = table.get("model", [""] * len(table))
    return table.assign(method=list(map(_agent_name, table["method"], models)))


def _agent_name(method: str, model: str) -> str:
    short = ", ".join(map(short_model, model.split(", ")))
    return method if short in ("", method) else f"{short} ({method})"


def agent_cells(name: str, *columns: Column) -> Callable[[Outcome], pd.DataFrame]:
    return lambda outcome: written(of_agents(outcome, name), AGENT, *columns)


def tagged(traces: pd.DataFrame) -> pd.DataFrame:
    return traces[traces["tagging"] == VALID]


def has_earlier_tags(outcome: Outcome) -> bool:
    """A run keeps its prompts, so this also finds a study that has kept the rules of 0.1.0."""
    rules = outcome.manifest.prompts.get("tag_rules") if outcome.manifest else None
    return rules is not None and "3:EN" not in rules


def meaning_of_state_3(outcome: Outcome) -> str:
    if has_earlier_tags(outcome):
        return "goes on (Y) or re-plans (R)"
    return "acknowledges an output of the tool (Y), does not (N) or re-plans (R)"


def describe_trace(result: Result) -> Row:
    label_of = {label.kind: label for label in result.labels}
    tag_details = label_of["tags"].details if "tags" in label_of else {}
    course_details = label_of["course"].details if "course" in label_of else {}
    tagging = (
        UNTAGGED if "tags" not in tag_details else INVALID if "fault" in tag_details else VALID
    )
    return {
        **attempt_key(result),
        "correct": (result.score or 0) >= SOLVED,
        "answered": result.status != "truncated",
        "joint_turns": sum(FURTHER_TOOLS in step.details for step in result.steps),
        "tools": course_details.get("tools", len(uses_of(result.steps))),
        "failed_calls": sum(step.wasted for step in result.steps),
        "tagging": tagging,
        "tools_corrected": tag_details.get("tools_corrected", 0),
        **{name: tag_details.get(name, "") for name in ("tags", "fault")},
        "reference_tags": tag_details.get("reference", ""),
        **{
            kind: label_of[kind].values[0] if kind in label_of else ""
            for kind in ("acceptance", "course")
        },
        "detections": [
            Detection.model_validate(label.details)
            for label in result.labels
            if label.kind == "detection"
        ],
    }


def rate(rows: pd.DataFrame, holds: pd.Series) -> Estimate:
    """Return the percentage of `rows` for which `holds` is true, with its interval.

    Each row counts once, since an item's repeats may fall into different groups. For the interval,
    the rows of one image are one cluster.
    """
    values = {"image_hash": rows["image_hash"].to_numpy(), "score": holds.to_numpy(float)}
    return estimate(pd.DataFrame(values).assign(id=range(len(rows))))
