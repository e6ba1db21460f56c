"""index.html, which opens from disk with no network."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from vst.manifest import Manifest
from vst.records import UNSOLVED, Result
from vst.report import style
from vst.report.wording import Tables, count, number, subset_name

SHOWN_WHOLE = ("partition", "ocrbench_v2", "tool_use", "first_success")
ITEMS_SHOWN = 200  # for each benchmark; first_success.csv has them all


def page(manifest: Manifest, tables: Tables, cautions: list[str], results: Iterable[Result]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=number, count=count)
    questions, scores = {}, {}
    for result in results:
        if not result.placebo:
            questions[result.benchmark, result.id] = result.question
            scores[result.benchmark, result.perturbation, result.id, result.method] = result.score
    subsets = tables["matrix"][["benchmark", "perturbation"]].drop_duplicates()
    return environment.get_template("index.html.j2").render(
        manifest=manifest,
        cautions=cautions,
        sections=[_section(tables, *subset) for subset in subsets.itertuples(index=False)],
        questions=questions,
        scores=scores,
        colours=style.COLOURS,
        items_shown=ITEMS_SHOWN,
    )


def _section(tables: Tables, benchmark: str, perturbation: str) -> dict[str, Any]:
    own = {
        name: table[(table["benchmark"] == benchmark) & (table["perturbation"] == perturbation)]
        for name, table in tables.items()
    }
    matrix = own["matrix"].merge(
        own["tokens"], how="left", on=["benchmark", "perturbation", "method"]
    )
    return {
        "name": subset_name(benchmark, perturbation),
        "benchmark": benchmark,
        "perturbation": perturbation,
        "shares": dict(zip(own["partition"]["method"], own["partition"]["share"], strict=True)),
        "leader": _leader(own["partition"]),
        "official_differs": not matrix["score"].round(6).equals(matrix["official_score"].round(6)),
        "categories": {
            category: rows.set_index("method").to_dict("index")
            for category, rows in own["categories"].sort_values("category").groupby("category")
        },
        "matrix": matrix.to_dict("records"),
        **{n: own[n].to_dict("records") for n in SHOWN_WHOLE},
    }


def _leader(partition: pd.DataFrame) -> dict[Any, Any] | None:
    """Give the evidence path with the largest share, if any solves an item first."""
    paths = partition[~partition["method"].isin(["P0", UNSOLVED]) & (partition["share"] > 0)]
    return None if paths.empty else paths.loc[paths["share"].idxmax()].to_dict()
