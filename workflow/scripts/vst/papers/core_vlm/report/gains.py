"""Compare a loop with its first answers, which are the single pass."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vst import wording
from vst.papers.core_vlm.report.attempts import (
    ACTOR,
    COUNTS,
    CRITIC,
    GAIN,
    NO_LOOP,
    Arm,
    Arms,
    Stage,
    by_arm,
    loops_of,
    mean,
    over_first,
)
from vst.papers.core_vlm.report.names import (
    NAME_WIDTH,
    REFINED,
    SINGLE_PASS,
    arm_cells,
    arm_names,
    by_name,
    finish,
)
from vst.records import SOLVED
from vst.report.contents import Plot
from vst.report.display import ATTEMPTS, METHOD, P_HOLM, SCORE, Display, N, cells_of, column, counts
from vst.report.figures import canvas, style
from vst.report.figures.bars import grouped_bars, percent_axis
from vst.results.outcome import Outcome
from vst.results.scores import percent
from vst.stats.grouping import BY_METHOD, SUBSET, Row, bounded
from vst.stats.intervals import estimate
from vst.stats.paired import DIFFERENCE as DIFFERENCE_COLUMNS
from vst.stats.paired import corrected, summarise
from vst.stats.terms import HIGHER, LOWER
from vst.wording import MISSING, count, listing, number, signed, subset_name, whole

NO_GAINS = "No refinement: the study has no `refine` or `swapped` with graded first answers."
STAGE_COLOURS = {SINGLE_PASS: style.PLACEBO, REFINED: style.ACCENT}
# The arms that would gain as much if the dialogue itself did nothing.
CONTROLS = ("brief", "chain_of_thought", "critic_alone")
SHORTER = 0.75  # if answers shrink below this share of their length, the report warns


# The gain


def gains(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    columns = [
        "actor_model",
        "critic_model",
        "n",
        "images",
        *bounded("first"),
        *bounded("score"),
        *DIFFERENCE_COLUMNS,
        "first_words",
        "words",
        "ungraded",
    ]
    return corrected(by_arm(attempts, loops_of(arms), _gain, columns), SUBSET)


def _gain(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    paired = over_first(rows)
    gain = summarise(paired)
    yield gain.row() | {
        **estimate(paired, "baseline").beside("first"),
        **estimate(paired, "value").beside("score"),
        "first_words": mean(rows["first_words"]),
        "words": mean(rows["words"]),
        "ungraded": rows["id"].nunique() - gain.n,
    }


GAINS = Display(
    "Single pass against refinement",
    "The single pass is the loop's first answer. The interval is that of the paired "
    "difference. Words are the mean length of an answer.",
    cells_of(
        "refinement",
        METHOD,
        ACTOR,
        CRITIC,
        N,
        column("Single pass", "first"),
        column("Refined", "score"),
        *GAIN,
        P_HOLM,
        column("Words before", "first_words"),
        column("Words after", "words"),
    ),
    words=4,
    if_empty=NO_LOOP,
)


def draw_gains(outcome: Outcome) -> Figure:
    table = outcome["refinement"].dropna(subset="score")
    if table.empty:
        return canvas.empty(NO_GAINS)
    return draw_pairs(outcome, table, "score", "Score")


def draw_pairs(
    outcome: Outcome, table: pd.DataFrame, final: str, label: str, *within: str
) -> Figure:
    """Draw each loop's `first` and `final` value, with their intervals and their `difference`."""
    table = by_name(outcome, table, only_loops=True)
    loops = list(table.index.unique())
    subsets = canvas.subsets(table, *within)

    def stages(rows: pd.DataFrame, end: str = "") -> pd.DataFrame:
        return pd.DataFrame({SINGLE_PASS: rows[f"first{end}"], REFINED: rows[final + end]}, loops)

    figure, grid = canvas.panels(list(subsets), 0.33 * len(loops) + 0.1, side=0.8)
    for axes, rows in zip(grid, subsets.values(), strict=True):
        grouped_bars(axes, stages(rows), STAGE_COLOURS, stages(rows, "_low"), stages(rows, "_high"))
        canvas.name_rows(axes, loops, NAME_WIDTH)
        percent_axis(axes)
        # A rescaled BERTScore can lie below 0.
        axes.set_xlim(
            min(0, table[["first", "first_low", final, f"{final}_low"]].min(axis=None)), 135
        )
        axes.set_xticks([0, 50, 100])
        gains = [signed(gain) for gain in rows["difference"].reindex(loops)]
        canvas.side_column(axes, dict(enumerate(gains)), "Gain")
    canvas.label_x(grid, label)
    canvas.legend(figure, canvas.swatches(STAGE_COLOURS))
    paired = "Each single pass is that actor's own. The tables have the gain's paired interval."
    return finish(figure, outcome, f"{canvas.interval_note(table, final, f'{final}_low')} {paired}")


