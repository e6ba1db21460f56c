"""Accuracy by course: straight, re-planning or cyclic.

A tagged trace has its course from its tags. Any other agent's trace has it from the tools that it
calls, in a topic that every run has.
"""

from collections.abc import Iterator

import pandas as pd

from vst.papers.vistra.flowchart import COURSES, INVALID, UNTAGGED
from vst.papers.vistra.report.rows import AGENT, FACTS, describe_trace, of_agents, rate
from vst.papers.vistra.settings import TAGGED_METHODS
from vst.report import display
from vst.report.contents import Contents
from vst.report.display import ATTEMPTS, METHOD, Display, bounds, cells_of, column, counts
from vst.results.entries import methods_of
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.scores import with_records
from vst.stats.grouping import BY_METHOD, Row, table_by
from vst.wording import estimate, whole

COLUMNS = [*BY_METHOD, "course", "attempts", "no_tool", "correct", "accuracy", "low", "high"]
HEADINGS = {
    "straight": "Straight",
    "cyclic": "Cyclic loop",
    "replanning": "Re-planning",
    INVALID: "Invalid tags",
    UNTAGGED: "Untagged",
}


def table(traces: pd.DataFrame) -> pd.DataFrame:
    return table_by(traces, BY_METHOD, _courses, COLUMNS)


def _courses(traces: pd.DataFrame) -> Iterator[Row]:
    """Traces without a course have separate rows, so that the rows add up to all."""
    courses = traces["course"].where(traces["course"] != "", traces["tagging"])
    for course in (*COURSES, INVALID, UNTAGGED):
        part = traces[courses == course]
        if len(part) or course in COURSES:
            yield rate(part, part["correct"]).row("accuracy") | {
                "course": course,
                "attempts": len(part),
                "no_tool": part["tools"].eq(0).sum(),
                "correct": part["correct"].sum(),
            }


def _cells(outcome: Outcome) -> pd.DataFrame:
    """Give each agent one row, as in the paper's Table 4."""
    rows = of_agents(outcome, "trace_courses")
    headings = {course: words for course, words in HEADINGS.items() if course in {*rows["course"]}}
    sources = ["accuracy", "low", "high", "correct", "attempts"]
    wide, columns = display.side_by_side(rows, BY_METHOD, "course", headings, sources, _correct_of)
    return display.written(wide, AGENT, *columns)


def _correct_of(accuracy: float, low: float, high: float, correct: float, attempts: float) -> str:
    shown = estimate(accuracy, low, high)
    return f"{shown} ({whole(correct)}/{whole(attempts)})" if attempts > 0 else shown


DISPLAY = Display(
    "Accuracy by course",
    "Percentages, with 95% intervals and correct answers over traces. A straight trace searches "
    "with at most one tool. One that re-plans searches with several different tools, and a cyclic "
    "one with some tool twice. Tools that verify do not count.",
    _cells,
    words=2,
)


def _tabulate_untagged(run: Run) -> dict[str, pd.DataFrame]:
    tagged = methods_of(run.manifest, *TAGGED_METHODS)
    traces = [
        describe_trace(result)
        for result in run.results()
        if any(label.kind == "course" for label in result.labels)
        and not result.placebo
        and result.method not in tagged
    ]
    return {"agent_courses": table(with_records(run, traces, FACTS))}


DISPLAYS = {
    "agent_courses": Display(
        "The agent's accuracy by course",
        "From the tools that each trace calls. A straight trace calls at most one tool. One that "
        "re-plans calls several different tools, and a cyclic one calls some tool twice, even if "
        "with other arguments.",
        cells_of(
            "agent_courses",
            METHOD,
            column("Course", "course", lambda name: name.replace("replan", "re-plan")),
            ATTEMPTS,
            *counts(no_tool="With no tool", correct="Correct"),
            column("Accuracy", "accuracy"),
            bounds(),
        ),
        words=3,
        if_empty="This run has no record of an agent's steps.",
    ),
}
CONTENTS = Contents(_tabulate_untagged, DISPLAYS)
