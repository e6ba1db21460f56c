"""What a report and the terminal say first, drawn from several tables of the profile."""

from collections.abc import Iterator

import pandas as pd

from vst.audit import suspect_keys
from vst.audit.findings import lead, missing_sentence, rule_sentences
from vst.audit.tries import BLIND, CAPTION, OCR, SIGHTED
from vst.audit.verdicts import STOPPED
from vst.papers.vision_stripping.profile import blind, gains, matrix, partition, unsolved
from vst.records import BASE, ORACLE, SOLVED
from vst.report.contents import Layout
from vst.report.display import why_cut_short
from vst.results.outcome import Outcome
from vst.stats.grouping import SUBSET
from vst.wording import count, number, subset_name

# The tables and figures that a study without paths, or without a blind method, does not show.
ABOUT_PATHS = (
    *("partition", "gains", "contrasts", "subset_sizes", "references", "examples"),
    *("unsolved", "truncation"),
)
ABOUT_P0 = ("baselines", "subsets", "verdicts", "luck", "verdict_categories", "label_errors")
# The methods that a study can add to get each kind of evidence.
METHODS_FOR = {BLIND: "P0", OCR: "T0", CAPTION: "V1", SIGHTED: "D1"}


def layout(outcome: Outcome) -> Layout:
    """A study without paths is about its other topics, so then only the scores are shown."""
    if outcome["gains"].empty:  # P0 alone is a baseline, not a chain
        is_blind = not outcome["blind"].empty or BLIND in set(outcome["luck"]["evidence"])
        hidden = ABOUT_PATHS if is_blind else ABOUT_PATHS + ABOUT_P0
        return Layout(title="Scores", hidden=hidden, comes_last=True)
    return Layout(
        page_heading="How much vision does it take?",
        introduction=(
            "In the Vision-Stripping Test, one text-only reasoner answers each item on every "
            "path. The paths differ only in the evidence that it gets about the image. A placebo "
            "is a path with another item's evidence, and shows how much is solved by luck."
        ),
    )


def findings(outcome: Outcome) -> list[str]:
    """Return each benchmark's verdicts and profile. Perturbed images have a separate topic."""
    subsets = outcome["subsets"]
    has_base = subsets["perturbation"].eq(BASE).groupby(subsets["benchmark"]).transform("any")
    shown = subsets[subsets["perturbation"].eq(BASE) | ~has_base]
    return [
        paragraph
        for _, subset in shown.iterrows()
        for paragraph in (*_verdicts(outcome, subset["benchmark"]), _paragraph(outcome, subset))
    ]


def _verdicts(outcome: Outcome, name: str) -> Iterator[str]:
    """Nothing is said where the page shows no verdicts, or where no reply had an answer."""
    luck, suspects, scores = (
        outcome[table][outcome[table]["benchmark"] == name]
        for table in ("luck", "label_errors", "matrix")
    )
    if luck.empty or not scores["ok"].any() or "luck" in layout(outcome).hidden:
        return
    sentences = [
        lead(luck),
        *rule_sentences(luck),
        suspect_keys.sentence(suspects),
        missing_sentence(luck, METHODS_FOR),
    ]
    yield f"{name}: {' '.join(filter(None, sentences))}"


def _paragraph(outcome: Outcome, subset: pd.Series) -> str:
    def rows_of(table: str) -> pd.DataFrame:
        return _of_subset(outcome[table], subset["benchmark"], subset["perturbation"])

    name = subset_name(subset["benchmark"], subset["perturbation"])
    scores = rows_of("matrix")
    shares, gained = rows_of("partition").set_index("method"), rows_of("gains").set_index("method")
    if shares.empty:
        return f"{name}: {matrix.scores_sentence(scores, outcome)}"
    if not subset["n"]:
        return f"{name}: no item has a score on every path, so there is no profile."
    if not scores.set_index("method")["ok"].reindex(shares.index).any():
        return f"{name}: the reasoner gave no usable answer on any path, so there is no profile."

    sentences = [blind.without_image_sentence(shares, rows_of("baselines"))]
    causes = unsolved.sentences(rows_of("unsolved")) if len(gained) else []
    if gained[["gain", "net"]].notna().any(axis=None) or "note" in scores:
        sentences += gains.path_sentences(gained, shares, outcome)
        sentences += [partition.unsolved_sentence(shares), *causes]
    elif len(gained) > 1 or (causes and ORACLE in set(scores["method"])):
        sentences += [partition.unsolved_sentence(shares), *causes]
    elif len(scores) > 1 or not gained.empty:
        # One path with nothing to compare it to is only one more score.
        sentences.append(matrix.scores_sentence(scores, outcome))
    if subset["graded"]:
        sentences.append(f"An item counts as solved at a score of {SOLVED} or more.")
    return f"{name}, {count(subset['n'], 'item')}: {' '.join(sentences)}"


def cautions(outcome: Outcome) -> Iterator[str]:
    if why := why_cut_short(outcome):
        yield (
            f"{why} So they have no score, and no table compares their scores. "
            "For those, run again with chain: all, which pays only for the rest."
        )
    if outcome["luck"]["note"].eq(STOPPED).any():
        yield (
            "Items were repeated only while that could change their verdict. So the scores and "
            "the partition are those of the first repeat."
        )


def summary(outcome: Outcome) -> Iterator[str]:
    """Yield each subset's partition and scores as a small table for the terminal."""
    for (benchmark, perturbation), scores in outcome["matrix"].groupby(SUBSET, sort=False):
        shares = _of_subset(outcome["partition"], benchmark, perturbation).set_index("method")
        rows = {
            "first to solve": shares["share"],
            "with placebo": shares["placebo"],
            "score": scores.set_index("method")["score"],
        }
        table = pd.concat(rows, axis="columns").dropna(how="all", axis="columns")
        table = table.rename(outcome.method_name).rename_axis(None)
        sizes = {*matrix.with_every_item(scores)["n"], *shares["n"]}
        items = count(max(sizes), "item")
        size = items if len(sizes) == 1 else f"{min(sizes):,} to {items}"
        heading = f"{subset_name(benchmark, perturbation)}, % of {size}"
        yield heading if table.empty else f"{heading}\n{table.map(number).to_string()}"


def _of_subset(table: pd.DataFrame, benchmark: str, perturbation: str) -> pd.DataFrame:
    return table[table["benchmark"].eq(benchmark) & table["perturbation"].eq(perturbation)]
