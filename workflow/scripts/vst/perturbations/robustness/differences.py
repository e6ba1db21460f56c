"""How much each perturbation changes each method's score, compared with `base`."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from vst.perturbations.robustness.scores import OVER_PERTURBATIONS, with_models
from vst.records import BASE, SOLVED
from vst.report import display
from vst.report.contents import Plot
from vst.report.display import (
    BENCHMARK,
    METHOD,
    P_HOLM,
    PERTURBATION,
    VERDICT,
    Display,
    N,
    P,
    counts,
    written,
)
from vst.report.figures import canvas, style
from vst.report.figures.panels import difference_panels
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, Row, parts, table_by
from vst.stats.paired import DIFFERENCE, corrected, pairs, summarise
from vst.stats.terms import HIGHER, LOWER
from vst.wording import count, estimate, listing, number

DIFFERENCES = [*BY_METHOD, "n", "base", "score", *DIFFERENCE, "items_gained", "items_lost"]
CHANGES_NAMED = 3


def differences(scores: pd.DataFrame) -> pd.DataFrame:
    table = table_by(scores, OVER_PERTURBATIONS, _from_base, DIFFERENCES)
    return corrected(table, OVER_PERTURBATIONS)


def _from_base(rows: pd.DataFrame) -> Iterator[Row]:
    is_base = rows["perturbation"] == BASE
    if not is_base.any():
        return
    for key, perturbed in parts(rows[~is_base], ["perturbation"]):
        paired = pairs(perturbed, rows[is_base])
        items = paired.groupby("id")[["value", "baseline"]].mean()
        now, before = items["value"] >= SOLVED, items["baseline"] >= SOLVED
        yield {
            **key,
            **summarise(paired).row(),
            "base": 100 * items["baseline"].mean(),
            "score": 100 * items["value"].mean(),
            "items_gained": (now & ~before).sum(),
            "items_lost": (before & ~now).sum(),
        }


DISPLAY = Display(
    "Differences from base",
    "The score under a perturbation minus that on the unchanged image, paired by item. Gained "
    "and lost count the items that only one of the two solves. Holm's correction covers one "
    "method's perturbations on one benchmark and decides the verdict at 0.05; the intervals "
    "are not corrected.",
    lambda outcome: written(
        with_models(outcome, "robustness_differences"),
        *(BENCHMARK, METHOD, PERTURBATION, VERDICT, N, *display.DIFFERENCE),
        *(*counts(items_gained="Gained", items_lost="Lost"), P, P_HOLM),
    ),
    words=4,
    if_empty="A difference needs base and another perturbation of the same items.",
    if_cut_short=display.NO_SCORE,
)


def _draw(outcome: Outcome) -> Figure:
    table = outcome["robustness_differences"]
    if table["difference"].isna().all():
        return canvas.empty("No differences: they need the same items under base and perturbed.")
    table["colour"] = table["method"].map(style.colours(table["method"]))
    table["method"] = with_models(outcome, "robustness_differences")["method"]
    methods = canvas.subsets(table.set_index("perturbation"), "method")
    return difference_panels(methods, f"Score minus {BASE}'s (points)")


PLOT = Plot(
    _draw,
    "Each method's score under a perturbation minus its score on the unchanged image, with paired "
    "95% intervals. A filled mark is significant at 0.05 after Holm's correction.",
)


def findings(outcome: Outcome) -> list[str]:
    sentences = []
    table = with_models(outcome, "robustness_differences").dropna(subset="difference")
    for benchmark, rows in table.groupby("benchmark", sort=False):
        lower = rows[rows["verdict"] == LOWER].sort_values("difference", kind="stable")
        if len(lower):
            which = "The largest losses are" if len(lower) > 1 else "The loss is"
            sentences.append(
                f"On {benchmark}, a perturbation clearly lowers the score in {len(lower)} of "
                f"{count(len(rows), 'comparison')} with base. {which} {_changes(lower)}."
            )
        else:
            sentences.append(
                f"On {benchmark}, no perturbation clearly lowers a score. The intervals "
                f"allow losses of up to {number(max(0, -rows['low'].min()))} points."
                if rows["low"].notna().any()
                else f"On {benchmark}, there are too few images to compare the perturbations."
            )
        if len(higher := rows[rows["verdict"] == HIGHER]):
            sentences.append(
                f"On {benchmark}, scores clearly above base's include {_changes(higher)}."
            )
    if paths := outcome.cut_short():
        sentences.append(f"It takes chain: all to compare the perturbations on {listing(paths)}.")
    return sentences


def _changes(rows: pd.DataFrame) -> str:
    return listing(
        f"{row.method} under {row.perturbation} "
        f"({estimate(row.difference, row.low, row.high, sign=True)})"
        for row in rows.head(CHANGES_NAMED).itertuples()
    )


def cautions(outcome: Outcome) -> list[str]:
    if outcome["robustness_differences"].empty:
        return ["No method ran under base too, so no perturbation is compared with it."]
    return []
