"""CoRe-VLM: a critic corrects an actor's answers about schematics.

- `refine` has the loop and the one-call methods that it is compared with. All are called arms.
  `critique` reads the critic's replies, with `json_critique` for those in JSON.
- `candidates` grades the answers that a loop did not return. `answer_faults` asks a judge whether
  an answer is irrelevant, incomplete or hallucinated.
- `schematics` is a generated benchmark, which `schematic_grader` scores. `schematic_files` reads
  a user's questions, or FlowVQA.
- `report` has the tables and figures of refinement, and `metrics` the text metrics with theirs.
  `questions` describes a set of schematic questions, and `published` has the paper's tables.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from vst.datasets import Kind
from vst.datasets.entries import Entry, Loader
from vst.datasets.rows import Row
from vst.grading import Grader, Scoring
from vst.labels import Labeller, Rules
from vst.methods import Method, Runner, Span
from vst.methods.settings import Budgets, Extent
from vst.paper import Paper
from vst.papers.core_vlm.settings import BERTSCORE_FILE, METRICS, Refinement, StudyKeys
from vst.results.topics import Outline, Topic

if TYPE_CHECKING:
    from vst.report.contents import Contents


def _refine() -> Runner:
    from vst.papers.core_vlm import refine

    return refine


def _loop(description: str, actor: str, critic: str) -> Method:
    def calls(n: Extent, budgets: Budgets, options: Refinement) -> dict[str, Span]:
        most_answers, most_critiques = options.most_calls
        return {
            actor: (n.items * options.samples, n.items * most_answers),
            critic: (n.items, n.items * most_critiques),
        }

    return Method(
        _refine,
        "direct",
        description,
        asks=(actor, critic),
        prompts=("actor", "critic", "revision"),
        calls=calls,
        options=Refinement,
        opening="actor",
    )


def _one_call(description: str, role: str, prompt: str) -> Method:
    return Method(_refine, "direct", description, asks=(role,), prompts=(prompt,), opening=prompt)


# In each, the first role of `asks` is the one that answers.
LOOPS = {
    "refine": _loop("the actor, corrected by a critic", "actor", "critic"),
    "swapped": _loop("refinement with the roles swapped", "critic", "actor"),
}
METHODS = {
    **LOOPS,
    "single_pass": _one_call("the actor's first answer", "actor", "actor"),
    "chain_of_thought": _one_call("the actor, step by step", "actor", "stepwise"),
    "brief": _one_call("the actor, told to be brief", "actor", "brief"),
    "critic_alone": _one_call("the critic answering alone", "critic", "actor"),
}


def _schematics() -> Loader:
    from vst.papers.core_vlm import schematics

    return schematics


def _schematic_files() -> Loader:
    from vst.papers.core_vlm import schematic_files

    return schematic_files


def _grader() -> Scoring:
    from vst.papers.core_vlm import schematic_grader

    return schematic_grader


def _schematic_row(row: Row, plain: Callable[[], Entry]) -> Entry:
    from vst.papers.core_vlm.schematic_key import with_key

    return with_key(plain(), row)


def _answer_faults() -> Rules:
    from vst.papers.core_vlm import answer_faults

    return answer_faults


def _report() -> "Contents":
    from vst.papers.core_vlm.report import CONTENTS

    return CONTENTS


def _metrics() -> "Contents":
    from vst.papers.core_vlm.metrics.report import CONTENTS

    return CONTENTS


def _questions() -> "Contents":
    from vst.papers.core_vlm.questions import CONTENTS

    return CONTENTS


def _published() -> "Contents":
    from vst.papers.core_vlm.published import CONTENTS

    return CONTENTS


def _has_schematics(outline: Outline) -> bool:
    return not outline.built_in.isdisjoint(BENCHMARKS)


def _bertscore_file(outline: Outline) -> tuple[str, ...]:
    return (BERTSCORE_FILE,) if "bertscore" in outline.metrics else ()


BENCHMARKS = {
    "schematics": Kind(_schematics, "schematic", keys=()),
    "schematic_files": Kind(_schematic_files, keys=("path", "encoding", "sheet", "columns")),
}

PAPER = Paper(
    folder=Path(__file__).parent,
    methods=METHODS,
    benchmarks=BENCHMARKS,
    graders={
        "schematic": Grader(
            _grader, answer_details="required", one_option=True, read_row=_schematic_row
        )
    },
    labellers={
        "answer_faults": Labeller(
            _answer_faults, tuple(METHODS), judged=tuple(METHODS), prompts=("answer_faults",)
        )
    },
    topics={
        "refinement": Topic(
            load=_report,
            title="Refinement",
            applies=lambda outline: not outline.methods.isdisjoint(METHODS),
            tables=(
                "refinement",
                "refinement_flips",
                "refinement_arms",
                "refinement_contrasts",
                "refinement_rounds",
                "refinement_endings",
                "refinement_critics",
                "refinement_costs",
                "refinement_times",
                "refinement_groups",
                "answer_faults",
                "refinement_examples",
            ),
            figures=(
                "refinement",
                "refinement_arms",
                "refinement_rounds",
                "refinement_costs",
                "refinement_times",
                "refinement_groups",
                "answer_faults",
                "refinement_examples",
            ),
        ),
        "metrics": Topic(
            load=_metrics,
            title="Text metrics",
            applies=lambda outline: bool(outline.metrics),
            tables=(
                "metrics",
                "metric_pairs",
                "metric_gains",
                "metric_categories",
                "metric_settings",
            ),
            lists=("metric_groups",),
            figures=("metrics", "metric_pairs", "metric_gains", "metric_categories"),
            reads=_bertscore_file,
        ),
        "questions": Topic(
            load=_questions,
            title="The schematic questions",
            applies=_has_schematics,
            tables=("question_counts", "question_types", "question_words"),
            figures=("question_counts", "question_words"),
        ),
        "published_core": Topic(
            load=_published,
            title="CoRe-VLM's published figures",
            applies=lambda outline: _has_schematics(outline) and bool(outline.methods & {*METHODS}),
            tables=(
                "published_core",
                "published_core_skills",
                "published_core_other",
                "published_core_notes",
            ),
            reads=_bertscore_file,
        ),
    },
    metrics=METRICS,
    study_keys=StudyKeys,
    weights=lambda study: study.bertscore.weights(study.metrics),
)
