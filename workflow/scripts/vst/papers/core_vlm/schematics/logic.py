"""Logic gates: a tree of gates over the inputs A, B and C, with the output Y."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count as counter
from itertools import product
from random import Random
from typing import Any, NamedTuple

from schemdraw import logic

from vst.papers.core_vlm.schematics.question import Question, count, labels, naming, number
from vst.papers.core_vlm.schematics.sheet import Point, Sheet

INPUTS = "ABC"
# Each kind's symbol, and its output when none, one or two of its inputs are high.
KINDS: dict[str, tuple[Callable[[], Any], tuple[int, ...]]] = {
    "AND": (logic.And, (0, 0, 1)),
    "OR": (logic.Or, (0, 1, 1)),
    "NAND": (logic.Nand, (1, 1, 0)),
    "NOR": (logic.Nor, (1, 0, 0)),
    "XOR": (logic.Xor, (0, 1, 0)),
    "XNOR": (logic.Xnor, (1, 0, 1)),
    "NOT": (logic.Not, (1, 0)),
}
DEEPEST = 4
COLUMN, ROW, LENGTH, PIN = 3.2, 2.3, 1.9, 0.25


class Gate(NamedTuple):
    label: str
    kind: str
    inputs: tuple["Gate | str", ...]

    @property
    def drivers(self) -> list["Gate"]:
        return [source for source in self.inputs if isinstance(source, Gate)]

    @property
    def gates(self) -> dict[str, "Gate"]:
        """This gate and all before it, by label."""
        earlier = {label: gate for each in self.drivers for label, gate in each.gates.items()}
        return {self.label: self} | earlier

    @property
    def depth(self) -> int:
        return 1 + max((driver.depth for driver in self.drivers), default=0)

    def output(self, levels: Mapping[str, int]) -> int:
        high = sum(
            each.output(levels) if isinstance(each, Gate) else levels[each] for each in self.inputs
        )
        return KINDS[self.kind][1][high]


def build(random: Random) -> Gate:
    size = random.randint(3, 6)
    while True:
        last = _grow(labels("G", size, random), random)
        used = {each for gate in last.gates.values() for each in gate.inputs}
        if last.depth <= DEEPEST and used >= set(INPUTS) and 0 < _high_rows(last) < 8:
            return last


def _grow(names: list[str], random: Random) -> Gate:
    label, *rest = names
    kind = random.choice(list(KINDS))
    cut = random.randint(0, len(rest))
    shares = [rest] if kind == "NOT" else [rest[:cut], rest[cut:]]
    letters = random.sample(INPUTS, len(shares))
    pins = zip(shares, letters, strict=True)
    return Gate(
        label, kind, tuple(_grow(share, random) if share else letter for share, letter in pins)
    )


def describe(last: Gate) -> str:
    lines = [f"Logic gates over the inputs A, B and C. The output of {last.label} is Y."]
    for label, gate in sorted(last.gates.items()):
        sources = (each.label if isinstance(each, Gate) else each for each in gate.inputs)
        lines.append(f"{label} ({gate.kind}) is fed by {' and '.join(sources)}.")
    return "\n".join(lines)


def draw(last: Gate, sheet: Sheet) -> None:
    x, y = _draw_gate(last, 0, (-ROW * row for row in counter()), sheet)
    sheet.write((x + 0.3, y), "Y")


def _draw_gate(gate: Gate, x: float, rows: Iterator[float], sheet: Sheet) -> Point:
    """Draw a gate with its pins at `x`, and all that drives it. Return its output's position."""
    offsets = (0,) if gate.kind == "NOT" else (PIN, -PIN)
    sources = dict(zip(offsets, gate.inputs, strict=True))
    ends = {
        offset: _draw_gate(source, x - COLUMN, rows, sheet)
        for offset, source in sources.items()
        if isinstance(source, Gate)
    }
    y = sum(end[1] - offset for offset, end in ends.items()) / len(ends) if ends else next(rows)
    symbol = KINDS[gate.kind][0]()
    if gate.kind == "NOT":
        output = (x + LENGTH, y)
        sheet.span(symbol, (x, y), output)
    else:
        output = (sheet.put(symbol, (x, y + PIN), "in1").absanchors["out"][0], y)
    sheet.write((x + LENGTH / 2, y + 0.82), gate.label)
    for offset, source in sources.items():
        if isinstance(source, Gate):
            end, bend = ends[offset], x - 0.5
            sheet.wire(end, (bend, end[1]), (bend, y + offset), (x, y + offset))
        else:
            sheet.write((x - 0.25, y + offset * 1.15 - 0.03), source)
    return output


def _high_rows(last: Gate) -> int:
    rows = product((0, 1), repeat=len(INPUTS))
    return sum(last.output(dict(zip(INPUTS, row, strict=True))) for row in rows)


def gate_kind(last: Gate) -> Iterator[Question]:
    for label, gate in last.gates.items():
        text = f"What type of logic gate is {label}?"
        sentence = f"The type of {label} is {{}}."
        yield naming("gate identification", text, [gate.kind], KINDS, "{} gate", sentence)


def gate_count(last: Gate) -> Iterator[Question]:
    yield count("How many logic gates are there, counting any inverters?", len(last.gates), "gates")


def truth_table(last: Gate) -> Iterator[Question]:
    for held, level in product(INPUTS, (0, 1)):
        first, second = (letter for letter in INPUTS if letter != held)
        rows = product((0, 1), repeat=2)
        bits = [str(last.output({held: level, first: one, second: two})) for one, two in rows]
        text = (
            f"With {held} = {level}, what are the four values of Y "
            f"for {first}{second} = 00, 01, 10 and 11, in that order?"
        )
        listed, joined = ", ".join(bits), "".join(bits)
        answers = (listed, joined, f"The values of Y are {listed}.")
        yield Question("truth table", text, answers, {"bits": joined})


def high_rows(last: Gate) -> Iterator[Question]:
    text = "For how many of the eight combinations of A, B and C is the output Y high?"
    sentence = "The number of combinations is {}."
    yield number("truth table", text, _high_rows(last), "{} of them", sentence)


def destination(last: Gate) -> Iterator[Question]:
    for label, gate in last.gates.items():
        for driver in gate.drivers:
            text = f"Which gate does the output of {driver.label} go into?"
            phrasings = ("gate {}", f"The output of {driver.label} goes into {{}}.")
            yield naming("flow destination", text, [label], last.gates, *phrasings, [driver.label])


def sources(last: Gate) -> Iterator[Question]:
    for label, gate in last.gates.items():
        if drivers := [driver.label for driver in gate.drivers]:
            text = f"Which gate or gates feed {label} directly?"
            phrasings = ("gate(s) {}", f"{label} is fed by {{}}.")
            yield naming("flow source", text, drivers, last.gates, *phrasings, [label])


QUESTIONS = ((gate_kind, gate_count), (truth_table, high_rows), (destination, sources))
