"""The typed values that pass between stages, and their JSON Lines files."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from string import ascii_uppercase
from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from vst.storage.files import byte_lines, written_whole
from vst.storage.hashing import digest

# Left, top, right and bottom, in pixels of the normalised image.
Box = tuple[int, int, int, int]

# What a prompt asks for: an option's letter, the letters of all correct options, a word or number,
# whatever the question says, or an object with a short answer and its reason.
AnswerForm = Literal["letter", "letters", "short", "free", "explained"]
Status = Literal["ok", "unparsed", "truncated", "abstained", "error"]
# In place of a status: an earlier path solved the item, or a repeat could change no verdict.
NotAsked = Literal["skipped", "not_repeated"]
Quality = Literal["ok", "uncertain", "low", "failed"]

STATUSES: tuple[Status, ...] = get_args(Status)
NOT_ASKED: tuple[NotAsked, ...] = get_args(NotAsked)
SKIPPED, NOT_REPEATED = NOT_ASKED
LETTERS = ascii_uppercase

# The paths in the order in which they are credited, and the share that none of them solves.
CHAIN = ("P0", "T0", "T1", "V1", "V2", "Full")
UNSOLVED = "Unsolved"
ORACLE = "Oracle"  # the method whose evidence is the item's true description
JUDGE = "judge"  # the key of the judge among a study's models
TOOL_ERROR = "tool_error"  # the doubt of a finding whose tool has failed
SOLVED = 0.5  # the least score at which a graded answer counts as solving its item
BASE = "base"  # the perturbation that changes nothing
MACRO = "macro"  # stands for a benchmark where all of them are averaged


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def load(cls, file: str | Path) -> Self:
        return cls.model_validate_json(Path(file).read_bytes())

    def save(self, file: str | Path) -> None:
        with written_whole(Path(file)) as stream:
            stream.write(self.model_dump_json(indent=2) + "\n")

    @classmethod
    def read_lines(cls, *files: str | Path) -> Iterator[Self]:
        for file in files:
            yield from map(cls.model_validate_json, byte_lines(Path(file)))


def write_lines(file: str | Path, records: Iterable[Record]) -> None:
    with written_whole(Path(file)) as lines:
        lines.writelines(record.model_dump_json() + "\n" for record in records)


class Picture(Record):
    """An image in the store. `number` is the N by which a question says `<image N>`."""

    number: int
    hash: str
    width: int
    height: int


class Placed(Record):
    """A record that belongs to one item under one perturbation."""

    benchmark: str
    id: str
    perturbation: str = BASE

    @property
    def place(self) -> tuple[str, str, str]:
        return self.benchmark, self.id, self.perturbation


class Item(Placed):
    """A question as the methods see it: without its answer."""

    first_id: str | None = None  # the number that a row with no id had before it moved
    category: str = ""
    repeat: int = 0
    question: str  # empty where the question is printed in the image
    options: tuple[str, ...] = ()
    options_in_image: bool = False
    images: tuple[Picture, ...]
    originals: tuple[str, ...] = ()  # under a perturbation, the hashes of the images as they were
    answer_form: AnswerForm
    max_tokens: int | None = None  # the benchmark's token limit for a reply, if it sets one
    key_region: Box | None = None

    @property
    def seed_id(self) -> str:
        return self.first_id or self.id

    @property
    def image_hashes(self) -> tuple[str, ...]:
        """The hashes before any perturbation, so that two crops of one image count as the same."""
        return self.originals or tuple(image.hash for image in self.images)

    @property
    def image_hash(self) -> str:
        hashes = self.image_hashes
        return hashes[0] if len(hashes) == 1 else digest(sorted(hashes))

    def in_shard(self, shard: int, shards: int) -> bool:
        """Items are sharded by image, so that the questions about one image share its caption."""
        return int(self.image_hash, 16) % shards == shard


class Mark(Record):
    """A named box on one of an item's images: a target, or something that a tool found."""

    name: str
    box: Box | None  # None for a target whose position is not known
    image: int = 1
    confidence: float | None = None


class Reference(Placed):
    """What grading needs to know of an item. No method ever receives one."""

    grader: str
    question: str = ""
    options: tuple[str, ...] = ()
    answers: tuple[str, ...]  # the accepted texts; with options, the accepted letters
    details: dict[str, JsonValue] = {}  # fields of the benchmark that its grader reads
    facets: dict[str, str] = {}  # ways to group items besides the category, such as `skill`
    trace: tuple[str, ...] = ()  # a worked solution, step by step
    targets: tuple[Mark, ...] = ()  # the objects that the question is about
    is_described: bool = Field(False, exclude_if=lambda described: not described)


class Description(Record):
    """A true account of an item's images. It is kept from `Item`, as only Oracle may get it."""

    benchmark: str
    id: str
    text: str
    errors: tuple[str, ...] = ()  # they stop only a study that has Oracle


class ToolCall(Record):
    """A call in the API's own `tool_calls` field. `arguments` ought to be JSON."""

    id: str
    name: str
    arguments: str


class SentImage(Record):
    """The file that a request held for an image in the store."""

    hash: str
    format: Literal["png", "jpeg"]
    size: tuple[int, int]
    bytes: int
    recompressed: bool  # with loss, and so with other pixels than the store's


class Reply(Record):
    """A model's reply as the server sent it. This is what the cache stores."""

    content: str
    reasoning: str = ""  # thinking that the server returned separately from the content
    calls: tuple[ToolCall, ...] = ()
    finish_reason: str = "stop"
    input_tokens: int | None = None  # None where the server does not count
    output_tokens: int | None = None
    seconds: float = 0.0
    served: str = ""  # the model that the server says it ran
    device: str = ""
    seeded: bool = Field(True, exclude_if=bool)  # False where the server refused a seed
    images_sent: tuple[SentImage, ...] = Field((), exclude_if=lambda images: not images)


