"""Valves and P&ID: a pump feeds tanks through branching pipes, and each tank has an instrument."""

from collections.abc import Iterator
from itertools import combinations
from itertools import count as counter
from random import Random
from typing import NamedTuple

from schemdraw.elements import Element
from schemdraw.segments import Segment, SegmentArc, SegmentCircle, SegmentPoly

from vst.papers.core_vlm.schematics.graphs import distances, paths
from vst.papers.core_vlm.schematics.question import Question, count, labels, naming
from vst.papers.core_vlm.schematics.sheet import Point, Sheet

PUMP = "P1"
KINDS = ("gate", "globe", "ball", "control", "check")
MEASURES = {"LT": "level", "PT": "pressure", "TT": "temperature"}
DEEPEST = 3
COLUMN, ROW = 2.7, 2.2
HALF, HEIGHT = 0.6, 0.38  # from a symbol's centre to its pipes, and to a valve's top


class Plant(NamedTuple):
    pipes: dict[str, list[str]]  # from each part to those just downstream
    valves: dict[str, str]  # each one's kind
    tanks: dict[str, str]  # each one's instrument

    @property
    def routes(self) -> dict[str, list[str]]:
        """The valves between the pump and each tank."""
        return {path[-1]: path[1:-1] for path in paths(self.pipes, PUMP) if path[-1] in self.tanks}


def build(random: Random) -> Plant:
    size = random.randint(4, 7)
    while True:
        valves = {name: random.choice(KINDS) for name in labels("V", size, random)}
        pipes: dict[str, list[str]] = {PUMP: []}
        for valve in valves:
            pipes[random.choice(list(pipes))].append(valve)
            pipes[valve] = []
        ends = [valve for valve in valves if not pipes[valve]]
        if 3 <= len(ends) <= 4 and max(distances(pipes, PUMP).values()) <= DEEPEST:
            break
    tanks = {name: random.choice(list(MEASURES)) for name in labels("T", len(ends), random)}
    for valve, tank in zip(ends, tanks, strict=True):
        pipes |= {valve: [tank], tank: []}
    return Plant(pipes, valves, tanks)


