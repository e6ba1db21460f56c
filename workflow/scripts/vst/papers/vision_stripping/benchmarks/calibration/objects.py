"""Puzzles about drawn objects: the whole picture, one object, or a tiny symbol on one."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import cycle
from random import Random

from PIL import Image

from vst.datasets.generated import COLOURS, INK, SHAPES, Point, Sheet, scatter
from vst.papers.vision_stripping.benchmarks.calibration.puzzle import OPTIONS, Puzzle
from vst.records import Box

# gist: the picture as a whole answers the question, and it has no text.


def subject(rng: Random) -> Puzzle:
    names = rng.sample(list(SUBJECTS), OPTIONS)

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, rng.randint(512, 640), 512, rng.choice(("#bfe0f7", "#a9d0f0")))
        sheet.box((0, 400, sheet.width, 512), "#86bf63")
        if rng.random() < 0.5:
            sheet.shape("circle", (rng.choice((55, sheet.width - 55)), 55), 34, "#ffe066")
        x = sheet.width / 2 + rng.randint(-30, 30)
        SUBJECTS[names[0]](sheet, x, rng.choice([COLOURS[c] for c in ("red", "orange", "purple")]))
        return sheet.finish()

    shown = f"A simple drawing of {names[0]} under a blue sky. There is no text."
    return Puzzle("What does the picture show?", names, draw, shown)


def main_colour(rng: Random) -> Puzzle:
    names = rng.sample(list(COLOURS), OPTIONS)

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, rng.randint(512, 640), 512)
        for place, centre in enumerate(scatter(rng, 22, (sheet.width, 512), 102, 44)):
            colour, radius = (names[place], 22) if place < OPTIONS else (names[0], 44)
            sheet.shape(rng.choice(SHAPES), centre, radius, COLOURS[colour])
        return sheet.finish()

    shown = f"18 large shapes are {names[0]}. Four small ones are {', '.join(sorted(names))}."
    return Puzzle("What is the main color in the picture?", names, draw, shown)


def main_shape(rng: Random) -> Puzzle:
    names = rng.sample(SHAPES, OPTIONS)

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, rng.randint(512, 640), 512)
        for place, centre in enumerate(scatter(rng, 14, (sheet.width, 512), 128, 54)):
            shape, radius = (names[place], 26) if place < OPTIONS else (names[0], 54)
            sheet.shape(shape, centre, radius, rng.choice(list(COLOURS.values())))
        return sheet.finish()

    small = ", ".join(sorted(names))
    shown = f"Each of 10 large colored shapes is a {names[0]}. Four small ones are: {small}."
    return Puzzle("Which shape is the most common?", names, draw, shown)


def _house(sheet: Sheet, x: float, colour: str) -> None:
    sheet.box((x + 70, 110, x + 105, 200), "#7b4a32")
    sheet.box((x - 140, 230, x + 140, 430), "#f6e7c8", INK)
    sheet.polygon([(x - 170, 232), (x, 95), (x + 170, 232)], colour)
    sheet.box((x - 28, 320, x + 28, 430), "#7b4a32", INK)
    for left in (x - 115, x - 87, x + 59, x + 87):
        for top in (270, 298):
            sheet.box((left, top, left + 28, top + 28), "#d9f0ff", INK)


def _tree(sheet: Sheet, x: float, colour: str) -> None:
    sheet.polygon([(x - 36, 440), (x - 18, 230), (x + 18, 230), (x + 36, 440)], "#6b4226")
    for dx, y in ((-85, 230), (85, 230), (-55, 150), (55, 150), (0, 115), (0, 220)):
        sheet.shape("circle", (x + dx, y), sheet.rng.randint(72, 88), "#23803a")


def _boat(sheet: Sheet, x: float, colour: str) -> None:
    sheet.box((0, 370, sheet.width, 512), "#2a6fc2")
    sheet.line([(x, 70), (x, 350)], "#5b3a22", 7)
    sheet.polygon([(x + 8, 80), (x + 150, 320), (x + 8, 320)], "#ffffff")
    sheet.polygon([(x - 8, 120), (x - 125, 320), (x - 8, 320)], "#fff4d6")
    sheet.polygon([(x - 175, 340), (x + 175, 340), (x + 120, 410), (x - 120, 410)], colour)


def _car(sheet: Sheet, x: float, colour: str) -> None:
    sheet.box((0, 380, sheet.width, 470), "#77797e")
    sheet.polygon([(x - 135, 295), (x - 90, 205), (x + 65, 205), (x + 130, 295)], colour)
    sheet.box((x - 200, 290, x + 200, 375), colour)
    sheet.polygon([(x - 112, 288), (x - 79, 220), (x - 16, 220), (x - 16, 288)], "#e2f3ff")
    sheet.polygon([(x - 4, 288), (x - 4, 220), (x + 57, 220), (x + 105, 288)], "#e2f3ff")
    sheet.box((x + 178, 305, x + 200, 325), "#ffe066")
    for dx in (-115, 115):
        sheet.shape("circle", (x + dx, 378), 50, INK)
        sheet.shape("circle", (x + dx, 378), 22, "#c9ccd1")


def _snowman(sheet: Sheet, x: float, colour: str) -> None:
    sheet.box((0, 400, sheet.width, 512), "#e3ebf3")
    for side in (-1, 1):
        sheet.line([(x, 260), (x + side * 150, 195)], "#6b4226", 6)
    for y, radius in ((375, 105), (245, 78), (140, 58)):
        sheet.shape("circle", (x, y), radius, "#ffffff")
    for dx, y in ((-18, 128), (18, 128), (0, 230), (0, 262), (0, 330)):
        sheet.shape("circle", (x + dx, y), 7, INK)
    sheet.polygon([(x, 140), (x + 48, 151), (x, 156)], COLOURS["orange"])
    sheet.box((x - 46, 180, x + 46, 198), colour)
    sheet.box((x - 34, 38, x + 34, 96), INK)
    sheet.box((x - 54, 90, x + 54, 100), INK)


def _flower(sheet: Sheet, x: float, colour: str) -> None:
    sheet.line([(x, 200), (x, 450)], "#23803a", 12)
    for side in (-1, 1):
        leaf = [(0, 400), (35, 340), (105, 320), (70, 380)]
        sheet.polygon([(x + side * dx, y) for dx, y in leaf], "#23803a")
    petals = sheet.rng.randint(6, 8)
    for petal in range(petals):
        angle = math.tau * petal / petals
        sheet.shape("circle", (x + 76 * math.sin(angle), 180 - 76 * math.cos(angle)), 42, colour)
    sheet.shape("circle", (x, 180), 52, COLOURS["yellow"])


SUBJECTS = {
    "a house": _house,
    "a tree": _tree,
    "a boat": _boat,
    "a car": _car,
    "a snowman": _snowman,
    "a flower": _flower,
}
GIST = (subject, main_colour, main_shape)


# detail: one attribute of one object among several. Every option is true of some object.

SIZE = (576, 512)
RADIUS = 62
# The places of a die's dots, on a grid from -1 to 1.
PIPS = {
    "1": [(0, 0)],
    "2": [(-1, -1), (1, 1)],
    "3": [(-1, -1), (0, 0), (1, 1)],
    "4": [(-1, -1), (1, -1), (-1, 1), (1, 1)],
    "5": [(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)],
    "6": [(-1, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (1, 1)],
}


def colour_of_shape(rng: Random) -> Puzzle:
    shapes, colours, centres = _objects(rng)
    draw = partial(_scene, shapes, colours, centres)
    shown = _from_the_left("Shapes", map("{} {}".format, colours, shapes), centres)
    question = f"What color is the {shapes[0]}?"
    return Puzzle(question, colours[:OPTIONS], draw, shown, _around(centres[0]))


def shape_of_colour(rng: Random) -> Puzzle:
    shapes, colours, centres = _objects(rng)
    draw = partial(_scene, shapes, colours, centres)
    question = f"What shape is the {colours[0]} object?"
    shown = _from_the_left("Shapes", map("{} {}".format, colours, shapes), centres)
    return Puzzle(question, shapes[:OPTIONS], draw, shown, _around(centres[0]))


def dots_on_die(rng: Random) -> Puzzle:
    _, colours, centres = _objects(rng)
    faces = rng.sample(list(PIPS), len(colours))

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, *SIZE)
        for face, colour, (x, y) in zip(faces, colours, centres, strict=True):
            sheet.shape("square", (x, y), RADIUS, COLOURS[colour])
            for dx, dy in PIPS[face]:
                pip = INK if colour == "yellow" else "#ffffff"
                sheet.shape("circle", (x + 28 * dx, y + 28 * dy), 10, pip)
        return sheet.finish()

    question = f"How many dots are on the {colours[0]} die?"
    shown = _from_the_left("Dice", map("{}, with a face of {}".format, colours, faces), centres)
    return Puzzle(question, faces[:OPTIONS], draw, shown, _around(centres[0]))


def _objects(rng: Random) -> tuple[list[str], list[str], list[Point]]:
    count = rng.randint(OPTIONS, len(SHAPES))
    centres = scatter(rng, count, SIZE, 170, RADIUS)
    return rng.sample(SHAPES, count), rng.sample(list(COLOURS), count), centres


def _scene(
    shapes: Sequence[str], colours: Sequence[str], centres: Sequence[Point], rng: Random
) -> Image.Image:
    sheet = Sheet(rng, *SIZE)
    for shape, colour, centre in zip(shapes, colours, centres, strict=True):
        sheet.shape(shape, centre, rng.randint(RADIUS - 16, RADIUS), COLOURS[colour])
    return sheet.finish()


def _from_the_left(what: str, things: Iterable[str], centres: Sequence[Point]) -> str:
    listed = "; ".join(thing for _, thing in sorted(zip(centres, things, strict=False)))
    return f"{what} on a plain background. From left to right: {listed}."


def _around(centre: Point) -> Box:
    x, y = map(round, centre)
    return (x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS)


DETAIL = (colour_of_shape, shape_of_colour, dots_on_die)


# zoom: a symbol a few pixels wide on one box among many, in a picture too large to see whole.

ZOOM_SIZE = (1920, 1440)
BOXES = 24
BOX_RADIUS = 64
PLAIN = ("#b9bcc2", "#a3a7ae", "#c9c9c4")

DrawSymbol = Callable[[Sheet, Point, str], None]


def tiny_shape(rng: Random) -> Puzzle:
    def symbol(sheet: Sheet, centre: Point, shape: str) -> None:
        sheet.shape(shape, centre, 8, INK)

    shapes = rng.sample(SHAPES, OPTIONS)
    return _boxes(rng, "What tiny shape is on the {} box?", shapes, symbol, "a tiny {}")


def tiny_number(rng: Random) -> Puzzle:
    def symbol(sheet: Sheet, centre: Point, number: str) -> None:
        sheet.text(centre, number, 13)

    numbers = [str(number) for number in rng.sample(range(100, 1000), OPTIONS)]
    return _boxes(rng, "What number is on the {} box?", numbers, symbol, "the number {}")


def tiny_dots(rng: Random) -> Puzzle:
    def symbol(sheet: Sheet, centre: Point, count: str) -> None:
        for place in sheet.rng.sample(range(9), int(count)):
            row, column = divmod(place, 3)
            sheet.shape("circle", (centre[0] + 7 * (column - 1), centre[1] + 7 * (row - 1)), 2, INK)

    counts = rng.sample("23456", OPTIONS)
    return _boxes(rng, "How many tiny dots are on the {} box?", counts, symbol, "{} tiny dots")


def _boxes(
    rng: Random, question: str, options: Sequence[str], symbol: DrawSymbol, words: str
) -> Puzzle:
    """Each option is on equally many boxes, so that reading all the symbols does not help."""
    colour = rng.choice(list(COLOURS))
    centres = scatter(rng, BOXES, ZOOM_SIZE, 240, BOX_RADIUS)

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, *ZOOM_SIZE)
        for (x, y), option in zip(centres, cycle(options)):
            fill = COLOURS[colour] if (x, y) == centres[0] else rng.choice(PLAIN)
            sheet.shape("square", (x, y), BOX_RADIUS, fill)
            sheet.box((x - 21, y - 15, x + 21, y + 15), "#ffffff")
            symbol(sheet, (x, y), option)
        return sheet.finish()

    x, y = map(round, centres[0])
    region = (x - BOX_RADIUS, y - BOX_RADIUS, x + BOX_RADIUS, y + BOX_RADIUS)
    fills = [colour, *["gray"] * (BOXES - 1)]
    boxes = map(f"{{}}, with {words}".format, fills, cycle(options))
    shown = _from_the_left(f"{BOXES} boxes", boxes, centres)
    return Puzzle(question.format(colour), options, draw, shown, region)


ZOOM = (tiny_shape, tiny_number, tiny_dots)
