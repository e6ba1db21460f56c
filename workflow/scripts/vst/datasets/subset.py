"""Choose a benchmark's items, store their images, and separate each from its key."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from vst.datasets import item_file, kind, loader
from vst.datasets.descriptions import descriptions_of
from vst.datasets.entries import BenchmarkSettings, Entry, Listing, Source
from vst.datasets.formats.text import listed
from vst.datasets.inspection import Keeper, discard, find_errors, keep_images, key, refuse_errors
from vst.datasets.numbering import Numbering
from vst.datasets.rows import brief
from vst.datasets.variants import ReadyMade
from vst.errors import UserError
from vst.grading import all_graders
from vst.records import Description, Item, Picture, Record, Reference
from vst.storage.files import files_under, require_file
from vst.storage.hashing import change_digest, content_digest, digest


class Selection(Record):
    """All that decides which items a benchmark gives."""

    name: str
    settings: BenchmarkSettings
    seed: int
    limit: int | None = None
    cache: Path | None = None  # it remembers the rows of a file with no ids


class Census(Record):
    """A subset's counts and source, for the manifest."""

    name: str
    origin: str
    revision: str
    available: int
    planned: int  # what a run without --limit would take
    items: int
    images: int
    graders: tuple[str, ...]
    moved: int = 0  # rows with no id that keep the seeds of an earlier number


@dataclass(frozen=True)
class Subset:
    items: list[Item]
    references: list[Reference]
    census: Census
    ready_made: list[ReadyMade]
    numbering: Numbering
    descriptions: list[Description]


def download(selection: Selection) -> Source:
    return loader(selection.name, selection.settings).download(selection.settings, selection.seed)


def seeded_order(entries: Sequence[Entry], seed: int) -> list[Entry]:
    """Order entries so that every prefix is a stratified sample. Subsets are thus nested."""
    by_category = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: digest(seed, entry.first_id or entry.id)):
        by_category[entry.category].append(entry)
    # A fixed offset would leave the small categories out of every small sample.
    offsets = {category: Random(digest(seed, category)).random() for category in by_category}
    ranked = [
        ((rank + offsets[category]) / len(members), entry)
        for category, members in by_category.items()
        for rank, entry in enumerate(members)
    ]
    return [entry for _, entry in sorted(ranked, key=lambda ranking: ranking[0])]


def choose(selection: Selection, source: Source, keep: Keeper) -> Subset:
    """Return the subset in its seeded order, or raise with every error that was found."""
    settings = selection.settings
    listing = _listing(selection, source)
    numbering = Numbering(listing.entries, selection.name, selection.cache)
    listing.entries = numbering.entries
    planned = seeded_order(_named(listing, settings.ids), selection.seed)[: settings.size]
    chosen = planned[: selection.limit]
    pictures, image_errors = keep_images(chosen, keep)
    # A user can fix their file. An error in a published row counts only if the row is used.
    checked = listing.entries if settings.file else planned
    refuse_errors(source.origin, listing, checked, image_errors)
    items = [_item(entry, pictures[key(entry)], selection) for entry in chosen]
    references = [entry.reference(selection.name, settings.grader) for entry in chosen]
    census = Census(
        name=selection.name,
        origin=source.origin,
        revision=source.revision,
        available=len(listing.entries),
        planned=len(planned),
        items=len(items),
        images=len({image.hash for item in items for image in item.images}),
        graders=tuple(sorted({reference.grader for reference in references})),
        moved=sum(bool(entry.first_id) for entry in listing.entries),
    )
    ready_made = [
        ReadyMade(benchmark=selection.name, id=entry.id, perturbation=name, file=file)
        for entry in chosen
        for name, file in entry.variants.items()
    ]
    descriptions = list(descriptions_of(selection.name, chosen))
    return Subset(items, references, census, ready_made, numbering, descriptions)


def local_fingerprint(selection: Selection) -> str:
    """Hash the state of the user's own files, or raise with their errors. Needs no network."""
    settings = selection.settings
    states = []
    if settings.ids:
        require_file(settings.ids)
        states.append(content_digest([settings.ids]))
    if settings.path:
        states.append(change_digest(files_under(settings.path)))
    # A file of questions names images that lie elsewhere. The hub's files hold their own.
    is_one_file = settings.path and settings.path.is_file()
    if settings.file or (is_one_file and not kind(selection.name, settings).is_on_hub):
        states.append(_file_state(selection))
    return digest(states) if states else ""


def _file_state(selection: Selection) -> str:
    file = selection.settings.file
    if file and item_file.is_large_and_embedded(file, selection.settings):
        return change_digest([file])  # its errors are left to `choose`, which must read it anyway
    source = download(selection)
    listing = _listing(selection, source)
    if not listing.entries or find_errors(listing, listing.entries, {}):
        choose(selection, source, discard)  # raises, with any corrupt images in the same list
    images = {image.file for entry in listing.entries for image in entry.images.values()}
    return digest(source.revision, change_digest(filter(None, images)))


def _listing(selection: Selection, source: Source) -> Listing:
    settings = selection.settings
    return loader(selection.name, settings).read(source, settings, selection.seed)


def _named(listing: Listing, ids: Path | None) -> list[Entry]:
    """Keep the entries that the file of ids names. An unknown id is an error."""
    if ids is None:
        return listing.entries
    wanted = {name: number for number, name in listed(ids)}
    if not wanted:
        raise UserError(f"{ids} holds no ids. Write one on each line.")
    known = {entry.id for entry in listing.entries}
    listing.errors += [
        f"{ids.name}, line {number}: no item has the id {brief(name)}"
        for name, number in wanted.items()
        if name not in known
    ]
    return [entry for entry in listing.entries if entry.id in wanted]


def _item(entry: Entry, pictures: list[Picture], selection: Selection) -> Item:
    grader = all_graders().get(selection.settings.grader or entry.grader)
    return Item(
        benchmark=selection.name,
        id=entry.id,
        first_id=entry.first_id,
        category=entry.category,
        question=entry.question,
        options=entry.options if entry.shown_options is None else entry.shown_options,
        options_in_image=entry.options_in_image,
        images=tuple(pictures),
        answer_form=(grader and grader.answer_form) or entry.answer_form,
        max_tokens=selection.settings.max_tokens,
        key_region=entry.key_region,
    )
