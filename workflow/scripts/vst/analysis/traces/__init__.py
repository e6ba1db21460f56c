"""VisTRA's tables, and those that set a model's reading against what its tools really found."""

import pandas as pd

from vst.analysis.grouping import ATTEMPT
from vst.analysis.run import Run
from vst.analysis.traces import behaviours, checks, sequences
from vst.analysis.traces.rows import LISTED, trace_rows
from vst.traces.uses import TAGGED_METHODS


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    traces = trace_rows(run, *TAGGED_METHODS)
    labels = run.manifest.study.get("labels", {}) if run.manifest else {}
    checks.refuse_ambiguous(traces, [each["key"] for each in labels.get("reference_tags", ())])
    return {
        "trace_behaviours": behaviours.rates(traces),
        "trace_acceptance": behaviours.by_acceptance(traces),
        "trace_courses": behaviours.by_course(traces),
        "trace_sequences": sequences.frequencies(traces),
        "trace_flowchart": sequences.edges(traces),
        "trace_detections": checks.detections(traces),
        "trace_agreement": checks.agreement(traces),
        "trace_tags": traces[[*ATTEMPT, *LISTED]],
    }
