"""What a benchmark's loader is told, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pydantic import JsonValue, PositiveInt

from vst.records import AnswerForm, Box, Record
from vst.settings import LocalPath, Settings


class BenchmarkSettings(Settings):
    file: LocalPath | None = None
    grader: str | None = None
    size: PositiveInt | None = None
    max_tokens: PositiveInt | None = None


class Source(Record):
    """Where a benchmark's items come from. `origin` and `revision` go into the manifest."""

    origin: str
    revision: str
    files: tuple[Path, ...] = ()


@dataclass(frozen=True, slots=True)
class ImageSource:
    """An image that is not read until its item is chosen. `read` may raise `BadImage`."""

    name: str
    read: Callable[[], bytes]
    file: Path | None = None  # set where the image is a file of its own, which may change


@dataclass(frozen=True, slots=True)
class Entry:
    """An item with its answer, before the two are parted."""

    place: str  # where a user finds it, such as "line 7"
    id: str
    question: str
    answers: tuple[str, ...]
    images: dict[int, ImageSource]
    grader: str
    answer_form: AnswerForm
    options: tuple[str, ...] = ()
    category: str = ""
    key_region: Box | None = None
    details: dict[str, JsonValue] = field(default_factory=dict)


@dataclass
class Listing:
    """All of a benchmark's entries in the order of its files, and the faults met on the way."""

    entries: list[Entry] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


class Loader(Protocol):
    """A module that knows one benchmark."""

    def download(self, settings: BenchmarkSettings, seed: int) -> Source: ...

    def read(self, source: Source, settings: BenchmarkSettings, seed: int) -> Listing: ...
