"""A user's own benchmark, as a JSON Lines file."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any

from vst.benchmarks.entries import BenchmarkSettings, Entry, ImageSource, Listing, Source
from vst.errors import UserError
from vst.hashing import content_digest
from vst.images.decode import check_size
from vst.records import LETTERS

MARKER = re.compile(r"<image (\d+)>")


def download(settings: BenchmarkSettings, seed: int) -> Source:
    file = settings.file
    if file is None or not file.is_file():
        raise UserError(f"There is no item file {file}. Paths are relative to the study file.")
    return Source(origin=file.name, revision=content_digest([file]), files=(file,))


def read(source: Source, settings: BenchmarkSettings, seed: int) -> Listing:
    (file,) = source.files
    listing = Listing()
    with file.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            try:
                row = json.loads(line, parse_int=str, parse_float=str)
                listing.entries.append(_entry(row, number, file.parent, settings))
            except (ValueError, KeyError) as fault:
                listing.faults.append(f"line {number}: {fault}")
    return listing


def _entry(row: dict[str, Any], number: int, folder: Path, settings: BenchmarkSettings) -> Entry:
    options = tuple(row.get("options") or ())
    answers = tuple(row["answer"]) if isinstance(row["answer"], list) else (row["answer"],)
    if options:
        answers = tuple(_letter(answer, options) for answer in answers)
    names = dict(enumerate(row.get("images") or [row["image"]], start=1))
    cited = {int(n) for text in (row["question"], *options) for n in MARKER.findall(text)}
    return Entry(
        place=f"line {number}",
        id=row.get("id", str(number)),
        category=row.get("category", ""),
        question=row["question"],
        options=options,
        answers=answers,
        images={
            n: ImageSource(name, partial(_read_image, folder / name), folder / name)
            for n, name in names.items()
            if n in cited or not cited
        },
        grader=settings.grader or ("choice" if options else "relaxed"),
        answer_form="letter" if options else "short",
    )


def _letter(answer: str, options: tuple[str, ...]) -> str:
    if answer in tuple(LETTERS[: len(options)]):
        return answer
    if answer in options:
        return LETTERS[options.index(answer)]
    raise ValueError(f"the answer {answer!r} is neither a letter nor the text of an option")


def _read_image(file: Path) -> bytes:
    check_size(file.stat().st_size)
    return file.read_bytes()
