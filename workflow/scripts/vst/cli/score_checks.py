"""Faults of a file of scores that no single row shows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from vst.records import BASE, CHAIN, MACRO, UNSOLVED, Score

Rows = Sequence[tuple[str, Score]]  # each with its place in the file

# The names that the tables give a meaning to.
KNOWN = {"method": (*CHAIN, "P0-silent", "D0", "D1"), "perturbation": (BASE,), "benchmark": ()}
TAKEN = {"method": UNSOLVED, "benchmark": MACRO}


def faults_between(rows: Rows) -> Iterator[str]:
    for column in KNOWN:
        yield from _misnamed(rows, column)
    yield from _duplicates(rows)
    yield from _inconsistent_items(rows)
    yield from _lone_placebos(rows)
    yield from _strangers(rows)


def _skeleton(name: str, column: str) -> str:
    """Reduce a name to what a slip of the hand would leave as it is."""
    name = normalize("NFKC", name).casefold().rstrip(".,;:")
    if column == "method":
        name = re.sub(r"^([ptvd])o\b", r"\g<1>0", name)
    # Between digits a hyphen tells models apart, such as 2-7b and 27b.
    return re.sub(r"(?<!\d)[\s_-]|[\s_-](?!\d)", "", name)


def _misnamed(rows: Rows, column: str) -> Iterator[str]:
    places: dict[str, str] = {}
    for place, score in rows:
        places.setdefault(getattr(score, column), place)
    spellings = {_skeleton(name, column): name for name in KNOWN[column]}
    for name, place in places.items():
        usual = spellings.setdefault(_skeleton(name, column), name)
        if name == TAKEN.get(column):
            yield f"{place}: the tables use the name '{name}' themselves; rename this {column}"
        elif name != usual:
            yield (
                f"{place}: the {column} '{name}' would be counted apart from '{usual}'; "
                f"write '{usual}' throughout, or give it a clearly different name"
            )
        elif column == "method" and "placebo" in name.casefold():
            yield (
                f"{place}: '{name}' would count as a method of its own; "
                "give its path as `method`, and true in a column `placebo`"
            )


def _duplicates(rows: Rows) -> Iterator[str]:
    places: dict[tuple[object, ...], str] = {}
    for place, score in rows:
        first = places.setdefault(score.key, place)
        if first != place:
            yield (
                f"{place}: item '{score.id}' has a score for {score.method} already ({first}); "
                "remove one, or tell them apart by a column `repeat`, `placebo` or `perturbation`"
            )


def _inconsistent_items(rows: Rows) -> Iterator[str]:
    firsts: dict[tuple[str, str, str], tuple[str, Score]] = {}
    for place, score in rows:
        first_place, first = firsts.setdefault(score.place, (place, score))
        for column, name in (("category", "category"), ("image_hash", "image")):
            if getattr(score, column) != getattr(first, column):
                yield (
                    f"{place}: item '{score.id}' has another {name} than in {first_place}; "
                    "give each item one id, and the same values in all its rows"
                )


def _lone_placebos(rows: Rows) -> Iterator[str]:
    real = {(s.benchmark, s.perturbation, s.method) for _, s in rows if not s.placebo}
    faults: dict[str, str] = {}
    for place, score in rows:
        if score.placebo and score.method == "P0":
            faults.setdefault("P0 has no evidence, and so no placebo; remove these rows", place)
        elif score.placebo and (score.benchmark, score.perturbation, score.method) not in real:
            fault = f"{score.method} has a placebo but no real score on {score.benchmark}; add it"
            faults.setdefault(fault, place)
    yield from (f"{place}: {fault}" for fault, place in faults.items())


def _strangers(rows: Rows) -> Iterator[str]:
    """Find a path that shares no item with the others, as when one numbers its ids differently."""
    runs: dict[tuple[str, str], dict[str, set[tuple[str, int]]]] = defaultdict(dict)
    places: dict[tuple[str, str, str], str] = {}
    for place, score in rows:
        if score.method in CHAIN and not score.placebo:
            subset = (score.benchmark, score.perturbation)
            runs[subset].setdefault(score.method, set()).add((score.id, score.repeat))
            places.setdefault((*subset, score.method), place)
    for subset, paths in runs.items():
        (first, items), *others = paths.items()
        for path in (path for path, own in others if own.isdisjoint(items)):
            yield (
                f"{places[(*subset, path)]}: {path} shares no item with {first} on {subset[0]}; "
                "give an item the same `id`, and number its repeats alike, on every path"
            )
