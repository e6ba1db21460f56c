"""This run's own examples of what the paper shows in its Figures 4 to 13."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.mfcl.report.attempts import AGENT, MODEL, QUOTED
from vst.papers.mfcl.report.failures import FOUND_BY, MODES, mode_name, modes_in, with_protocol
from vst.records import BASE, SOLVED
from vst.report.contents import Plot
from vst.report.display import (
    BENCHMARK,
    ITEM_HEADING,
    PERTURBATION,
    Column,
    Display,
    column,
    counts,
    written,
)
from vst.report.figures import canvas, style, text
from vst.report.figures.picture import image_panel
from vst.results.outcome import Outcome
from vst.results.shown import SHOWN_ITEM
from vst.stats.grouping import Row, table_by
from vst.wording import answer_name, excerpt, subset_name

SHOWN = ["perturbation", "id", "repeat", *SHOWN_ITEM, "queries_text", "response", "parsed", "score"]
# What each variant's attempt at an item must do: whether it solves it, and whether it searches.
# The first two variants are needed, and a third counts if it ran.
EFFECTS: dict[str, dict[str, tuple[bool, bool | None]]] = {
    "lost_under_edges": {BASE: (True, None), "edges": (False, None)},
    "searches_only_in_grayscale": {
        BASE: (False, False),
        "grayscale": (True, True),
        "red_green": (False, False),
    },
}
NO_MODE = "No failed attempt has a failure mode."
NO_EFFECT = "No item is lost under edges, or solved by a search that only grayscale brings about."


def tables(attempts: pd.DataFrame, failed: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {
        "failure_examples": table_by(
            failed, AGENT, _of_modes, [*AGENT, "mode", "by", "reason_text", *SHOWN]
        ),
        "ablation_examples": table_by(
            attempts, AGENT, _of_effects, [*AGENT, "effect", "items", "of", *SHOWN]
        ),
    }


def _of_modes(failed: pd.DataFrame) -> Iterator[Row]:
    """Prefer an unchanged image, and then an attempt with few other modes."""
    rows = sorted(
        failed.to_dict("records"),
        key=lambda row: (row["perturbation"] != BASE, len(modes_in(row["labels"]))),
    )
    for mode in MODES:
        found = ((row, label) for row in rows for label in row["labels"] if mode in label.values)
        for row, label in islice(found, 1):
            yield row | {"mode": mode, "by": label.by, "reason_text": label.reason}


def _of_effects(attempts: pd.DataFrame) -> Iterator[Row]:
    """Count the items that show each effect in the first repeat, and give the first in full."""
    attempts = attempts[attempts["repeat"] == 0]
    under = {name: rows.set_index("id") for name, rows in attempts.groupby("perturbation")}
    for effect, wanted in EFFECTS.items():
        if not {*list(wanted)[:2]} <= under.keys():
            continue
        fits = {name: _fits(under[name], *wanted[name]) for name in wanted if name in under}
        items = pd.concat(fits, axis="columns", join="inner").all(axis="columns")
        about = {"effect": effect, "items": items.sum(), "of": len(items)}
        for first in items.index[items][:1]:
            yield from (dict(under[name].loc[first]) | about | {"id": first} for name in fits)


def _fits(rows: pd.DataFrame, solves: bool, searches: bool | None) -> pd.Series:
    fits = (rows["score"] >= SOLVED) == solves
    return fits if searches is None else fits & (rows["searched"] == searches)


_brief = partial(excerpt, characters=100)


def _reply(parsed: str, response: str) -> str:
    return parsed or response or "(none)"


QUOTES = (
    column(ITEM_HEADING, "id", partial(excerpt, characters=40)),
    PERTURBATION,
    column("Searches", "queries_text", lambda queries: _brief(queries) or "(none)"),
    Column("Answer", ("parsed", "response"), lambda *reply: _brief(_reply(*reply))),
    Column("Key", ("answer", "answer_text"), lambda *key: _brief(answer_name(*key))),
)

FAILURE_EXAMPLES = Display(
    "Examples of the failure modes",
    "One failed attempt for each model and mode, chosen to illustrate and not at random: on an "
    "unchanged image if there is one, and with the fewest other modes.",
    lambda outcome: written(
        with_protocol(outcome, "failure_examples"),
        BENCHMARK,
        MODEL,
        column("Mode", "mode", mode_name),
        column("Found by", "by", FOUND_BY.__getitem__),
        *QUOTES,
    ),
    words=9,
    if_empty=NO_MODE,
)

ABLATION_EXAMPLES = Display(
    "Examples of what a perturbation changes",
    "Lost under edges: the item is solved under base, and not under edges. Searches only in "
    "grayscale: there the model searches and is right, while under base, and under red_green if "
    "it ran, it fails without a search. Items counts all such items in the first repeat, and the "
    "first is shown. A few can arise by chance; the search rates have a test.",
    lambda outcome: written(
        with_protocol(outcome, "ablation_examples"),
        BENCHMARK,
        MODEL,
        column("Effect", "effect", mode_name),
        *QUOTES,
        *counts(items="Items", of="Of"),
    ),
    words=8,
    if_empty=NO_EFFECT,
)


def _draw_failures(outcome: Outcome) -> Figure:
    table = with_protocol(outcome, "failure_examples")
    if table.empty:
        return canvas.empty(NO_MODE)
    cards = []
    times_shown: Counter[str] = Counter()
    for mode in MODES:
        if rows := list(table[table["mode"] == mode].itertuples()):
            row = min(rows, key=lambda row: (row.perturbation != BASE, times_shown[row.agent]))
            times_shown[row.agent] += 1
            cards.append(
                (
                    subset_name(mode_name(mode), row.perturbation),
                    row,
                    f"{FOUND_BY[row.by].capitalize()}: {row.reason_text}",
                )
            )
    return _draw_cards(cards, outcome)


def _draw_ablations(outcome: Outcome) -> Figure:
    table = with_protocol(outcome, "ablation_examples")
    if table.empty:
        return canvas.empty(NO_EFFECT)
    # The first effect has two cards, so the second starts a new row.
    shown = table.drop_duplicates("effect")[["effect", "benchmark", "method"]].merge(table)
    cards = [
        (
            f"{mode_name(row.effect)}: {row.perturbation} {'✓' if row.score >= SOLVED else '✗'}",
            row,
            f"Items like this: {row.items:,} of {row.of:,}" * (row.perturbation == BASE),
        )
        for effect in EFFECTS
        for row in shown[shown["effect"] == effect].itertuples()
    ]
    return _draw_cards(cards, outcome)


# A card has a title above an image and its text. Lengths are in inches.
CARD_WIDTH, CARD_HEIGHT = style.PAGE / 2, 1.5
IMAGE_WIDTH = 1.1
TEXT_WIDTH = CARD_WIDTH - IMAGE_WIDTH - 0.2
LINE, LINES = 0.108, 11


def _draw_cards(cards: Sequence[tuple[str, Any, str]], outcome: Outcome) -> Figure:
    """Draw each title, attempt and remark, two in a row."""
    height = CARD_HEIGHT * ceil(len(cards) / 2)
    figure = canvas.canvas(style.PAGE, height + 0.1)
    axes = figure.subplots()
    axes.set(xlim=(0, style.PAGE), ylim=(height, 0))  # about inches, from the top left
    axes.set_axis_off()
    write = partial(axes.text, size=style.SMALL_TYPE, in_layout=False)
    names_benchmark = outcome["searches"]["benchmark"].nunique() > 1
    for place, (title, row, remark) in enumerate(cards):
        left, top = CARD_WIDTH * (place % 2), CARD_HEIGHT * (place // 2)
        about = f"{row.agent}, {row.benchmark if names_benchmark else 'item'} {row.id}"
        write(
            left,
            top + LINE,
            text.name(title, CARD_WIDTH - 0.1, 1, bold=True),
            weight="bold",
            size=style.TYPE,
        )
        write(left, top + 2.1 * LINE, text.name(about, CARD_WIDTH + 0.3, 1), color=style.MUTED)
        frame = (left, top + 2.6 * LINE, IMAGE_WIDTH, CARD_HEIGHT - 3.6 * LINE)
        picture = axes.inset_axes(frame, transform=axes.transData, anchor="NW", in_layout=False)
        image_panel(picture, outcome.images, row.shown_image_hash)
        for number, line in enumerate(_lines(row, remark)):
            write(left + IMAGE_WIDTH + 0.06, top + (3.3 + number) * LINE, line)
    canvas.note(figure, "Chosen to illustrate, not at random. “…” marks a cut.")
    return figure


def _lines(row: Any, remark: str) -> list[str]:
    lines: list[str] = []
    for words, most in (
        (f"Question: {row.question}", 4),
        (f"Searches: {row.queries_text or '(none)'}", 2),
        (f"Answer: {_reply(row.parsed, row.response)}", 2),
        (f"Key: {answer_name(row.answer, row.answer_text)}", 1),
        (remark, LINES),
    ):
        room = min(most, LINES - len(lines))
        lines += text.wrap(words[:QUOTED], TEXT_WIDTH, room, style.SMALL_TYPE).splitlines()
    return lines


FAILURE_EXAMPLES_PLOT = Plot(
    _draw_failures,
    "A failed attempt for each mode that occurred, with the reason for its label. The table has "
    "one for each model, and links to the whole attempt.",
)
ABLATION_EXAMPLES_PLOT = Plot(
    _draw_ablations,
    "An item that edges make a model fail, and one that it searches for and solves only in "
    "grayscale, where this run has them.",
)
