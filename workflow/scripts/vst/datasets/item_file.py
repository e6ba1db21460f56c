"""A user's benchmark, from a file in any of our formats or from a data set on the hub."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from vst.datasets import hub
from vst.datasets.answer_key import nesting, read_answers, read_options, with_unit_and_precision
from vst.datasets.columns import Layout
from vst.datasets.descriptions import with_description
from vst.datasets.entries import (
    BenchmarkSettings,
    Entry,
    Listing,
    Source,
    cited_images,
    citing_figures,
)
from vst.datasets.formats import read_rows
from vst.datasets.inspection import discard, keep_images, refuse_errors
from vst.datasets.listing import NO_IMAGE, holds_images, list_entries
from vst.datasets.lookup_fields import facets, trace, unwrap_question
from vst.datasets.option_keys import as_seen, written_key
from vst.datasets.rows import Row, brief
from vst.datasets.select_all import asking_for_all, is_select_all
from vst.errors import UserError
from vst.grading import all_graders
from vst.records import Box
from vst.storage.files import require_file
from vst.storage.hashing import content_digest

LARGE_BYTES = 20_000_000
COORDINATE = re.compile(r"\d{1,9}(\.\d+)?")
TEXT_ONLY = f"{NO_IMAGE}, or leave such items out with `skip_text_only` (`--skip-text-only`)"
CHARTQA = ("imgname", "query", "label")
JOINED_FIGURE = re.compile(r"<image(?!1>)\d+>")  # MATH-Vision's way to write it, with no space


class FileLoader:
    """Loads the items in `settings.file`."""

    def download(self, settings: BenchmarkSettings, seed: int) -> Source:
        assert settings.file
        require_file(settings.file)
        files = (settings.file,)
        return Source(origin=settings.file.name, revision=content_digest(files), files=files)

    def read(self, source: Source, settings: BenchmarkSettings, seed: int) -> Listing:
        (file,) = source.files
        return _listing(file, settings)


class HubLoader:
    """Loads any Parquet data set on the hub, through a map of its columns."""

    def download(self, settings: BenchmarkSettings, seed: int) -> Source:
        return hub.fetch(settings, settings.repo or "", pattern=None)

    def read(self, source: Source, settings: BenchmarkSettings, seed: int) -> Listing:
        entry = partial(_entry, settings)
        listing = hub.list_split(source.files, _layout(settings), settings, entry)
        return _wanted_items(listing, settings)


def is_large_and_embedded(file: Path, settings: BenchmarkSettings) -> bool:
    """Guess from its size and first row whether a file is large because of embedded images."""
    require_file(file)
    if file.stat().st_size < LARGE_BYTES:
        return False
    first = next(read_rows(file, _layout(settings), settings), None)
    return first is not None and holds_images(first)


def describe(file: Path, settings: BenchmarkSettings | None = None) -> Iterator[dict[str, Any]]:
    """Return each item as we read it, or raise with all errors before returning any."""
    listing = _listing(file, settings or BenchmarkSettings())
    _, image_errors = keep_images(listing.entries, discard)
    refuse_errors(str(file), listing, listing.entries, image_errors)
    return map(_fields, listing.entries)


def _listing(file: Path, settings: BenchmarkSettings) -> Listing:
    folder = settings.image_folder or file.parent
    if settings.image_folder and not folder.is_dir():
        raise UserError(f"There is no folder {folder}. Correct `image_folder` (`--image-folder`).")
    open_rows = partial(read_rows, file, _layout(settings), settings)
    listing = list_entries(open_rows, partial(_entry, settings), folder)
    return replace(_wanted_items(listing, settings), image_folder=folder)


def _fields(entry: Entry) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "id": entry.id,
        "question": entry.question,
        "options": list(entry.options),
        "answer": written_key(entry.answers, entry.options),
    }
    names = {number: image.name for number, image in entry.images.items()}
    if list(names) == [1]:
        fields["image"] = names[1]
    else:  # an uncited image leaves a gap, so that the others keep their numbers
        fields["images"] = [names.get(n) for n in range(min(1, *names), max(names) + 1)]
    fields["category"] = entry.category
    if entry.key_region:
        fields["key_region"] = list(entry.key_region)
    if entry.description:
        fields["description"] = entry.description
    return fields | entry.details


def _layout(settings: BenchmarkSettings) -> Layout:
    grader = all_graders().get(settings.grader or "")
    key = grader.key_field if grader else "answer"
    return Layout(("question", key, "image"), settings.columns or {})


def _entry(settings: BenchmarkSettings, row: Row) -> Entry:
    row.errors = [TEXT_ONLY if error == NO_IMAGE else error for error in row.errors]
    entry = graded_entry(row, settings.grader, settings.answer_index)
    if row.flag("question_in_image"):
        entry = replace(_as_screenshot(entry), options_in_image=True)
    elif not row.has("question"):
        row.errors.append("has no `question`")
    elif row.has_one_image_cell:
        entry = _as_joined_picture(entry)
    hint = row.text("hint").strip()
    return replace(
        with_description(entry, row),
        id=row.id(),
        has_id=row.has("id"),
        category=row.text("category").strip() or entry.category,
        question=f"Hint: {hint}\n{entry.question}" if hint else entry.question,
        key_region=_key_region(row),
        facets=entry.facets | facets(row),
        trace=trace(row),
    )


def _wanted_items(listing: Listing, settings: BenchmarkSettings) -> Listing:
    if not settings.skip_text_only:
        return listing
    with_images = [entry for entry in listing.entries if TEXT_ONLY not in entry.errors]
    return replace(listing, entries=with_images)


def graded_entry(row: Row, grader: str | None, answer_index: int | None = None) -> Entry:
    """Read all that a grader needs of the row."""
    read_as_usual = partial(_usual_entry, row, grader, answer_index)
    known = all_graders().get(grader or "")
    return known.read_row(row, read_as_usual) if known and known.read_row else read_as_usual()


def _usual_entry(row: Row, grader: str | None, answer_index: int | None) -> Entry:
    known = all_graders().get(grader or "")
    unwrap_question(row)
    options = read_options(row)
    if known and known.needs_options and not options:
        row.errors.append(f"has no `options`, which the grader {grader} needs")
    takes_several = not (known and known.one_option)
    answers = read_answers(row, options, answer_index, select_all=takes_several)
    open_grader = "relaxed" if row.has_columns(*CHARTQA) else "rounded"
    entry = Entry(
        place=row.place,
        id=row.id(),
        question=row.text("question"),
        options=options,
        answers=tuple(map(as_seen, answers)),
        images=row.images,
        grader=grader or ("choice" if options else open_grader),
        answer_form="letter" if options else "short",
        details=nesting(row),
    )
    if row.flag("select_all") and options and not takes_several:
        row.errors.append(f"has `select_all`, but the grader {grader} reads only one option")
    if row.flag("select_all") or is_select_all(entry):
        entry = asking_for_all(entry)
    return with_unit_and_precision(entry, row)


def _as_screenshot(entry: Entry) -> Entry:
    if cited_images(entry.question, *entry.options) <= entry.images.keys():
        return entry
    shown_options = tuple(map(citing_figures, entry.options))
    return replace(entry, question=citing_figures(entry.question), shown_options=shown_options)


def _as_joined_picture(entry: Entry) -> Entry:
    """MATH-Vision joins all the figures that an item cites into one picture."""
    if not any(map(JOINED_FIGURE.search, (entry.question, *entry.options))):
        return entry
    options = tuple(map(citing_figures, entry.options))
    return replace(entry, question=citing_figures(entry.question), options=options)


def _key_region(row: Row) -> Box | None:
    cell = row.value("key_region")
    if cell is None:
        return None
    parts = cell if isinstance(cell, list) else re.split(r"[\s,;]+", str(cell).strip("()[] "))
    if len(parts) == 4 and all(COORDINATE.fullmatch(str(part)) for part in parts):
        left, top, right, bottom = (round(float(part)) for part in parts)
        # A box within the first pixel is one in fractions of the image.
        if left < right and top < bottom and max(right, bottom) > 1:
            return left, top, right, bottom
    row.errors.append(f"`key_region` must be [left, top, right, bottom] in pixels: {brief(cell)}")
    return None
