"""The Vision-Stripping Test: how much vision does a benchmark need?"""

from pathlib import Path
from typing import TYPE_CHECKING

from vst.labels import PLUGIN_PATH, Labeller, Rules
from vst.paper import Paper
from vst.papers.vision_stripping.benchmarks import BENCHMARKS, GRADERS, IN_THE_PAPER
from vst.papers.vision_stripping.paths import METHODS
from vst.perturbations import ROBUSTNESS
from vst.records import ORACLE
from vst.results.topics import Topic

if TYPE_CHECKING:
    from vst.report.contents import Contents


def _leak() -> Rules:
    from vst.papers.vision_stripping import leak

    return leak


def _profile() -> "Contents":
    from vst.papers.vision_stripping.profile import CONTENTS

    return CONTENTS


def _published() -> "Contents":
    from vst.papers.vision_stripping.published import CONTENTS

    return CONTENTS


PAPER = Paper(
    folder=Path(__file__).parent,
    methods=METHODS,
    benchmarks=BENCHMARKS,
    graders=GRADERS,
    labellers={"leak": Labeller(_leak, ("V2", "Full", ORACLE, PLUGIN_PATH))},
    topics={
        "profile": Topic(
            load=_profile,
            title="Profile",
            applies=lambda outline: True,
            tables=(
                *("matrix", "partition", "unsolved", "gains", "placebos", "contrasts"),
                "subset_sizes",
                *("references", "baselines", "leaks", "repeats", "tokens", "examples", "subsets"),
                *("categories", "truncation", "tool_use", "ocrbench_v2"),
                *("luck", "verdict_categories", "label_errors"),
            ),
            lists=("first_success", "unsolved_items", "blind", "verdicts"),
            figures=(
                *("partition", "verdicts", "matrix", "gains", "contrasts", "references", "tokens"),
                *("examples", "subsets", "categories"),
            ),
        ),
        "published_vst": Topic(
            load=_published,
            title="Against the Vision-Stripping Test's published figures",
            applies=lambda outline: bool(outline.built_in & IN_THE_PAPER),
            tables=("published_vst", "published_vst_setup", "published_vst_notes"),
            figures=("published_vst",),
        ),
        "robustness": ROBUSTNESS,
    },
)
