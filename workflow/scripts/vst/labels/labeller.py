"""What a labeller is, and what it is given."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, NamedTuple, Protocol

from pydantic import WithJsonSchema

from vst.labels.tags_reference import ReferenceFile
from vst.records import Attempt, Item, Label, Picture, Reference, Reply, Result
from vst.settings import Settings


class LabelSettings(Settings):
    tagging: Literal["batch", "incremental"] = "batch"
    """Whether the judge tags a whole trace in one call, or each thought in a call of its own."""
    reference_tags: Annotated[ReferenceFile, WithJsonSchema({"format": "path"})] = ()
    """A CSV, xlsx or JSON Lines file with `id` and `tags`, against which the tagger is measured."""


class Labeller(NamedTuple):
    module: str  # a `Rules`, and a `Consulting` too if any method is judged
    methods: tuple[str, ...]
    judged: tuple[str, ...] = ()  # those of the methods about which it asks the judge
    prompts: tuple[str, ...] = ()


class Case(NamedTuple):
    """An attempt before it is graded, with the item as the method saw it."""

    item: Item
    reference: Reference
    attempt: Attempt
    method: str
    settings: LabelSettings


class Ask(Protocol):
    async def __call__(
        self, template: str, values: dict[str, object], images: Sequence[Picture] = ()
    ) -> Reply: ...


class Consulting(Protocol):
    async def consult(self, case: Case, ask: Ask) -> None:
        """Ask the judge as often as needed. Its replies are kept, and come back to `label`."""


class Rules(Protocol):
    def label(
        self,
        result: Result,
        method: str,
        replies: Sequence[Reply] | None,
        settings: LabelSettings,
        reference: Reference,
    ) -> Iterable[Label]:
        """`replies` is None where no judge was asked."""
