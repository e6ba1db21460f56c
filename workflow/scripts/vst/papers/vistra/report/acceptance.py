"""Accuracy when the model accepts a tool's result directly, and when it verifies it first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from vst.papers.vistra.flowchart import ACCEPTANCES
from vst.papers.vistra.report.rows import (
    MODEL_LABELLED,
    NO_TAGS,
    agent_cells,
    of_agents,
    rate,
    tagged,
)
from vst.report import display
from vst.report.contents import Plot
from vst.report.display import P_HOLM, Column, Display, counts, with_bounds
from vst.report.figures import bars, canvas, style
from vst.report.figures.intervals import APART, interval_plot
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, Row, bounded, table_by
from vst.stats.paired import DIFFERENCE, NO_DIFFERENCE, Difference, corrected
from vst.stats.terms import HIGHER, LOWER
from vst.wording import estimate, number, p_value, whole

COLUMNS = [
    *(*BY_METHOD, "direct_attempts", *bounded("direct_accuracy")),
    *("verified_attempts", *bounded("verified_accuracy"), "left_out", *DIFFERENCE),
    *("direct_unanswered", "verified_unanswered", *bounded("answered_difference"), "answered_p"),
]
LOOKS = {"direct": (style.WARNING, "o", -APART), "verified": (style.ACCENT, "s", APART)}


def table(traces: pd.DataFrame) -> pd.DataFrame:
    return corrected(table_by(traces, BY_METHOD, _acceptances, COLUMNS), family=())


def _acceptances(traces: pd.DataFrame) -> Iterator[Row]:
    if tagged(traces).empty:
        return
    sides = {name: traces[traces["acceptance"] == name] for name in ACCEPTANCES}
    row = gap(sides["direct"], sides["verified"]).row()
    for name, side in sides.items():
        row |= rate(side, side["correct"]).beside(f"{name}_accuracy")
        row[f"{name}_attempts"] = len(side)
        row[f"{name}_unanswered"] = side["answered"].eq(False).sum()
    # Once more, without the traces that never answered.
    answered = gap(*(side[side["answered"]] for side in sides.values()))
    row |= answered.beside("answered_difference") | {"answered_p": answered.p}
    yield row | {"left_out": len(traces) - len(tagged(traces))}


def gap(rows: pd.DataFrame, baseline: pd.DataFrame) -> Difference:
    """Return the accuracy of `rows` minus that of other traces, with Newcombe's interval."""
    from scipy.stats import fisher_exact  # slow to import, and figures do without it

    if rows.empty or baseline.empty:
        return NO_DIFFERENCE
    one, other = (rate(group, group["correct"]) for group in (rows, baseline))
    difference = one.mean - other.mean
    independent = rows["image_hash"].is_unique and baseline["image_hash"].is_unique
    return Difference(
        n=one.n + other.n,
        images=len({*rows["image_hash"], *baseline["image_hash"]}),
        difference=difference,
        low=difference - np.hypot(one.mean - one.low, other.high - other.mean),
        high=difference + np.hypot(one.high - one.mean, other.mean - other.low),
        p=float(fisher_exact([_effective_counts(rows), _effective_counts(baseline)]).pvalue),
        test="Fisher" if independent else "Fisher, Rao-Scott",
    )


def _effective_counts(rows: pd.DataFrame) -> list[int]:
    """Count right and wrong traces, divided by the design effect of images (Rao and Scott)."""
    images = rows["correct"].astype(float).groupby(rows["image_hash"]).agg(["sum", "size"])
    n, mean = len(rows), float(rows["correct"].mean())
    if 0 < mean < 1 and len(images) > 1:
        spread = ((images["sum"] - mean * images["size"]) ** 2).sum()
        effect = max(1.0, spread / (n * mean * (1 - mean)))
    else:  # the correlation within an image is unknown, so count each image once
        effect = n / len(images)
    return [round(n * mean / effect), round(n * (1 - mean) / effect)]


