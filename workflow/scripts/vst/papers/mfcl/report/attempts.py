"""A row for each attempt of a search agent, from which all tables of the topic are made."""

from collections.abc import Callable

import pandas as pd

from vst.papers.mfcl.failure_modes import KIND
from vst.papers.mfcl.search import FIRST_PROTOCOL, PROTOCOL, searches_in
from vst.records import Result
from vst.report.display import Column, column, written
from vst.results.entries import methods_of
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.scores import attempt_key, with_records
from vst.results.shown import SHOWN_ITEM, shown_item
from vst.stats.grouping import Row
from vst.wording import excerpt, short_model

AGENT = ["benchmark", "method", "model"]
MODEL = column("Model", "agent", str)
NO_ATTEMPTS = "No search agent has an attempt without an error."
NAME_WIDTH = 1.7
QUOTED = 500  # characters of a reply, or of all queries

FACTS = [
    *("searches", "empty", "malformed", "backends", "dates", "facets", "labels", PROTOCOL),
    *(*SHOWN_ITEM, "queries_text", "response"),
]


def attempts_of(run: Run) -> pd.DataFrame:
    agents = methods_of(run.manifest, "search")
    facts = (_facts(result) for result in run.results() if result.method in agents)
    rows = with_records(run, facts, FACTS)
    models = {label: agent.model_name("vlm") for label, agent in agents.items()}
    return rows.assign(model=rows["method"].map(models), searched=rows["searches"] > 0)


def _facts(result: Result) -> Row:
    found = searches_in(result.steps)
    return {
        **attempt_key(result),
        **shown_item(result),
        "searches": len(found),
        "empty": sum(not search.pages for search in found),
        "malformed": sum(step.feedback is not None for step in result.steps) - len(found),
        "backends": {" ".join(filter(None, [search.backend, search.corpus])) for search in found},
        "dates": {search.date for search in found if search.date},
        "facets": result.facets,
        "labels": [label for label in result.labels if label.kind == KIND],
        PROTOCOL: result.details.get(PROTOCOL, FIRST_PROTOCOL),
        "queries_text": excerpt(", ".join(f"“{search.query}”" for search in found), QUOTED),
        "response": excerpt(result.response, QUOTED),
    }


def with_agents(outcome: Outcome, name: str) -> pd.DataFrame:
    """Return a table with the column `agent`, which names each row's model and method.

    The agents are in the study's order, whichever failed first.
    """
    table, agents = outcome[name], methods_of(outcome.manifest, "search")
    names = {
        label: f"{short_model(agent.model_name('vlm'))} ({label})"
        for label, agent in agents.items()
    }
    places = {"benchmark": list(table["benchmark"].unique()), "method": list(agents)}
    table = table.sort_values([*places], key=lambda cells: cells.map(places[str(cells.name)].index))
    return table.assign(agent=[names[label] for label in table["method"]])


def agent_cells(name: str, *columns: Column) -> Callable[[Outcome], pd.DataFrame]:
    return lambda outcome: written(with_agents(outcome, name), *columns)
