"""Replies from anywhere, each with what its grader needs to know of the item."""

from pathlib import Path

from vst.benchmarks import ocrbench_v2
from vst.benchmarks.columns import Layout
from vst.benchmarks.formats import read_all
from vst.benchmarks.item_rows import graded_entry
from vst.benchmarks.rows import Row
from vst.errors import UserError
from vst.records import Reference


def read(file: Path, grader: str | None) -> list[tuple[Reference, str]]:
    """Give every row in its order, or raise with all faults. Ids may repeat."""

    def response(row: Row) -> tuple[Reference, str]:
        entry = graded_entry(row, grader or _own_grader(row))
        if "response" not in row.cells:
            row.faults.append("has no `response`")
        return entry.reference(file.stem), row.text("response")

    responses = read_all(file, Layout(("response",)), response)
    if not responses:
        raise UserError(f"{file} holds no responses.")
    return responses


def _own_grader(row: Row) -> str | None:
    """Know a row that names its grader, or one that the default graders would score wrongly."""
    if row.has("grader"):
        return row.text("grader").strip()
    if row.cells.get("type") in ocrbench_v2.TYPES:
        return "ocrbench_v2"
    return "mia" if row.has("component_weight") else None
