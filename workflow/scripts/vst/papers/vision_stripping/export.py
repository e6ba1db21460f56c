"""For a benchmark's authors: the items that need vision, as ids and as an item file."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from vst.audit.clean import KEPT_IDS, write_clean_copy
from vst.datasets.entries import BenchmarkSettings
from vst.datasets.option_keys import written_key
from vst.images.store import ImageStore
from vst.records import Description, Item, Record, Reference

ITEM_FILE = "items.jsonl"


class Cut(Record):
    """What the verdicts drop from a benchmark.

    One job finds this and another exports, because they need different libraries.
    """

    benchmark: str
    dropped: tuple[str, ...]
    finding: str  # one sentence
    methods: str  # a paragraph for a paper


def export(
    cuts: Iterable[Cut],
    settings: Mapping[str, BenchmarkSettings],
    store: ImageStore,
    folder: Path,
    items: Sequence[Item],
    references: Iterable[Reference],
    descriptions: Iterable[Description] = (),
) -> None:
    """Write a folder for each benchmark, and benchmarks.yaml with their entries for a study."""
    reference_of = {reference.place: reference for reference in references}
    described = {(each.benchmark, each.id): each.text for each in descriptions}
    lines = ["benchmarks:"]
    for cut in cuts:
        name, dropped, methods = cut.benchmark, set(cut.dropped), cut.methods
        subset = [item for item in items if item.benchmark == name]
        pairs = [(item, reference_of[item.place]) for item in subset if item.id not in dropped]
        _write(pairs, described, store, folder / name)
        if file := settings[name].file:
            clean = folder / name / "clean"
            write_clean_copy(file, settings[name], dropped, clean)
            if others := (clean / KEPT_IDS).read_bytes().count(b"\n") - len(pairs):
                methods += f" The file's other items ({others:,}) were not audited, and stay in it."
        _write_lines(folder / name / "methods.txt", [methods])
        lines.append(f"  # {len(pairs)} of {len(subset)} items are kept: {cut.finding}")
        lines.append(f"  {'' if pairs else '# '}{_entry(name, pairs)}")
    _write_lines(folder / "benchmarks.yaml", lines)


def _write(
    pairs: list[tuple[Item, Reference]],
    described: Mapping[tuple[str, str], str],
    store: ImageStore,
    folder: Path,
) -> None:
    (folder / "images").mkdir(parents=True, exist_ok=True)
    for image_hash in {picture.hash for item, _ in pairs for picture in item.images}:
        (folder / "images" / store.file(image_hash).name).write_bytes(store.read(image_hash))
    _write_lines(folder / "ids.txt", [item.id for item, _ in pairs])
    rows = [
        _fields(item, key, described.get((item.benchmark, item.id)), store) for item, key in pairs
    ]
    _write_lines(folder / ITEM_FILE, map(json.dumps, rows))


def _fields(
    item: Item, reference: Reference, description: str | None, store: ImageStore
) -> dict[str, Any]:
    details = dict(reference.details)
    nested = details.pop("options_nested", False)  # MMMU-Pro's official score depends on it
    fields = {
        "id": item.id,
        "category": item.category,
        "question": reference.question,
        "options": [reference.options] if nested else reference.options,
        "answer": _key(reference),
        "grader": reference.grader,
        "question_in_image": item.options_in_image or None,
        "key_region": item.key_region,
        "trace": reference.trace,
        "description": description,
        **reference.facets,
    }
    # A question cites an image by its number, which a list would lose after a gap.
    for picture in item.images:
        name = "image" if picture.number == len(item.images) == 1 else f"image_{picture.number}"
        fields[name] = f"images/{store.file(picture.hash).name}"
    return {name: value for name, value in (fields | details).items() if value not in (None, ())}


def _key(reference: Reference) -> Sequence[str]:
    """Write a list, unless it would be ambiguous."""
    is_listed = not reference.options or len("".join(reference.answers)) == 1
    return reference.answers if is_listed else written_key(reference.answers, reference.options)


def _entry(benchmark: str, pairs: list[tuple[Item, Reference]]) -> str:
    settings: dict[str, object] = {"file": f"{benchmark}/{ITEM_FILE}"}
    graders = {reference.grader for _, reference in pairs}
    if len(graders) == 1:  # several are the defaults for items with and without options
        settings["grader"] = graders.pop()
    if pairs and (budget := pairs[0][0].max_tokens):
        settings["max_tokens"] = budget
    name, values = (json.dumps(part, ensure_ascii=False) for part in (benchmark, settings))
    return f"{name}: {values}"


def _write_lines(file: Path, lines: Iterable[str]) -> None:
    file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
