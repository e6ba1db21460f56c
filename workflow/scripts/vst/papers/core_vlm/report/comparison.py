"""Compare the arms: their scores, overall and by group, and the faults that a judge finds."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.core_vlm.answer_faults import FAULTS
from vst.papers.core_vlm.report.attempts import (
    ACTOR,
    CRITIC,
    MODELS,
    Arm,
    Arms,
    arms_of,
    by_arm,
    mean,
    over_first,
)
from vst.papers.core_vlm.report.names import NAME_WIDTH, WORDS, arm_cells, by_name, finish, in_words
from vst.report.contents import Plot
from vst.report.display import (
    DIFFERENCE,
    GROUP,
    METHOD,
    P_HOLM,
    SCORE,
    Display,
    N,
    bounds,
    cells_of,
    column,
    counts,
    with_bounds,
)
from vst.report.figures import canvas, style
from vst.report.figures.panels import bar_panels, heat_panels
from vst.results.outcome import Outcome
from vst.results.scores import percent
from vst.stats.grouping import BY_METHOD, SUBSET, Row, bounded, groups, table_by
from vst.stats.intervals import estimate
from vst.stats.paired import DIFFERENCE as DIFFERENCE_COLUMNS
from vst.stats.paired import corrected, difference, summarise
from vst.wording import facet_name, number, signed

NO_ANSWER = ["unparsed", "truncated", "abstained"]
ARMS_ABREAST = 7  # in a heat map; the names of more would not fit


# Scores


def scores(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    columns = ["arm", "actor_model", "critic_model", "n", "score", "low", "high", "words"]
    return by_arm(attempts, arms, _scores, [*columns, "total_tokens", *NO_ANSWER])


def _scores(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    yield estimate(rows).row("score") | {
        "arm": arm.method,
        "words": mean(rows["words"]),
        "total_tokens": mean(rows["total_tokens"]),
        **{status: rows["status"].eq(status).sum() for status in NO_ANSWER},
    }


SCORES = Display(
    "The arms side by side",
    "The actor is the model that answers in that arm. Words are the mean length of an answer, "
    "and tokens are an item's input and output over all its calls.",
    cells_of(
        "refinement_arms",
        METHOD,
        ACTOR,
        CRITIC,
        N,
        SCORE,
        bounds(),
        column("Words", "words"),
        *counts(total_tokens="Tokens", unparsed="Unparsed", truncated="Truncated"),
    ),
    words=4,
)


def draw_scores(outcome: Outcome) -> Figure:
    table = outcome["refinement_arms"]
    if table.empty:
        return canvas.empty("No arm has a score.")
    table["beside"] = table["score"].map(number) + " (" + table["words"].map(number) + ")"
    subsets = canvas.subsets(by_name(outcome, table.assign(colour=style.ACCENT)))
    figure, _ = bar_panels(subsets, "score", "Score", name_width=NAME_WIDTH)
    return finish(figure, outcome, "In brackets: the mean number of words in an answer.")


SCORES_PLOT = Plot(
    draw_scores,
    "The score of each arm, and the length of its answers. The brief actor and the critic "
    "alone show what can be reached without a dialogue.",
)


# Refinement against each other arm


def contrasts(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    def rows(subset: pd.DataFrame) -> Iterator[Row]:
        for loop in arms.values():
            for other in filter(loop.is_compared_with, arms.values()):
                ours, theirs = (subset[subset["method"] == arm.label] for arm in (loop, other))
                names = {"method": loop.label, "baseline_method": other.label, "arm": other.method}
                yield names | loop.models | difference(ours, theirs).row()

    columns = [*BY_METHOD, "baseline_method", "arm", "n", "images", *DIFFERENCE_COLUMNS, *MODELS]
    return corrected(table_by(attempts, SUBSET, rows, columns), SUBSET)


CONTRASTS = Display(
    "Refinement against each other arm",
    "Paired differences in score, from the arms of the same actor and from its critic alone. If "
    "refinement does not beat the brief actor or the critic alone, one call would have done as "
    "well.",
    arm_cells(
        "refinement_contrasts",
        METHOD,
        ACTOR,
        column("Minus", "baseline_method", str),
        N,
        *DIFFERENCE,
        P_HOLM,
    ),
    words=4,
    if_empty="The study has no `refine` with another arm of the same models.",
)


# Scores by category, and by each facet of a benchmark, such as question type and skill


def by_group(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    columns = ["facet", "group", "n", "score", "low", "high", "first", *bounded("difference")]
    return by_arm(attempts, arms, _groups, columns)


def _groups(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    for key, part in groups(rows):
        row = key | estimate(part).row("score")
        if arm.options:
            paired = over_first(part)
            row |= {"first": percent(paired, "baseline"), **summarise(paired).beside("difference")}
        yield row


GROUPS = Display(
    "Scores by category, question type and skill",
    "A loop's gain is over its first answers. The intervals are not corrected for the "
    "number of groups.",
    cells_of(
        "refinement_groups",
        METHOD,
        *GROUP,
        N,
        SCORE,
        bounds(),
        column("Gain", "difference", signed),
        bounds("difference_"),
    ),
    words=4,
    if_empty="The items have no category, question type or skill.",
)


def draw_groups(outcome: Outcome) -> Figure:
    table = outcome["refinement_groups"]
    if table.empty:
        return canvas.empty("No groups: the items have no category, question type or skill.")
    arms = arms_of(outcome.manifest)
    names = {label: f"{in_words(arm)} ({label})" for label, arm in arms.items()}
    names |= {label: words for label, words in WORDS.items() if label in arms}
    table["method"] = table["method"].map(names)
    methods = list(table["method"].unique())
    table["by"] = "by " + table["facet"].map(facet_name)
    scores = {}
    for start in range(0, len(methods), ARMS_ABREAST):
        for name, rows in canvas.subsets(table, "by").items():
            title = f"{name}, arms from {start + 1} on" if start else name
            scores[title] = _group_scores(rows, methods[start : start + ARMS_ABREAST])
    figure, _ = heat_panels(scores, name_width=2.3, row_height=0.15)
    figure.set_figheight(figure.get_figheight() + 0.3 * len(scores))  # for the arms' names
    note = "Scores, with each group's items in brackets. Small groups are noisy."
    return finish(figure, outcome, note)


def _group_scores(rows: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    names = rows["group"] + " (" + rows.groupby("group")["n"].transform("max").astype(str) + ")"
    return rows.assign(name=names).pivot(index="name", columns="method", values="score")[methods]


GROUPS_PLOT = Plot(draw_groups, "Each arm's score by category, question type and skill.")


# The faults that a judge finds


def faults(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    rates = [name for fault in FAULTS for name in bounded(f"{fault}_rate")]
    return by_arm(attempts, arms, _faults, ["valid", "invalid", *rates])


def _faults(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    if not rows["is_judged"].any():
        return
    valid = rows[rows["faults"].notna()]
    row: Row = {"valid": len(valid), "invalid": len(rows) - len(valid)}
    for fault in FAULTS:
        rate = estimate(valid.assign(has=[fault in found for found in valid["faults"]]), "has")
        row |= rate.beside(f"{fault}_rate")
    yield row


ANSWER_FAULTS = Display(
    "Irrelevant, incomplete and hallucinated answers",
    "Model-labelled by the judge, which sees the image and the references. Rates are percent "
    "of its valid replies, with 95% intervals. An answer can have several faults.",
    arm_cells(
        "answer_faults",
        METHOD,
        ACTOR,
        CRITIC,
        *counts(valid="Valid", invalid="Invalid"),
        *(with_bounds(fault.capitalize(), f"{fault}_rate") for fault in FAULTS),
    ),
    words=4,
    if_empty="These rates need a model named `judge`.",
)


def draw_faults(outcome: Outcome) -> Figure:
    table = by_name(outcome, outcome["answer_faults"].assign(colour=style.WARNING))
    if table.empty:
        return canvas.empty("No faults were labelled: they need a model named `judge`.")
    rates = pd.concat(
        table.rename(
            columns=dict(zip(bounded(f"{fault}_rate"), ["rate", "low", "high"], strict=True))
        ).assign(fault=fault)
        for fault in reversed(FAULTS)
    )
    figure, _ = bar_panels(
        canvas.subsets(rates, "fault"), "rate", "Percent of answers", "valid", NAME_WIDTH
    )
    return finish(figure, outcome, "Model-labelled by the judge.")


FAULTS_PLOT = Plot(draw_faults, "How often the judge finds each fault in each arm's answers.")
