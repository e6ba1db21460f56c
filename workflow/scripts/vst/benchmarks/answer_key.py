"""A row's options, and its accepted answers."""

import re
import unicodedata
from itertools import takewhile
from typing import Any

from pydantic import JsonValue

from vst.benchmarks.rows import Row, brief, is_blank
from vst.records import LETTERS

LABELLED = re.compile(r"\(?([A-Za-z])(?:[.):]\s*(.*))?", re.DOTALL)  # b, (B), B. or B) its text


def read_options(row: Row) -> tuple[str, ...]:
    """Read a list of options or, without one, the columns A, B and so on."""
    cell = row.value("options")
    if cell is None:
        cell = _lettered(row, row.cells) if {"A", "B"} <= row.cells.keys() else []
    elif isinstance(cell, dict) and all(key.upper() in tuple(LETTERS) for key in cell):
        cell = _lettered(row, {key.upper(): text for key, text in cell.items()})
    elif not isinstance(cell, list):
        row.faults.append(
            f"`options` is no list: {brief(cell)}; "
            'write it as ["one", "two"], or use the columns A, B and so on'
        )
        return ()
    if _is_nested(cell):
        cell = cell[0]
    options = [row.as_text(option, "options") for option in cell]
    while options and not options[-1]:
        options.pop()
    if len(options) == 1 or len(options) > len(LETTERS):
        row.faults.append(f"has {len(options)} option(s); give from 2 to {len(LETTERS)}, or none")
    return tuple(options[: len(LETTERS)])


def nesting(row: Row) -> dict[str, JsonValue]:
    """Note options within a second list. MMMU-Pro's official grader takes them for one option."""
    return {"options_nested": True} if _is_nested(row.value("options")) else {}


def read_answers(row: Row, options: tuple[str, ...], first: int | None = None) -> tuple[str, ...]:
    """Give the accepted texts or letters. With `first`, answers are options' numbers from it."""
    cell = row.value("answer")
    quoted = isinstance(cell, list) and all(isinstance(answer, str) for answer in cell)
    # ChartQA's [2014, 2016] is one answer in two parts; ["2014", "2016"] are two answers.
    if not quoted or (options and row.cells["answer"] in options):
        cell = row.cells.get("answer")
    cells = cell if isinstance(cell, list) else [cell]
    answers = [row.as_text(answer, "answer").strip() for answer in cells]
    if all(map(is_blank, cells)):
        row.faults.append("has no `answer`")
    if not options:
        return tuple(filter(None, answers))
    letters = []
    for answer in filter(None, answers):
        if first is None:
            letters += _letters(row, answer, options)
        else:
            letters += _letter_of_number(row, answer, options, first)
    return tuple(dict.fromkeys(letters))


def as_seen(text: str) -> str:
    """Undo what pasting leaves unseen, and no reply would match: no-break spaces, split accents."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")


def _is_nested(cell: Any) -> bool:
    return isinstance(cell, list) and len(cell) == 1 and isinstance(cell[0], list)


def _lettered(row: Row, cells: dict[str, Any]) -> list[Any]:
    letters = list(takewhile(cells.__contains__, LETTERS))
    # Further on, a column named by a letter (x, y, n) is taken to be no option.
    reach = LETTERS[: len(letters) + 2]
    filled = [letter for letter in reach if not is_blank(cells.get(letter))]
    used = reach[: reach.index(filled[-1]) + 1] if filled else ""
    row.faults += [
        f"option {letter} is empty, but {filled[-1]} is not; fill it, or move the others up"
        for letter in used
        if letter not in filled
    ]
    return [cells.get(letter) for letter in used]


def _letters(row: Row, answer: str, options: tuple[str, ...]) -> list[str]:
    texts = dict(zip(LETTERS, (option.strip() for option in options), strict=False))
    if answer in texts:
        return [answer]
    if same := [letter for letter, text in texts.items() if text == answer]:
        return same
    if labelled := LABELLED.fullmatch(answer):
        letter = labelled[1].upper()
        if letter in texts and labelled[2] in (None, "", texts[letter]):
            return [letter]
    alike = [letter for letter, text in texts.items() if _folded(text) == _folded(answer)]
    if len(alike) == 1:
        return alike
    advice = "; if answers are options' numbers, set `answer_index`" if answer.isdecimal() else ""
    row.faults.append(
        f"the answer {brief(answer)} is no option; "
        f"give a letter from A to {LETTERS[len(options) - 1]} or an option's text{advice}"
    )
    return []


def _folded(text: str) -> str:
    return as_seen(text).casefold()


def _letter_of_number(row: Row, answer: str, options: tuple[str, ...], first: int) -> list[str]:
    letters = {str(first + at): LETTERS[at] for at in range(len(options))}
    if answer in letters:
        return [letters[answer]]
    row.faults.append(
        f"the answer {brief(answer)} is no option; "
        f"with `answer_index`, give a number from {first} to {first + len(options) - 1}"
    )
    return []
