"""The tables that the paper of CoRe-VLM printed, below this run's values on its own questions.

The files in `tables/` hold the values as printed, with metrics from 0 to 1.
"""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from vst.papers.core_vlm import BENCHMARKS
from vst.papers.core_vlm.metrics import FIRST, TITLES
from vst.papers.core_vlm.metrics.measures import asked, gather, measures_of
from vst.papers.core_vlm.report import attempts, loops
from vst.papers.core_vlm.report.attempts import ACTOR, CRITIC, MODELS
from vst.papers.core_vlm.report.names import WORDS
from vst.records import BASE
from vst.report.contents import Contents
from vst.report.display import Column, Display, cells_of, column
from vst.results.entries import built_in
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.stats.grouping import BY_METHOD, Row, parts
from vst.wording import hundredths, whole

TABLES = Path(__file__).with_name("tables")
PUBLISHED = "published"
METRICS = TITLES | {"bleu": "BLEU"}  # Table 5 does not say which BLEU it has
COLUMNS = ["source", "printed_in", "benchmark", "method", "arm", *MODELS, "n", *METRICS]


def printed(name: str, *fractions: str) -> pd.DataFrame:
    """Return one of the paper's tables, with the columns `fractions` in points of 100."""
    table = pd.read_csv(TABLES / f"{name}.csv")
    table.insert(0, "source", PUBLISHED)
    return table.assign(**{name: (100 * table[name]).round(2) for name in fractions})


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    rows = [*_this_run(run), *printed("scores", *METRICS).to_dict("records")]
    return {
        "published_core": pd.DataFrame(rows, columns=[*COLUMNS, "fallback_rate"]),
        "published_core_skills": printed("skills", "first_micro_f1", "micro_f1"),
        "published_core_other": printed("other"),
        "published_core_notes": printed("notes").drop(columns="source"),
    }


def _this_run(run: Run) -> Iterator[Row]:
    """Yield a row for each arm on schematics, and for a loop's first answers if no arm has them."""
    benchmarks, arms = built_in(run.manifest, *BENCHMARKS), attempts.arms_of(run.manifest)
    measures = {name: each for name, each in measures_of(run).items() if name in benchmarks}
    answers = gather(run, measures)
    answers = answers[answers["perturbation"].eq(BASE) & answers["method"].isin(list(arms))]
    endings = loops.endings(attempts.gather(run, arms), arms).set_index(BY_METHOD)
    for key, rows in parts(answers, [*BY_METHOD, "answers"]):
        arm = arms[key["method"]]
        row = (
            key | arm.models | {"source": "this run", "arm": arm.method, "n": rows["id"].nunique()}
        )
        if key["answers"] == FIRST:
            if arm.label not in attempts.single_passes(arms):
                continue
            row |= {"arm": "single_pass", "critic_model": ""}
        elif arm.options:
            row["fallback_rate"] = endings["fallback_rate"][key["benchmark"], BASE, arm.label]
        yield row | {name: measure.value(rows, name) for name, measure in asked(measures, rows)}


def _source(source: str, printed_in: str, benchmark: str, method: str) -> str:
    return (
        f"{source}, {printed_in}" if source == PUBLISHED else f"{source}: {method} on {benchmark}"
    )


SOURCE = column("Source", "source", str)
PRINTED_IN = column("In the paper", "printed_in", str)
NOT_OURS = "Published in the paper of CoRe-VLM, on SchemixQA, and not measured here."

DISPLAYS = {
    "published_core": Display(
        "This run above CoRe-VLM's published tables",
        "Points of 100, where the paper prints metrics from 0 to 1. The rows marked published were "
        "not measured here. They are of SchemixQA, and cannot be compared with values on other "
        "questions.",
        cells_of(
            "published_core",
            Column("Source", ("source", "printed_in", "benchmark", "method"), _source),
            column("Method", "arm", lambda arm: WORDS.get(arm, "Refined")),
            ACTOR,
            CRITIC,
            *(column(title, name, hundredths) for name, title in METRICS.items()),
            column("Fallback %", "fallback_rate", hundredths),
        ),
        words=4,
    ),
    "published_core_skills": Display(
        "The paper's Table 10: micro F1 by category and question type",
        f"{NOT_OURS} Points of 100, with GPT-5 as the actor. The codes are those of its Table 2.",
        cells_of(
            "published_core_skills",
            SOURCE,
            column("Category", "category", str),
            column("Question types", "types", str),
            column("Single pass", "first_micro_f1", whole),
            column("Refined", "micro_f1", whole),
        ),
        words=3,
    ),
    "published_core_other": Display(
        "The paper's other numbers",
        f"{NOT_OURS} Of its figures, these are the values that its text gives.",
        cells_of(
            "published_core_other",
            SOURCE,
            PRINTED_IN,
            column("Measure", "measure", str),
            column("Of", "of", str),
            column("Value", "value", lambda value: f"{value:,g}"),
        ),
        words=4,
    ),
    "published_core_notes": Display(
        "Where the paper disagrees with itself",
        "Metrics are in points of 100.",
        cells_of("published_core_notes", PRINTED_IN, column("Finding", "text", str)),
        words=2,
    ),
}


def cautions(outcome: Outcome) -> list[str]:
    if outcome["published_core"]["source"].eq(PUBLISHED).all():
        return []
    return [
        "CoRe-VLM's published figures are of SchemixQA, of which we know no release. Values on "
        "other questions cannot be compared with them, and the paper leaves its metrics' settings "
        "open."
    ]


CONTENTS = Contents(tabulate, DISPLAYS, cautions=cautions)
