"""The rounds of a study that does not ask everything: `chain: until_solved` and `stop_repeats`.

All that no round holds is asked first. Before each round, a grading job lists the attempts that are
still open (`vst.rounds.still_open`). That list is all that the round's jobs learn of the keys.
"""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field

from vst.methods import all_methods
from vst.records import CHAIN, ORACLE, Record
from vst.settings import Settings

UNTIL_SOLVED = "until_solved"


class StopRepeats(Settings):
    """When an item is not asked again."""

    at_least: Annotated[int, Field(ge=2)]
    """The fewest right tries by which a kind of evidence solves an item, as `--at-least` of
    `vst audit`. An item is not asked again if neither its key nor a decoy can still get so many."""


class Round(NamedTuple):
    """One path of the chain, Oracle, or one repeat."""

    paths: tuple[str, ...]  # their labels
    repeats: range

    @property
    def is_repeat(self) -> bool:
        return self.repeats.start > 0


class Schedule(Record):
    """With neither setting there are no rounds, and each method has all repeats."""

    chain: tuple[str, ...] = ()  # the paths and then Oracle, if each waits for the one before
    repeats: int = 1
    at_least: int | None = None
    # The methods whose repeats can drop an item, each with its kind of evidence.
    kinds: dict[str, str] = {}
    stoppable: tuple[str, ...] = ()  # those of them that the reasoner answers

    @classmethod
    def of(cls, study: Mapping[str, Any], methods: Mapping[str, str]) -> Self:
        """`study` is plain data, as in a manifest. `methods` has each method's name, by label."""
        chain = [path for path in CHAIN if path in methods and study.get("chain") == UNTIL_SOLVED]
        if chain and methods.get(ORACLE) == ORACLE:  # it is there to explain what stays unsolved
            chain.append(ORACLE)
        if not (stop := study.get("stop_repeats")):
            return cls(chain=tuple(chain), repeats=study["repeats"])
        specs = {
            label: spec
            for label, name in methods.items()
            if (spec := all_methods().get(name))
            and spec.evidence_kind != "sighted"
            and label not in chain[1:]
        }
        return cls(
            chain=tuple(chain),
            repeats=study["repeats"],
            at_least=stop["at_least"],
            kinds={label: spec.evidence_kind for label, spec in specs.items()},
            stoppable=tuple(label for label, spec in specs.items() if spec.kind == "path"),
        )

    @property
    def rounds(self) -> dict[str, Round]:
        """The rounds in their order, by name. That of a path has the path's name."""
        rounds = {path: Round((path,), range(self.full_repeats)) for path in self.chain[1:]}
        for repeat in range(self.full_repeats, self.repeats):
            rounds[f"repeat{repeat}"] = Round(self.stoppable, range(repeat, repeat + 1))
        return rounds

    @property
    def full_repeats(self) -> int:
        """How many repeats have every method and placebo."""
        return 1 if self.at_least else self.repeats

    def repeats_of(self, label: str, placebo: bool = False) -> int:
        """Return how many rows each item has for a method, whether they are asked or not."""
        return self.repeats if label in self.kinds and not placebo else self.full_repeats

    def deciding(self, name: str) -> tuple[str, ...]:
        """Return the methods whose grades decide what is open in a round."""
        if self.rounds[name].is_repeat:
            return tuple(self.kinds)
        return (self.chain[self.chain.index(name) - 1],)

    def tries(self, kind: str) -> int:
        """Return the most tries that an item gets with a kind of evidence."""
        return self.repeats * sum(each == kind for each in self.kinds.values())
