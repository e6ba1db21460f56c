"""Flowcharts: a small program on a number x, with branches, skips and loops."""

import operator
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from schemdraw import flow

from vst.papers.core_vlm.schematics.graphs import predecessors
from vst.papers.core_vlm.schematics.question import Question, count, labels, naming, number
from vst.papers.core_vlm.schematics.sheet import Sheet

OPERATORS = {
    "+": operator.add,
    "−": operator.sub,
    "*": operator.mul,
    ">": operator.gt,
    "<": operator.lt,
}
# Each kind's symbol, with half its width and half its height.
SHAPES = {
    "terminal": (flow.Terminal, 1.9, 0.42),
    "process": (flow.Box, 1.7, 0.42),
    "decision": (flow.Decision, 2.2, 0.62),
}
# The steps of each pattern, as their kinds, rows and distances from the middle column.
PATTERNS = {
    "step": (("process", 0, 0),),
    "skip": (("decision", 0, 0), ("process", 1, 0)),
    "branch": (("decision", 0, 0), ("process", 1, 0), ("process", 0, 1)),
    "loop": (("process", 0, 0), ("decision", 1, 0)),
}
MOST_ROWS = 6
COLUMN, ROW, LANE = 5.1, 1.85, 3.3


class Step(NamedTuple):
    kind: str
    row: int
    side: int  # -1 or 1: where its detour runs, or where it stands itself if it is `aside`
    aside: bool
    sign: str
    operand: int
    exits: dict[str, str]  # the next step under Yes and No, or under no word


Chart = dict[str, Step]  # by label, from the start to the end


