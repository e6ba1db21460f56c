"""The topics: each is a part of the report, with its tables and figures.

A topic NAME is an entry in this table, and three modules:

- `vst.analysis.NAME.tabulate(run)` gives its tables by name;
- `vst.figures.NAME` has a function for each figure, of the figure's name;
- `vst.report.NAME` has its words: `DISPLAYS`, `CAPTIONS`, `findings` and `cautions`.
"""

from vst.images.perturbations.variant import FILE as VARIANTS_FILE
from vst.methods.refine import METHODS as REFINEMENT_METHODS
from vst.metrics.answers import BERTSCORE_FILE
from vst.records import BASE
from vst.topics.topic import Outline, Topic
from vst.traces.uses import TAGGED_METHODS

VST_BENCHMARKS = frozenset(
    {"mmmu", "mmmu_pro_standard", "mmmu_pro_vision", "mia_bench", "chartqa", "ocrbench_v2"}
)

TOPICS = {
    "profile": Topic(
        title="Profile",
        applies=lambda outline: True,
        tables=(
            *("matrix", "partition", "gains", "placebos", "contrasts", "subset_sizes"),
            *("references", "baselines", "leaks", "repeats", "tokens", "examples", "subsets"),
            *("categories", "tool_use", "agent_courses", "ocrbench_v2"),
        ),
        lists=("first_success", "blind", "label_errors"),
        figures=(
            *("partition", "matrix", "gains", "contrasts", "references", "tokens"),
            *("examples", "subsets", "categories"),
        ),
    ),
    "published_vst": Topic(
        title="Against the Vision-Stripping Test's published figures",
        applies=lambda outline: bool(outline.built_in & VST_BENCHMARKS),
        tables=("published_vst", "published_vst_setup", "published_vst_notes"),
        figures=("published_vst",),
    ),
    "robustness": Topic(
        title="Robustness",
        applies=lambda outline: bool(outline.perturbations - {BASE}),
        tables=("robustness", "robustness_differences", "variants"),
        lists=("variant_notes", "variant_images"),
        figures=("robustness", "robustness_differences", "contact_sheet"),
        reads=lambda outline: (VARIANTS_FILE,),
    ),
    "search": Topic(
        title="Search",
        applies=lambda outline: "search" in outline.methods,
        tables=("search_rate", "failure_modes", "search_groups", "searches"),
        lists=("failures",),
        figures=("search_rate", "failure_modes", "search_groups"),
    ),
    "published_mfcl": Topic(
        title="Against MFCL Vision's published figures",
        applies=lambda outline: "search" in outline.methods and "mfcl" in outline.built_in,
        tables=("published_mfcl",),
    ),
    "traces": Topic(
        title="Tool-use traces",
        applies=lambda outline: not outline.methods.isdisjoint(TAGGED_METHODS),
        tables=(
            *("trace_behaviours", "trace_acceptance", "trace_courses", "trace_sequences"),
            *("trace_flowchart", "trace_detections", "trace_agreement"),
        ),
        lists=("trace_tags",),
        figures=("trace_acceptance", "trace_sequences", "trace_flowchart"),
    ),
    "published_vistra": Topic(
        title="Against VisTRA's published figures",
        applies=lambda outline: "sketchpad" in outline.methods and "vstar" in outline.built_in,
        tables=("published_vistra", "published_vistra_notes"),
    ),
    "refinement": Topic(
        title="Refinement",
        applies=lambda outline: not outline.methods.isdisjoint(REFINEMENT_METHODS),
        tables=(
            *("refinement", "refinement_flips", "refinement_arms", "refinement_contrasts"),
            *("refinement_rounds", "refinement_endings", "refinement_critics", "refinement_costs"),
            *("refinement_groups", "answer_faults", "refinement_examples"),
        ),
        figures=(
            *("refinement", "refinement_arms", "refinement_rounds", "refinement_groups"),
            "refinement_examples",
        ),
    ),
    "metrics": Topic(
        title="Text metrics",
        applies=lambda outline: bool(outline.metrics),
        tables=("metrics", "metric_settings", "metric_gains"),
        lists=("metric_groups",),
        figures=("metrics", "metric_gains"),
        reads=lambda outline: (BERTSCORE_FILE,) if "bertscore" in outline.metrics else (),
    ),
}

FIGURE_FORMATS = (".pdf", ".png", ".svg")
TOPIC_OF_FIGURE = {figure: name for name, topic in TOPICS.items() for figure in topic.figures}


def topics_of(outline: Outline) -> list[str]:
    return [name for name, topic in TOPICS.items() if topic.applies(outline)]
