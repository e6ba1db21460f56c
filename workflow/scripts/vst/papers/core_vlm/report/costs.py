"""What each arm costs, and how its time divides between the actor and the critic."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vst.papers.core_vlm.report.attempts import (
    ACTOR,
    CRITIC,
    NO_LOOP,
    Arm,
    Arms,
    arms_of,
    by_arm,
    loops_of,
    mean,
)
from vst.papers.core_vlm.report.names import NAME_WIDTH, arm_cells, arm_names, by_name, finish
from vst.report.contents import Plot
from vst.report.display import METHOD, Column, Display, N, cells_of, column
from vst.report.figures import canvas, style
from vst.report.figures.panels import Parts, row_names
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, Row
from vst.wording import hundredths, whole

ROLES = {"actor": style.PLAIN, "critic": style.ACCENT}
SECONDS = [f"{role}_seconds" for role in ROLES]
DURATIONS = "Times are the requests' durations, which grow with the load on a server."
ALL_ITEMS = "all items"  # the last row of each arm


# In all


def costs(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    columns = [f"{role}_{cost}" for role in ROLES for cost in ("calls", "tokens", "seconds")]

    def means(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
        yield {name: mean(rows[name]) for name in columns}

    return by_arm(attempts, arms, means, columns)


def _cost_columns(role: str) -> list[Column]:
    name = role.capitalize()
    return [
        column(f"{name} calls", f"{role}_calls", hundredths),
        column(f"{name} tokens", f"{role}_tokens", whole),
        column(f"{name} seconds", f"{role}_seconds", hundredths),
    ]


COSTS = Display(
    "The actor's and the critic's time",
    f"Means per item. {DURATIONS} A first answer counts in each arm that uses it, though it is "
    "asked for once.",
    arm_cells(
        "refinement_costs",
        METHOD,
        ACTOR,
        CRITIC,
        *_cost_columns("actor"),
        *_cost_columns("critic"),
    ),
    words=4,
)


def draw_costs(outcome: Outcome) -> Figure:
    table = by_name(outcome, outcome["refinement_times"].drop_duplicates(BY_METHOD, keep="last"))
    if table.empty:
        return canvas.empty("No arm has a time.")
    for role in ROLES:
        table[role] = table[f"{role}_seconds"] * table["n"] / 60
    figure = _draw_roles(canvas.subsets(table), "Minutes for all items", NAME_WIDTH)
    return finish(figure, outcome, f"{DURATIONS} They are summed, as if sent one after another.")


COSTS_PLOT = Plot(draw_costs, "Each arm's total time of inference.")


# By category


def times(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    def means(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
        categories = rows[rows["category"] != ""].groupby("category") if arm.options else ()
        for category, part in [*categories, (ALL_ITEMS, rows)]:
            n, seconds = part["id"].nunique(), {name: mean(part[name]) for name in SECONDS}
            minutes = n * sum(seconds.values()) / 60
            yield {"category": category, "n": n, **seconds, "total_minutes": minutes}

    return by_arm(attempts, arms, means, ["category", "n", *SECONDS, "total_minutes"])


TIMES = Display(
    "The actor's and the critic's time by category",
    "Mean seconds per item over all rounds, and the minutes for all items, as if asked once and "
    f"one after another. Only a loop is split by category. {DURATIONS}",
    cells_of(
        "refinement_times",
        METHOD,
        ACTOR,
        CRITIC,
        column("Category", "category", str),
        N,
        *(column(f"{role.capitalize()} seconds", f"{role}_seconds", hundredths) for role in ROLES),
        column("Minutes in all", "total_minutes", hundredths),
    ),
    words=5,
)


def draw_times(outcome: Outcome) -> Figure:
    table = outcome["refinement_times"].set_index("category")
    table = table[table["method"].isin(list(loops_of(arms_of(outcome.manifest))))]
    if table.empty:
        return canvas.empty(NO_LOOP)
    table = table.rename(columns=dict(zip(SECONDS, ROLES, strict=True)))
    table["arm"] = table["method"].map(arm_names(outcome, only_loops=True))
    figure = _draw_roles(canvas.subsets(table, "arm"), "Seconds per item", 1.5)
    return finish(figure, outcome, DURATIONS)


TIMES_PLOT = Plot(draw_times, "The actor's and the critic's time for an item of each category.")


def _draw_roles(parts: Parts, label: str, name_width: float) -> Figure:
    """Stack the columns `actor` and `critic`, and write their values beside them."""
    names = row_names(parts)
    figure, grid = canvas.panels(list(parts), canvas.rows_height(names, name_width), 2, side=0.2)
    for axes, rows in zip(grid, parts.values(), strict=True):
        shown, places = rows.reindex(names), range(len(names))
        actor, critic = (shown[role].fillna(0) for role in ROLES)
        axes.barh(places, actor, 0.72, color=ROLES["actor"])
        axes.barh(places, critic, 0.72, actor, color=ROLES["critic"])
        axes.xaxis.set_major_locator(MaxNLocator(3))
        canvas.name_rows(axes, names, name_width)
        values = [
            hundredths(first) + (f" + {hundredths(second)}" if second > 0 else "")
            for first, second in zip(shown["actor"], critic, strict=True)
        ]
        canvas.side_column(axes, dict(enumerate(values)))
    canvas.label_x(grid, label)
    canvas.legend(figure, canvas.swatches(ROLES, str.capitalize))
    return figure
