"""The judge's tags against reference tags, for each agent."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from vst.errors import UserError
from vst.papers.vistra.flowchart import (
    INVALID,
    UNTAGGED,
    VALID,
    Tag,
    acceptance,
    course,
    sees_no_output,
    tags_in,
    walk,
)
from vst.papers.vistra.report.rows import EARLIER_TAGS, agent_cells, has_earlier_tags, rate
from vst.report.display import ATTEMPTS, Display, column, counts, with_bounds
from vst.results.outcome import Outcome
from vst.stats.grouping import ATTEMPT, BY_METHOD, Row, bounded, table_by
from vst.wording import count

OUTCOMES = ("match", "mismatch", INVALID)
COLUMNS = [
    *("attempts", "no_tool", *(name for each in OUTCOMES for name in bounded(f"{each}_rate"))),
    *("same_acceptance_rate", "same_course_rate"),
]
SHOWN = (
    ATTEMPTS,
    *counts(no_tool="With no tool"),
    *(with_bounds(name.capitalize(), f"{name}_rate") for name in OUTCOMES),
    column("Same acceptance", "same_acceptance_rate"),
    column("Same course", "same_course_rate"),
)
IDS_SHOWN = 5
UNCHECKED = "No tagged trace has reference tags, so the tagger is unchecked."


def table(traces: pd.DataFrame) -> pd.DataFrame:
    return table_by(compared(traces), BY_METHOD, rates, [*BY_METHOD, *COLUMNS])


def compared(traces: pd.DataFrame) -> pd.DataFrame:
    return traces[(traces["reference_tags"] != "") & (traces["tagging"] != UNTAGGED)]


def refuse_ambiguous(traces: pd.DataFrame, keys: Sequence[Mapping[str, str]]) -> None:
    """Refuse a row of reference tags that fits several traces, since it describes only one."""
    named = traces[ATTEMPT].astype(str)
    for names in {tuple(key) for key in keys}:
        shared = named[named.duplicated(list(names))][list(names)].to_dict("records")
        if key := next((key for key in keys if key in shared), None):
            raise UserError(
                f"labels.reference_tags: the row for the id {key['id']} fits several traces. "
                f"Say which it is, by the columns {', '.join(ATTEMPT)}."
            )


def agrees(traces: pd.DataFrame, reading: Callable[[list[Tag]], object] = walk) -> pd.Series:
    ours, theirs = (traces[name].map(tags_in).map(reading) for name in ("tags", "reference_tags"))
    return traces["tagging"].eq(VALID) & ours.eq(theirs)


def rates(traces: pd.DataFrame) -> Iterator[Row]:
    valid, match = traces["tagging"] == VALID, agrees(traces)
    yield {
        "attempts": len(traces),
        "no_tool": traces["tools"].eq(0).sum(),
        **rate(traces, match).beside("match_rate"),
        **rate(traces, valid & ~match).beside("mismatch_rate"),
        **rate(traces, ~valid).beside("invalid_rate"),
        "same_acceptance_rate": 100 * agrees(traces, acceptance).mean(),
        "same_course_rate": 100 * agrees(traces, course).mean(),
    }


DISPLAY = Display(
    "The tagger against reference tags",
    "Percentages of the traces that have reference tags, with 95% intervals. A match is the "
    "same in every tag but the grade. A trace with no tool is tagged by rule, and so says "
    "nothing of the tagger.",
    agent_cells("trace_agreement", *SHOWN),
    words=2,
    if_empty=UNCHECKED,
)


def cautions(outcome: Outcome) -> Iterator[str]:
    traces = outcome["trace_tags"]
    if misnamed := int(traces["tools_corrected"].gt(0).sum()):
        yield (
            f"The tagger misnamed a tool in {count(misnamed, 'trace')}. The tags name the tool "
            "that was really called."
        )
    labels = outcome.manifest.study.get("labels", {}) if outcome.manifest else {}
    given, used = (
        len(labels.get("reference_tags", ())),
        int(outcome["trace_agreement"]["attempts"].sum()),
    )
    if used < given:
        yield f"Only {used} of {count(given, 'row')} of reference tags belong to a tagged trace."
    is_judged = (traces["tools"].gt(0) & traces["tagging"].eq(VALID)).any()
    checked = compared(traces.astype(object).fillna(""))
    if stale := [row.id for row in checked.itertuples() if _has_other_tools(row)]:
        yield (
            f"The reference tags of {count(len(stale), 'trace')} ({_some(stale)}) name other tools "
            "than the agent used, so no tagger can match them. If the agent was asked again since "
            "they were written, tag the new traces."
        )
    if not has_earlier_tags(outcome):
        yield from _references_of_another_state_3(checked)
    elif is_judged:
        yield EARLIER_TAGS
    if not given and is_judged:
        yield (
            "The tags are model-labelled, and unchecked. To measure the tagger, tag some traces "
            "by hand and give them as `labels: {reference_tags: FILE}`."
        )


def _has_other_tools(row: Any) -> bool:
    """Only valid tags give the tools' letters. The number of tools is always known."""
    ours, theirs = (
        [tag.answer for tag in tags_in(line) if tag.names_tool]
        for line in (row.tags, row.reference_tags)
    )
    return ours != theirs if row.tagging == VALID else row.tools != len(theirs)


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:IDS_SHOWN]) + ", ..." * (len(ids) > IDS_SHOWN)


def _references_of_another_state_3(traces: pd.DataFrame) -> Iterator[str]:
    """Reference tags that were written for 0.1.0 have no N in state 3, but are still valid."""
    ours, theirs = (
        traces[name].map(lambda line: any(map(sees_no_output, tags_in(line))))
        for name in ("tags", "reference_tags")
    )
    if traces.empty or theirs.any():
        return
    doubtful = ours | traces["reference_tags"].str.contains("3:EY")
    ids = list(traces.loc[doubtful & traces["tagging"].eq(VALID) & ~agrees(traces), "id"])
    if ids:
        yield (
            "The reference tags have no N in state 3, as if written for vst 0.1.0, and that may "
            f"explain the mismatch of {count(len(ids), 'trace')} ({_some(ids)}). Where the model "
            "sees no output of the tool, write 3:EN in place of 3:EY,4:N, or 3:ER if it goes on "
            "to another tool. The same holds for P and A."
        )