GAINS_PLOT = Plot(
    draw_gains, "Each actor's score in a single pass, and after refinement with its critic."
)


def findings(outcome: Outcome) -> list[str]:
    table = outcome["refinement"].merge(outcome["refinement_flips"], on=BY_METHOD)
    contrasts = outcome["refinement_contrasts"]
    return [
        f"{subset_name(*map(str, key))}: "
        + " ".join(_finding(row, contrasts) for row in rows.itertuples())
        for key, rows in table[table["n"] > 0].groupby(SUBSET, sort=False)
    ]


def _finding(row: Any, contrasts: pd.DataFrame) -> str:
    verdict = {HIGHER: "a gain", LOWER: "a loss"}.get(row.verdict, "no clear change")
    sentence = (
        f"With {row.method} the score goes from {number(row.first)} to {number(row.score)}: "
        f"{verdict}, {wording.estimate(row.difference, row.low, row.high, sign=True)}. "
        f"It corrects {count(row.gained, 'answer')} and spoils {row.lost}, and "
        f"the mean answer goes from {number(row.first_words)} to {number(row.words)} words."
    )
    if row.verdict != HIGHER:
        return sentence
    key = [getattr(row, name) for name in BY_METHOD]
    of_loop = contrasts[(contrasts[BY_METHOD] == key).all(axis="columns")]
    controls = of_loop[of_loop["arm"].isin(CONTROLS)]
    if unbeaten := list(controls.loc[controls["verdict"] != HIGHER, "baseline_method"]):
        return f"{sentence} It is not shown to do better than {listing(unbeaten)}."
    if len(controls):
        return f"{sentence} It also does better than {listing(controls['baseline_method'])}."
    return sentence


def cautions(outcome: Outcome) -> list[str]:
    sentences = []
    for row in outcome["refinement"].itertuples():
        where = f"{row.method} on {subset_name(row.benchmark, row.perturbation)}"
        if row.ungraded:
            sentences.append(
                f"For {where}, the judge gave no grade to the first answer of "
                f"{count(row.ungraded, 'item')}. The gain leaves them out, and as all had their "
                "answer changed, it may understate both help and harm."
            )
        if row.difference > 0 and row.words < SHORTER * row.first_words:
            sentences.append(
                f"For {where}, answers shrink from {number(row.first_words)} to "
                f"{number(row.words)} words. A grader that fails a right answer in a sentence "
                "would count that as correction: see the examples, and compare with `brief`."
            )
    return sentences


# What the changes did


