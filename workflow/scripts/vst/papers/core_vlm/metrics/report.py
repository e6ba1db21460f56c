"""The topic `metrics`: each method's text metrics, and what refinement adds to them."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.core_vlm.metrics import FINAL, FIRST, TITLES, actors
from vst.papers.core_vlm.metrics.measures import Measures, asked, gather, measures_of
from vst.papers.core_vlm.report.attempts import (
    ACTOR,
    CRITIC,
    MODELS,
    Arms,
    arms_of,
    loops_of,
    single_passes,
)
from vst.papers.core_vlm.report.names import NAME_WIDTH, SINGLE_PASS, arm_names, finish, with_models
from vst.report.contents import Contents, Plot
from vst.report.display import (
    DIFFERENCE,
    METHOD,
    P_HOLM,
    Column,
    Display,
    N,
    cells_of,
    column,
    side_by_side,
    written,
)
from vst.report.figures import canvas, style
from vst.report.figures.panels import bar_panels, difference_panels, heat_panels
from vst.results.entries import benchmarks_of
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.stats.grouping import BY_METHOD, SUBSET, Row, groups, table_by
from vst.stats.paired import corrected
from vst.stats.terms import HIGHER, LOWER
from vst.wording import listing, short_model, signed, subset_name

METRIC = column("Metric", "metric", TITLES.__getitem__)
SETTINGS_NOTE = "The table of settings says how each metric was computed."

ARM = [*BY_METHOD, "answers"]  # `answers` is FIRST or FINAL
VALUE_COLUMNS = [*ARM, "metric", "n", "value", "low", "high", "words", "settings", *MODELS]
COMPARISON = [*BY_METHOD, "baseline_method"]
GAIN_COLUMNS = [
    *COMPARISON, "baseline_answers", "metric", "n",
    "difference", "low", "high", "p", "p_holm", "verdict",
]  # fmt: skip
GROUP_COLUMNS = [*ARM, "facet", "group", "metric", "n", "value"]
MOST_BARS = 8  # in a panel; more methods are drawn as a heat map


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    measures, arms = measures_of(run), arms_of(run.manifest)
    rows = gather(run, measures)
    used = {name: measure for asked in measures.values() for name, measure in asked.items()}
    settings = [(name, measure.settings) for name, measure in used.items()]
    gains = table_by(rows, SUBSET, partial(_gains, measures, arms), GAIN_COLUMNS)
    values = table_by(rows, ARM, partial(_values, measures, arms), VALUE_COLUMNS)
    gains = corrected(gains, COMPARISON)
    return {
        "metrics": values,
        "metric_pairs": actors.pairs(values, gains),
        "metric_categories": actors.categories(rows, measures, arms),
        "metric_settings": pd.DataFrame(settings, columns=["metric", "settings"]),
        "metric_gains": gains,
        "metric_groups": table_by(rows, ARM, partial(_groups, measures), GROUP_COLUMNS),
    }


# The value of each metric


def _values(measures: Measures, arms: Arms, rows: pd.DataFrame) -> Iterator[Row]:
    arm = arms.get(rows["method"].iloc[0])
    models = arm.models if arm else dict.fromkeys(MODELS, "")
    if rows["answers"].iloc[0] == FIRST:
        models["critic_model"] = ""
    for name, measure in asked(measures, rows):
        low, high = measure.interval(rows, name)
        yield models | {
            "metric": name,
            "n": rows["id"].nunique(),
            "value": measure.value(rows, name),
            "low": low,
            "high": high,
            "words": rows["words"].mean(),
            "settings": measure.settings,
        }


def _groups(measures: Measures, rows: pd.DataFrame) -> Iterator[Row]:
    for key, part in groups(rows):
        for name, measure in asked(measures, rows):
            value = measure.value(part, name)
            yield key | {"metric": name, "n": part["id"].nunique(), "value": value}


def answers_name(method: str, answers: str) -> str:
    return f"{method}, first answer" if answers == FIRST else method


def _shown_values(outcome: Outcome) -> pd.DataFrame:
    """Return the table with each actor's single pass only once, and a `name` in words."""
    table, names = with_models(outcome, outcome["metrics"]), arm_names(outcome)
    table["name"] = [names.get(label) or outcome.method_name(label) for label in table["method"]]
    is_first = table["answers"] == FIRST
    table.loc[is_first, "critic_model"] = ""
    shown = single_passes(arms_of(outcome.manifest))
    for label, arm in loops_of(shown).items():
        name = f"{SINGLE_PASS}: {short_model(arm.actor_model)}"
        name += f" ({label})" if name in set(table["name"]) else ""
        table.loc[is_first & table["method"].eq(label), "name"] = name
    return table[~is_first | table["method"].isin(list(shown))]


def _value_cells(outcome: Outcome) -> pd.DataFrame:
    table = _shown_values(outcome)
    headings = {name: title for name, title in TITLES.items() if name in set(table["metric"])}
    wide, columns = side_by_side(table, [*BY_METHOD, "answers"], "metric", headings, ["value"])
    arm = Column("Method", ("method", "answers"), answers_name)
    return written(wide, arm, ACTOR, CRITIC, N, column("Words", "words"), *columns)