def build(random: Random) -> Chart:
    patterns = random.choices(("skip", "branch", "loop"), k=random.randint(1, 3))
    spare = MOST_ROWS - 2 * len(patterns)
    patterns += ["step"] * random.randint(spare // 3, spare)
    random.shuffle(patterns)
    names = labels("N", 2 + sum(len(PATTERNS[each]) for each in patterns), random)
    # Detours take the two sides in turn, so that none meets the next.
    side, row = random.choice((-1, 1)), 1
    chart = {names[0]: Step("terminal", 0, side, False, "", 0, {"": names[1]})}
    for pattern in patterns:
        size = len(PATTERNS[pattern])
        *members, after = names[len(chart) : len(chart) + size + 1]
        steps = zip(
            members, PATTERNS[pattern], _contents(pattern, members, after, random), strict=True
        )
        for name, (kind, down, aside), content in steps:
            chart[name] = Step(kind, row + down, side, bool(aside), *content)
        side, row = -side, row + min(size, 2)
    return chart | {names[-1]: Step("terminal", row, side, False, "", 0, {})}


def _contents(
    pattern: str, members: list[str], after: str, random: Random
) -> list[tuple[str, int, dict[str, str]]]:
    """Return the sign, operand and exits of each step of a pattern."""

    def process(then: str, signs: str = "+−*") -> tuple[str, int, dict[str, str]]:
        sign = random.choice(signs)
        return sign, random.randint(2, 3 if sign == "*" else 9), {"": then}

    sign, bound = random.choice("<>"), random.randint(5, 20)
    if pattern == "step":
        return [process(after)]
    if pattern == "loop":  # x grows, and leaves the loop once it is large
        back, out = ("Yes", "No") if sign == "<" else ("No", "Yes")
        return [process(members[1], "+"), (sign, bound + 8, {back: members[0], out: after})]
    down, away = random.sample(("Yes", "No"), 2)
    decision = (sign, bound, {down: members[1], away: members[2] if pattern == "branch" else after})
    return [decision, *(process(after) for _ in members[1:])]


def describe(chart: Chart) -> str:
    lines = ["A flowchart. Its steps, from the top:"]
    for label, step in chart.items():
        arrows = (f"arrow {word} to {target}" for word, target in step.exits.items())
        lines.append(", ".join([f'{label} ({step.kind}): "{_words(step)}"', *arrows]))
    return "\n".join(lines).replace("  ", " ")


def draw(chart: Chart, sheet: Sheet) -> None:
    for label, step in chart.items():
        symbol, half_width, half_height = SHAPES[step.kind]
        centre = (step.aside * step.side * COLUMN, -step.row * ROW)
        sheet.put(symbol(w=2 * half_width, h=2 * half_height), centre)
        sheet.write(centre, f"{label}: {_words(step)}")
        for word, target in step.exits.items():
            _draw_exit(step, word, chart[target], sheet)


def _words(step: Step) -> str:
    if step.kind == "terminal":
        return "Read x" if step.exits else "Print x"
    sum_or_test = f"x {step.sign} {step.operand}"
    return f"x = {sum_or_test}" if step.kind == "process" else f"{sum_or_test}?"


def _draw_exit(step: Step, word: str, target: Step, sheet: Sheet) -> None:
    _, half_width, half_height = SHAPES[step.kind]
    _, target_width, target_height = SHAPES[target.kind]
    side, y, target_y = step.side, -step.row * ROW, -target.row * ROW
    entrance = (side * target_width, target_y)
    if step.aside:
        sheet.arrow((side * COLUMN, y - half_height), (side * COLUMN, target_y), entrance)
    elif target.row == step.row + 1:
        sheet.arrow((0, y - half_height), (0, target_y + target_height))
        if word:
            sheet.write((0.6, y - half_height - 0.22), word)
    else:
        if target.aside:
            sheet.arrow((side * half_width, y), (side * (COLUMN - target_width), y))
        else:
            sheet.arrow((side * half_width, y), (side * LANE, y), (side * LANE, target_y), entrance)
        sheet.write((side * (half_width + 0.45), y + 0.3), word)


def _printed(chart: Chart, x: int) -> int:
    step = next(iter(chart.values()))
    while step.exits:
        word = ""
        if step.kind == "process":
            x = OPERATORS[step.sign](x, step.operand)
        elif step.kind == "decision":
            word = "Yes" if OPERATORS[step.sign](x, step.operand) else "No"
        step = chart[step.exits[word]]
    return x


def _count(chart: Chart, kind: str) -> int:
    return sum(step.kind == kind for step in chart.values())


def symbol_count(chart: Chart) -> Iterator[Question]:
    yield count("How many decisions are in the flowchart?", _count(chart, "decision"), "decisions")
    text = "How many process steps (plain rectangles) are in the flowchart?"
    yield count(text, _count(chart, "process"), "steps")


def terminal(chart: Chart) -> Iterator[Question]:
    first, *_, last = chart
    for verb, label in (("start", first), ("end", last)):
        text = f"At which step does the flowchart {verb}? Give its label."
        yield naming(
            "start and end states", text, [label], chart, "step {}", f"It {verb}s at {{}}."
        )


def trace(chart: Chart) -> Iterator[Question]:
    for x in range(1, 21):
        text = f"If {x} is read as x, what number is printed?"
        yield number(
            "program trace", text, _printed(chart, x), "x = {}", "The number printed is {}."
        )


def destination(chart: Chart) -> Iterator[Question]:
    for label, step in chart.items():
        for word, target in step.exits.items():
            if word:
                text = f"Which step comes next if the answer at {label} is {word}? Give its label."
                phrasings = ("step {}", "The flow goes on to {}.")
                yield naming("flow destination", text, [target], chart, *phrasings, [label])


def sources(chart: Chart) -> Iterator[Question]:
    graph = {label: step.exits.values() for label, step in chart.items()}
    for label in list(chart)[1:]:
        text = f"Which step or steps have an arrow into {label}? Give their labels."
        phrasings = ("step(s) {}", f"{label} is entered from {{}}.")
        yield naming("flow source", text, predecessors(graph, label), chart, *phrasings, [label])


QUESTIONS = ((symbol_count, terminal), (trace,), (destination, sources))
