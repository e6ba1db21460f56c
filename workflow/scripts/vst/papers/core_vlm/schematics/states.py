"""State diagrams: a machine of four to six states that reads the symbols a and b."""

import math
from collections.abc import Iterator
from functools import reduce
from itertools import product
from random import Random
from typing import NamedTuple

from schemdraw import flow

from vst.papers.core_vlm.schematics.graphs import Graph, distances, predecessors
from vst.papers.core_vlm.schematics.question import Question, labels, naming, number
from vst.papers.core_vlm.schematics.sheet import Point, Sheet

SYMBOLS = "ab"
APART, RADIUS, LOOP = 3.7, 0.72, 0.45


class Machine(NamedTuple):
    cells: dict[str, tuple[int, int]]  # each state's column and row
    moves: dict[str, dict[str, str]]  # from a state, under a symbol, to a state
    initial: str
    accepting: list[str]

    @property
    def graph(self) -> Graph:
        return {state: moves.values() for state, moves in self.moves.items()}


def build(random: Random) -> Machine:
    """A transition stays or goes to a neighbour on a grid, so that no two arrows cross."""
    size = random.randint(4, 6)
    grid = list(product(range(3), random.sample(range(2), 2)))[:size]
    cells = dict(zip(labels("S", size, random), grid, strict=True))
    initial, accepting = (
        random.choice(list(cells)),
        random.sample(list(cells), random.randint(1, 2)),
    )
    while True:
        moves = {}
        for state, cell in cells.items():
            near = [other for other in cells if math.dist(cell, cells[other]) <= 1]
            moves[state] = dict(zip(SYMBOLS, random.sample(near, len(SYMBOLS)), strict=True))
        machine = Machine(cells, moves, initial, accepting)
        if len(distances(machine.graph, initial)) == size:
            return machine


def describe(machine: Machine) -> str:
    doubled = " and ".join(sorted(machine.accepting))
    lines = [
        f"A state diagram. The start arrow enters {machine.initial}. Double circle: {doubled}."
    ]
    for state, moves in sorted(machine.moves.items()):
        lines.append(f"From {state}: {', '.join(f'{on} to {to}' for on, to in moves.items())}.")
    return "\n".join(lines)


def draw(machine: Machine, sheet: Sheet) -> None:
    centres = {state: (APART * x, APART * y) for state, (x, y) in machine.cells.items()}
    for state, centre in centres.items():
        symbol = flow.StateEnd if state in machine.accepting else flow.State
        sheet.put(symbol(r=RADIUS), centre)
        sheet.write(centre, state)
        outward = 90 if machine.cells[state][1] else -90
        if state == machine.initial:
            sheet.arrow(
                _at(centre, 1.55 * outward, RADIUS + 1), _at(centre, 1.55 * outward, RADIUS)
            )
        for read, target in machine.moves[state].items():
            if target == state:
                _draw_loop(centre, outward, read, sheet)
            else:
                _draw_move(centre, centres[target], read, sheet)


def _at(centre: Point, degrees: float, distance: float) -> Point:
    angle = math.radians(degrees)
    return centre[0] + distance * math.cos(angle), centre[1] + distance * math.sin(angle)


def _draw_move(source: Point, target: Point, read: str, sheet: Sheet) -> None:
    """An arrow keeps to its left, with its symbol further left, clear of one that comes back."""
    heading = math.degrees(math.atan2(target[1] - source[1], target[0] - source[0]))
    start, end = _at(source, heading + 22, RADIUS), _at(target, heading + 158, RADIUS)
    sheet.arrow(start, end)
    middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    sheet.write(_at(middle, heading + 90, 0.3), read)


def _draw_loop(centre: Point, outward: float, read: str, sheet: Sheet) -> None:
    middle = _at(centre, outward, RADIUS + 0.65)
    arc = [_at(middle, outward + turn, LOOP) for turn in range(100, -101, -10)]
    sheet.arrow(_at(centre, outward + 20, RADIUS), *arc, _at(centre, outward - 20, RADIUS))
    sheet.write(_at(middle, outward, LOOP + 0.3), read)


def initial(machine: Machine) -> Iterator[Question]:
    text, phrasings = "Which is the initial state?", ("state {}", "The initial state is {}.")
    yield naming("start and end states", text, [machine.initial], machine.cells, *phrasings)


def accepting(machine: Machine) -> Iterator[Question]:
    text = "Which state or states are accepting (final) states?"
    phrasings = ("state(s) {}", "The machine accepts in {}.")
    yield naming("start and end states", text, machine.accepting, machine.cells, *phrasings)


def trace(machine: Machine) -> Iterator[Question]:
    for start, word in product(machine.cells, product(SYMBOLS, repeat=3)):
        end = reduce(lambda state, read: machine.moves[state][read], word, start)
        text = f"The machine is in {start} and reads {', '.join(word)}. In which state is it then?"
        phrasings = ("state {}", "It is then in {}.")
        yield naming("state trace", text, [end], machine.cells, *phrasings, [start])


def sources(machine: Machine) -> Iterator[Question]:
    for state in machine.cells:
        if before := predecessors(machine.graph, state):
            text = f"Which other state or states have a transition into {state}?"
            phrasings = ("state(s) {}", f"{state} is entered from {{}}.")
            yield naming("flow source", text, before, machine.cells, *phrasings, [state])


def shortest_path(machine: Machine) -> Iterator[Question]:
    for start in machine.cells:
        for end, length in distances(machine.graph, start).items():
            if length:
                text = f"What is the least number of transitions that lead from {start} to {end}?"
                phrase = "{} transition" + "s" * (length > 1)
                yield number("path length", text, length, phrase, f"It takes {phrase}.")


QUESTIONS = ((initial, accepting), (trace,), (sources, shortest_path))