METRICS = Display(
    "Text metrics",
    "In points of 100, against all of an item's references, as the table of settings "
    "describes. They reward an answer for the references' words and length, and not only for "
    "being right: read them beside the score and the mean number of words.",
    _value_cells,
    words=4,
    if_empty="Text metrics need open questions with references.",
)


METRIC_SETTINGS = Display(
    "How the text metrics were computed",
    "Values that were computed with other settings cannot be compared with these.",
    cells_of("metric_settings", METRIC, column("Settings", "settings", str)),
    words=2,
)


def draw_metrics(outcome: Outcome) -> Figure:
    table = _shown_values(outcome).set_index("name")
    if table.empty:
        return canvas.empty("No text metrics: they need open questions with references.")
    table = table.assign(title=table["metric"].map(TITLES), colour=style.ACCENT)
    if table.index.nunique() > MOST_BARS:
        values = {
            name: rows.pivot_table("value", "name", "title", sort=False, dropna=False)
            for name, rows in canvas.subsets(table).items()
        }
        figure, _ = heat_panels(values, NAME_WIDTH, row_height=0.15)
        return finish(
            figure, outcome, f"Points of 100. The CSV file has intervals. {SETTINGS_NOTE}"
        )
    parts = canvas.subsets(table, "title")
    figure, grid = bar_panels(parts, "value", "Points of 100", name_width=NAME_WIDTH)
    # A rescaled BERTScore can lie below 0.
    grid[0].set_xlim(left=min(0, table[["value", "low"]].min(axis=None)))
    return finish(figure, outcome, SETTINGS_NOTE)


METRICS_PLOT = Plot(
    draw_metrics, "Each method's answers against the references, by each text metric."
)


def cautions(outcome: Outcome) -> list[str]:
    table = outcome["metrics"]
    asking = benchmarks_of(outcome.manifest)
    without = [
        name
        for name, settings in asking.items()
        if settings.get("metrics") and name not in set(table["benchmark"])
    ]
    if not without:
        return []
    return [f"There are no text metrics for {listing(without)}: they need open questions."]


# What refinement adds


def _gains(measures: Measures, arms: Arms, rows: pd.DataFrame) -> Iterator[Row]:
    answers = dict(list(rows.groupby(["method", "answers"])))
    for loop in arms.values():
        if (loop.label, FIRST) not in answers:
            continue
        others = [(other.label, FINAL) for other in arms.values() if loop.is_compared_with(other)]
        for baseline in [(loop.label, FIRST), *others]:
            ours, theirs = answers[loop.label, FINAL], answers[baseline]
            about = {"method": loop.label, "n": ours["id"].nunique()}
            about |= {"baseline_method": baseline[0], "baseline_answers": baseline[1]}
            for name, measure in asked(measures, rows):
                yield about | {"metric": name} | measure.gain(ours, theirs, name)._asdict()


METRIC_GAINS = Display(
    "Refinement's gain on each text metric",
    "Paired differences in points. BLEU and micro F1 have an interval only from 10 images on, "
    "and only if they vary between resamples.",
    cells_of(
        "metric_gains",
        METHOD,
        Column("Minus", ("baseline_method", "baseline_answers"), answers_name),
        METRIC,
        N,
        *DIFFERENCE,
        P_HOLM,
    ),
    words=4,
    if_empty="The study has no refinement on open questions.",
)


def draw_metric_gains(outcome: Outcome) -> Figure:
    table = outcome["metric_gains"]
    table = table[table["baseline_answers"] == FIRST]
    if table.empty:
        return canvas.empty("No gains: the study has no refinement on open questions.")
    table = table.assign(colour=style.ACCENT).set_index(table["metric"].map(TITLES))
    table["arm"] = table["method"].map(arm_names(outcome, only_loops=True))
    parts = canvas.subsets(table, "arm")
    figure = difference_panels(parts, "Refined minus single pass (points)", columns=2)
    return finish(figure, outcome, SETTINGS_NOTE)


METRIC_GAINS_PLOT = Plot(
    draw_metric_gains, "What refinement adds to the single pass on each text metric."
)


def findings(outcome: Outcome) -> list[str]:
    table = outcome["metric_gains"]
    table = table[table["baseline_answers"] == FIRST]
    return [
        f"{subset_name(*map(str, key))}: "
        + " ".join(
            _finding(str(method), part) for method, part in rows.groupby("method", sort=False)
        )
        for key, rows in table.groupby(SUBSET, sort=False)
    ]


def _finding(method: str, rows: pd.DataFrame) -> str:
    clear = rows[rows["verdict"].isin([HIGHER, LOWER])]
    if clear.empty:
        return f"No text metric clearly changes with {method}."
    changes = [f"{TITLES[row.metric]} by {signed(row.difference)}" for row in clear.itertuples()]
    return f"With {method}, these clearly change: {listing(changes)}."


CONTENTS = Contents(
    tabulate,
    displays={
        "metrics": METRICS,
        "metric_pairs": actors.PAIRS,
        "metric_gains": METRIC_GAINS,
        "metric_categories": actors.CATEGORIES,
        "metric_settings": METRIC_SETTINGS,
    },
    plots={
        "metrics": METRICS_PLOT,
        "metric_pairs": actors.PAIRS_PLOT,
        "metric_gains": METRIC_GAINS_PLOT,
        "metric_categories": actors.CATEGORIES_PLOT,
    },
    findings=findings,
    cautions=cautions,
)
