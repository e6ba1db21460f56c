"""How often each behaviour occurs, and which traces that count leaves out."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from vst.papers.vistra.flowchart import INVALID, UNTAGGED
from vst.papers.vistra.report.rows import agent_cells, rate, tagged
from vst.report.display import ATTEMPTS, Display, column, counts, with_bounds
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, Row, bounded, table_by
from vst.wording import count, number, subset_name, whole

COLUMNS = [
    *(*BY_METHOD, "attempts", "with_tools", "only_failed_calls", "with_joint_turns"),
    *("valid", INVALID, UNTAGGED, *bounded("accuracy")),
    *(*bounded("direct_rate"), *bounded("no_tool_rate")),
    *(*bounded("replanning_rate"), *bounded("cyclic_rate")),
]


def table(traces: pd.DataFrame) -> pd.DataFrame:
    return table_by(traces, BY_METHOD, _rates, COLUMNS)


def _rates(traces: pd.DataFrame) -> Iterator[Row]:
    valid = tagged(traces)
    yield {
        "attempts": len(traces),
        "with_tools": traces["tools"].gt(0).sum(),
        "only_failed_calls": (traces["tools"].eq(0) & traces["failed_calls"].gt(0)).sum(),
        "with_joint_turns": traces["joint_turns"].gt(0).sum(),
        "valid": len(valid),
        **{kind: traces["tagging"].eq(kind).sum() for kind in (INVALID, UNTAGGED)},
        **rate(traces, traces["correct"]).beside("accuracy"),
        **rate(valid, valid["acceptance"] == "direct").beside("direct_rate"),
        **rate(valid, valid["tools"] == 0).beside("no_tool_rate"),
        **rate(valid, valid["course"] == "replanning").beside("replanning_rate"),
        **rate(valid, valid["course"] == "cyclic").beside("cyclic_rate"),
    }


DISPLAY = Display(
    "Accuracy and behaviours",
    "Percentages, with 95% intervals. Accuracy is of all traces, and the behaviours of those "
    "with valid tags, which are model-labelled. Acceptance is direct unless the model takes "
    "all targets to be found and then verifies that, so a trace with no tool is direct too.",
    agent_cells(
        "trace_behaviours",
        ATTEMPTS,
        *counts(valid="Valid", invalid="Invalid"),
        column("Untagged", "untagged", lambda n: whole(n) if n else "", optional=True),
        with_bounds("Accuracy", "accuracy"),
        with_bounds("Direct", "direct_rate"),
        with_bounds("No tool", "no_tool_rate"),
        with_bounds("Re-planning", "replanning_rate"),
        with_bounds("Cyclic", "cyclic_rate"),
    ),
    words=2,
)


def describe(row: Any) -> str:
    return (
        f"{_name(row)} accepts directly in {number(row['direct_rate'])}% of "
        f"{count(int(row['valid']), 'validly tagged trace')}, and uses no tool in "
        f"{number(row['no_tool_rate'])}%."
    )


def cautions(outcome: Outcome) -> Iterator[str]:
    for row in outcome["trace_behaviours"].to_dict("records"):
        name = _name(row)
        if not row["with_tools"]:
            yield f"{name} never used a tool, so its traces show nothing about tools."
        if row["only_failed_calls"]:
            yield (
                f"{name} has {count(row['only_failed_calls'], 'trace')} in which every call failed "
                "or could not be read. Such a trace counts as using no tool."
            )
        if row["with_joint_turns"]:
            yield (
                f"{name} calls several tools in one turn in "
                f"{count(row['with_joint_turns'], 'trace')}. Only the first of them is tagged."
            )
        if row["invalid"]:
            yield (
                f"{name} has invalid tags on {row['invalid']} of its "
                f"{count(row['with_tools'], 'trace')} with tools. The behaviours leave those out, "
                "and so lean towards short traces. trace_tags.csv says where each is invalid."
            )
        if 0 < row["untagged"] < row["attempts"]:
            yield f"{name} has {count(row['untagged'], 'trace')} on which the judge gave no reply."


def _name(row: Any) -> str:
    return f"{subset_name(row['benchmark'], row['perturbation'])}: {row['method']}"
