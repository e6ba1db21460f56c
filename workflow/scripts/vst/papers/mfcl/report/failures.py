"""How the agents failed: by failure mode, and by the five error types of the paper's Figure 14."""

from collections.abc import Iterator, Sequence

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.mfcl.failure_modes import (
    ASKS_BACK,
    BY_JUDGE,
    BY_RULE,
    GUESSES,
    OCR_COLLAPSE,
    QUERY_TEXT,
    REFUSES,
)
from vst.papers.mfcl.report.attempts import AGENT, MODEL, NAME_WIDTH, with_agents
from vst.papers.mfcl.search import FIRST_PROTOCOL, PROTOCOL
from vst.records import Label
from vst.report.contents import Plot
from vst.report.display import ATTEMPTS, BENCHMARK, Display, column, counts, side_by_side, written
from vst.report.figures import canvas, style
from vst.report.figures.bars import stack
from vst.report.figures.panels import bar_panels
from vst.results.outcome import Outcome
from vst.stats.grouping import ATTEMPT, Row, table_by
from vst.wording import count, listing, whole

MODES = tuple(dict.fromkeys([*BY_RULE, *BY_JUDGE]))
NO_MODE, UNUSABLE = "none_found", "judge_unusable"
# In the paper's order. It numbers the three modes of the last as 1A, 1B and 1C.
ERROR_TYPES = {
    "avoiding_tool_use": (REFUSES, ASKS_BACK, GUESSES),
    QUERY_TEXT: (QUERY_TEXT,),
    OCR_COLLAPSE: (OCR_COLLAPSE,),
    "poor_keyword_selection": ("poor_keyword_selection",),
    "visual_reasoning": ("visual_reasoning_error", "subset_confusion", "myopia"),
}
FREQUENCY = ["by", "attempts", "of", "rate"]
FOUND_BY = {"rule": "rule", "judge": "model-labelled", "either": "rule or model-labelled"}
COLOURS = {"rule": style.ACCENT, "judge": "#E69F00", "either": "#009E73"}
NO_FAILURE = "No search attempt failed."
EARLIER = (
    f"These attempts are from vst {FIRST_PROTOCOL}. Its prompt told the model to search and that "
    "the tool sees no image, and it defined the failure modes more narrowly, first-hop bias above "
    "all. Do not compare them with a later run's."
)


def tables(failed: pd.DataFrame) -> dict[str, pd.DataFrame]:
    listed = failed[[*ATTEMPT, "status", "parsed", "searches"]]
    return {
        "failure_modes": table_by(
            failed, [*AGENT, PROTOCOL], _modes, [*AGENT, "mode", *FREQUENCY, PROTOCOL]
        ),
        "error_types": table_by(failed, AGENT, _types, [*AGENT, "type", *FREQUENCY, "share"]),
        "failures": listed.assign(modes=failed["labels"].map(_listed), protocol=failed[PROTOCOL]),
    }


def modes_in(labels: Sequence[Label]) -> set[str]:
    return {mode for label in labels for mode in label.values}


def _listed(labels: Sequence[Label]) -> str:
    modes = (mode for label in labels for mode in (label.values if label.valid else [UNUSABLE]))
    return " ".join(dict.fromkeys(modes))


def _verdicts(failed: pd.DataFrame) -> list[Label]:
    return [label for labels in failed["labels"] for label in labels if label.by == "judge"]


def _modes(failed: pd.DataFrame) -> Iterator[Row]:
    verdicts = _verdicts(failed)
    for mode in MODES if verdicts else BY_RULE:
        yield {"mode": mode} | _frequency(failed, [mode])
    without_mode = sum(not modes_in(labels) for labels in failed["labels"])
    yield {"mode": NO_MODE} | _rate("", without_mode, len(failed))
    if unusable := sum(not label.valid for label in verdicts):
        yield {"mode": UNUSABLE} | _rate("", unusable, len(verdicts))


def _types(failed: pd.DataFrame) -> Iterator[Row]:
    rows = [_frequency(failed, modes) for modes in ERROR_TYPES.values()]
    total = sum(row["rate"] or 0 for row in rows)
    for name, row in zip(ERROR_TYPES, rows, strict=True):
        share = 100 * row["rate"] / total if total and row["of"] else None
        yield row | {"type": name, "share": share}


def _frequency(failed: pd.DataFrame, modes: Sequence[str]) -> Row:
    """Count the attempts with any of the modes. A judge's are counted where its reply is usable."""
    judged = [
        labels
        for labels in failed["labels"]
        if any(label.by == "judge" and label.valid for label in labels)
    ]
    if modes[0] not in BY_RULE:
        by = "judge"
    elif modes[0] in BY_JUDGE and judged and FIRST_PROTOCOL not in {*failed[PROTOCOL]}:
        by = "either"
    else:
        by = "rule"
    among = list(failed["labels"]) if by == "rule" else judged
    return _rate(by, sum(not modes_in(labels).isdisjoint(modes) for labels in among), len(among))


def _rate(by: str, attempts: int, of: int) -> Row:
    return {"by": by, "attempts": attempts, "of": of, "rate": 100 * attempts / of if of else None}


def mode_name(mode: str) -> str:
    words = mode.replace("no_search_", "no search: ").replace("_", " ").capitalize()
    return words.replace("Ocr", "OCR").replace("Over r", "Over-r").replace("First h", "First-h")


def _is_earlier(outcome: Outcome) -> bool:
    """The tables that the first release stored have no column for the protocol."""
    table = outcome["failure_modes"]
    return FIRST_PROTOCOL in {*table.get(PROTOCOL, [FIRST_PROTOCOL] * len(table))}


