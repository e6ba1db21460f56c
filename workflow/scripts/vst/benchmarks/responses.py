"""Replies from anywhere, each with what its grader needs to know of the item."""

from pathlib import Path

from vst.benchmarks import ocrbench_v2
from vst.benchmarks.columns import Layout
from vst.benchmarks.entries import BenchmarkSettings
from vst.benchmarks.formats import read_rows
from vst.benchmarks.item_rows import graded_entry
from vst.benchmarks.rows import Row
from vst.errors import UserError, fault_list
from vst.records import Reference


def read(file: Path, grader: str | None) -> list[tuple[Reference, str]]:
    """Give every row in its order, or raise with all faults. Ids may repeat."""
    responses = []
    faults = []
    for position, row in enumerate(read_rows(file, Layout(("response",)), BenchmarkSettings())):
        row.position = position
        if row.cells:
            entry = graded_entry(row, grader or _own_grader(row))
            if "response" not in row.cells:
                row.faults.append("has no `response`")
            responses.append((entry.reference(file.stem), row.text("response")))
        faults += [f"{row.place}: {fault}" for fault in dict.fromkeys(row.faults)]
    if faults:
        raise fault_list(file, faults)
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
