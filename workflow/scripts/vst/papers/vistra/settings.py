"""What a study can set: the options of `sketchpad` and `imported`, and the key `labels`."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    BeforeValidator,
    Field,
    PositiveInt,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from vst.labels import FurtherJudge
from vst.models.model import Weights
from vst.papers.vistra.flowchart import TOOL_TAGS
from vst.records import JUDGE, Condition, Record
from vst.settings import LocalPath, Name, Settings, beside_source, one_of

TAGGED_METHODS = ("sketchpad", "imported")
# The columns by which a row of reference tags names its trace.
TRACE_KEYS = ("benchmark", "perturbation", "method", "id", "repeat")
TAG_PROMPTS = ("tag_rules", "tag_step", "tag_trace")
DETECTOR, SEGMENTER = "detector", "segmenter"

Threshold = Annotated[float, Field(gt=0, lt=1)]


class Detector(Weights):
    """The defaults are Visual Sketchpad's."""

    name: str = "IDEA-Research/grounding-dino-tiny"
    """A Grounding DINO or OWL model, as a Hugging Face name or a folder."""
    threshold: Threshold = 0.35
    """The least score of a box. OWL-ViT scores lower: try 0.15."""
    text_threshold: Threshold = 0.25
    """Grounding DINO's least score for a word to be part of a box's name."""


class Segmenter(Weights):
    name: str = "facebook/sam2.1-hiera-tiny"
    """A Segment Anything model, as a Hugging Face name or a folder."""
    points: Annotated[int, Field(ge=2, le=64)] = 16
    """The model is prompted on a grid with this many points to a side."""


ToolName = Literal["detect", "sliding_window", "zoom", "segment", "display"]


class Sketchpad(Settings):
    mode: Literal["prompt", "native"] = "prompt"
    """`prompt` describes the tools in the prompt, and `native` puts them in the API's `tools`
    field."""
    steps: PositiveInt = 10
    """The most calls. One more reply must then answer, or the item is `truncated`."""
    max_images: Annotated[int, Field(ge=2)] = 8
    """The most images in one request. The item's images always stay, and so do the newest
    pictures from the tools."""
    tools: tuple[ToolName, ...] = Field(default=get_args(ToolName), min_length=1)
    """The tools to offer. A model that none of them needs is not downloaded. Default: all."""
    vocabulary: tuple[str, ...] = ()
    """For a model that is too small to give arguments. A search that names no objects looks for
    the words of this list that occur in the question."""
    detector: Detector = Detector()
    """The model behind `detect` and `sliding_window`."""
    segmenter: Segmenter = Segmenter()
    """The model behind `segment`."""

    @property
    def experts(self) -> dict[str, Weights]:
        """The models that the offered tools need."""
        needed: dict[str, Weights] = {}
        if {"detect", "sliding_window"} & {*self.tools}:
            needed[DETECTOR] = self.detector
        if "segment" in self.tools:
            needed[SEGMENTER] = self.segmenter
        return needed


class Imported(Settings):
    path: LocalPath
    """A folder of Visual Sketchpad's output, or a `.jsonl` file with a conversation on each
    line."""
    tool_tags: dict[str, Annotated[str, one_of("tag", TOOL_TAGS)]] = {}
    """The tag of each tool that is neither ours nor Visual Sketchpad's, as in `{magnify: Z}`. Any
    other gets `O`."""


class ReferenceTags(Record):
    key: dict[str, str]  # the id, and any other TRACE_KEYS that the file has
    tags: str

    def is_of(self, trace: Condition) -> bool:
        fields = trace.model_dump(include=set(self.key))
        return self.key == {name: str(value) for name, value in fields.items()}


def _read_if_named(given: Any, info: ValidationInfo) -> Any:
    if not isinstance(given, str):
        return given
    # Imported here, because every job imports this module and few have the file readers.
    from vst.papers.vistra.reference_tags import read_reference_tags

    folder = info.context["folder"] if info.context else Path()
    return read_reference_tags(folder / Path(given).expanduser())


# A study names a file. Its rows are read at once, so that jobs and bundles contain them.
ReferenceFile = Annotated[tuple[ReferenceTags, ...], BeforeValidator(_read_if_named)]


class Template(Record):
    file: str  # as the study names it
    text: str


class Tagger(Settings):
    model: str = JUDGE
    """One of the study's `models`."""
    tagging: Literal["batch", "incremental"] | None = None
    """As above. Default: the judge's."""
    prompts: dict[
        Annotated[str, one_of("prompt", TAG_PROMPTS)],
        Annotated[Template, WithJsonSchema({"format": "path"})],
    ] = {}
    """Its own `tag_rules`, `tag_step` or `tag_trace`. The others are the judge's."""

    @field_validator("prompts", mode="before")
    @classmethod
    def _read_templates(cls, given: Any, info: ValidationInfo) -> Any:
        """They are read at once, so that jobs and bundles contain them."""
        if not isinstance(given, dict):
            return given
        files = {name: given[name] for name in TAG_PROMPTS if isinstance(given.get(name), str)}
        return given | {name: _template(name, Path(file), info) for name, file in files.items()}


def _template(name: str, file: Path, info: ValidationInfo) -> Template:
    from vst.prompts import read  # every job imports this module, and not all have Jinja2

    text = read(name, {name: beside_source(file, info)})
    return Template(file=file.name if file.expanduser().is_absolute() else str(file), text=text)


class LabelSettings(Settings):
    tagging: Literal["batch", "incremental"] = "batch"
    """Whether the judge tags a whole trace in one call, or each thought in a call of its own."""
    reference_tags: Annotated[ReferenceFile, WithJsonSchema({"format": "path"})] = ()
    """A CSV, xlsx or JSON Lines file with `id` and `tags`, against which the tagger is measured."""
    taggers: dict[Name, Tagger] = {}
    """Further taggers to [compare with the judge](vistra.md#comparing-taggers), each under a name
    that you choose. They tag only the traces that have reference tags."""

    @model_validator(mode="after")
    def _check_taggers(self) -> Self:
        if self.taggers and not self.reference_tags:
            raise ValueError(
                "`taggers` are measured against `reference_tags`. Add that file: some rows of a "
                "run's trace_tags.csv, with your own tags"
            )
        if JUDGE in self.taggers:
            raise ValueError(f"the tagger's name '{JUDGE}' is taken; choose another")
        texts: dict[str, str] = {}
        for name, tagger in self.taggers.items():
            mode = tagger.tagging or self.tagging
            if (unused := "tag_step" if mode == "batch" else "tag_trace") in tagger.prompts:
                raise ValueError(
                    f"the tagger {name} has `tagging: {mode}`, which never uses {unused}; "
                    "remove that prompt, or change its `tagging`"
                )
            for file, text in ((each.file, each.text) for each in tagger.prompts.values()):
                if texts.setdefault(file, text) != text:
                    raise ValueError(f"two prompts are named {file}; rename one, as results use it")
        return self


class StudyKeys(Settings):
    labels: LabelSettings = LabelSettings()
    """How agents' traces are tagged."""


def remark_name(tagger: str) -> str:
    return f"the tagger {tagger}"


def further_judges(settings: StudyKeys) -> list[FurtherJudge]:
    labels = settings.labels
    return [
        FurtherJudge(
            remark_name(name),
            tagger.model,
            {prompt: template.text for prompt, template in tagger.prompts.items()},
            StudyKeys(labels=LabelSettings(tagging=tagger.tagging or labels.tagging)),
            [reference.key for reference in labels.reference_tags],
        )
        for name, tagger in labels.taggers.items()
    ]
