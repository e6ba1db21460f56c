"""The profile: the tables of the Vision-Stripping Test. Read `matrix` and `partition` first.

A module holds all of one subject: how its table is computed, how the table is shown (`DISPLAYS`),
its figure (`PLOTS`), and its sentences.

To add a table, write its function and its `Display` in a module, list them below, and add the
table's name to the topic "profile" in ../__init__.py, from which the workflow learns of the file.
"""

import pandas as pd

from vst.audit import findings, suspect_keys, verdict_report
from vst.audit.questions import Questions
from vst.audit.report import tabulate_items
from vst.papers.vision_stripping.profile import (
    blind,
    categories,
    contrasts,
    examples,
    gains,
    leaks,
    matrix,
    official_scores,
    overview,
    partition,
    placebos,
    references,
    subset_sizes,
    tokens,
    tool_use,
    truncation,
    unsolved,
)
from vst.papers.vision_stripping.profile.chain import chains
from vst.report.contents import Contents
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.scores import every_row, full_repeats, noted, without_leftovers


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    rows, manifest = every_row(run), run.manifest
    as_asked = full_repeats(rows)
    scores = without_leftovers(as_asked)
    chained = chains(as_asked)

    # Reading the records takes most of the time, so they are read once for all tables.
    questions = Questions()
    example_pairs = examples.Examples(chained)
    models = references.ModelsAsked(manifest)
    steps = tool_use.ToolUse()
    searched = leaks.SearchedForLeaks()
    for result in run.results():
        for collector in (questions, example_pairs, models, steps, searched):
            collector.note(result)

    method_scores = matrix.matrix(scores)
    shares = partition.partition(chained)
    audited = tabulate_items(run, questions)
    verdicts = blind.item_verdicts(rows, audited)
    paired = contrasts.contrasted(scores)
    explained = unsolved.explain(run, scores, chained, questions, audited["label_errors"])
    tables = {
        "matrix": method_scores,
        "repeats": matrix.repeats(scores),
        "partition": shares,
        "first_success": partition.first_successes(chained),
        "unsolved": unsolved.unsolved(explained),
        "unsolved_items": unsolved.unsolved_items(explained),
        "gains": gains.gains(chained, shares),
        "placebos": placebos.placebos(scores),
        "contrasts": contrasts.contrasts(paired),
        "subset_sizes": subset_sizes.subset_sizes(paired),
        "references": references.references(scores, method_scores, manifest, models),
        "baselines": blind.baselines(scores, questions, manifest),
        "blind": blind.blind(rows, verdicts),
        **audited,
        "leaks": leaks.leaks(scores, manifest is not None, searched.methods),
        "tokens": tokens.tokens(scores, shares),
        "truncation": truncation.truncation(chained),
        "tool_use": steps.table(),
        "examples": example_pairs.table(),
        "subsets": categories.subsets(as_asked, chained, verdicts, questions, manifest),
        "categories": categories.categories(scores, chained),
        "ocrbench_v2": official_scores.ocrbench_v2(scores),
    }
    lack_scores = ("matrix", "repeats", "placebos", "references", "leaks", "categories")
    tables |= {name: noted(tables[name], scores) for name in lack_scores}
    return tables | {"tokens": noted(tables["tokens"], scores, tokens.SPENT)}


def cautions(outcome: Outcome) -> list[str]:
    return [
        *overview.cautions(outcome),
        *matrix.cautions(outcome),
        *truncation.cautions(outcome),
        *partition.cautions(outcome),
        *placebos.cautions(outcome),
        *gains.cautions(outcome),
        *leaks.cautions(outcome),
        *tool_use.cautions(outcome),
        *blind.cautions(outcome),
        *findings.cautions(outcome),
    ]


CONTENTS = Contents(
    tabulate,
    displays={
        **matrix.DISPLAYS,
        **partition.DISPLAYS,
        **unsolved.DISPLAYS,
        **gains.DISPLAYS,
        **placebos.DISPLAYS,
        **contrasts.DISPLAYS,
        **subset_sizes.DISPLAYS,
        **references.DISPLAYS,
        **blind.DISPLAYS,
        **verdict_report.DISPLAYS,
        **suspect_keys.DISPLAYS,
        **leaks.DISPLAYS,
        **tokens.DISPLAYS,
        **truncation.DISPLAYS,
        **tool_use.DISPLAYS,
        **examples.DISPLAYS,
        **categories.DISPLAYS,
        **official_scores.DISPLAYS,
    },
    plots={
        **verdict_report.PLOTS,
        **matrix.PLOTS,
        **partition.PLOTS,
        **gains.PLOTS,
        **contrasts.PLOTS,
        **references.PLOTS,
        **tokens.PLOTS,
        **examples.PLOTS,
        **categories.PLOTS,
    },
    findings=overview.findings,
    cautions=cautions,
    record_checks=[official_scores.OfficialGaps],
    summary=overview.summary,
    layout=overview.layout,
    first_paths=partition.first_paths,
    item_flags=[*verdict_report.FLAGS, suspect_keys.FLAG],
    item_filters=[verdict_report.KEPT_FILTER, unsolved.FILTER],
)
