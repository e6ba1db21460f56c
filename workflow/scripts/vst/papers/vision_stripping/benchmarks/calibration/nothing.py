"""Easy general knowledge beside a picture that has no bearing on it."""

from random import Random

from PIL import Image

from vst.datasets.generated import COLOURS, SHAPES, Sheet, scatter
from vst.papers.vision_stripping.benchmarks.calibration.puzzle import DAYS, MONTHS, OPTIONS, Puzzle

CAPITALS = {
    "France": "Paris", "Italy": "Rome", "Spain": "Madrid", "Germany": "Berlin", "Japan": "Tokyo",
    "China": "Beijing", "Russia": "Moscow", "Egypt": "Cairo", "Greece": "Athens", "Peru": "Lima",
    "England": "London", "Ireland": "Dublin", "Portugal": "Lisbon", "Austria": "Vienna",
    "Norway": "Oslo", "Sweden": "Stockholm", "Poland": "Warsaw", "Cuba": "Havana",
    "Kenya": "Nairobi", "Thailand": "Bangkok", "Hungary": "Budapest", "Belgium": "Brussels",
    "Denmark": "Copenhagen", "Finland": "Helsinki", "Iran": "Tehran", "South Korea": "Seoul",
}  # fmt: skip
OPPOSITES = {
    "hot": "cold", "big": "small", "fast": "slow", "wet": "dry", "early": "late", "rich": "poor",
    "full": "empty", "open": "closed", "happy": "sad", "loud": "quiet", "clean": "dirty",
    "strong": "weak", "young": "old", "true": "false", "first": "last", "inside": "outside",
    "buy": "sell", "push": "pull", "win": "lose", "day": "night", "north": "south",
}  # fmt: skip
USES = {
    "cut paper": "scissors", "drive in a nail": "hammer", "unlock a door": "key",
    "sweep a floor": "broom", "tell the time": "clock", "take a photo": "camera",
    "eat soup": "spoon", "write a letter": "pen", "keep off the rain": "umbrella",
    "boil water": "kettle", "dig a hole": "shovel", "climb onto a roof": "ladder",
    "sew on a button": "needle", "tidy your hair": "comb", "find north": "compass",
    "bake a cake": "oven", "dry your hands": "towel", "keep food cold": "fridge",
}  # fmt: skip
TRADES = {
    "flies a plane": "pilot", "treats teeth": "dentist", "makes bread": "baker",
    "grows crops": "farmer", "mends water pipes": "plumber", "cuts hair": "barber",
    "repairs cars": "mechanic", "designs buildings": "architect", "sells meat": "butcher",
    "defends people in court": "lawyer", "makes suits": "tailor", "sells flowers": "florist",
    "travels to space": "astronaut", "treats sick animals": "vet", "digs for coal": "miner",
}  # fmt: skip


def capital(rng: Random) -> Puzzle:
    return _ask(rng, "What is the capital of {}?", CAPITALS)


def opposite(rng: Random) -> Puzzle:
    return _ask(rng, 'What is the opposite of "{}"?', OPPOSITES)


def use(rng: Random) -> Puzzle:
    return _ask(rng, "What do you use to {}?", USES)


def trade(rng: Random) -> Puzzle:
    return _ask(rng, "What do you call a person who {}?", TRADES)


def calendar(rng: Random) -> Puzzle:
    unit, names = rng.choice([("day", DAYS), ("month", MONTHS)])
    following = dict(zip(names, names[1:] + names[:1], strict=True))
    return _ask(rng, f"Which {unit} comes right after {{}}?", following)


def _ask(rng: Random, question: str, facts: dict[str, str]) -> Puzzle:
    subjects = rng.sample(list(facts), OPTIONS)
    options = [facts[subject] for subject in subjects]
    shown = "A few colored shapes are scattered over a plain background. There is no text."
    return Puzzle(question.format(subjects[0]), options, _ornament, shown)


def _ornament(rng: Random) -> Image.Image:
    sheet = Sheet(rng, rng.randint(512, 600), 512)
    for centre in scatter(rng, rng.randint(3, 7), (sheet.width, sheet.height), 150, 55):
        colour = rng.choice(list(COLOURS.values()))
        sheet.shape(rng.choice(SHAPES), centre, rng.randint(35, 55), colour)
    return sheet.finish()


NOTHING = (capital, opposite, use, trade, calendar)
