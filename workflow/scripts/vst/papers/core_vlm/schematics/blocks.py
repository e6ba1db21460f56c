"""Block schematics: a signal spreads through named blocks, each of which delays it."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from random import Random
from typing import NamedTuple

from schemdraw import flow

from vst.papers.core_vlm.schematics.graphs import distances, paths, predecessors
from vst.papers.core_vlm.schematics.question import Question, count, naming, number
from vst.papers.core_vlm.schematics.sheet import Sheet

# Picked at random, so that knowing what usually follows a sensor does not help.
NAMES = (
    "Sensor", "Filter", "Amplifier", "Mixer", "Encoder", "Decoder", "Buffer",
    "Sampler", "Limiter", "Detector", "Modulator", "Memory", "Timer", "Driver",
)  # fmt: skip
GRID = list(product(range(3), range(3)))
WIDTH, HEIGHT, GAP = 2.6, 1.3, 1.1
CROSS_LINKS = 0.4  # the chance of an arrow between neighbours that need none


class System(NamedTuple):
    cells: dict[str, tuple[int, int]]  # each block's column and row; the first is the source
    arrows: dict[str, list[str]]
    delays: dict[str, int]


def build(random: Random) -> System:
    """Arrows join neighbours on a grid, from the older to the newer, so none crosses or loops."""
    first, *rest = random.sample(NAMES, random.randint(5, 8))
    cells = {first: (0, random.randrange(3))}
    arrows: dict[str, list[str]] = {name: [] for name in (first, *rest)}
    for name in rest:
        free = [cell for cell in GRID if cell not in cells.values()]
        openings = [
            (old, cell) for old in cells for cell in free if math.dist(cells[old], cell) == 1
        ]
        parent, cells[name] = random.choice(openings)
        arrows[parent].append(name)
    for older, newer in combinations(cells, 2):
        are_unlinked = math.dist(cells[older], cells[newer]) == 1 and newer not in arrows[older]
        if are_unlinked and random.random() < CROSS_LINKS:
            arrows[older].append(newer)
    return System(cells, arrows, {name: random.randint(1, 12) for name in cells})


def describe(system: System) -> str:
    blocks = sorted(system.delays)
    arrows = (f"{name} -> {target}" for name in blocks for target in system.arrows[name])
    delays = ", ".join(f"{name} ({system.delays[name]} ms)" for name in blocks)
    return f"A block schematic. Its blocks: {delays}. Its arrows: {', '.join(arrows)}."


def draw(system: System, sheet: Sheet) -> None:
    for name, (column, row) in system.cells.items():
        x, y = column * (WIDTH + GAP), row * (HEIGHT + GAP)
        sheet.put(flow.Box(w=WIDTH, h=HEIGHT), (x, y))
        sheet.write((x, y), f"{name}\n{system.delays[name]} ms")
        for target in system.arrows[name]:
            right, up = system.cells[target][0] - column, system.cells[target][1] - row
            start = (x + right * WIDTH / 2, y + up * HEIGHT / 2)
            sheet.arrow(start, (start[0] + right * GAP, start[1] + up * GAP))


def block_count(system: System) -> Iterator[Question]:
    yield count("How many blocks are in the diagram?", len(system.cells), "blocks")


def arrow_count(system: System) -> Iterator[Question]:
    arrows = sum(map(len, system.arrows.values()))
    yield count("How many arrows are in the diagram?", arrows, "arrows")


def delay(system: System) -> Iterator[Question]:
    for start in system.cells:
        found = list(paths(system.arrows, start))
        ways_to = Counter(path[-1] for path in found)
        for path in found:
            if len(path) > 2 and ways_to[path[-1]] == 1:
                text = (
                    "Each block shows its delay. How many ms does a signal take from entering "
                    f"the {start} to leaving the {path[-1]}?"
                )
                total = sum(system.delays[name] for name in path)
                yield number("total delay", text, total, "{} ms", "The signal takes {} ms.")


def failure(system: System) -> Iterator[Question]:
    source, *others = system.cells
    for failed in others:
        if cut_off := {*others} - {failed, *distances(system.arrows, source, [failed])}:
            text = (
                f"The {failed} fails and passes nothing on. Which other block or blocks can the "
                f"signal from the {source} no longer reach?"
            )
            phrasings = ("the {}", "The signal is lost to the {}.")
            yield naming("effect of a blockage", text, cut_off, NAMES, *phrasings, [source, failed])


def destination(system: System) -> Iterator[Question]:
    for name, targets in system.arrows.items():
        if targets:
            text = f"Which block or blocks does the {name} feed directly?"
            phrasings = ("the {}", f"The {name} feeds the {{}}.")
            yield naming("flow destination", text, targets, NAMES, *phrasings, [name])


def sources(system: System) -> Iterator[Question]:
    for name in list(system.cells)[1:]:
        text = f"Which block or blocks feed the {name} directly?"
        phrasings = ("the {}", f"The {name} is fed by the {{}}.")
        before = predecessors(system.arrows, name)
        yield naming("flow source", text, before, NAMES, *phrasings, [name])


QUESTIONS = ((block_count, arrow_count), (delay, failure), (destination, sources))
