"""A question with the function that draws its picture, and the words that fill both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from PIL import Image

from vst.records import Box

OPTIONS = 4


@dataclass(frozen=True)
class Puzzle:
    """`options` are four random draws of the same kind, and the first is made the key.

    So no rule that sees the options alone can beat chance. `description` tells what the picture
    shows, in an order that does not depend on the question.
    """

    question: str
    options: Sequence[str]
    draw: Callable[[Random], Image.Image]
    description: str
    key_region: Box | None = None


def shuffled(rng: Random, values: Sequence[str]) -> list[str]:
    return rng.sample(values, len(values))


NAMES = (
    "Anna", "Boris", "Carla", "David", "Elena", "Farid", "Grace", "Henry", "Irene", "Jonas",
    "Karen", "Lucas", "Maria", "Nadia", "Oscar", "Paula", "Robert", "Sofia", "Thomas", "Victor",
)  # fmt: skip
CITIES = (
    "Athens", "Berlin", "Boston", "Cairo", "Denver", "Dublin", "Geneva", "Lisbon", "London",
    "Madrid", "Munich", "Naples", "Ottawa", "Prague", "Seoul", "Sydney", "Tokyo", "Vienna",
)  # fmt: skip
STREETS = (
    "Maple", "Harbor", "Church", "Garden", "Bridge", "Market", "Castle", "Forest", "Meadow",
    "Orchard", "Station", "Temple", "Valley", "Spring", "Cedar", "Summit", "Chapel", "Sunset",
)  # fmt: skip
GOODS = (
    "Apples", "Bread", "Butter", "Cheese", "Coffee", "Eggs", "Flour", "Honey", "Juice", "Lemons",
    "Pasta", "Pepper", "Rice", "Salad", "Soup", "Sugar",
)  # fmt: skip
ROOMS = (
    "Kitchen", "Office", "Library", "Garage", "Studio", "Lounge", "Archive", "Canteen", "Pantry",
    "Workshop", "Laundry", "Nursery",
)  # fmt: skip
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
