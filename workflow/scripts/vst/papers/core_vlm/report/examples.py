"""One example of each thing that a loop can do to an answer."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vst.answers.thinking import split
from vst.papers.core_vlm.report.attempts import Arm, Arms, by_arm, loops_of
from vst.papers.core_vlm.report.names import arm_names
from vst.records import SOLVED
from vst.report.contents import Plot
from vst.report.display import METHOD, Column, Display, cells_of, column
from vst.report.figures import canvas, style, text
from vst.report.figures.picture import image_panel
from vst.results.outcome import Outcome
from vst.results.shown import SHOWN_ITEM
from vst.stats.grouping import Row
from vst.wording import (
    answer_name,
    excerpt,
    subset_name,
)

COPIED = ["id", *SHOWN_ITEM, "first_response", "response"]

IMAGE_WIDTH, HEIGHT = 2.1, 1.65  # inches
SPEAKER_WIDTH = 0.8
TEXT_WIDTH = style.PAGE - IMAGE_WIDTH - SPEAKER_WIDTH - 0.3
LINE = 0.115
# Each line of a dialogue: its column in the table, and the most lines that it may take.
TURNS = {
    "Method": ("models", 1),
    "Question": ("question", 3),
    "First answer": ("first_response", 2),
    "First critique": ("critique_text", 3),
    "Returned": ("response", 2),
    "Reference": ("answer", 1),
}


def examples(attempts: pd.DataFrame, arms: Arms) -> pd.DataFrame:
    columns = ["kind", *COPIED, "critique_text"]
    return by_arm(attempts, loops_of(arms), _examples, columns)


def _examples(rows: pd.DataFrame, arm: Arm) -> Iterator[Row]:
    rows = rows.dropna(subset="first")
    was_right, is_right = rows["first"] >= SOLVED, rows["score"] >= SOLVED
    was_accepted = rows["ending"].eq("accepted") & ~rows["changed"].astype(bool)
    fell_back = rows["fallback"].astype(bool)
    saved = fell_back & is_right
    kinds = {
        "corrected": ~was_right & is_right,
        "spoiled": was_right & ~is_right,
        "only shortened": was_right & is_right & (rows["words"] < rows["first_words"]),
        "fell back": saved if saved.any() else fell_back,
        "wrongly accepted": ~is_right & was_accepted,
    }
    for kind, fits in kinds.items():
        for _, row in rows[fits].head(1).iterrows():
            critique = split(row["first_critique"]).answer
            yield dict(row[COPIED]) | {"kind": kind, "critique_text": critique}


def _brief(words: str) -> str:
    return excerpt(words, characters=120)


def _quoted(heading: str, source: str) -> Column:
    return column(heading, source, _brief)


def _with_options(question: str, options: str) -> str:
    return f"{_brief(question)} {_brief(options)}".strip()


EXAMPLES = Display(
    "Examples",
    "The first item of each kind, by id. A fallback that kept a right answer is preferred. The "
    "item browser has every dialogue in full.",
    cells_of(
        "refinement_examples",
        METHOD,
        column("Kind", "kind", str),
        Column("Question", ("question", "options_text"), _with_options),
        _quoted("First answer", "first_response"),
        _quoted("Returned", "response"),
        Column("Reference", ("answer", "answer_text"), lambda *key: _brief(answer_name(*key))),
    ),
    words=7,
    if_empty="No loop changed an answer, or accepted a wrong one.",
)


def draw_examples(outcome: Outcome) -> Figure:
    table = outcome["refinement_examples"].drop_duplicates("kind")
    if table.empty:
        return canvas.empty("No examples: no loop changed an answer, or accepted a wrong one.")
    table["question"] += "\n" + table["options_text"]
    table["models"] = table["method"].map(arm_names(outcome))
    rows = list(table.itertuples())
    figure = canvas.canvas(style.PAGE, (HEIGHT + 0.15) * len(rows))
    widths = (IMAGE_WIDTH, style.PAGE - IMAGE_WIDTH)
    grid = figure.subplots(len(rows), 2, squeeze=False, width_ratios=widths)
    for (picture, words), row in zip(grid, rows, strict=True):
        image_panel(picture, outcome.images, row.shown_image_hash)
        picture.set_anchor("N")
        _write_dialogue(words, row)
    canvas.note(figure, "One item of each kind. “…” marks a cut, and “↵” a new line.")
    return figure


def _write_dialogue(axes: Axes, row: Any) -> None:
    def write(x: float, y: float, words: str, **look: Any) -> None:
        axes.text(x, y, words, size=style.SMALL_TYPE, in_layout=False, **look)

    axes.set(
        xlim=(0, SPEAKER_WIDTH + TEXT_WIDTH + 0.1), ylim=(HEIGHT, 0)
    )  # about inches, from the top left
    axes.set_axis_off()
    about = f"{subset_name(row.benchmark, row.perturbation)}, item {row.id}"
    title = f"{row.kind.capitalize()}: {about}"
    write(0, LINE, text.name(title, SPEAKER_WIDTH + TEXT_WIDTH, lines=1, bold=True), weight="bold")
    y = 2.3 * LINE
    for speaker, (source, most) in TURNS.items():
        said = " ↵ ".join(filter(None, getattr(row, source).splitlines())) or "(Nothing.)"
        write(0, y, speaker, color=style.MUTED)
        for line in text.wrap(said, TEXT_WIDTH, most, style.SMALL_TYPE).split("\n"):
            write(SPEAKER_WIDTH, y, line)
            y += LINE


EXAMPLES_PLOT = Plot(
    draw_examples, "What the critic did to an answer: one item of each kind that occurred."
)