def with_protocol(outcome: Outcome, name: str) -> pd.DataFrame:
    """Mark the agents of the first release, so that no table or figure passes for today's."""
    table = with_agents(outcome, name)
    if _is_earlier(outcome):
        table["agent"] = [f"{agent}, by vst {FIRST_PROTOCOL}" for agent in table["agent"]]
    return table


FAILURE_MODES = Display(
    "Failure modes",
    "The failed attempts that show each mode, over all perturbations. An attempt may show "
    "several. Model-labelled modes are a judge's opinion, and are counted among the attempts "
    "on which its reply could be used.",
    lambda outcome: written(
        with_protocol(outcome, "failure_modes"),
        BENCHMARK,
        MODEL,
        column("Mode", "mode", mode_name),
        column("Found by", "by", lambda by: FOUND_BY.get(by, "")),
        ATTEMPTS,
        *counts(of="Of"),
        column("%", "rate"),
    ),
    words=4,
    if_empty=NO_FAILURE,
)


def _draw_modes(outcome: Outcome) -> Figure:
    table = with_protocol(outcome, "failure_modes")
    if table.empty:
        return canvas.empty(NO_FAILURE)
    table["colour"] = table["by"].map(COLOURS).fillna(style.PLACEBO)
    agents = canvas.subsets(table.set_index(table["mode"].map(mode_name)), "agent")
    figure, _ = bar_panels(agents, "rate", "Failed attempts (%)", "of", NAME_WIDTH)
    shown = {by: colour for by, colour in COLOURS.items() if by in {*table["by"]}}
    canvas.legend(figure, canvas.swatches(shown, lambda by: FOUND_BY[by].capitalize()))
    canvas.note(figure, "All perturbations together. An attempt may show several modes.")
    return figure


FAILURE_MODES_PLOT = Plot(
    _draw_modes,
    "The percentage of each agent's failed attempts that show each failure mode, as found by "
    "rule or labelled by a judge model.",
)


def _type_cells(outcome: Outcome) -> pd.DataFrame:
    headings = {name: mode_name(name) for name in ERROR_TYPES}
    table = with_protocol(outcome, "error_types")
    # A model's first row is found by rule, and so counts all its failed attempts.
    wide, columns = side_by_side(table, ["benchmark", "method"], "type", headings, ["rate"])
    return written(wide, BENCHMARK, MODEL, *counts(of="Failed"), *columns)


ERROR_TYPES_DISPLAY = Display(
    "Error types by model",
    "The percentage of each model's failed attempts, over all perturbations, that show each of "
    "MFCL Vision's five error types. An attempt may show several. The first type is found by "
    "rule. The last two are model-labelled, and need a judge, which also adds to what rules find "
    "of the second and third. Where it labels, only attempts with a usable reply from it count. "
    "Visual reasoning includes subset confusion and myopia.",
    _type_cells,
    words=2,
    if_empty=NO_FAILURE,
)


def _draw_types(outcome: Outcome) -> Figure:
    table = with_protocol(outcome, "error_types")
    if table.empty:
        return canvas.empty(NO_FAILURE)
    benchmarks, colours = canvas.subsets(table), style.colours(ERROR_TYPES)
    height = canvas.rows_height(list(table["agent"].unique()), NAME_WIDTH, least=0.24)
    figure, grid = canvas.panels(list(benchmarks), height, columns=1, share=False)
    figure.set_figwidth(style.PAGE)
    for axes, rows in zip(grid, benchmarks.values(), strict=True):
        failed = rows.groupby("agent", sort=False)["of"].max()
        shares = rows.pivot(index="agent", columns="type", values="share")
        stack(axes, shares.loc[failed.index, [*ERROR_TYPES]].reset_index(drop=True), colours, 4)
        canvas.name_rows(axes, list(failed.index), NAME_WIDTH)
        canvas.side_column(axes, dict(enumerate(map(whole, failed))), "Failed", striped=False)
    canvas.label_x(grid, "Share of the errors found (%)")
    canvas.legend(figure, canvas.swatches(colours, mode_name))
    canvas.note(figure, "All perturbations together. An attempt may show several types, or none.")
    if len(unjudged := table.loc[table["of"] == 0, "agent"].unique()):
        canvas.note(figure, f"The last two need a judge's labels; none for {listing(unjudged)}.")
    else:
        canvas.note(figure, "All types but the first are wholly or partly model-labelled.")
    return figure


ERROR_TYPES_PLOT = Plot(
    _draw_types,
    "How each model's errors divide among MFCL Vision's five types: the table's rates, scaled to "
    "add up to 100.",
)


def most_common(outcome: Outcome, benchmark: str) -> str:
    modes = outcome["failure_modes"]
    is_found = modes["by"].isin(FOUND_BY) & (modes["attempts"] > 0)
    modes = modes[is_found & (modes["benchmark"] == benchmark)]
    tops = modes.sort_values("rate", ascending=False, kind="stable").drop_duplicates("method")
    named = listing(
        f"“{mode_name(row['mode'])}” for {row['method']} ({row['attempts']:,} of {row['of']:,}"
        + (")" if row["by"] == "rule" else f", {FOUND_BY[row['by']]})")
        for row in tops.to_dict("records")
    )
    return named and f" Over all perturbations, the most common failure mode is {named}."


def cautions(outcome: Outcome) -> Iterator[str]:
    modes = outcome["failure_modes"]
    if _is_earlier(outcome):
        yield EARLIER
    for row in modes[modes["mode"] == UNUSABLE].to_dict("records"):
        yield (
            f"{row['benchmark']}: the judge's reply could not be used on {row['attempts']:,} of "
            f"{count(row['of'], 'failed attempt')} of {row['method']}."
        )
