"""How the loops ran: why they ended, and how well the critic judged."""

from collections.abc import Iterator

import pandas as pd

from vst.papers.core_vlm.candidates import ENDINGS
from vst.papers.core_vlm.report.attempts import (
    ACTOR,
    COUNTS,
    CRITIC,
    NO_LOOP,
    Arm,
    Arms,
    by_arm,
    loops_of,
    mean,
)
from vst.papers.core_vlm.report.names import arm_cells
from vst.records import SOLVED
from vst.report.display import (
    ATTEMPTS,
    METHOD,
    Display,
    column,
    counts,
    with_bounds,
)
from vst.results.outcome import Outcome
from vst.stats.grouping import Row, bounded
from vst.stats.intervals import estimate

MALFORMED_SHARE = 0.05  # if more of a critic's replies are malformed, the report warns


# Why the loops ended


def endings(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    columns = ["attempts", *ENDINGS, "revised", "fallbacks", *bounded("fallback_rate")]
    return by_arm(attempts, loops_of(arms), _endings, columns)


def _endings(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    yield {
        "attempts": len(rows),
        **{ending: rows["ending"].eq(ending).sum() for ending in ENDINGS},
        "revised": rows["revised"].astype(bool).sum(),
        "fallbacks": rows["fallback"].astype(bool).sum(),
        **estimate(rows, "fallback").beside("fallback_rate"),
    }


LOOP_ENDINGS = Display(
    "How the loops ended",
    f"{COUNTS} A fallback returns the actor's original answer, although the critic had "
    "corrected it. Its rate is of all attempts, with a 95% interval.",
    arm_cells(
        "refinement_endings",
        METHOD,
        ACTOR,
        CRITIC,
        ATTEMPTS,
        *counts(accepted="Accepted", converged="Converged", out_of_rounds="Out of rounds"),
        *counts(no_correction="No correction", malformed="Malformed", revised="Revised"),
        with_bounds("Fallback %", "fallback_rate"),
    ),
    words=4,
    if_empty=NO_LOOP,
)


# How well the critic judged


def critics(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    columns = [
        "critic_model", "critiques", "malformed", "contradictory",
        "right", "right_accepted_rate", "wrong", "wrong_accepted_rate",
    ]  # fmt: skip
    return by_arm(attempts, loops_of(arms), _critic, columns)


def _critic(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    assert arm.options
    rated = rows.dropna(subset=["first", "first_rating"])
    is_right, is_accepted = rated["first"] >= SOLVED, rated["first_rating"] >= arm.options.threshold
    yield {
        "critiques": rows["critic_calls"].sum(),
        "malformed": int(rows["malformed"].sum()),
        "contradictory": int(rows["contradictory"].sum()),
        "right": is_right.sum(),
        "right_accepted_rate": 100 * mean(is_accepted[is_right]),
        "wrong": (~is_right).sum(),
        "wrong_accepted_rate": 100 * mean(is_accepted[~is_right]),
    }


CRITICS = Display(
    "How well the critic separates right from wrong",
    "How many right and wrong first answers the critic scored, and the share of each that "
    "reached the threshold. A malformed critique gives no score. In a contradictory one the "
    "score goes against the verdict, and decides.",
    arm_cells(
        "refinement_critics",
        METHOD,
        ACTOR,
        CRITIC,
        *counts(critiques="Critiques", malformed="Malformed"),
        *counts(contradictory="Contradictory", right="Right"),
        column("Accepted %", "right_accepted_rate"),
        *counts(wrong="Wrong"),
        column("Accepted %", "wrong_accepted_rate"),
    ),
    words=4,
    if_empty=NO_LOOP,
)


def cautions(outcome: Outcome) -> list[str]:
    sentences = []
    critics = outcome["refinement_critics"].groupby("method", sort=False)
    if len(critics) and outcome.manifest and outcome.manifest.code.get("vst") == "0.1.0":
        sentences.append(
            "The fallback rates may be too low: vst 0.1.0, which made this run, counted only "
            "attempts in which a revision was scored."
        )
    for method, sums in critics[["critiques", "malformed", "contradictory"]].sum().iterrows():
        if sums["malformed"] > MALFORMED_SHARE * sums["critiques"]:
            sentences.append(
                f"In {method}, {sums['malformed']:,} of the critic's {sums['critiques']:,} replies "
                "gave no usable verdict or score, so those answers could not be refined. Use a "
                "critic that follows the format, or raise its max_tokens."
            )
        if sums["contradictory"]:
            sentences.append(
                f"In {method}, the score went against the verdict in {sums['contradictory']:,} of "
                f"the critic's {sums['critiques']:,} replies. The score decided, so an answer that "
                "it rejected may count as accepted, or the reverse. If it scores its "
                "confidence, give it a `critic` prompt without the Score line."
            )
    return sentences
