"""The topic "Tool-use traces". Each module here holds a table with its figure and its words."""

import pandas as pd

from vst.papers.vistra.report import (
    acceptance,
    agreement,
    behaviours,
    courses,
    detections,
    edges,
    sequences,
    taggers,
)
from vst.papers.vistra.report.rows import LISTED, trace_rows
from vst.papers.vistra.settings import TAGGED_METHODS
from vst.report.contents import Contents
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.stats.grouping import ATTEMPT, BY_METHOD


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    traces = trace_rows(run, *TAGGED_METHODS)
    labels = run.manifest.study.get("labels", {}) if run.manifest else {}
    agreement.refuse_ambiguous(traces, [each["key"] for each in labels.get("reference_tags", ())])
    by_agent = {
        "trace_behaviours": behaviours.table(traces),
        "trace_acceptance": acceptance.table(traces),
        "trace_courses": courses.table(traces),
        "trace_sequences": sequences.table(traces),
        "trace_flowchart": edges.table(traces),
        "trace_detections": detections.table(traces),
        "trace_agreement": agreement.table(traces),
    }
    models = dict(zip(traces["method"], traces["model"], strict=True))
    by_tagger = taggers.tagger_rows(run, traces)
    rates = taggers.table(by_tagger)
    return {
        **{name: rows.assign(model=rows["method"].map(models)) for name, rows in by_agent.items()},
        "trace_taggers": rates,
        "trace_prompts": taggers.by_prompt(rates),
        "trace_tags": traces[[*ATTEMPT, *LISTED]],
        "trace_tagger_tags": by_tagger[taggers.LISTED],
    }


def findings(outcome: Outcome) -> list[str]:
    """Write a paragraph for each agent that has valid tags."""
    agents = outcome["trace_behaviours"].query("valid > 0").set_index(BY_METHOD, drop=False)
    gaps = outcome["trace_acceptance"].set_index(BY_METHOD)
    calls = outcome["trace_detections"].set_index(BY_METHOD)
    wrong = calls.query("outcome == 'wrong' and read > 0")
    paragraphs = []
    for key, row in agents.iterrows():
        sentences = [
            behaviours.describe(row),
            acceptance.describe_gap(gaps.loc[key]),
            acceptance.describe_unanswered(gaps.loc[key]),
            detections.describe_wrong(wrong.loc[key]) if key in wrong.index else "",
        ]
        paragraphs.append(" ".join(filter(None, sentences)))
    return paragraphs


CONTENTS = Contents(
    tabulate,
    displays={
        "trace_behaviours": behaviours.DISPLAY,
        "trace_acceptance": acceptance.DISPLAY,
        "trace_courses": courses.DISPLAY,
        "trace_sequences": sequences.DISPLAY,
        "trace_flowchart": edges.DISPLAY,
        "trace_detections": detections.DISPLAY,
        "trace_agreement": agreement.DISPLAY,
        "trace_taggers": taggers.DISPLAY,
        "trace_prompts": taggers.PROMPTS_DISPLAY,
    },
    plots={
        "trace_acceptance": acceptance.PLOT,
        "trace_sequences": sequences.PLOT,
        "trace_flowchart": edges.PLOT,
        "trace_taggers": taggers.PLOT,
        "trace_prompts": taggers.PROMPTS_PLOT,
    },
    findings=findings,
    cautions=lambda outcome: [
        *behaviours.cautions(outcome),
        *agreement.cautions(outcome),
        *taggers.cautions(outcome),
    ],
)
