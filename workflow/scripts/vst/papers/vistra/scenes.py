"""Generated landscapes, in which a question is about one or two small things among look-alikes."""

import math
from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw

from vst.datasets import generated
from vst.datasets.entries import BenchmarkSettings, Entry, ImageSource, Listing, Source
from vst.datasets.generated import COLOURS, scatter
from vst.images.store import encode
from vst.records import LETTERS, Box, Mark
from vst.storage.hashing import seed_for

VERSION = 2
DEFAULT_SIZE = 100
CATEGORIES = ("direct_attributes", "relative_position")  # as in V* Bench
HEIGHTS = (34, 44)  # of a thing, in pixels
CELL = 160
APART = 300  # pixels between two targets, along the direction that is asked about
SIDES = (("left", "right"), ("above", "below"))


Pen = ImageDraw.ImageDraw


class Thing(NamedTuple):
    name: str
    colour: str
    box: Box


class Scene(NamedTuple):
    question: str
    right: str
    wrong: list[str]
    targets: list[Thing]
    others: list[Thing]


def download(settings: BenchmarkSettings, seed: int) -> Source:
    return generated.source(__file__, VERSION)


def read(source: Source, settings: BenchmarkSettings, seed: int) -> Listing:
    return Listing([_entry(seed, index) for index in range(settings.size or DEFAULT_SIZE)])


