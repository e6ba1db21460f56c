"""Which of a file's columns holds which of our fields."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from vst.datasets.entries import FIELDS, BenchmarkSettings
from vst.errors import UserError
from vst.records import LETTERS

KNOWN = (*FIELDS, "question_type", "skill", "response", "grader")
# Files use this name for much else, so unless it is mapped, it makes no header and no error.
DESCRIPTION = "description"
# What other harnesses call an item's id.
IDS = ("id", "pid", "question_id", "item_id", "qid", "index", "doc_id", "sample_id")
NUMBERED_OPTION = re.compile(r"(?:option|choice)_?(\d\d?)")
IMAGE_FIELD = re.compile(r"images?|image_(\d{1,3})")

# What the benchmarks and VLMEvalKit call our fields. These count only where our name is absent.
OTHER_NAMES = {
    "id": ("index",),
    "question": ("query", "instruction"),
    "answer": ("answers", "label", "ground_truth"),
    "options": ("choices", "index2ans"),
    "image": ("image_path", "imgname"),
    "response": ("prediction", "predict"),
}


class BadFile(Exception):
    """Its message continues a sentence that begins with the file's or the row's name."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key  # the setting that is a second remedy

    def as_user_error(self, file: Path, settings: BenchmarkSettings | None) -> UserError:
        remedy = settings.remedy(self.key) if settings and self.key else None
        return UserError(f"{file} {self}, or {remedy}." if remedy else f"{file} {self}.")


class BadColumns(BadFile):
    """A file lacks a column, or has it twice."""


@dataclass(frozen=True)
class Layout:
    """The columns to read from a file: those of our fields, and any other that is named here."""

    needs: tuple[str, ...]  # the columns that it must have; any image field does for `image`
    columns: Mapping[str, str] = field(default_factory=dict)  # our field: the file's column

    def is_header(self, names: Sequence[str]) -> bool:
        """A header has two of our names or more. A title above it may have one."""
        ours = {*KNOWN} - {DESCRIPTION} | {*map(plain_name, self.columns.values())}
        ours = ours.union(*OTHER_NAMES.values())
        return len(ours.intersection(map(plain_name, names)).difference(LETTERS)) >= 2

    def locate(self, names: Iterable[str]) -> dict[str, int]:
        """Return the place among `names` of each field that they hold."""
        further = {name: name for name in self.needs if name not in KNOWN}
        return _locate(tuple(names), tuple({**further, **self.columns}.items()))

    def require(self, names: Sequence[str]) -> dict[str, int]:
        """Locate the fields, and refuse names that lack a needed or a mapped one."""
        places = self.locate(names)
        present = {*places, *("image" for name in places if IMAGE_FIELD.fullmatch(name))}
        if "conversations" in present and present.isdisjoint(("question", "answer")):
            present |= {"question", "answer"}
        wanted = dict.fromkeys((*self.needs, *self.columns))
        missing = [self.columns.get(name, name) for name in wanted if name not in present]
        if missing:
            raise BadColumns(f"{lacking(missing, names)}. Rename them", key="columns")
        return places


class IdLayout(Layout):
    def is_header(self, names: Sequence[str]) -> bool:
        """An id beside any other name will do, as marks need no more of an item."""
        plain = set(map(plain_name, names)) - {""}
        return super().is_header(names) or (len(plain) > 1 and not plain.isdisjoint(IDS))


def lacking(missing: Sequence[str], names: Sequence[str]) -> str:
    # In a file without a header, the names are the first row's cells, which may hold an image.
    shown = [name if len(name) <= 40 else f"{name[:37]}..." for name in names if name]
    return f"has no column `{'`, `'.join(missing)}`; its columns are {', '.join(shown)}"


@lru_cache(maxsize=256)  # every line of a JSON Lines file asks again
def _locate(names: tuple[str, ...], mapped: tuple[tuple[str, str], ...]) -> dict[str, int]:
    plain = [plain_name(name) for name in names]
    taken = {plain_name(column) for _, column in mapped}
    fields = (*KNOWN, *LETTERS, *filter(IMAGE_FIELD.fullmatch, plain))
    if any(IMAGE_FIELD.fullmatch(name) for name, _ in mapped):
        fields = tuple(name for name in fields if not IMAGE_FIELD.fullmatch(name))
    candidates = {
        name: [column for column in (name, *OTHER_NAMES.get(name, ())) if column not in taken]
        for name in fields
    }
    if plain.count(DESCRIPTION) > 1:
        del candidates[DESCRIPTION]
    candidates.update({name: [plain_name(column)] for name, column in mapped})
    places = {}
    for name, columns in candidates.items():
        column = next((column for column in columns if column in plain), None)
        if column is None:
            continue
        if plain.count(column) > 1:
            raise BadColumns(f"has more than one column `{column}`; remove or rename all but one")
        places[name] = plain.index(column)
    if places.keys().isdisjoint(("options", *LETTERS)):
        matches = [(NUMBERED_OPTION.fullmatch(column), at) for at, column in enumerate(plain)]
        numbered = sorted((int(match[1]), at) for match, at in matches if match)
        places |= {letter: at for letter, (_, at) in zip(LETTERS, numbered, strict=False)}
    return places


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Spell `Key Region ` as `key_region`, `Image1` as `image_1` and `Option a` as `A`."""
    words = "_".join(re.findall(r"[^\W_]+", name.casefold()))
    if option := re.fullmatch(r"(?:(?:option|choice)(?:_|(?!s)))?([a-z])", words):
        return option[1].upper()
    return re.sub(r"^image(?=\d)", "image_", words)
