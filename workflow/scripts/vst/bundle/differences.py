"""Describe how a bundle's records and tables differ from those that we compute."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path

import pandas as pd

from vst.grading.results import regrade
from vst.labels import label_keys, label_settings
from vst.labels.results import label_all
from vst.methods.schedule import Schedule
from vst.records import ORACLE, Reference, Result
from vst.results.manifest import Manifest
from vst.rounds import wrongly_left_out

# The columns that tell a reader which row is meant.
ROW_KEYS = (
    "benchmark",
    "id",
    "perturbation",
    "method",
    "contrast",
    "category",
    "cause",
    "baseline",
    "repeat",
)

References = Mapping[tuple[str, str, str], Reference]

# The fields and columns that explain a result. Another release may put them in other words.
WORDING = frozenset({"rule", "span", "flags", "note"})


def differing_cells(name: str, bundled: pd.DataFrame, computed: pd.DataFrame) -> Iterator[str]:
    """A later release may compute more columns, which does not count as a difference."""
    if len(bundled) != len(computed):
        yield f"{name}: the bundle has {len(bundled)} rows, and we compute {len(computed)}"
        return
    for column in bundled:
        if column not in computed:
            yield f"{name}: the bundle has a column `{column}` that we do not compute"
            continue
        for row, (theirs, ours) in enumerate(zip(bundled[column], computed[column], strict=True)):
            if not _agree(theirs, ours):
                keys = ", ".join(
                    str(computed[key].iloc[row]) for key in ROW_KEYS if key in computed
                )
                yield f"{name}, row {row + 1} ({keys}), {column}: {_both_values(theirs, ours)}"


def _agree(theirs: object, ours: object) -> bool:
    """Numbers may differ in their last digits from one machine to another."""
    if isinstance(theirs, int | float) and isinstance(ours, int | float):
        both_blank = math.isnan(theirs) and math.isnan(ours)
        return both_blank or math.isclose(theirs, ours, rel_tol=1e-6, abs_tol=1e-12)
    return theirs == ours


def _both_values(theirs: object, ours: object) -> str:
    return f"the bundle has {theirs!r:.80}, and we compute {ours!r:.80}"


def missing_or_extra_records(
    records: Path, references: References, manifest: Manifest
) -> Iterator[str]:
    """Deleting a wrong answer would raise a score, and no other check would notice."""
    conditions = [
        *((label, False) for label in manifest.methods),
        *((label, True) for label in manifest.placebos),
    ]
    schedule = Schedule.of(manifest.study, manifest.methods)
    expected = {
        (*place, *condition, repeat)
        for place, condition in product(references, conditions)
        if manifest.methods.get(condition[0]) != ORACLE or references[place].is_described
        for repeat in range(schedule.repeats_of(*condition))
    }
    found = Counter(result.key for result in Result.read_lines(records))
    for key in sorted(expected | found.keys()):
        if found[key] != (key in expected):
            *names, placebo, repeat = map(str, key)
            name = f"{', '.join(names)}{' placebo' * (placebo == 'True')}, repeat {repeat}"
            yield f"records.jsonl has ({name}) {found[key]} times, not {int(key in expected)}"
    ids = Counter(benchmark for benchmark, _ in {place[:2] for place in references})
    for benchmark, census in manifest.benchmarks.items():
        # Only a perturbation may leave an item out.
        if "base" in manifest.perturbations and ids[benchmark] != census["items"]:
            yield f"{benchmark}: the manifest counts {census['items']} items, not {ids[benchmark]}"


def regraded(
    records: Path, references: References, manifest: Manifest, same_code: bool
) -> Iterator[Result]:
    """Grade and label each record again, from its reply."""
    settings = label_settings(label_keys(manifest.study))
    for stored in Result.read_lines(records):
        graded = regrade(stored, references[stored.place])
        # Another release may quote an open answer at another length: `2.5.` or `2.5`.
        is_same = (graded.status, graded.score) == (stored.status, stored.score)
        if is_same and not (same_code or stored.options):
            graded = graded.model_copy(update={"parsed": stored.parsed})
        yield from label_all([graded], references, stored.remarks, manifest.methods, settings)


def unasked_records(records: Path, manifest: Manifest) -> Iterator[str]:
    """Marking a wrong answer as not asked would hide it."""
    if all(result.is_asked for result in Result.read_lines(records)):
        return
    unused = {"steps": (), "nodes": (), "remarks": (), "evidence": "", "thinking": ""}
    results = [result.model_copy(update=unused) for result in Result.read_lines(records)]
    for problem in wrongly_left_out(Schedule.of(manifest.study, manifest.methods), results):
        yield f"records.jsonl: {problem}"


def differing_records(bundled: Path, computed: Path, same_code: bool) -> Iterator[str]:
    pairs = zip(Result.read_lines(bundled), Result.read_lines(computed), strict=True)
    for line, (stored, result) in enumerate(pairs, start=1):
        theirs, ours = dict(stored), dict(result)
        if not same_code:
            theirs, ours = _comparable(stored, stored), _comparable(result, stored)
        place = f"records.jsonl, line {line} ({', '.join(stored.place)}, {stored.method})"
        for key, value in theirs.items():
            if not _agree(value, ours[key]):
                yield f"{place}, {key}: {_both_values(value, ours[key])}"


def _comparable(result: Result, stored: Result) -> dict[str, object]:
    """Leave out wording, and the fields and kinds of label that came after `stored` was written."""
    known = stored.model_fields_set - WORDING
    kinds = {label.kind for label in stored.labels}
    labels = [(x.kind, x.by, x.values, x.valid) for x in result.labels if x.kind in kinds]
    return {key: value for key, value in result if key in known} | {"labels": labels}
