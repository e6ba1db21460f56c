"""The items' true descriptions, which only the method Oracle gets."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from vst.datasets.columns import DESCRIPTION
from vst.datasets.entries import Entry
from vst.datasets.rows import Row
from vst.errors import UserError, error_list
from vst.records import Description

log = logging.getLogger(__name__)

REMEDY = (
    "In your own file, give each item a true account of its image in one column `description`, or "
    "map another column, as in `columns: {description: caption}`."
)


def with_description(entry: Entry, row: Row) -> Entry:
    """Join a list of texts. A bad cell is not the row's error, as most studies never use it."""
    if not row.has(DESCRIPTION):
        return entry
    cell, apart = row.cells[DESCRIPTION], Row(row.place)
    parts = cell if isinstance(cell, list) else [cell]
    text = "\n".join(apart.as_text(part, DESCRIPTION) for part in parts).strip()
    return replace(entry, description=text, description_errors=tuple(apart.placed_errors))


def descriptions_of(benchmark: str, entries: Iterable[Entry]) -> Iterator[Description]:
    for entry in entries:
        text, errors = entry.description, entry.description_errors
        if text or errors:
            yield Description(benchmark=benchmark, id=entry.id, text=text, errors=errors)


def check_descriptions(benchmarks: Collection[str], descriptions: Sequence[Description]) -> None:
    """For a study with Oracle. It may also have benchmarks about which Oracle cannot be asked."""
    for name in benchmarks:
        if errors := [e for each in descriptions if each.benchmark == name for e in each.errors]:
            raise error_list(name, errors)
    described = {each.benchmark for each in descriptions}
    lacking = ", ".join(name for name in benchmarks if name not in described)
    if not described:
        raise UserError(
            f"Oracle needs descriptions, and no item of {lacking} has one. {REMEDY} "
            "Or remove Oracle from `methods`."
        )
    if lacking:
        log.warning(
            "Warning: Oracle skips %s, where no item has a description. %s", lacking, REMEDY
        )
