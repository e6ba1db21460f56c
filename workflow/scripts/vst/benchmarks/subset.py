"""Choose a benchmark's items, store their images, and part each from its answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL import Image

from vst.benchmarks import loader
from vst.benchmarks.entries import BenchmarkSettings, Entry, Listing, Source
from vst.errors import UserError, fault_list
from vst.hashing import digest, stat_digest
from vst.images.decode import BadImage, decode
from vst.images.store import pixel_hash
from vst.records import Item, Picture, Record, Reference

# Takes an image and its number, as `ImageStore.add` does.
Keeper = Callable[[Image.Image, int], Picture]


class Selection(Record):
    """All that decides which items a benchmark gives."""

    name: str
    settings: BenchmarkSettings
    seed: int
    limit: int | None = None


class Census(Record):
    """A subset in numbers, for the manifest."""

    name: str
    origin: str
    revision: str
    available: int
    planned: int  # what a run without --limit would take
    items: int
    images: int
    graders: tuple[str, ...]


@dataclass(frozen=True)
class Subset:
    items: list[Item]
    references: list[Reference]
    census: Census


def download(selection: Selection) -> Source:
    return loader(selection.name, selection.settings).download(selection.settings, selection.seed)


def seeded_order(entries: Sequence[Entry], seed: int) -> list[Entry]:
    """Order entries so that every prefix is a stratified sample. Subsets are thus nested."""
    by_category = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: digest(seed, entry.id)):
        by_category[entry.category].append(entry)
    ranked = [
        ((rank + 0.5) / len(members), digest(seed, category), entry)
        for category, members in by_category.items()
        for rank, entry in enumerate(members)
    ]
    return [entry for *_, entry in sorted(ranked, key=lambda ranking: ranking[:2])]


def choose(selection: Selection, source: Source, keep: Keeper) -> Subset:
    """Give the subset in its seeded order, or raise with every fault that was found."""
    listing = _checked_listing(selection, source)
    planned = seeded_order(listing.entries, selection.seed)[: selection.settings.size]
    chosen = planned[: selection.limit]
    pictures = _keep_images(listing, {entry.id for entry in chosen}, keep)
    if listing.faults:
        raise fault_list(source.origin, listing.faults)
    if not chosen:
        raise UserError(f"{source.origin} holds no items.")
    items = [_item(entry, pictures[entry.id], selection) for entry in chosen]
    census = Census(
        name=selection.name,
        origin=source.origin,
        revision=source.revision,
        available=len(listing.entries),
        planned=len(planned),
        items=len(items),
        images=len({image.hash for item in items for image in item.images}),
        graders=tuple(sorted({entry.grader for entry in chosen})),
    )
    return Subset(items, [_reference(entry, selection.name) for entry in chosen], census)


def local_fingerprint(selection: Selection) -> str:
    """Hash the state of the user's own files, or raise with their faults. Needs no network."""
    if selection.settings.file is None:
        return ""
    source = download(selection)
    listing = _checked_listing(selection, source)
    if listing.faults:
        choose(selection, source, discard)  # raises, with any corrupt images in the same list
    images = {image.file for entry in listing.entries for image in entry.images.values()}
    return digest(source.revision, stat_digest(filter(None, images)))


def discard(image: Image.Image, number: int) -> Picture:
    """A `Keeper` for checking a benchmark without writing anything."""
    return Picture(number=number, hash=pixel_hash(image), width=image.width, height=image.height)


def _checked_listing(selection: Selection, source: Source) -> Listing:
    settings = selection.settings
    listing = loader(selection.name, settings).read(source, settings, selection.seed)
    first_place: dict[str, str] = {}
    for entry in listing.entries:
        if entry.id in first_place:
            listing.faults.append(
                f"{entry.place}: the id {entry.id!r} is taken by {first_place[entry.id]}; "
                "give each item its own"
            )
        first_place.setdefault(entry.id, entry.place)
        listing.faults += [
            f"{entry.place}: the image {image.name} is missing; looked for {image.file}"
            for image in entry.images.values()
            if image.file and not image.file.is_file()
        ]
    return listing


def _keep_images(listing: Listing, ids: set[str], keep: Keeper) -> dict[str, list[Picture]]:
    """Go in the order of the files, so that a loader can read a large one in a single pass."""
    pictures = defaultdict(list)
    for entry in listing.entries:
        for number, image in sorted(entry.images.items()) if entry.id in ids else ():
            if image.file and not image.file.is_file():
                continue
            try:
                pictures[entry.id].append(keep(decode(image.read()), number))
            except BadImage as fault:
                listing.faults.append(f"{entry.place}: the image {image.name} {fault}")
    return pictures


def _item(entry: Entry, pictures: list[Picture], selection: Selection) -> Item:
    return Item(
        benchmark=selection.name,
        id=entry.id,
        category=entry.category,
        question=entry.question,
        options=entry.options,
        images=tuple(pictures),
        answer_form=entry.answer_form,
        max_tokens=selection.settings.max_tokens,
        key_region=entry.key_region,
    )


def _reference(entry: Entry, benchmark: str) -> Reference:
    return Reference(
        benchmark=benchmark,
        id=entry.id,
        grader=entry.grader,
        question=entry.question,
        options=entry.options,
        answers=entry.answers,
        details=entry.details,
    )