class Symbol(Element):
    """A symbol of a piping and instrumentation diagram, which schemdraw does not have."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind
        self.anchors["center"] = (0, 0)
        self.segments += _segments(kind)


def _segments(kind: str) -> list[Segment | SegmentArc | SegmentCircle | SegmentPoly]:
    corners = [(-HALF, -HEIGHT), (-HALF, HEIGHT), (HALF, -HEIGHT), (HALF, HEIGHT)]
    bow_tie = SegmentPoly(corners)
    stem, dome = Segment([(0, 0), (0, 0.6)]), Segment([(-0.35, 0.6), (0.35, 0.6)])
    shell = [(-HALF, -0.8), (-HALF, 0.8), (HALF, 0.8), (HALF, -0.8)]
    shapes: dict[str, list[Segment | SegmentArc | SegmentCircle | SegmentPoly]] = {
        "gate": [bow_tie],
        "globe": [bow_tie, SegmentCircle((0, 0), 0.17, fill="black")],
        "ball": [bow_tie, SegmentCircle((0, 0), 0.28, fill="white", zorder=5)],
        "control": [bow_tie, stem, dome, SegmentArc((0, 0.6), 0.7, 0.6, theta1=0, theta2=180)],
        "check": [Segment(corners), Segment(corners[1:3], arrow="->", arrowwidth=0.22)],
        "pump": [SegmentCircle((0, 0), HALF), Segment([(0, HALF), (HALF, 0), (0, -HALF)])],
        "tank": [SegmentPoly(shell, cornerradius=0.3)],
        "instrument": [SegmentCircle((0, 0), 0.48)],
    }
    return shapes[kind]


def describe(plant: Plant) -> str:
    valves = ", ".join(f"{name} ({kind})" for name, kind in sorted(plant.valves.items()))
    tanks = ", ".join(f"{name} ({tag})" for name, tag in sorted(plant.tanks.items()))
    pipes = (f"{part} -> {after}" for part in sorted(plant.pipes) for after in plant.pipes[part])
    return (
        f"A piping diagram with the pump {PUMP}. Its valves: {valves}. Its tanks, each with its "
        f"instrument: {tanks}. Its pipes: {', '.join(pipes)}."
    )


def draw(plant: Plant, sheet: Sheet) -> None:
    x, y = _draw_part(PUMP, plant, (-ROW * row for row in counter()), sheet)
    sheet.arrow((x - HALF - 1, y), (x - HALF, y))


def _draw_part(name: str, plant: Plant, rows: Iterator[float], sheet: Sheet) -> Point:
    """Draw a part and all that is downstream of it. Return its centre."""
    depths = distances(plant.pipes, PUMP)
    if name in plant.tanks:
        x, y = COLUMN * max(depths.values()), next(rows)
        sheet.put(Symbol("tank"), (x, y))
        sheet.write((x, y), name)
        sheet.wire((x + HALF, y), (x + 1.12, y))
        sheet.put(Symbol("instrument"), (x + 1.6, y))
        sheet.write((x + 1.6, y), plant.tanks[name])
        return x, y
    centres = {after: _draw_part(after, plant, rows, sheet) for after in plant.pipes[name]}
    levels = [centre[1] for centre in centres.values()]
    x, y = COLUMN * depths[name], (levels[0] + levels[-1]) / 2
    sheet.put(Symbol(plant.valves.get(name, "pump")), (x, y))
    sheet.write((x, y - (0.95 if name == PUMP else 0.7)), name)
    if len(centres) > 1:
        sheet.dot((x + COLUMN / 2, y))
    for after, (end, level) in centres.items():
        lay = sheet.arrow if after in plant.tanks else sheet.wire
        lay((x + HALF, y), (x + COLUMN / 2, y), (x + COLUMN / 2, level), (end - HALF, level))
    return x, y


def valve_kind(plant: Plant) -> Iterator[Question]:
    for name, kind in plant.valves.items():
        text, sentence = f"What type of valve is {name}?", f"{name} is a {{}} valve."
        yield naming("valve identification", text, [kind], KINDS, "{} valve", sentence)


def valve_count(plant: Plant) -> Iterator[Question]:
    yield count("How many valves are in the diagram?", len(plant.valves), "valves")


def instrument(plant: Plant) -> Iterator[Question]:
    for tank, tag in plant.tanks.items():
        text = f"What quantity does the instrument on {tank} measure?"
        among, phrasings = [*MEASURES.values(), "flow"], ("the {}", "It measures the {}.")
        yield naming("instrument identification", text, [MEASURES[tag]], among, *phrasings)


def isolation(plant: Plant) -> Iterator[Question]:
    for closed in combinations(sorted(plant.valves), 2):
        if fed := plant.tanks.keys() & distances(plant.pipes, PUMP, closed):
            text = (
                f"{closed[0]} and {closed[1]} are shut, and all other valves are open. "
                "Which tank or tanks can the pump still fill?"
            )
            phrasings = ("tank(s) {}", "The pump can still fill {}.")
            yield naming("effect of a blockage", text, fed, plant.tanks, *phrasings)


def route(plant: Plant) -> Iterator[Question]:
    for tank, valves in plant.routes.items():
        text = f"Which valve or valves lie on the way from the pump to {tank}?"
        phrasings = ("valve(s) {}", "The flow passes through {}.")
        yield naming("flow path", text, valves, plant.valves, *phrasings)


def destination(plant: Plant) -> Iterator[Question]:
    for valve in plant.valves:
        fed = plant.tanks.keys() & distances(plant.pipes, valve)
        text = f"Which tank or tanks lie downstream of {valve}?"
        phrasings = ("tank(s) {}", f"{valve} leads to {{}}.")
        yield naming("flow destination", text, fed, plant.tanks, *phrasings)


QUESTIONS = ((valve_kind, valve_count, instrument), (isolation,), (route, destination))
