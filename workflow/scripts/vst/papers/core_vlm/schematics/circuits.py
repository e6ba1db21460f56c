"""Circuits: resistors in series and parallel between P and Q, in a loop with three other parts."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import NamedTuple

from schemdraw import elements

from vst.papers.core_vlm.schematics.question import Question, count, labels, naming, number
from vst.papers.core_vlm.schematics.sheet import Point, Sheet

OHMS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24, 30, 40, 60)
SYMBOLS = {
    "battery": elements.Battery,
    "capacitor": elements.Capacitor,
    "diode": elements.Diode,
    "inductor": elements.Inductor2,
    "lamp": elements.Lamp2,
    "switch": elements.Switch,
}
CONNECTIONS = ("series", "parallel", "neither")
LENGTH, ROW, LEAD = 2.5, 1.5, 0.4
NARROWEST, WIDEST, TALLEST = 8.0, 12.0, 4 * ROW
ALONE = "Leaving out all but the resistors"


class Group(NamedTuple):
    """Its members are resistors' labels, and groups of the other connection."""

    connection: str
    members: tuple["Group | str", ...]


class Circuit(NamedTuple):
    network: Group
    ohms: dict[str, int]
    others: dict[str, str]  # the kind of each other part, from left to right


def build(random: Random) -> Circuit:
    names = labels("R", random.randint(3, 6), random)
    others = dict(zip(labels("X", 3, random), random.sample(list(SYMBOLS), 3), strict=True))
    while True:
        network = _grow(names, random.choice(CONNECTIONS[:2]), random)
        width, height = _size(network)
        if width <= WIDEST and height <= TALLEST:
            break
    while True:
        ohms = {name: random.choice(OHMS) for name in names}
        if resistance(network, ohms).denominator == 1:
            return Circuit(network, ohms, others)


def _grow(names: list[str], connection: str, random: Random) -> Group:
    cuts = sorted(random.sample(range(1, len(names)), random.randint(1, min(2, len(names) - 1))))
    shares = [names[start:end] for start, end in zip([0, *cuts], [*cuts, len(names)], strict=True)]
    other = "series" if connection == "parallel" else "parallel"
    members = (_grow(share, other, random) if len(share) > 1 else share[0] for share in shares)
    return Group(connection, tuple(members))


def resistance(part: Group | str, ohms: Mapping[str, int]) -> Fraction:
    if isinstance(part, str):
        return Fraction(ohms[part])
    values = [resistance(member, ohms) for member in part.members]
    if part.connection == "series":
        return sum(values, Fraction())
    return 1 / sum((1 / value for value in values), Fraction()) if all(values) else Fraction()


def _size(part: Group | str) -> Point:
    if isinstance(part, str):
        return LENGTH, ROW
    widths, heights = zip(*map(_size, part.members), strict=True)
    if part.connection == "series":
        return sum(widths), max(heights)
    return max(widths) + 2 * LEAD, sum(heights)


def describe(circuit: Circuit) -> str:
    def words(part: Group | str) -> str:
        if isinstance(part, str):
            return f"{part}: {circuit.ohms[part]} Ω"
        return f"{part.connection}({', '.join(map(words, part.members))})"

    others = ", ".join(f"{label} ({kind})" for label, kind in circuit.others.items())
    return (
        f"A circuit. Resistors lead from the point P to the point Q: {words(circuit.network)}. "
        f"A second branch leads from P to Q through these parts in turn: {others}."
    )


def draw(circuit: Circuit, sheet: Sheet) -> None:
    width, height = _size(circuit.network)
    spare = max(NARROWEST - width, 0) / 2 + LEAD
    left, right, bottom = -spare, width + spare, -height - 0.4
    _draw_part(circuit.network, (0, 0), circuit, sheet)
    for name, inner, x in (("P", 0, left), ("Q", width, right)):
        sheet.wire((inner, 0), (x, 0), (x, bottom))
        sheet.dot((x, 0))
        sheet.write((x, 0.45), name)
    length = (right - left) / len(circuit.others)
    for place, (label, kind) in enumerate(circuit.others.items()):
        x = left + place * length
        sheet.span(SYMBOLS[kind](), (x, bottom), (x + length, bottom))
        sheet.write((x + length / 2, bottom - 0.9), label)


