"""The courses of agents whose traces are not tagged."""

import pandas as pd

from vst.analysis.entries import methods_of
from vst.analysis.grouping import Row
from vst.analysis.run import Run
from vst.analysis.scores import with_records
from vst.analysis.traces.behaviours import by_course
from vst.analysis.traces.rows import FACTS, describe_trace
from vst.records import Result
from vst.traces.uses import TAGGED_METHODS


class Courses:
    """Gathers every trace that a rule has given a course, whatever its method."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._tagged = methods_of(run.manifest, *TAGGED_METHODS)
        self._traces: list[Row] = []

    def note(self, result: Result) -> None:
        has_course = any(label.kind == "course" for label in result.labels)
        if has_course and not result.placebo and result.method not in self._tagged:
            self._traces.append(describe_trace(result))

    def table(self) -> pd.DataFrame:
        return by_course(with_records(self._run, self._traces, FACTS))
