"""The words of the comparison with MFCL Vision's paper."""

from vst.analysis.outcome import Outcome
from vst.images.perturbations import OVERALL, PAPER_VARIANTS
from vst.report.display import SYSTEM, Display, N, cells_of, column
from vst.wording import number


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
    return [f"The published models' Overall runs from {spread}. Here, {ours}."] if ours else []


def cautions(outcome: Outcome) -> list[str]:
    sentences = [
        "This run need not match MFCL Vision's published figures: questions and answers were "
        "revised after the paper, the web has changed, the prompts are not the paper's, and it is "
        "not known which scoring rule or step limit gave its table.",
        "Many of MFCL Vision's pictures are third parties'. This page, its figures and a bundle "
        "with images show them: do not publish those without the owners' leave.",
    ]
    if outcome["published_mfcl"][OVERALL].hasnans:
        sentences.append(
            "Overall stands beside the published one only if all eight perturbations ran."
        )
    return sentences


DISPLAYS = {
    "published_mfcl": Display(
        "This run beside MFCL Vision's published table",
        "Accuracy in percent. The rows marked published are from Mao, Bendaraki, Turner and "
        "Chavan, and were not measured here; FC is native mode. Their values fit 251 tasks, "
        "though the paper states 250. The paper's rule is exact match, the release's containment.",
        cells_of(
            "published_mfcl",
            *(*SYSTEM, column("Rule", "rule", str)),
            *(N, column("Overall", OVERALL)),
            *(column(name.replace("_", " "), name) for name in PAPER_VARIANTS),
        ),
        words=3,
    )
}

CAPTIONS: dict[str, str] = {}