DISPLAY = Display(
    "Accuracy by acceptance",
    "Accuracy after direct and after verified acceptance, and direct minus verified, with 95% "
    "intervals. p is Fisher's, with Holm's correction over the rows. The model chooses when "
    "to verify, so the two groups are different items, and the difference does not show an "
    "effect of verifying. Unanswered counts the direct and the verified traces that ran out of "
    "turns or tokens.",
    agent_cells(
        "trace_acceptance",
        *counts(direct_attempts="Direct"),
        with_bounds("Accuracy", "direct_accuracy"),
        *counts(verified_attempts="Verified"),
        with_bounds("Accuracy", "verified_accuracy"),
        *display.DIFFERENCE,
        P_HOLM,
        *counts(left_out="No valid tags"),
        Column("Unanswered", ("direct_unanswered", "verified_unanswered"), "{} and {}".format),
    ),
    words=2,
    if_empty=NO_TAGS,
)


def _draw(outcome: Outcome) -> Figure:
    gaps = of_agents(outcome, "trace_acceptance")
    if gaps.empty:
        return canvas.empty(NO_TAGS)
    subsets, methods = canvas.subsets(gaps), list(gaps["method"].unique())
    figure, grid = canvas.panels(list(subsets), 0.4 * len(methods), columns=2, side=0.6)
    for axes, rows in zip(grid, subsets.values(), strict=True):
        part = rows.set_index("method").reindex(methods)
        for name, (colour, marker, offset) in LOOKS.items():
            places = np.arange(len(methods)) + offset
            value, low, high = (part[column] for column in bounded(f"{name}_accuracy"))
            interval_plot(axes, places, value, low, high, colour, marker=marker)
        canvas.name_rows(axes, methods, 1.4)
        sizes = part[[f"{name}_attempts" for name in LOOKS]].to_numpy()
        counts = [" and ".join(whole(n) for n in pair) for pair in sizes]
        canvas.side_column(axes, dict(enumerate(counts)), "Traces")
        bars.percent_axis(axes, labelled=False)
    canvas.label_x(grid, "Accuracy (%)")
    entries = {name.capitalize(): canvas.dot(*look[:2]) for name, look in LOOKS.items()}
    canvas.legend(figure, entries)
    sides = (gaps[bounded(f"{name}_accuracy")[:2]] for name in LOOKS)
    drawn = pd.concat(side.set_axis(["accuracy", "low"], axis="columns") for side in sides)
    left_out = f"Traces without valid tags are left out: {gaps['left_out'].sum():,}."
    canvas.note(figure, f"{canvas.interval_note(drawn, 'accuracy')} {MODEL_LABELLED} {left_out}")
    return figure


PLOT = Plot(
    _draw,
    "Accuracy where the model took all targets to be found and checked that with a tool "
    "(verified), and in all other traces (direct), with 95% intervals.",
)


def describe_gap(row: Any) -> str:
    if pd.isna(row["difference"]):
        return ""
    difference = estimate(row["difference"], row["low"], row["high"], sign=True)
    verdict = "" if row["verdict"] in (HIGHER, LOWER) else ", which may be chance"
    return (
        f"Its accuracy is {number(row['direct_accuracy'])} when direct and "
        f"{number(row['verified_accuracy'])} when verified, a difference of {difference}{verdict} "
        f"(p: {p_value(row['p_holm'])})."
    )


def describe_unanswered(row: Any) -> str:
    direct, verified = int(row["direct_unanswered"]), int(row["verified_unanswered"])
    if not direct + verified:
        return ""
    sentence = f"Of the direct traces {direct} never answered, and of the verified ones {verified}"
    if pd.isna(row["answered_difference"]):
        return f"{sentence}."
    difference, low, high = row[bounded("answered_difference")]
    rest = estimate(difference, low, high, sign=True)
    return f"{sentence}; without those the difference is {rest}."
