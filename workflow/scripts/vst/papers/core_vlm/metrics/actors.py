"""The text metrics of every actor, in a single pass and refined: overall and by category."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.core_vlm.metrics import FINAL, FIRST, TITLES
from vst.papers.core_vlm.metrics.measures import Measures, asked
from vst.papers.core_vlm.report.attempts import ACTOR, CRITIC, MODELS, Arm, Arms, by_arm, loops_of
from vst.papers.core_vlm.report.gains import draw_pairs
from vst.papers.core_vlm.report.names import NAME_WIDTH, by_name, finish
from vst.report.contents import Plot
from vst.report.display import METHOD, Column, Display, N, cells_of, column, side_by_side, written
from vst.report.figures import canvas
from vst.report.figures.panels import heat_panels
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, Row, bounded
from vst.wording import number

NO_PAIRS = "The study has no refinement on open questions."
NO_CATEGORIES = "F1 by category needs refinement, the metric `f1`, and items with a category."
F1 = ("macro_f1", "micro_f1")
ALL_SKILLS = "all"
CATEGORIES_ABREAST = 7


def _change(first: float, final: float) -> str:
    return f"{number(first)} → {number(final)}"


# Overall


def pairs(values: pd.DataFrame, gains: pd.DataFrame) -> pd.DataFrame:
    """Join each loop's rows of the tables `metrics` and `metric_gains`."""
    keys = [*BY_METHOD, "metric"]

    def stage(answers: str, name: str) -> pd.DataFrame:
        renamed = dict(zip(["value", "low", "high"], bounded(name), strict=True))
        return values[values["answers"] == answers].rename(columns=renamed)

    gain = ["difference", "low", "high"]
    table = stage(FINAL, "value").merge(stage(FIRST, "first")[[*keys, *bounded("first")]], on=keys)
    table = table.merge(gains.loc[gains["baseline_answers"] == FIRST, [*keys, *gain]], on=keys)
    return table[[*BY_METHOD, *MODELS, "metric", "n", *bounded("first"), *bounded("value"), *gain]]


def _pair_cells(outcome: Outcome) -> pd.DataFrame:
    table = outcome["metric_pairs"]
    headings = {name: title for name, title in TITLES.items() if name in set(table["metric"])}
    wide, columns = side_by_side(table, BY_METHOD, "metric", headings, ["first", "value"], _change)
    return written(wide, METHOD, ACTOR, CRITIC, N, *columns)


PAIRS = Display(
    "Each actor in a single pass, and refined",
    "Points of 100, before → after refinement. Each single pass is that row's own actor, on the "
    "same items. The table of gains has their intervals and tests.",
    _pair_cells,
    words=4,
    if_empty=NO_PAIRS,
)


def draw_metric_pairs(outcome: Outcome) -> Figure:
    table = outcome["metric_pairs"]
    if table.empty:
        return canvas.empty(NO_PAIRS)
    table["title"] = table["metric"].map(TITLES)
    return draw_pairs(outcome, table, "value", "Points of 100", "title")


PAIRS_PLOT = Plot(draw_metric_pairs, "Each actor's text metrics in a single pass, and refined.")


# By category, and by skill within it


def categories(answers: pd.DataFrame, measures: Measures, arms: Arms) -> pd.DataFrame:
    def describe(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
        f1 = {name: measure for name, measure in asked(measures, rows) if name in F1}
        for key, part in _skills(rows) if f1 else ():
            first, final = (part[part["answers"] == each] for each in (FIRST, FINAL))
            row = key | {"n": final["id"].nunique()}
            for name, measure in f1.items():
                row[f"first_{name}"] = measure.value(first, name)
                row[name] = measure.value(final, name)
            yield row

    columns = [column for name in F1 for column in (f"first_{name}", name)]
    return by_arm(answers, loops_of(arms), describe, ["category", "skill", "n", *columns])


def _skills(rows: pd.DataFrame) -> Iterator[tuple[Row, pd.DataFrame]]:
    for category, part in rows[rows["category"] != ""].groupby("category"):
        yield {"category": category, "skill": ALL_SKILLS}, part
        for skill, same in part.groupby(part["facets"].map(lambda facets: facets.get("skill"))):
            yield {"category": category, "skill": skill}, same


CATEGORIES = Display(
    "F1 by category and skill",
    "Points of 100, before → after refinement. Small groups are noisy.",
    cells_of(
        "metric_categories",
        METHOD,
        ACTOR,
        column("Category", "category", str),
        column("Skill", "skill", str),
        N,
        *(Column(TITLES[name], (f"first_{name}", name), _change) for name in F1),
    ),
    words=5,
    if_empty=NO_CATEGORIES,
)


def draw_categories(outcome: Outcome) -> Figure:
    table = by_name(outcome, outcome["metric_categories"], only_loops=True)
    table = table[table["skill"] == ALL_SKILLS]
    if table.empty:
        return canvas.empty(NO_CATEGORIES)
    panels = {}
    for name, rows in canvas.subsets(table).items():
        values = rows.pivot(columns="category", values="macro_f1").loc[rows.index.unique()]
        for start in range(0, len(values.columns), CATEGORIES_ABREAST):
            title = f"{name}, categories from {start + 1} on" if start else name
            panels[title] = values.iloc[:, start : start + CATEGORIES_ABREAST]
    figure, _ = heat_panels(panels, NAME_WIDTH, row_height=0.2)
    figure.set_figheight(figure.get_figheight() + 0.2 * len(panels))  # for the categories' names
    return finish(figure, outcome, "Macro F1 after refinement, in points of 100.")


CATEGORIES_PLOT = Plot(draw_categories, "Each actor's macro F1 after refinement, by category.")
