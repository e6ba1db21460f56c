"""MFCL Vision: a VLM that must search to answer, and the ways in which it fails.

- The method `search` is in `agent`. Its tool is in `search`, and asks a `corpus` or the `web`.
- The benchmark `mfcl` is in `tasks`, and a generated one of the same kind in `lookup`.
- `grader` scores an answer, and `failure_modes` labels the failed attempts.
- `report` has the tables and figures, and `published` compares a run with the paper's table.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from vst.datasets import Kind
from vst.datasets.entries import Loader
from vst.grading import Grader, Scoring
from vst.labels import Labeller, Rules
from vst.methods import Method, Runner, Span, exactly
from vst.methods.settings import Budgets, Extent
from vst.paper import Paper
from vst.papers.mfcl.settings import Options, StudyKeys
from vst.results.topics import Topic

if TYPE_CHECKING:
    from vst.datasets.subset import Selection
    from vst.report.contents import Contents

_FIGURES = (
    *("search_rate", "error_types", "failure_modes"),
    *("failure_examples", "ablation_examples", "search_groups"),
)


def _calls(n: Extent, budgets: Budgets, options: Options) -> dict[str, Span]:
    if options.mode == "guided":
        return exactly(2 * n.items)
    return {"vlm": (n.items, n.items * (options.steps + 1))}


def _agent() -> Runner:
    from vst.papers.mfcl import agent

    return agent


def _lookup() -> Loader:
    from vst.papers.mfcl import lookup

    return lookup


def _tasks() -> Loader:
    from vst.papers.mfcl import tasks

    return tasks


def _grader() -> Scoring:
    from vst.papers.mfcl import grader

    return grader


def _failure_modes() -> Rules:
    from vst.papers.mfcl import failure_modes

    return failure_modes


def _report() -> "Contents":
    from vst.papers.mfcl.report import CONTENTS

    return CONTENTS


def _published() -> "Contents":
    from vst.papers.mfcl.published import CONTENTS

    return CONTENTS


def _key_variables(study: StudyKeys) -> dict[str, str]:
    return {"search": study.search.api_key_env} if study.search.backend == "serpapi" else {}


def _check_pages(study: Any, selection: "Selection") -> None:
    from vst.papers.mfcl.corpus_pages import gather_pages

    if any(method.method == "search" for method in study.methods):
        gather_pages(selection, study.search)


PAPER = Paper(
    folder=Path(__file__).parent,
    methods={
        "search": Method(
            _agent,
            "direct",
            "the VLM with a search tool",
            asks=("vlm",),
            prompts=("search_system", "search", "search_results", "search_read", "search_answer"),
            calls=_calls,
            options=Options,
            study_keys=("search",),
            subset_file="pages.jsonl",
        )
    },
    benchmarks={
        "lookup": Kind(_lookup, "mfcl", keys=()),
        "mfcl": Kind(_tasks, "mfcl", keys=("path", "revision")),
    },
    graders={"mfcl": Grader(_grader, one_option=True, answer_form="explained")},
    labellers={
        "failure_modes": Labeller(
            _failure_modes, ("search",), judged=("search",), prompts=("failure_modes",)
        )
    },
    topics={
        "search": Topic(
            load=_report,
            title="Search",
            applies=lambda outline: "search" in outline.methods,
            tables=(*_FIGURES, "searches"),
            lists=("failures",),
            figures=_FIGURES,
        ),
        "published_mfcl": Topic(
            load=_published,
            title="Against MFCL Vision's published figures",
            applies=lambda outline: "search" in outline.methods and "mfcl" in outline.built_in,
            tables=("published_mfcl",),
        ),
    },
    study_keys=StudyKeys,
    key_variables=_key_variables,
    check_benchmark=_check_pages,
)
