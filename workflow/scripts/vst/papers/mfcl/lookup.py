"""The generated benchmark `lookup`: the image shows which thing is meant, and a page the answer.

Each item has four made-up look-alikes, its `rivals`. They differ in every fact, and in the image by
one cue: the name, or the shape or colour of the emblem.
"""

from collections.abc import Callable
from functools import partial
from math import ceil
from random import Random
from typing import NamedTuple

from vst.datasets import generated
from vst.datasets.entries import BenchmarkSettings, Entry, ImageSource, Listing, Source
from vst.datasets.generated import COLOURS, INK, Sheet
from vst.errors import UserError
from vst.images.store import encode
from vst.papers.mfcl.search import Page
from vst.records import Box
from vst.storage.hashing import seed_for

VERSION = 2
DEFAULT_SIZE = 150  # each combination of domain, query type and cue, twice
QUERY_TYPES = ("Locate", "Temporal", "Select", "Identify", "Quantify")

# A name is a start, a middle and an end.
# Their lengths are fixed, so no two choices spell the same name.
STARTS = (
    "Bel", "Bor", "Cal", "Cor", "Dal", "Dor", "Fel", "Fen", "Gal", "Gor", "Hal", "Hel", "Jor",
    "Kel", "Kor", "Lan", "Lor", "Mel", "Mor", "Nor", "Pel", "Ral", "Sel", "Tal", "Tor", "Vel",
)  # fmt: skip
MIDDLES = tuple(consonant + vowel for consonant in "bdmtv" for vowel in "aeio")
ENDS = tuple(consonant + end for consonant in "lnrz" for end in ("a", "o", "en", "is", "um"))
NAMES = len(STARTS) * len(MIDDLES) * len(ENDS)
STRIDE = 3691  # a prime, so that stepping by it reaches every name once

RIVALS = 4
MOST_ITEMS = NAMES // (2 * RIVALS)
CUES = ("name", "shape", "colour")
SHAPES = ("circle", "triangle", "star", "cross")
EMBLEM_COLOURS = ("red", "green", "blue", "purple")  # of nearly the same luminance
TOWN_ENDS = ("ford", "wick", "haven", "stead", "bury", "mouth")
FIRST_NAMES = ("Ada", "Bram", "Ines", "Jun", "Leif", "Mira", "Omar", "Priya", "Sanna", "Teo")

SIDE = 512
PANEL = (280, 170)  # holds the name and the emblem; it fits a crop to 16:9
WALLS = ("#d9cdb8", "#c9d3d6", "#d8d2cb", "#cfd6c4")
BODIES = ("#6b5646", "#45525e", "#5b5f52", "#77706a")
PALE = "#f7f3e8"


class Domain(NamedTuple):
    kind: str
    surface: str  # what its name is printed on
    distractor: str  # printed beside the name
    located: str  # the verb that names its town
    founded: str  # the verb that names its year
    counted: str  # what it has a number of
    featured: str  # what `features` are
    features: tuple[str, ...]


DOMAINS = {
    "Places": Domain(
        kind="hotel",
        surface="sign",
        distractor="VACANCIES",
        located="stands",
        founded="open",
        counted="rooms",
        featured="facility",
        features=("sauna", "library", "pool", "cinema"),
    ),
    "Events": Domain(
        kind="festival",
        surface="poster",
        distractor="SOLD OUT",
        located="is held",
        founded="start",
        counted="stages",
        featured="kind of music",
        features=("jazz", "folk", "opera", "blues"),
    ),
    "Media": Domain(
        kind="magazine",
        surface="cover",
        distractor="NEW ISSUE",
        located="is printed",
        founded="first appear",
        counted="pages",
        featured="subject",
        features=("sailing", "chess", "gardens", "railways"),
    ),
    "Sports": Domain(
        kind="club",
        surface="shirt",
        distractor="CAPTAIN",
        located="is based",
        founded="form",
        counted="members",
        featured="sport",
        features=("hockey", "rugby", "handball", "cricket"),
    ),
    "Shopping": Domain(
        kind="tea",
        surface="tin",
        distractor="HALF PRICE",
        located="is packed",
        founded="go on sale",
        counted="stockists",
        featured="flavour",
        features=("ginger", "mint", "jasmine", "lemon"),
    ),
}


class Subject(NamedTuple):
    domain: str
    name: str
    colour: str
    shape: str
    town: str
    year: int
    amount: int
    feature: str
    owner: str
    head: str  # of the owner

    @property
    def title(self) -> str:
        return f"{self.name} {DOMAINS[self.domain].kind.title()}"


def download(settings: BenchmarkSettings, seed: int) -> Source:
    return generated.source(__file__, VERSION)


def read(source: Source, settings: BenchmarkSettings, seed: int) -> Listing:
    return Listing([_entry(seed, index) for index in range(_size(settings))])


