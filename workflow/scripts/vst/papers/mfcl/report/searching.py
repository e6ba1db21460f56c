"""How often the agents searched, what they searched, and on which kinds of item they did well."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.mfcl.report.attempts import (
    AGENT,
    MODEL,
    NAME_WIDTH,
    NO_ATTEMPTS,
    agent_cells,
    with_agents,
)
from vst.perturbations.robustness.scores import in_overall, overall
from vst.records import BASE
from vst.report.contents import Plot
from vst.report.display import (
    ATTEMPTS,
    BENCHMARK,
    GROUP,
    METHOD,
    PERTURBATION,
    SCORE,
    Display,
    N,
    P,
    bounds,
    cells_of,
    column,
    counts,
)
from vst.report.figures import canvas, style
from vst.report.figures.panels import bar_panels
from vst.results.outcome import Outcome
from vst.results.scores import item_mean, percent
from vst.stats.grouping import BY_METHOD, Row, groups, parts, table_by
from vst.stats.intervals import estimate
from vst.stats.paired import difference
from vst.wording import (
    count,
    facet_name,
    hundredths,
    listing,
    signed,
    whole,
)


def tables(attempts: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {
        "search_rate": table_by(attempts, AGENT, _rates, RATE_COLUMNS),
        "searches": table_by(attempts, AGENT, _searches, SEARCH_COLUMNS),
        "search_groups": table_by(attempts, AGENT, _groups, GROUP_COLUMNS),
    }


# How often the agents search, under each perturbation

RATE_COLUMNS = [
    *BY_METHOD, "model", "n", "rate", "low", "high", "difference", "p", "searches_per_item",
    "score", "official_score", "searched_score", "unsearched_score", "abstained", "truncated",
]  # fmt: skip


def _rates(rows: pd.DataFrame) -> Iterator[Row]:
    base = rows[rows["perturbation"] == BASE]
    for key, part in parts(rows, ["perturbation"]):
        row = {
            **key,
            **estimate(part, "searched").row("rate"),
            "searches_per_item": item_mean(part["searches"], part["id"]),
            "score": percent(part),
            "official_score": percent(part, "official_score"),
            "searched_score": percent(part[part["searched"]]),
            "unsearched_score": percent(part[~part["searched"]]),
            **{status: part["status"].eq(status).sum() for status in ("abstained", "truncated")},
        }
        if key["perturbation"] != BASE:
            change = difference(part, base, "searched")
            row |= {"difference": change.difference, "p": change.p}
        yield row


SEARCH_RATE = Display(
    "Search rate",
    "The percentage of attempts with at least one search, and its paired change from base, "
    "whose p is not corrected. Official is the score by the benchmark's rule. Truncated "
    "attempts ran out of tokens or of steps.",
    agent_cells(
        "search_rate",
        BENCHMARK,
        MODEL,
        PERTURBATION,
        N,
        column("Rate", "rate"),
        bounds(),
        column("Change", "difference", signed, optional=True),
        P._replace(optional=True),
        column("Searches per item", "searches_per_item", hundredths),
        SCORE,
        column("Official", "official_score"),
        *counts(abstained="Abstained", truncated="Truncated"),
    ),
    words=3,
    if_empty=NO_ATTEMPTS,
)


def draw_search_rate(outcome: Outcome) -> Figure:
    table = with_agents(outcome, "search_rate")
    if table.empty:
        return canvas.empty(NO_ATTEMPTS)
    agents = canvas.subsets(table.assign(colour=style.ACCENT).set_index("perturbation"), "agent")
    figure, _ = bar_panels(agents, "rate", "Attempts with a search (%)")
    return figure


SEARCH_RATE_PLOT = Plot(
    draw_search_rate,
    "The percentage of attempts in which each agent searched at least once, under each "
    "perturbation, with 95% intervals.",
)


# What was searched, and when

SEARCH_COLUMNS = [*AGENT, "attempts", "searches", "empty", "malformed", "backend", "dates"]


def _searches(rows: pd.DataFrame) -> Iterator[Row]:
    dates = sorted(set().union(*rows["dates"]))
    yield {
        "attempts": len(rows),
        **rows[["searches", "empty", "malformed"]].sum(),
        "backend": ", ".join(sorted(set().union(*rows["backends"]))),
        "dates": " to ".join(dict.fromkeys(dates[:1] + dates[-1:])),
    }


SEARCHES = Display(
    "Searches",
    "What each agent searched, and when. A corpus is named by the hash of its pages. A "
    "malformed call uses up a step but is not a search.",
    cells_of(
        "searches",
        BENCHMARK,
        METHOD,
        column("Model", "model", str),
        column("Source", "backend", str),
        column("Dates", "dates", str),
        ATTEMPTS,
        *counts(searches="Searches", empty="Found nothing", malformed="Malformed"),
    ),
    words=5,
    if_empty=NO_ATTEMPTS,
)


def cautions(outcome: Outcome) -> Iterator[str]:
    table = outcome["searches"]
    for row in table.to_dict("records"):
        agent = f"{row['benchmark']}: {row['method']}"
        if not row["searches"]:
            yield (
                f"{agent} never searched, so its score is that of the model alone. It may avoid "
                "the tool. But `mode: native` also needs a server with tool calls, and a very "
                "small model needs `mode: guided`."
            )
        elif 2 * row["empty"] > row["searches"]:
            yield f"{agent} found nothing in {row['empty']:,} of its {row['searches']:,} searches."
        if row["malformed"] > row["searches"] / 10:
            yield f"{agent} lost {count(row['malformed'], 'step')} to malformed calls."
    if dates := sorted({*table["dates"]} - {""}):
        yield (
            f"The live web was searched on {listing(dates)}. It changes, and an item's accepted "
            "answer may have gone out of date."
        )


# Scores by category and query type

GROUP_COLUMNS = [*AGENT, "facet", "group", "n", "score", "low", "high", "base"]


def _groups(rows: pd.DataFrame) -> Iterator[Row]:
    averaged = rows["perturbation"].isin(in_overall(rows["perturbation"].unique()))
    for key, part in groups(rows[averaged]):
        base = percent(part[part["perturbation"] == BASE])
        yield key | overall(part).row("score") | {"base": base}


SEARCH_GROUPS = Display(
    "Scores by category and query type",
    "The mean over the perturbations, as for Overall, and the score on the unchanged image. "
    "MFCL Vision calls a category a domain.",
    agent_cells(
        "search_groups",
        BENCHMARK,
        MODEL,
        *GROUP,
        N,
        SCORE,
        bounds(),
        column("Base", "base", optional=True),
    ),
    words=4,
    if_empty="The items have no category or query type. MFCL Vision's release gives neither.",
)


def draw_search_groups(outcome: Outcome) -> Figure:
    table = with_agents(outcome, "search_groups")
    if table.empty:
        return canvas.empty("No scores by group: the items have no category or query type.")
    facets = table["facet"].map(facet_name).str.capitalize()
    table["colour"] = facets.map(style.colours(facets))
    table.index = facets + ": " + table["group"] + " (" + table["n"].map(whole) + ")"
    agents = canvas.subsets(table, "agent")
    figure, _ = bar_panels(agents, "score", "Score over the perturbations", None, NAME_WIDTH)
    canvas.note(figure, "In brackets: items.")
    return figure


SEARCH_GROUPS_PLOT = Plot(
    draw_search_groups,
    "Each agent's score by category and query type, averaged over the perturbations, with "
    "95% intervals.",
)
