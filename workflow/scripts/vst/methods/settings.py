"""The limits on evidence, and the settings of the jobs that run methods and the reasoner."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, JsonValue, PositiveInt

from vst.models.job import ModelJob
from vst.plugins import Plugin
from vst.records import Record
from vst.settings import Settings


class Budgets(Settings):
    """The limits on evidence. Those on its size hold for each image of an item."""

    caption_tokens: PositiveInt = 512
    """The budget for each description by V1, V2 and Full's `look`."""
    nodes: Annotated[int, Field(ge=2)] = 8
    """The most pieces of evidence that the reasoner gets for an image."""
    characters: Annotated[int, Field(ge=400)] = 1800
    """The most characters of evidence that it gets for an image. Captions are bounded by their
    tokens alone."""
    steps: PositiveInt = 3
    """The most steps that the Full agent takes on an item."""
    step_tokens: PositiveInt = 256
    """The budget for the Full agent's reply in one step, and for the reading of the image in a
    `guided` search."""
    quality_labels: Literal["Full", "all"] = "Full"
    """The paths on which the reasoner is told the [quality](method.md#evidence) of each piece of
    evidence. In the paper, that is Full alone."""


class Extent(NamedTuple):
    """The size of a subset, as far as it decides the number of model calls."""

    items: int
    images_shown: int
    distinct_images: int


class ToolJob(Record):
    engine: str
    languages: tuple[Literal["en", "zh"], ...]
    code: str  # a hash of the tools' code, under which their findings are cached
    cache: Path
    images: Path
    plugins: tuple[Plugin, ...] = ()
    cached_only: bool = False  # open no engine, and raise `NoReply` for what is not cached


class MethodJob(Record):
    method: str
    file: Plugin | None = None  # if the method is a plugin
    label: str
    seed: int
    shard: int = 0
    shards: int = 1
    repeats: int = 1
    in_round: bool = False  # it gets a list of the evidence that is needed
    budgets: Budgets = Budgets()
    options: dict[str, JsonValue] = {}
    prompts: dict[str, str] = {}
    models: dict[str, ModelJob] = {}  # by role
    cache: Path
    images: Path
    allow_errors: bool = False
    cached_only: bool = False  # start, load and send nothing: raise `NoReply` for a miss
    tools: ToolJob | None = None
    study: dict[str, JsonValue] = {}  # the values of the method's `study_keys`
    subset_files: dict[str, Path] = {}  # the method's `subset_file`, by benchmark
    installations: dict[str, Path] = {}  # of the weights that the method loads itself
    files_state: str = ""  # changes with the user's files that the options name


class ReasonerJob(Record):
    paths: dict[str, str]  # from each label that this reasoner serves to its method
    files: dict[str, Plugin] = {}  # the paths that are plugins, by label
    seed: int
    shard: int = 0
    shards: int = 1
    repeats: int = 1
    first_repeat: int = 0  # those before it belong to other jobs
    placebo: bool
    world_knowledge: bool = True
    prompts: dict[str, str]
    model: ModelJob
