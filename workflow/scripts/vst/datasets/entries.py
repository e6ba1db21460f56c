"""A benchmark's settings, and the entries that its loader returns."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from pydantic import JsonValue, PositiveInt, field_validator

from vst.errors import unknown
from vst.paper import papers
from vst.records import LETTERS, AnswerForm, Box, Mark, Record, Reference
from vst.settings import LocalPath, Settings

# The fields of an item file that `columns` can name. A letter is the column of one option.
FIELDS = (
    *("id", "question", "hint", "options", "answer", "image", "images", "category", "key_region"),
    *("question_in_image", "select_all", "unit", "precision", "conversations"),
    *("query_type", "trace", "description"),
    # The graders `ocrbench_v2`, `mia` and `schematic` read these, a line for each.
    *("type", "eval", "bbox", "bbox_list", "content", "dataset_name"),
    *("components", "component_weight", "component_type"),
    *("number", "bits", "names", "among", "given"),
)

IMAGE_CITATION = re.compile(r"<image[ _]?(\d{1,3})>", re.IGNORECASE)

CODE_PAGE = (
    "the code page of its language: cp1252 (Western), cp1250 (Central European), "
    "cp1251 (Cyrillic), gbk or cp950 (Chinese), cp932 (Japanese), cp949 (Korean)"
)
# For each setting that can fix a bad file: the words for a study, and those for a command.
REMEDIES = {
    "columns": ("map them with `columns`", "map them with `--column FIELD=NAME`"),
    "encoding": (f"set `encoding` to {CODE_PAGE}", f"set `--encoding` to {CODE_PAGE}"),
    "sheet": ("name it with `sheet`", "name it with `--sheet`"),
}


class BenchmarkSettings(Settings):
    grader: str | None = None
    """A grader's name, or your own `.py` file. Default: the benchmark's."""
    size: PositiveInt | None = None
    """How many items to take: a seeded sample, stratified by category, that holds every smaller
    one. Default: all; a generated benchmark has a size of its own."""
    ids: LocalPath | None = None
    """A text file with an id on each line. Only those items are taken, and `size` still cuts
    them."""
    max_tokens: PositiveInt | None = None
    """The budget for an answer, in place of the model's. Default: the model's."""
    metrics: tuple[str, ...] | None = None
    """Text metrics to compute against the references of open questions. They change no score."""

    builtin: str | None = None
    """The built-in benchmark that this entry stands for, so that one can run twice or under another
    name. Default: the entry's name."""
    form: Literal["options", "image_only", "joined"] | None = None
    """The text that goes with each screenshot: the options, none, or the question and options of
    MMMU-Pro Standard. Default: `options`."""

    repo: str | None = None
    """The data set's repository on the Hugging Face hub. Default: the benchmark's."""
    revision: str | None = None
    """The repository's branch, tag or commit. For `mfcl`, a whole commit hash. Default: `main`; for
    `mfcl`, a pinned commit."""
    path: LocalPath | None = None
    """A copy on disk, as a folder or one file, which is read in place of a download.
    `schematic_files` and `traces` need it."""
    files: str | None = None
    """A pattern for the repository's files, such as `data/test-*`. `*` also matches `/`. Default:
    the benchmark's."""

    file: LocalPath | None = None
    """Your items, as JSON Lines, JSON, CSV, TSV, xlsx or Parquet."""
    image_folder: LocalPath | None = None
    """The folder where the relative image paths in `file` start. Default: the folder of `file`."""
    columns: dict[str, str] | None = None
    """Your column for each of our fields that it names otherwise, as in `{question: Prompt}`."""
    answer_index: Literal[0, 1] | None = None
    """The number of the first option, where answers are options' numbers."""
    skip_text_only: bool | None = None
    """Leave out the items that have no image. Without it, each is an error. Default: `false`."""
    encoding: str | None = None
    """The encoding of a text file, such as `cp1252`. Default: UTF-8, UTF-16 or UTF-32."""
    sheet: str | None = None
    """The sheet of an xlsx file. Default: the only one with items."""

    @field_validator("metrics")
    @classmethod
    def _check_metrics(cls, metrics: tuple[str, ...] | None) -> tuple[str, ...] | None:
        known = [name for paper in papers() for name in paper.metrics]
        for name in metrics or ():
            if name not in known:
                raise ValueError(unknown("metric", name, known))
        return metrics

    @field_validator("columns")
    @classmethod
    def _name_our_fields(cls, columns: dict[str, str] | None) -> dict[str, str] | None:
        for name in columns or ():
            if name not in (*FIELDS, *LETTERS):
                raise ValueError(f"{unknown('field', name, FIELDS)} (Write `our field: column`.)")
        return columns

    def remedy(self, key: str) -> str | None:
        """Say how the user sets `key`. Return None if they cannot."""
        return REMEDIES[key][0]


class CommandOptions(BenchmarkSettings):
    """Settings from a command line. Pass each key that the command has, even if it is None."""

    def remedy(self, key: str) -> str | None:
        return REMEDIES[key][1] if key in self.model_fields_set else None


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
    file: Path | None = None  # set where the image is a separate file, which may change
    position: int = 0  # images are read in this order, so that one pass over a file gives them all
    checksum: int = 0  # of an embedded image in a row with no id, as its name tells none apart


@dataclass(frozen=True, slots=True)
class Entry:
    """An item with its key, before `subset` separates the two."""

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
    shown_options: tuple[str, ...] | None = None  # where a model is not to get `options` as text
    options_in_image: bool = False
    facets: dict[str, str] = field(default_factory=dict)
    trace: tuple[str, ...] = ()
    targets: tuple[Mark, ...] = ()
    description: str = ""  # a true account of the images, for Oracle
    description_errors: tuple[str, ...] = ()
    variants: dict[str, Path] = field(default_factory=dict)  # ready-made images, by perturbation
    errors: tuple[str, ...] = ()  # an entry with errors is still listed, so that all are found
    has_id: bool = True  # False for a user's row whose `id` is only its number
    first_id: str | None = None  # the number that such a row had before it moved

    def reference(self, benchmark: str, grader: str | None = None) -> Reference:
        return Reference(
            benchmark=benchmark,
            id=self.id,
            grader=grader or self.grader,
            question=self.question,
            options=self.options,
            answers=self.answers,
            details=self.details,
            facets=self.facets,
            trace=self.trace,
            targets=self.targets,
            is_described=bool(self.description),
        )


def cited_images(*texts: str) -> set[int]:
    return {int(number) for text in texts for number in IMAGE_CITATION.findall(text)}


def citing_figures(text: str) -> str:
    """In a screenshot, `<image 2>` is a figure within it, and must not be bound to an image."""
    return IMAGE_CITATION.sub(r"<figure \1>", text)


@dataclass
class Listing:
    """A benchmark's entries in the order of its files, and the errors outside any entry."""

    entries: list[Entry] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    image_folder: Path | None = None  # set where the user can choose another


class Loader(Protocol):
    """Reads one benchmark. If that has pages to search, it also has `pages(settings, seed)`."""

    def download(self, settings: BenchmarkSettings, seed: int) -> Source: ...

    def read(self, source: Source, settings: BenchmarkSettings, seed: int) -> Listing: ...