def _draw_part(part: Group | str, start: Point, circuit: Circuit, sheet: Sheet) -> None:
    (x, y), (width, _) = start, _size(part)
    if isinstance(part, str):
        sheet.span(elements.Resistor(), start, (x + width, y))
        sheet.write((x + width / 2, y + 0.55), f"{part}: {circuit.ohms[part]} Ω")
    elif part.connection == "series":
        for member in part.members:
            _draw_part(member, (x, y), circuit, sheet)
            x += _size(member)[0]
    else:
        left, right, level = x + LEAD, x + width - LEAD, y
        for place, member in enumerate(part.members, start=1):
            member_width, member_height = _size(member)
            _draw_part(member, (left, level), circuit, sheet)
            sheet.wire(start, (left, y), (left, level))
            sheet.wire((left + member_width, level), (right, level), (right, y), (x + width, y))
            if place < len(part.members):
                sheet.dot((left, level))
                sheet.dot((right, level))
            level -= member_height


def _groups(group: Group) -> Iterator[Group]:
    yield group
    for member in group.members:
        if isinstance(member, Group):
            yield from _groups(member)


def _at_end(part: Group | str, end: int) -> list[str]:
    if isinstance(part, str):
        return [part]
    touching = [part.members[end]] if part.connection == "series" else part.members
    return [name for member in touching for name in _at_end(member, end)]


def part_kind(circuit: Circuit) -> Iterator[Question]:
    for label, kind in circuit.others.items():
        text, article = f"What kind of component is {label}?", "an" if kind[0] == "i" else "a"
        phrasings = (f"{article} {{}}", f"{label} is {article} {{}}.")
        yield naming("component identification", text, [kind], [*SYMBOLS, "resistor"], *phrasings)


def resistor_count(circuit: Circuit) -> Iterator[Question]:
    yield count("How many resistors are in the circuit?", len(circuit.ohms), "resistors")


def _ohms(text: str, value: Fraction) -> Question:
    return number("resistance", text, int(value), "{} Ω", "The resistance is {} ohms.")


def total(circuit: Circuit) -> Iterator[Question]:
    text = f"{ALONE}, what is the resistance between P and Q, in ohms?"
    yield _ohms(text, resistance(circuit.network, circuit.ohms))


def shorted(circuit: Circuit) -> Iterator[Question]:
    for name in circuit.ohms:
        value = resistance(circuit.network, circuit.ohms | {name: 0})
        if value and value.denominator == 1:
            text = f"{name} is replaced by a wire. {ALONE}, how many ohms lie between P and Q?"
            yield _ohms(text, value)


def connection(circuit: Circuit) -> Iterator[Question]:
    """Ask only of a circuit that has a pair of each kind, or `neither` would be a good guess."""
    kinds = dict.fromkeys(combinations(sorted(circuit.ohms), 2), "neither")
    for group in _groups(circuit.network):
        resistors = sorted(member for member in group.members if isinstance(member, str))
        kinds |= dict.fromkeys(combinations(resistors, 2), group.connection)
    if set(kinds.values()) != set(CONNECTIONS):
        return
    for (one, other), kind in kinds.items():
        text = (
            f"Are {one} and {other} in series (one current must pass through both), "
            "in parallel (between the same two nodes), or neither?"
        )
        phrase = "{} series nor parallel" if kind == "neither" else "in {}"
        sentence = f"{one} and {other} are {phrase}."
        yield naming("connection type", text, [kind], CONNECTIONS, phrase, sentence)


def at_node(circuit: Circuit) -> Iterator[Question]:
    for node, end in (("P", 0), ("Q", -1)):
        text = f"Which resistor or resistors have one end wired straight to {node}?"
        phrasings = ("resistor(s) {}", f"{node} is wired to {{}}.")
        yield naming("connections", text, _at_end(circuit.network, end), circuit.ohms, *phrasings)


QUESTIONS = ((part_kind, resistor_count), (total, shorted), (connection, at_node))