class Step(Record):
    """One model call of an attempt and, for an agent, the tool call that followed."""

    purpose: str
    model: str
    reply: Reply
    resized: dict[int, tuple[int, int]] = {}  # by image number, for images that were resized
    tool: str | None = None
    arguments: dict[str, JsonValue] = {}
    feedback: str | None = None
    wasted: bool = False
    pictures: tuple[Picture, ...] = ()  # the images that the tool returned
    marks: tuple[Mark, ...] = ()
    details: dict[str, JsonValue] = {}  # the tool's result as data, such as a search's pages


class Usage(Record):
    input_tokens: int | None
    output_tokens: int | None
    total_tokens: int | None


class Node(Record):
    """One piece of evidence in the graph."""

    id: int
    iteration: int
    tool: str
    image: int | None  # None for a summary, which covers the whole item
    claim: str
    raw: str
    confidence: Literal["unknown", "low", "mid", "high"] = "unknown"
    region_id: str | None = None
    bbox: Box | None = None
    crop_path: str | None = None  # within the image store
    tags: tuple[str, ...] = ()
    quality: Quality
    quality_score: float
    quality_reasons: tuple[str, ...] = ()
    inner_vlm_usage: Usage | None = None
    failed: bool = False


class Evidence(Record):
    """The compact view of a graph: a text for each image, and an agent's summary."""

    images: dict[int, str] = {}
    summary: str = ""

    @property
    def text(self) -> str:
        blocks = [f"Image {number}:\n{text}" for number, text in self.images.items()]
        return "\n\n".join(filter(None, [*blocks, self.summary]))


class Condition(Placed):
    """An item under one perturbation and method: the key of a row of results."""

    method: str
    placebo: bool = False
    repeat: int = 0

    @property
    def key(self) -> tuple[object, ...]:
        return (*self.place, self.method, self.placebo, self.repeat)


class Attempt(Condition):
    """One method's work on one item. It ends with a `reply` or an `error`, or is not asked."""

    evidence: Evidence = Field(default_factory=Evidence)
    donor: str | None = None  # the item whose evidence a placebo got
    nodes: tuple[Node, ...] = ()
    steps: tuple[Step, ...] = ()
    details: dict[str, JsonValue] = {}  # the method's notes, such as why its loop ended
    not_asked: NotAsked | None = Field(None, exclude_if=lambda why: why is None)
    reply: Reply | None = None
    error: str | None = None

    @classmethod
    def of(cls, item: Item, method: str) -> Self:
        return cls(
            benchmark=item.benchmark,
            id=item.id,
            perturbation=item.perturbation,
            method=method,
            repeat=item.repeat,
        )


class Grade(Record):
    """`score` reads a reply as a careful person would; `official_score` as the benchmark does."""

    status: Status
    parsed: str | None = None
    score: float | None  # None only with the status `error`
    official_parsed: JsonValue = None
    official_score: float | None = None  # None where the official rule leaves the item out
    rule: str | None = None  # which way of reading found the answer, or why there is none
    span: str | None = None  # the words that it was found in
    flags: tuple[str, ...] = ()  # doubts about the score, such as `year_within_tolerance`


class Verdict(Condition):
    """A judge's reply that is used to score an attempt."""

    reply: Reply | None = None
    error: str | None = None


class Remark(Condition):
    """A judge's replies that are used to label an attempt. They affect no score."""

    labeller: str
    # Only in a further judge's remark, which decides no label: its model's key in the study.
    further_model: str | None = Field(None, exclude_if=lambda key: key is None)
    replies: tuple[Reply, ...] = ()
    error: str | None = None


class Label(Record):
    """What was noticed in an attempt, such as a leak or a failure mode. It changes no score."""

    kind: str
    by: Literal["rule", "judge"]
    values: tuple[str, ...] = ()  # empty where it was looked for and not found
    reason: str = ""
    valid: bool = True  # False if the judge's reply could not be used
    details: dict[str, JsonValue] = {}


class Score(Condition):
    """A row of items.csv."""

    category: str
    image_hash: str
    status: Status | NotAsked
    parsed: str | None
    score: float | None
    official_score: float | None
    input_tokens: int | None
    output_tokens: int | None
    leak: bool = False  # the evidence names or argues for an answer

    @property
    def is_asked(self) -> bool:
        return self.status not in NOT_ASKED


class Result(Score):
    """A line of records.jsonl: a score, with all that led to it."""

    question: str
    options: tuple[str, ...]  # in this repeat's order, to which `answer` and `parsed` refer
    rotation: int = 0  # the places by which each option has moved down from repeat 0
    images: tuple[Picture, ...]
    answer: tuple[str, ...]
    answer_details: dict[str, JsonValue] | None = (
        None  # `Reference.details`; None in results format 1
    )
    grader: str
    facets: dict[str, str] = {}
    trace: tuple[str, ...] = ()
    targets: tuple[Mark, ...] = ()
    evidence: str
    donor: str | None
    response: str
    thinking: str
    finish_reason: str | None = "stop"  # None where there was no reply
    official_parsed: JsonValue
    rule: str | None
    span: str | None
    flags: tuple[str, ...]
    verdict: Reply | None
    error: str | None
    steps: tuple[Step, ...]
    nodes: tuple[Node, ...]
    details: dict[str, JsonValue] = {}
    labels: tuple[Label, ...] = ()
    remarks: tuple[Remark, ...] = ()
