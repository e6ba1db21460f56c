"""Compare this run's scores on MFCL Vision with the table in its paper."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from vst.perturbations import OVERALL, PAPER_VARIANTS
from vst.perturbations.robustness.scores import heading
from vst.report.contents import Contents
from vst.report.display import SYSTEM, Display, N, column, written
from vst.results.entries import benchmarks_of, built_in, methods_of
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.scores import ordered, percent, without_errors
from vst.stats.grouping import Row, parts
from vst.wording import number

PUBLISHED = Path(__file__).with_name("published_accuracy.csv")
COLUMNS = ["source", "benchmark", "method", "model", "rule", "n", OVERALL, *PAPER_VARIANTS]
RULES = {"score": "the paper's", "official_score": "the release's"}
MODES = {"native": "FC", "prompt": "Prompt", "guided": "guided"}


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    published = pd.read_csv(PUBLISHED).assign(source="published")
    rows = [*_this_run(run), *published.to_dict("records")]
    return {"published_mfcl": pd.DataFrame(rows, columns=COLUMNS)}


def _this_run(run: Run) -> Iterator[Row]:
    """Yield a row for each scoring rule, as the paper and its release differ."""
    agents, settings = methods_of(run.manifest, "search"), benchmarks_of(run.manifest)
    names = [
        n for n in built_in(run.manifest, "mfcl") if settings[n].get("grader") in (None, "mfcl")
    ]
    scores = without_errors(ordered(run))
    scores = scores[scores["benchmark"].isin(names) & scores["method"].isin(agents)]
    for key, rows in parts(scores, ["benchmark", "method"]):
        model = agents[key["method"]].model_name("vlm")
        about = key | {"source": "this run", "model": model, "n": rows["id"].nunique()}
        for scored, rule in RULES.items():
            means = {
                name: percent(rows[rows["perturbation"] == name], scored) for name in PAPER_VARIANTS
            }
            yield about | means | {"rule": rule, OVERALL: sum(means.values()) / len(means)}


def findings(outcome: Outcome) -> list[str]:
    table = outcome["published_mfcl"].dropna(subset=OVERALL)
    published = table.loc[table["source"] == "published", OVERALL]
    keys = ["benchmark", "method", "model"]
    systems = table[table["source"] != "published"].groupby(keys, sort=False)
    ours = "; ".join(
        f"{model} ({method} on {benchmark}) has "
        + " and ".join(f"{number(row.overall)} by {row.rule} rule" for row in rows.itertuples())
        for (benchmark, method, model), rows in systems
    )
    spread = f"{number(published.min())} to {number(published.max())}"
    return [f"The published models' Overall ranges from {spread}. Here, {ours}."] if ours else []


def cautions(outcome: Outcome) -> list[str]:
    sentences = [
        "This run need not match MFCL Vision's published figures: questions and answers were "
        "revised after the paper, the web has changed, the prompts are in our own words, and the "
        "paper names no search engine or step limit.",
        "Many of MFCL Vision's pictures are third parties'. This page, its figures and a bundle "
        "with images show them: do not publish those without permission.",
    ]
    if outcome["published_mfcl"][OVERALL].hasnans:
        sentences.append(
            "Overall is shown only for a method that ran on all eight of the paper's variants."
        )
    return sentences


def _cells(outcome: Outcome) -> pd.DataFrame:
    """As in the paper, the best model comes first, and each is named with its mode."""
    table = outcome["published_mfcl"]
    agents = methods_of(outcome.manifest, "search")
    modes = {label: f" ({MODES[agent.settings['mode']]})" for label, agent in agents.items()}
    table["model"] += [modes.get(label, "") for label in table["method"]]
    blocks = table.groupby(["source", "benchmark", "rule"], sort=False).ngroup()
    table = table.assign(block=blocks).sort_values(["block", OVERALL], ascending=[True, False])
    variants = (column(heading(name), name) for name in (OVERALL, *PAPER_VARIANTS))
    return written(table, *SYSTEM, column("Rule", "rule", str), N, *variants)


DISPLAYS = {
    "published_mfcl": Display(
        "This run beside MFCL Vision's published table",
        "Accuracy in percent. The rows marked published are Table 1 of Mao, Bendaraki, Turner and "
        "Chavan, and were not measured here; FC is native mode. Their values fit 251 tasks, "
        "though the paper states 250. The paper's rule is exact match. By the release's "
        "rule, the answer need only contain the key.",
        _cells,
        words=3,
    )
}


CONTENTS = Contents(tabulate, DISPLAYS, findings=findings, cautions=cautions)