def pages(settings: BenchmarkSettings, seed: int) -> list[Page]:
    """Return the corpus. It grows in blocks, so a small run searches the default run's pages."""
    items = min(DEFAULT_SIZE * ceil(_size(settings) / DEFAULT_SIZE), MOST_ITEMS)
    subjects = [subject for index in range(items) for subject in rivals(seed, index)]
    return [page for subject in subjects for page in pages_of(subject)]


def pictured(seed: int, index: int) -> Subject:
    """Pick the look-alike in the image at random, so that the pages do not give it away."""
    return Random(seed_for(seed, index, "pictured")).choice(rivals(seed, index))


def _size(settings: BenchmarkSettings) -> int:
    size = settings.size or DEFAULT_SIZE
    if size > MOST_ITEMS:
        raise UserError(f"lookup has at most {MOST_ITEMS} items. Lower its `size`.")
    return size


def _entry(seed: int, index: int) -> Entry:
    subject, cue = pictured(seed, index), cue_of(index)
    query_type = QUERY_TYPES[(index + index // len(DOMAINS)) % len(QUERY_TYPES)]
    asked = question(subject, query_type)
    name = f"{index:04d}-{subject.domain}-{query_type}".lower()
    drawing, domain = seed_for(seed, index, "drawing"), DOMAINS[subject.domain]
    return Entry(
        place=f"item {index}",
        id=name,
        question=asked.text,
        answers=asked.answers,
        images={1: ImageSource(f"{name}.png", partial(png, subject, drawing))},
        grader="mfcl",
        answer_form="short",
        category=subject.domain,
        key_region=key_region(drawing),
        facets={"query_type": query_type, "cue": cue},
        trace=worked_solution(subject, cue, asked),
        description=(
            f"A {domain.surface} reads “{subject.title}”, under a {subject.colour} "
            f"{subject.shape}. A yellow label below reads “{domain.distractor}”."
        ),
    )


# The made-up subjects


def cue_of(index: int) -> str:
    return CUES[index % len(CUES)]


def rivals(seed: int, index: int) -> list[Subject]:
    """Make the four look-alikes of an item."""
    random = Random(seed_for(seed, index, "lookup"))
    domain, cue = list(DOMAINS)[index % len(DOMAINS)], cue_of(index)
    names = [_name(seed, 2 * RIVALS * index + place) for place in range(2 * RIVALS)]
    looks = {"name": names[:RIVALS], "colour": EMBLEM_COLOURS, "shape": SHAPES}
    drawn = {look: random.sample(values, RIVALS) for look, values in looks.items()}
    shown = [values if look == cue else values[:1] * RIVALS for look, values in drawn.items()]
    facts = (
        [start + random.choice(TOWN_ENDS) for start in random.sample(STARTS, RIVALS)],
        random.sample(range(1890, 2020), RIVALS),
        random.sample(range(12, 400), RIVALS),
        random.sample(DOMAINS[domain].features, RIVALS),
        [f"{name} Group" for name in names[RIVALS:]],
        [f"{first} {random.choice(STARTS)}sky" for first in random.sample(FIRST_NAMES, RIVALS)],
    )
    return [Subject(domain, *values) for values in zip(*shown, *facts, strict=True)]


def _name(seed: int, number: int) -> str:
    rest, end = divmod((seed_for(seed, "names") + number * STRIDE) % NAMES, len(ENDS))
    start, middle = divmod(rest, len(MIDDLES))
    return STARTS[start] + MIDDLES[middle] + ENDS[end]


# Questions, and the pages that answer them


class Question(NamedTuple):
    text: str
    answers: tuple[str, ...]
    steps: tuple[str, ...]  # of the worked solution, once the subject's page is found


def question(subject: Subject, query_type: str) -> Question:
    domain = DOMAINS[subject.domain]
    this = f"this {domain.kind}"
    if query_type == "Identify":
        steps = (
            f"Its page names its owner, {subject.owner}.",
            f"Search for {subject.owner}, whose page names its head, {subject.head}.",
        )
        return Question(f"Who heads the company that owns {this}?", (subject.head,), steps)
    *first, last = sorted(domain.features)
    text, *answers = {
        "Locate": (f"In which town {_inverted(domain.located, this)}?", subject.town),
        "Temporal": (f"In what year did {this} {domain.founded}?", str(subject.year)),
        "Select": (
            f"For which {domain.featured} is {this} known: {', '.join(first)} or {last}?",
            subject.feature,
        ),
        "Quantify": (
            f"How many {domain.counted} does {this} have?",
            str(subject.amount),
            f"{subject.amount} {domain.counted}",
        ),
    }[query_type]
    return Question(text, tuple(answers), (f"Its page gives {answers[0]}.",))


def worked_solution(subject: Subject, cue: str, asked: Question) -> tuple[str, ...]:
    domain, emblem = DOMAINS[subject.domain], f"{subject.colour} {subject.shape}"
    return (
        f"Read “{subject.title}” on the {domain.surface}. "
        f"The words “{domain.distractor}” do not help.",
        f"See the emblem, a {emblem}."
        + ("" if cue == "name" else f" Four share the name, and only its {cue} tells them apart."),
        f"Search for {subject.title} {emblem}.",
        *asked.steps,
    )


def pages_of(subject: Subject) -> tuple[Page, Page]:
    domain = DOMAINS[subject.domain]
    text = (
        f"{subject.title}, whose emblem is a {subject.colour} {subject.shape}, "
        f"{domain.located} in the town of {subject.town}. It dates from the year {subject.year}, "
        f"has {subject.amount} {domain.counted} and is known for one {domain.featured}, "
        f"{subject.feature}. Its owner is {subject.owner}."
    )
    about_owner = f"The company {subject.owner} is headed by {subject.head}."
    return (
        Page(title=subject.title, url=_url(subject.name, subject.town), text=text),
        Page(title=subject.owner, url=_url(*subject.owner.split()), text=about_owner),
    )


def _inverted(verb: str, subject: str) -> str:
    """Turn `is held` into `is this festival held`, and `stands` into `does this hotel stand`."""
    if verb.startswith("is "):
        return f"is {subject} {verb.removeprefix('is ')}"
    return f"does {subject} {verb.removesuffix('s')}"


def _url(*parts: str) -> str:
    return f"https://{'-'.join(parts).lower()}.example"


# Pictures


def key_region(seed: int) -> Box:
    random = Random(seed)
    left, top = (SIDE - PANEL[0]) // 2 + random.randint(-25, 25), random.randint(95, 190)
    return left, top, left + PANEL[0], top + PANEL[1]


def png(subject: Subject, seed: int) -> bytes:
    """Draw the subject's name and emblem on a sign, poster, cover, shirt or tin."""
    random, domain = Random(seed), DOMAINS[subject.domain]
    panel = left, top, right, bottom = key_region(seed)
    middle = (left + right) / 2
    sheet = Sheet(random, SIDE, SIDE, random.choice(WALLS))
    SURFACES[domain.surface](sheet, panel, random.choice(BODIES))
    sheet.box(panel, PALE, INK)
    sheet.shape(subject.shape, (middle, top + 46), 34, COLOURS[subject.colour])
    sheet.text((middle, top + 106), subject.name, 38, bold=True)
    sheet.text((middle, bottom - 26), domain.kind.title(), 26)
    x = random.randint(120, SIDE - 120)
    sheet.box((x - 100, SIDE - 62, x + 100, SIDE - 16), "#f2d411", INK)
    sheet.text((x, SIDE - 39), domain.distractor, 26, bold=True)
    return encode(sheet.finish())


def _sign(sheet: Sheet, panel: Box, body: str) -> None:
    left, top, right, bottom = panel
    sheet.box((left - 70, top - 25, right + 70, SIDE), body)
    sheet.polygon([(left - 90, top - 25), ((left + right) / 2, 8), (right + 90, top - 25)], INK)
    for x in range(left - 45, right + 20, 80):
        sheet.box((x, bottom + 22, x + 50, bottom + 80), "#e6dfb8", INK)


def _poster(sheet: Sheet, panel: Box, body: str) -> None:
    left, top, right, bottom = panel
    sheet.box((left - 40, top - 80, right + 40, bottom + 100), body, INK)
    for x in range(left - 30, right + 20, 34):
        sheet.polygon([(x, top - 70), (x + 30, top - 70), (x + 15, top - 30)], PALE)
        sheet.box((x + 4, bottom + sheet.rng.randint(20, 70), x + 26, bottom + 90), PALE)


def _cover(sheet: Sheet, panel: Box, body: str) -> None:
    left, top, right, bottom = panel
    sheet.box((left - 14, top - 52, right + 32, bottom + 148), PALE, INK)
    sheet.box((left - 24, top - 60, right + 24, bottom + 140), body, INK)
    for y in range(bottom + 28, bottom + 120, 22):
        sheet.line([(left, y), (right - sheet.rng.randint(0, 120), y)], PALE, 7)


def _shirt(sheet: Sheet, panel: Box, body: str) -> None:
    left, top, right, bottom = panel
    middle, half = (left + right) / 2, PANEL[0] / 2
    side = [(40, top - 75), (half + 10, top - 65), (half + 88, top + 40), (half + 45, top + 75)]
    side += [(half + 15, top + 40), (half + 15, bottom + 135)]
    outline = [(middle + x, y) for x, y in side] + [(middle - x, y) for x, y in reversed(side)]
    sheet.polygon([(middle, top - 35), *outline], body)


def _tin(sheet: Sheet, panel: Box, body: str) -> None:
    left, top, right, bottom = panel
    sheet.box((0, bottom + 70, SIDE, bottom + 90), "#8a6d4b", INK)
    sheet.box((left - 25, top - 45, right + 25, bottom + 70), body, INK)
    sheet.box((left - 35, top - 80, right + 35, top - 45), "#b9bcc0", INK)


SURFACES: dict[str, Callable[[Sheet, Box, str], None]] = {
    "sign": _sign,
    "poster": _poster,
    "cover": _cover,
    "shirt": _shirt,
    "tin": _tin,
}
