"""Each target that docs/artifact.md gives for a paper's table or figure is made by its study."""

import re
from functools import cache

from support.manual import spans
from support.rounds import jobs_of
from support.workflow import REPOSITORY
from vst.pipeline.config import open_study
from vst.results.topics import FIGURE_FORMATS, all_topics

ARTIFACT = REPOSITORY / "docs/artifact.md"
# NAME stands for any study.
TARGET = re.compile(r"(?:reports|results)/(?!NAME/)([^/]+)/.+")


@cache
def targets_of(study):
    made = set()
    for topic in (all_topics()[name] for name in jobs_of(open_study(study)).plan.topics):
        made |= {f"reports/{study}/tables/{name}.tex" for name in topic.tables}
        for name in (*topic.tables, *topic.lists):
            made |= {f"{folder}/{study}/tables/{name}.csv" for folder in ("results", "reports")}
        for name in topic.figures:
            made |= {f"reports/{study}/figures/{name}{form}" for form in FIGURE_FORMATS}
    return made


def test_every_target_is_a_figure_or_table_of_the_study_that_it_names():
    named = [found for found in map(TARGET.fullmatch, spans(ARTIFACT)) if found]
    assert named
    assert [found[0] for found in named if found[0] not in targets_of(found[1])] == []