def _entry(seed: int, index: int) -> Entry:
    turn, kind = divmod(index, len(CATEGORIES))
    scene = (_attribute, _position)[kind](Random(seed_for(seed, index, "scene")))
    # In each group of `count` items of a category, the key is once in each place.
    count = len(scene.wrong) + 1
    places = Random(seed_for(seed, kind, turn // count, "places")).sample(range(count), count)
    place = places[turn % count]
    name = f"{index:04d}-{CATEGORIES[kind]}"
    draw = partial(_png, scene, seed_for(seed, index, "landscape"))
    return Entry(
        place=f"item {index}",
        id=name,
        category=CATEGORIES[kind],
        question=scene.question,
        options=(*scene.wrong[:place], scene.right, *scene.wrong[place:]),
        answers=(LETTERS[place],),
        images={1: ImageSource(f"{name}.png", draw)},
        grader="choice",
        answer_form="letter",
        targets=tuple(Mark(name=target.name, box=target.box) for target in scene.targets),
        description=_description(scene),
    )


def _description(scene: Scene) -> str:
    things = sorted([*scene.targets, *scene.others], key=lambda thing: thing.box)
    listed = "; ".join(f"{colour} {name} at {box[:2]}" for name, colour, box in things)
    return (
        "A wide landscape with houses, trees and fences. Its small things, each at (x, y) pixels "
        f"from the top left, are: {listed}."
    )


def _attribute(rng: Random) -> Scene:
    """Each wrong option is the colour of a look-alike, so that a wrong detection misleads."""
    name = rng.choice(list(LOOK_ALIKES))
    colours = rng.sample(list(COLOURS), 4)
    target, *others = _placed(rng, [name, *[LOOK_ALIKES[name]] * 3], colours)
    return Scene(f"What colour is the {name}?", colours[0], colours[1:], [target], others)


def _position(rng: Random) -> Scene:
    names = rng.sample(list(LOOK_ALIKES), 2)
    axis = rng.randrange(2)
    while True:
        all_names = [*names, *(LOOK_ALIKES[name] for name in names * 2)]
        first, second, *others = _placed(rng, all_names, rng.sample(list(COLOURS), 6))
        if abs(first.box[axis] - second.box[axis]) >= APART:
            break
    before, after = SIDES[axis]
    right, wrong = (before, after) if first.box[axis] < second.box[axis] else (after, before)
    where = ("to the left or to the right of", "above or below")[axis]
    question = f"Is the {first.name} {where} the {second.name}?"
    return Scene(question, right, [wrong], [first, second], others)


def _placed(rng: Random, names: list[str], colours: list[str]) -> list[Thing]:
    things = []
    centres = scatter(rng, len(names), SIZE, CELL, HEIGHTS[1])
    for name, colour, (x, y) in zip(names, colours, centres, strict=True):
        width, height = sprite(name, COLOURS[colour], rng.randint(*HEIGHTS)).size
        left, top = round(x - width / 2), round(y - height / 2)
        things.append(Thing(name, colour, (left, top, left + width, top + height)))
    return things


def _png(scene: Scene, seed: int) -> bytes:
    image = landscape(Random(seed))
    for name, colour, (left, top, _, bottom) in [*scene.targets, *scene.others]:
        drawn = sprite(name, COLOURS[colour], bottom - top)
        image.paste(drawn, (left, top), drawn)
    return encode(image)


# The small things. Each is drawn on a square, with one colour that can be asked about.
SIDE = 100
DARK, PALE = "#2b2b2b", "#f4efe2"
LINE = 3

# From far away, each target is easily taken for its look-alike.
LOOK_ALIKES = {"balloon": "ball", "umbrella": "mushroom", "star": "flower", "flag": "signpost"}


def sprite(name: str, colour: str, height: int) -> Image.Image:
    """Return a thing on a transparent background, cropped to its outline."""
    square = Image.new("RGBA", (SIDE, SIDE))
    DRAWINGS[name](ImageDraw.Draw(square), colour)
    thing = square.crop(square.getbbox())
    width = round(thing.width * height / thing.height)
    return thing.resize((width, height), Image.Resampling.LANCZOS)


def _balloon(pen: Pen, colour: str) -> None:
    pen.line([(50, 66), (45, 80), (53, 90), (49, 99)], DARK, LINE)
    pen.polygon([(50, 60), (44, 71), (56, 71)], colour, DARK)
    pen.ellipse((23, 0, 77, 64), colour, DARK, 2)
    pen.ellipse((33, 11, 42, 25), PALE)


def _ball(pen: Pen, colour: str) -> None:
    pen.ellipse((5, 5, 95, 95), colour, DARK, LINE)
    pen.arc((-40, 12, 35, 88), -48, 48, PALE, 5)
    pen.arc((65, 12, 140, 88), 132, 228, PALE, 5)


def _umbrella(pen: Pen, colour: str) -> None:
    pen.line([(50, 0), (50, 88)], DARK, 5)
    pen.arc((30, 76, 52, 98), 0, 180, DARK, 5)
    pen.pieslice((2, 7, 98, 97), 180, 360, colour, DARK, 2)
    pen.arc((30, 7, 70, 97), 180, 360, DARK, 2)


def _mushroom(pen: Pen, colour: str) -> None:
    pen.rounded_rectangle((36, 45, 64, 98), 10, PALE, DARK, 2)
    pen.pieslice((2, 7, 98, 97), 180, 360, colour, DARK, 2)
    for x, y in ((22, 32), (44, 17), (66, 30)):
        pen.ellipse((x, y, x + 12, y + 12), PALE)


def _star(pen: Pen, colour: str) -> None:
    corners = [_around(step / 10, 20 if step % 2 else 49) for step in range(10)]
    pen.polygon(corners, colour, DARK, 2)


def _flower(pen: Pen, colour: str) -> None:
    for petal in range(5):
        pen.circle(_around(petal / 5, 29), 19, colour, DARK, 2)
    pen.circle((50, 50), 14, PALE, DARK, 2)


def _flag(pen: Pen, colour: str) -> None:
    wave = [(14 + x, 8 + 6 * math.sin(x / 11)) for x in range(0, 73, 4)]
    pen.polygon([*wave, *((x, y + 42) for x, y in reversed(wave))], colour, DARK, 2)
    pen.line([(12, 0), (12, 99)], DARK, 5)


def _signpost(pen: Pen, colour: str) -> None:
    pen.line([(46, 0), (46, 99)], DARK, 8)
    pen.polygon([(8, 10), (74, 10), (96, 29), (74, 48), (8, 48)], colour, DARK, 2)
    pen.line([(20, 29), (68, 29)], PALE, 5)


def _around(turns: float, radius: float) -> tuple[float, float]:
    return 50 + radius * math.sin(turns * math.tau), 50 - radius * math.cos(turns * math.tau)


DRAWINGS: dict[str, Callable[[Pen, str], None]] = {
    "balloon": _balloon,
    "ball": _ball,
    "umbrella": _umbrella,
    "mushroom": _mushroom,
    "star": _star,
    "flower": _flower,
    "flag": _flag,
    "signpost": _signpost,
}


# The landscape: wide, in dull colours, and so full that a small thing is hard to find.
SIZE = (2250, 1500)  # that of most photographs in V* Bench
FIELDS = ("#c9cfae", "#d6cfa8", "#bfc8ab", "#d9d2b6", "#c4c2a0")
WALLS = ("#e6dfd0", "#d8d2c8", "#cfc3b0")
ROOFS = ("#8a7a6e", "#77716c", "#94857a")
LEAVES = ("#8d9a80", "#9aa58a", "#7f8c78")


def landscape(rng: Random) -> Image.Image:
    width, height = SIZE
    image = Image.new("RGB", SIZE, "#dbe4ea")
    pen = ImageDraw.Draw(image)
    horizon = rng.randint(140, 260)
    for top in range(horizon, height, 210):
        swell, length, phase = rng.uniform(20, 60), rng.uniform(200, 500), rng.uniform(0, math.tau)
        ridge = [(x, top + swell * math.sin(x / length + phase)) for x in range(0, width + 1, 25)]
        pen.polygon([*ridge, SIZE, (0, height)], rng.choice(FIELDS))
    # From the back to the front.
    for y in sorted(rng.randint(horizon + 80, height) for _ in range(70)):
        draw = rng.choice((_house, _tree, _tree, _fence))
        draw(pen, rng, rng.randint(0, width), y, 40 + 70 * y / height)
    return image


def _house(pen: Pen, rng: Random, x: float, y: float, size: float) -> None:
    eaves = y - size
    pen.rectangle((x - size, eaves, x + size, y), rng.choice(WALLS), ROOFS[0])
    roof = [(x - 1.15 * size, eaves), (x, eaves - 0.7 * size), (x + 1.15 * size, eaves)]
    pen.polygon(roof, rng.choice(ROOFS))
    pen.rectangle((x - 0.15 * size, y - 0.6 * size, x + 0.15 * size, y), ROOFS[1])
    for left in (x - 0.75 * size, x + 0.4 * size):
        pen.rectangle((left, y - 0.75 * size, left + 0.35 * size, y - 0.4 * size), "#aab4ba")


def _tree(pen: Pen, rng: Random, x: float, y: float, size: float) -> None:
    pen.rectangle((x - 0.08 * size, y - size, x + 0.08 * size, y), ROOFS[0])
    leaves = rng.choice(LEAVES)
    for _ in range(6):
        centre = (x + size * rng.uniform(-0.4, 0.4), y - size * rng.uniform(0.8, 1.4))
        pen.circle(centre, 0.38 * size, leaves)


def _fence(pen: Pen, rng: Random, x: float, y: float, size: float) -> None:
    posts = [x + post * size / 3 for post in range(rng.randint(4, 9))]
    for post in posts:
        pen.line([(post, y), (post, y - 0.4 * size)], ROOFS[2], 4)
    pen.line([(x, y - 0.25 * size), (posts[-1], y - 0.25 * size)], ROOFS[2], 3)
