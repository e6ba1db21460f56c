"""CSV files whose text stays text, in a spreadsheet and when we read it back."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from vst.records import Score
from vst.storage.files import byte_lines, written_whole

SCORE_COLUMNS = [
    *("benchmark", "id", "category", "image_hash", "perturbation", "method", "placebo", "repeat"),
    *("status", "parsed", "score", "official_score", "input_tokens", "output_tokens"),
    "leak",
]
# A column with such a name or ending is text, even if it is empty or looks like numbers.
TEXT_COLUMNS = (
    *("benchmark", "id", "category", "image_hash", "perturbation", "method", "status", "parsed"),
    *("question", "answer", "response", "evidence", "model", "group", "text", "note", "run"),
    *("facet", "tool", "backend", "dates", "by", "rule", "interval", "test"),
    "tagger",
)
TEXT_ENDINGS = (
    *("_benchmark", "_hash", "_method", "_status", "_parsed", "_response", "_evidence"),
    *("_model", "_text", "_run"),
)
# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
FORMULA = r"'*(?![+-]?\d*\.?\d+%?$)[=+\-@\t\r]"


def score_table(scores: Iterable[Score]) -> pd.DataFrame:
    rows = [score.model_dump(include=set(SCORE_COLUMNS)) for score in scores]
    return pd.DataFrame(rows, columns=SCORE_COLUMNS)


def write_table(table: pd.DataFrame, file: str | Path) -> None:
    cells = table.astype(object).map(_cell, na_action="ignore")
    with written_whole(Path(file)) as stream:
        writer = csv.writer(stream)
        writer.writerow(table.columns)
        writer.writerows(cells.where(table.notna(), "").itertuples(index=False))


def read_table(file: str | Path) -> pd.DataFrame:
    for _ in byte_lines(Path(file)):  # refuses a line that pandas would need gigabytes for
        pass
    table = pd.read_csv(file, dtype=str, keep_default_na=False)
    for column in table:
        table[column] = _typed(
            table[column], column in TEXT_COLUMNS or column.endswith(TEXT_ENDINGS)
        )
    return table


def _typed(cells: pd.Series, is_text: bool) -> pd.Series:
    if not is_text:
        if {*cells} - {""} in ({"true"}, {"false"}, {"true", "false"}):
            return cells.map({"true": True, "false": False})
        with suppress(ValueError):
            return pd.to_numeric(cells)
    return cells.str.replace(re.compile(f"^'(?={FORMULA})"), "", regex=True)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value + 0.0:.12g}"
    return f"'{value}" if re.match(FORMULA, str(value)) else str(value)
