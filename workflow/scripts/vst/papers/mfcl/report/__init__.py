"""The topic `search`: how the agents searched, where they did well, and how they failed."""

import pandas as pd

from vst.papers.mfcl.report import examples, failures, searching
from vst.papers.mfcl.report.attempts import attempts_of, with_agents
from vst.records import SOLVED
from vst.report.contents import Contents
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.stats.grouping import SUBSET
from vst.wording import number, subset_name, whole


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    attempts = attempts_of(run)
    failed = attempts[attempts["score"] < SOLVED]
    return searching.tables(attempts) | failures.tables(failed) | examples.tables(attempts, failed)


def findings(outcome: Outcome) -> list[str]:
    firsts = with_agents(outcome, "search_rate").drop_duplicates(["benchmark", "method"])
    paragraphs = []
    for (benchmark, perturbation), rows in firsts.groupby(SUBSET, sort=False):
        agents = "; ".join(
            f"{row.agent} scores {number(row.score)} and searches in {whole(row.rate)}% of its "
            "attempts"
            for row in rows.itertuples()
        )
        most_common = failures.most_common(outcome, benchmark)
        paragraphs.append(f"On {subset_name(benchmark, perturbation)}, {agents}.{most_common}")
    return paragraphs


CONTENTS = Contents(
    tabulate,
    displays={
        "search_rate": searching.SEARCH_RATE,
        "error_types": failures.ERROR_TYPES_DISPLAY,
        "failure_modes": failures.FAILURE_MODES,
        "failure_examples": examples.FAILURE_EXAMPLES,
        "ablation_examples": examples.ABLATION_EXAMPLES,
        "search_groups": searching.SEARCH_GROUPS,
        "searches": searching.SEARCHES,
    },
    plots={
        "search_rate": searching.SEARCH_RATE_PLOT,
        "error_types": failures.ERROR_TYPES_PLOT,
        "failure_modes": failures.FAILURE_MODES_PLOT,
        "failure_examples": examples.FAILURE_EXAMPLES_PLOT,
        "ablation_examples": examples.ABLATION_EXAMPLES_PLOT,
        "search_groups": searching.SEARCH_GROUPS_PLOT,
    },
    findings=findings,
    cautions=lambda outcome: [*searching.cautions(outcome), *failures.cautions(outcome)],
)
