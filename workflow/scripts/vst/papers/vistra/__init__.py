"""VisTRA: does an agent check what its visual tools show it?

Methods: `sketchpad` is an agent with a detector, zoom and a segmenter. `imported` replays traces
that were made elsewhere.
Benchmarks: `vstar`, the generated `scenes`, and the items of imported `traces`.
Labels: the judge tags each trace (`tagging.py`) against the paper's flowchart (`flowchart.py`).
Tables and figures (`report/`): how often each behaviour occurs, and the accuracy that goes with it.
Commands: `vst tags` and `vst traces`.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from vst.datasets import Kind
from vst.datasets.entries import Loader
from vst.labels import Labeller, Rules
from vst.methods import Method, Runner
from vst.paper import Paper
from vst.papers.vistra.settings import (
    TAGGED_METHODS,
    Imported,
    Sketchpad,
    StudyKeys,
    further_judges,
)
from vst.results.topics import Topic

if TYPE_CHECKING:
    from typer import Typer

    from vst.report.contents import Contents


def _sketchpad() -> Runner:
    from vst.papers.vistra import sketchpad

    return sketchpad


def _imported() -> Runner:
    from vst.papers.vistra import imported

    return imported


def _scenes() -> Loader:
    from vst.papers.vistra import scenes

    return scenes


def _traces() -> Loader:
    from vst.papers.vistra import trace_items

    return trace_items


def _vstar() -> Loader:
    from vst.papers.vistra import vstar

    return vstar


def _tags() -> Rules:
    from vst.papers.vistra import tagging

    return tagging


def _courses() -> "Contents":
    from vst.papers.vistra.report.courses import CONTENTS

    return CONTENTS


def _report() -> "Contents":
    from vst.papers.vistra.report import CONTENTS

    return CONTENTS


def _published() -> "Contents":
    from vst.papers.vistra.report.published import CONTENTS

    return CONTENTS


def _add_commands(app: "Typer") -> None:
    from vst.papers.vistra import commands

    app.command()(commands.tags)
    app.command()(commands.traces)


PAPER = Paper(
    folder=Path(__file__).parent,
    methods={
        "sketchpad": Method(
            _sketchpad,
            "direct",
            "the VLM with a detector, zoom and a segmenter",
            asks=("vlm",),
            prompts=("sketchpad", "observation"),
            calls=lambda n, budgets, options: {"vlm": (n.items, n.items * (options.steps + 1))},
            options=Sketchpad,
            environment="vision",
            weights=lambda options: {kind: each.model for kind, each in options.experts.items()},
        ),
        "imported": Method(_imported, "direct", "traces made elsewhere", options=Imported),
    },
    benchmarks={
        "scenes": Kind(_scenes, keys=()),
        "traces": Kind(_traces, keys=("path",)),
        "vstar": Kind(_vstar),
    },
    labellers={
        "tags": Labeller(
            _tags,
            (*TAGGED_METHODS, "Full", "search"),
            judged=TAGGED_METHODS,
            prompts=("tag_trace", "tag_step"),
            study_keys=("labels",),
            further=further_judges,
        )
    },
    topics={
        "courses": Topic(
            load=_courses,
            title="Agents' courses",
            applies=lambda outline: True,
            tables=("agent_courses",),
        ),
        "traces": Topic(
            load=_report,
            title="Tool-use traces",
            applies=lambda outline: not outline.methods.isdisjoint(TAGGED_METHODS),
            tables=(
                "trace_behaviours",
                "trace_acceptance",
                "trace_courses",
                "trace_sequences",
                "trace_flowchart",
                "trace_detections",
                "trace_agreement",
                "trace_taggers",
                "trace_prompts",
            ),
            lists=("trace_tags", "trace_tagger_tags"),
            figures=(
                "trace_acceptance",
                "trace_sequences",
                "trace_flowchart",
                "trace_taggers",
                "trace_prompts",
            ),
        ),
        "published_vistra": Topic(
            load=_published,
            title="Against VisTRA's published figures",
            applies=lambda outline: "sketchpad" in outline.methods and "vstar" in outline.built_in,
            tables=("published_vistra", "published_vistra_notes"),
        ),
    },
    study_keys=StudyKeys,
    add_commands=_add_commands,
)
