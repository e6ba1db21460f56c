"""File formats. Each module's `rows` gives a file's rows, with the cells under our field names."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from vst.benchmarks.columns import BadColumns, Layout
from vst.benchmarks.entries import BenchmarkSettings
from vst.benchmarks.rows import Row
from vst.errors import UserError

WORKBOOKS = (".xlsx", ".xlsm")
FORMATS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "vst.benchmarks.formats.json_rows"),
    **dict.fromkeys((".csv", ".tsv", ".txt"), "vst.benchmarks.formats.delimited"),
    **dict.fromkeys(WORKBOOKS, "vst.benchmarks.formats.workbook"),
    ".parquet": "vst.benchmarks.formats.parquet",
}


def require_file(file: Path) -> None:
    if not file.is_file():
        raise UserError(f"There is no file {file}. In a study, paths start at the study's folder.")


def read_rows(file: Path, layout: Layout, settings: BenchmarkSettings) -> Iterator[Row]:
    require_file(file)
    if file.suffix.lower() not in FORMATS:
        raise UserError(f"{file} is of no kind that we read; save it as {', '.join(FORMATS)}.")
    try:
        yield from import_module(FORMATS[file.suffix.lower()]).rows(file, layout, settings)
    except BadColumns as fault:
        raise UserError(f"{file} {fault}.") from None
    except OSError as error:
        raise UserError(f"{file} cannot be read: {error}") from None
