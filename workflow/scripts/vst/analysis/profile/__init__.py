"""The tables of the Vision-Stripping Test."""

import pandas as pd

from vst.analysis.profile.baselines import baselines
from vst.analysis.profile.blind import asked_alike, blind
from vst.analysis.profile.categories import categories
from vst.analysis.profile.chain import chains
from vst.analysis.profile.contrasts import contrasted, contrasts
from vst.analysis.profile.courses import Courses
from vst.analysis.profile.examples import Examples
from vst.analysis.profile.gains import gains
from vst.analysis.profile.label_errors import label_errors
from vst.analysis.profile.leaks import SearchedForLeaks, leaks
from vst.analysis.profile.matrix import matrix
from vst.analysis.profile.ocrbench_v2 import ocrbench_v2
from vst.analysis.profile.partition import first_successes, partition
from vst.analysis.profile.placebos import placebos
from vst.analysis.profile.questions import Questions
from vst.analysis.profile.references import ModelsAsked, references
from vst.analysis.profile.repeats import repeats
from vst.analysis.profile.subset_sizes import subset_sizes
from vst.analysis.profile.subsets import subsets
from vst.analysis.profile.tokens import tokens
from vst.analysis.profile.tool_use import ToolUse
from vst.analysis.run import Run
from vst.analysis.scores import ordered


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    scores = ordered(run)
    chained = chains(scores)
    questions, examples, models = Questions(), Examples(chained), ModelsAsked(run.manifest)
    tool_use, courses, searched = ToolUse(), Courses(run), SearchedForLeaks()
    # The records are read once for all tables, as that takes most of the time.
    for result in run.results():
        for gatherer in (questions, examples, models, tool_use, courses, searched):
            gatherer.note(result)

    scored, shares = matrix(scores), partition(chained)
    verdicts = blind(scores, asked_alike(run.manifest, questions))
    paired = contrasted(scores)
    return {
        "matrix": scored,
        "partition": shares,
        "gains": gains(chained, shares),
        "placebos": placebos(scores),
        "contrasts": contrasts(paired),
        "subset_sizes": subset_sizes(paired),
        "references": references(scores, scored, run.manifest, models),
        "baselines": baselines(scores, questions, run.manifest),
        "leaks": leaks(scores, run.manifest is not None, searched.methods),
        "repeats": repeats(scores),
        "tokens": tokens(scores, shares),
        "examples": examples.table(),
        "subsets": subsets(scores, chained, verdicts, questions, run.manifest),
        "categories": categories(scores, chained),
        "tool_use": tool_use.table(),
        "agent_courses": courses.table(),
        "ocrbench_v2": ocrbench_v2(scores),
        "first_success": first_successes(chained),
        "blind": verdicts,
        "label_errors": label_errors(chained, questions),
    }