def flips(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    columns = ["attempts", "changed", "gained", "lost", "reworded", "discarded", "oracle"]
    return by_arm(attempts, loops_of(arms), _flips, columns)


def _flips(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    rows = rows[rows["id"].isin(over_first(rows)["id"])]
    was_right, is_right = rows["first"] >= SOLVED, rows["score"] >= SOLVED
    changed = rows["changed"].astype(bool)
    yield {
        "attempts": len(rows),
        "changed": changed.sum(),
        "gained": (~was_right & is_right).sum(),
        "lost": (was_right & ~is_right).sum(),
        "reworded": (changed & was_right & is_right).sum(),
        "discarded": (~is_right & (rows["oracle"] >= SOLVED)).sum(),
        "oracle": percent(rows, "oracle") if rows["oracle"].notna().all() else np.nan,
    }


FLIPS = Display(
    "What the changes did",
    f"{COUNTS} Reworded: right before and after. Discarded: a right candidate lost to a wrong "
    "one. The oracle picks each item's best candidate by the reference, so it is an upper "
    "bound and not a result.",
    arm_cells(
        "refinement_flips",
        METHOD,
        ACTOR,
        CRITIC,
        ATTEMPTS,
        *counts(changed="Changed", gained="Wrong to right"),
        *counts(lost="Right to wrong", reworded="Reworded", discarded="Discarded"),
        column("Oracle", "oracle"),
    ),
    words=4,
    if_empty=NO_LOOP,
)


# The gain and the cost of each further round


def rounds(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    """A loop with fewer rounds is the start of one with more, so one run gives them all."""
    columns = [
        "rounds", "n", "images", "score", "difference", "low", "high", "p", "test",
        "calls", "total_tokens", "ratio_to_first",
    ]  # fmt: skip
    return by_arm(attempts, loops_of(arms), _stages, columns)


def _stages(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    values = np.array(list(rows["stages"]), dtype=float).swapaxes(0, 1)
    stages = [pd.DataFrame(each, rows.index, Stage._fields) for each in values]
    # Until there is a second candidate the gain is exactly 0, and has no interval.
    first_choice = 1 if arm.options and arm.options.samples > 1 else 2
    # Compare the stages on the same items: those that have a score at every stage.
    scores = pd.concat([stage["score"] for stage in stages], axis="columns")
    first = rows["first"].where(scores.notna().all(axis="columns"))
    for place, stage in enumerate(stages):
        paired = over_first(rows.assign(score=stage["score"], first=first))
        row: Row = {"n": paired["id"].nunique(), "difference": percent(paired, "difference")}
        if place >= first_choice:
            row = summarise(paired).row()
        tokens, first_tokens = (mean(each["total_tokens"]) for each in (stage, stages[0]))
        yield row | {
            "rounds": place - 1 if place else np.nan,  # none for the first answer alone
            "score": percent(paired, "value"),
            "calls": mean(stage["calls"]),
            "total_tokens": tokens,
            "ratio_to_first": tokens / (first_tokens or np.nan),
        }


ROUNDS = Display(
    "Gain and cost by the number of rounds",
    "What the loop gives if that many revisions are allowed. With 0 the critic only scores. "
    "Calls and tokens are means per item.",
    cells_of(
        "refinement_rounds",
        METHOD,
        column("Rounds", "rounds", lambda rounds: whole(rounds).replace(MISSING, "single pass")),
        N,
        SCORE,
        *GAIN,
        column("Calls", "calls"),
        *counts(total_tokens="Tokens"),
        column("Times the single pass", "ratio_to_first"),
    ),
    words=3,
    if_empty=NO_LOOP,
)


def draw_rounds(outcome: Outcome) -> Figure:
    table = outcome["refinement_rounds"].dropna(subset="score")
    if table.empty:
        return canvas.empty(NO_GAINS)
    table = table.rename(columns={"total_tokens": "tokens"})
    cost = "tokens" if table["tokens"].notna().all() else "calls"
    colours = style.colours(table["method"])
    markers = dict(zip(colours, cycle(style.MARKERS)))
    subsets = canvas.subsets(table)
    figure, grid = canvas.panels(list(subsets), 1.7, share=False)
    for axes, rows in zip(grid, subsets.values(), strict=True):
        for method, part in rows.groupby("method", sort=False):
            _draw_loop(axes, part, cost, colours[str(method)], markers[str(method)])
        axes.axhline(0, color=style.MUTED, linewidth=0.7, zorder=1)
        axes.set_xlim(0, 1.18 * rows[cost].max())
        axes.set_ylabel("Gain over the single pass")
        axes.margins(y=0.12)
    canvas.label_x(grid, f"{cost.capitalize()} per item")
    names = arm_names(outcome, only_loops=True)
    finish(figure, outcome)
    canvas.legend(figure, {names[key]: canvas.dot(colours[key], markers[key]) for key in colours})
    intervals = canvas.interval_note(table[table["test"] != ""], "difference")
    words = "Numbers: the revisions allowed. The hollow mark is the single pass."
    uncounted = " A server did not count tokens." if cost == "calls" else ""
    canvas.note(figure, f"{intervals} {words}{uncounted}")
    return figure


def _draw_loop(axes: Axes, rows: pd.DataFrame, cost: str, colour: str, marker: str) -> None:
    gains, staged = rows["difference"], rows.dropna(subset="rounds")
    axes.plot(rows[cost], gains, color=colour, marker=marker)
    axes.plot(rows[cost].iloc[0], 0, color=colour, marker=marker, markerfacecolor="white")
    axes.vlines(staged[cost], staged["low"], staged["high"], color=colour, linewidth=0.6)
    # Rounds that no item used fall on the same point.
    for spot, same in staged.groupby([cost, "difference"]):
        least, most = same["rounds"].min(), same["rounds"].max()
        label = f"{least:.0f}" if least == most else f"{least:.0f}–{most:.0f}"
        axes.annotate(
            label, spot, (3, 3), textcoords="offset points", size=style.SMALL_TYPE, color=colour
        )


ROUNDS_PLOT = Plot(draw_rounds, "The gain of each number of rounds, against its cost per item.")
