"""Labels say what happened in an attempt, and change no score."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

from vst.paper import paper_keys, papers
from vst.records import Attempt, Item, Label, Picture, Reference, Reply, Result
from vst.settings import Settings

PLUGIN_PATH = "plugin path"  # stands for any plugin method that gathers evidence


class Labeller(NamedTuple):
    load: Callable[[], "Rules"]  # it must also be a `Consulting` if `judged` is not empty
    methods: tuple[str, ...]
    judged: tuple[str, ...] = ()  # those of the methods about which it asks the judge
    prompts: tuple[str, ...] = ()
    study_keys: tuple[str, ...] = ()  # the keys of its paper that it reads from `settings`
    further: Callable[[Any], Sequence["FurtherJudge"]] = lambda settings: ()


class FurtherJudge(NamedTuple):
    """It gets a labeller's questions too, so that judges can be compared. It decides no label."""

    name: str  # its remarks have it as their `labeller`
    model: str  # a key of the study's models
    prompts: Mapping[str, str]  # the templates that replace the judge's
    settings: Any  # in place of the study's
    attempts: Sequence[Mapping[str, str]]  # those that it is asked about, each by some of its keys

    def fitting(self, **keys: object) -> int:
        """Return how many of its attempts may have these keys."""
        return sum(
            all(attempt.get(key, str(value)) == str(value) for key, value in keys.items())
            for attempt in self.attempts
        )


class Case(NamedTuple):
    """An attempt before it is graded, with the item as the method saw it."""

    item: Item
    reference: Reference
    attempt: Attempt
    method: str
    settings: Any


class Ask(Protocol):
    async def __call__(
        self, template: str, values: dict[str, object], images: Sequence[Picture] = ()
    ) -> Reply: ...


class Consulting(Protocol):
    async def consult(self, case: Case, ask: Ask) -> None:
        """Ask the judge as often as needed. Its replies are stored and passed to `label`."""


class Rules(Protocol):
    def label(
        self,
        result: Result,
        method: str,
        replies: Sequence[Reply] | None,
        settings: Any,
        reference: Reference,
    ) -> Iterable[Label]:
        """`replies` is None where no judge was asked."""


@cache
def all_labellers() -> dict[str, Labeller]:
    return {name: labeller for paper in papers() for name, labeller in paper.labellers.items()}


def label_keys(study: Mapping[str, Any]) -> dict[str, Any]:
    """Pick, from a study as plain values, the keys that labellers read."""
    return {key: study[key] for each in all_labellers().values() for key in each.study_keys}


def label_settings(keys: Mapping[str, Any]) -> Settings:
    return paper_keys().model_validate(keys)
