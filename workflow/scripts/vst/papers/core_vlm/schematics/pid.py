"""PID controllers: a control loop in which each block shows its transfer function."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from schemdraw import dsp, flow

from vst.papers.core_vlm.schematics.question import Question, labels, naming, number
from vst.papers.core_vlm.schematics.sheet import Point, Sheet

CONTROLLERS = ("P", "PI", "PD", "PID")
TERMS = {"P": ("proportional", "{}"), "I": ("integral", "{}/s"), "D": ("derivative", "{}s")}
HALF_WIDTH, HEIGHT, RADIUS = 1.05, 0.9, 0.5
# Where the first junction, the fork, the terms, the second junction and the plant stand.
COMPARE, FORK, TERM, TOTAL, PLANT = 0.0, 1.3, 3.0, 5.3, 7.9
ROW, STEP = 1.8, 2.8


class Block(NamedTuple):
    label: str
    function: str
    gain: int  # at steady state, or a term's coefficient


class Loop(NamedTuple):
    terms: dict[str, Block]  # from the top down
    plant: list[Block]
    feedback: list[Block]  # in the order of the signal

    @property
    def names(self) -> list[str]:
        return [block.label for block in (*self.terms.values(), *self.plant, *self.feedback)]


def build(random: Random) -> Loop:
    kind = random.choice(CONTROLLERS)
    in_plant, in_feedback = random.randint(1, 2), random.randint(1, 2)
    names = labels("B", len(kind) + in_plant + in_feedback, random)

    def block(form: str, most: int) -> Block:
        gain = random.randint(2, most)
        return Block(names.pop(), form.format(gain, random.randint(2, 9)), gain)

    lag = "{}/({}s+1)"
    return Loop(
        {term: block(TERMS[term][1], 9) for term in random.sample(kind, len(kind))},
        [block(lag, 9) for _ in range(in_plant)],
        [block(random.choice(("{}", lag)), 5) for _ in range(in_feedback)],
    )


def describe(loop: Loop) -> str:
    terms, plant, feedback = (
        ", ".join(f"{block.label} [{block.function}]" for block in blocks)
        for blocks in (loop.terms.values(), loop.plant, loop.feedback)
    )
    return (
        "A control loop. A junction subtracts the feedback from r, which gives e. "
        f"e enters each of: {terms}. The sum of their outputs is u, which passes in turn through: "
        f"{plant}. That gives y, which is fed back in turn through: {feedback}."
    )


def draw(loop: Loop, sheet: Sheet) -> None:
    _draw_junction(COMPARE, {"+": (-0.75, 0.35), "−": (-0.35, -0.8)}, sheet)
    sheet.arrow((COMPARE - 1.5, 0), (COMPARE - RADIUS, 0))
    sheet.write((COMPARE - 1.75, 0), "r")
    sheet.write((COMPARE + 0.85, 0.3), "e")
    x = _draw_terms(list(loop.terms.values()), sheet)
    sheet.write((x + 0.45, 0.3), "u")
    first = x + PLANT - TOTAL - RADIUS
    for place, block in enumerate(loop.plant):
        centre = first + place * STEP
        sheet.arrow((x, 0), (centre - HALF_WIDTH, 0))
        _draw_block(block, (centre, 0), sheet)
        x = centre + HALF_WIDTH
    sheet.arrow((x, 0), (x + 1.3, 0))
    sheet.write((x + 1.55, 0), "y")
    sheet.dot((x + 0.5, 0))
    level = -ROW * (len(loop.terms) + 1) / 2 - 0.3
    route = [(x, 0.0), (x + 0.5, 0.0), (x + 0.5, level)]
    for place, block in enumerate(loop.feedback):
        centre = x / 2 + STEP * ((len(loop.feedback) - 1) / 2 - place) + 0.3
        sheet.arrow(*route, (centre + HALF_WIDTH, level))
        _draw_block(block, (centre, level), sheet)
        route = [(centre - HALF_WIDTH, level)]
    sheet.arrow(*route, (COMPARE, level), (COMPARE, -RADIUS))


def _draw_terms(terms: list[Block], sheet: Sheet) -> float:
    """Draw the controller, and return the x at which its output leaves it."""
    levels = [ROW * ((len(terms) - 1) / 2 - place) for place in range(len(terms))]
    for block, y in zip(terms, levels, strict=True):
        sheet.arrow((COMPARE + RADIUS, 0), (FORK, 0), (FORK, y), (TERM - HALF_WIDTH, y))
        _draw_block(block, (TERM, y), sheet)
    if len(terms) == 1:
        return TERM + HALF_WIDTH
    sheet.dot((FORK, 0))
    _draw_junction(TOTAL, {}, sheet)
    for y in levels:
        ending = [(TOTAL, y), (TOTAL, RADIUS if y > 0 else -RADIUS)] if y else [(TOTAL - RADIUS, 0)]
        sheet.arrow((TERM + HALF_WIDTH, y), *ending)
    return TOTAL + RADIUS


def _draw_junction(x: float, signs: dict[str, Point], sheet: Sheet) -> None:
    sheet.put(dsp.Circle(), (x, 0))
    sheet.write((x, 0), "Σ")
    for sign, (right, up) in signs.items():
        sheet.write((x + right, up), sign)


def _draw_block(block: Block, centre: Point, sheet: Sheet) -> None:
    sheet.put(flow.Box(w=2 * HALF_WIDTH, h=HEIGHT), centre)
    sheet.write(centre, block.function)
    sheet.write((centre[0], centre[1] + HEIGHT / 2 + 0.24), block.label)


def controller(loop: Loop) -> Iterator[Question]:
    kind = "".join(term for term in TERMS if term in loop.terms)
    text = "Is the controller between e and u of the type P, PI, PD or PID?"
    phrasings = ("{} controller", "It is a {} controller.")
    yield naming("controller type", text, [kind], CONTROLLERS, *phrasings)


def term_block(loop: Loop) -> Iterator[Question]:
    for term, block in loop.terms.items():
        name = TERMS[term][0]
        text = f"Which block is the controller's {name} term? Give its label."
        phrasings = ("block {}", f"The {name} term is {{}}.")
        yield naming("component identification", text, [block.label], loop.names, *phrasings)


def output(loop: Loop) -> Iterator[Question]:
    """All three values are given, whichever terms there are."""
    for values in product(range(1, 5), repeat=3):
        inputs = dict(zip(TERMS, values, strict=True))
        text = (
            f"At one moment e is {inputs['P']}, its integral is {inputs['I']} "
            f"and its derivative is {inputs['D']}. What is the value of u?"
        )
        value = sum(block.gain * inputs[term] for term, block in loop.terms.items())
        yield number("signal value", text, value, "u = {}", "The value of u is {}.")


def error(loop: Loop) -> Iterator[Question]:
    gain = math.prod(block.gain for block in loop.feedback)
    for r, y in product((30, 40, 50, 60), (2, 3, 4)):
        text = f"r is held at {r} and y is held at {y}. At what value does e settle?"
        yield number("signal value", text, r - gain * y, "e = {}", "The error settles at {}.")


def feedback_path(loop: Loop) -> Iterator[Question]:
    text = "Which block or blocks lie in the feedback path? Give their labels."
    names = [block.label for block in loop.feedback]
    yield naming("flow path", text, names, loop.names, "block(s) {}", "It passes through {}.")


def destination(loop: Loop) -> Iterator[Question]:
    fed = {"e": list(loop.terms.values()), "u": loop.plant[:1], "y": loop.feedback[:1]}
    for signal, blocks in fed.items():
        text = f"Which block or blocks take {signal} directly as their input? Give their labels."
        phrasings = ("block(s) {}", f"The signal {signal} goes into {{}}.")
        names = [block.label for block in blocks]
        yield naming("flow destination", text, names, loop.names, *phrasings)


QUESTIONS = ((controller, term_block), (output, error), (feedback_path, destination))
