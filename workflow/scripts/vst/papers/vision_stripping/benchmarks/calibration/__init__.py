"""The generated benchmark. Each item's category says, by construction, what answering it takes."""

from functools import partial
from random import Random

from vst.datasets import generated
from vst.datasets.entries import BenchmarkSettings, Entry, ImageSource, Listing, Source
from vst.images.store import encode
from vst.papers.vision_stripping.benchmarks.calibration.measurement import MEASUREMENT
from vst.papers.vision_stripping.benchmarks.calibration.nothing import NOTHING
from vst.papers.vision_stripping.benchmarks.calibration.objects import DETAIL, GIST, ZOOM
from vst.papers.vision_stripping.benchmarks.calibration.printed import LAYOUT, TEXT
from vst.papers.vision_stripping.benchmarks.calibration.puzzle import OPTIONS, Puzzle
from vst.records import LETTERS
from vst.storage.hashing import seed_for

VERSION = 2
DEFAULT_SIZE = 140

NEEDS = {
    "nothing": NOTHING,
    "text": TEXT,
    "layout": LAYOUT,
    "measurement": MEASUREMENT,
    "gist": GIST,
    "detail": DETAIL,
    "zoom": ZOOM,
}


def download(settings: BenchmarkSettings, seed: int) -> Source:
    return generated.source(__file__, VERSION)


def read(source: Source, settings: BenchmarkSettings, seed: int) -> Listing:
    size = settings.size or DEFAULT_SIZE
    return Listing([_entry(seed, index) for index in range(size)])


def _entry(seed: int, index: int) -> Entry:
    turn, place = divmod(index, len(NEEDS))
    need, kinds = list(NEEDS.items())[place]
    kind = kinds[turn % len(kinds)]
    puzzle = kind(Random(seed_for(seed, index, "puzzle")))
    position = _answer_position(seed, index)
    options = list(puzzle.options[1:])
    options.insert(position, puzzle.options[0])
    name = f"{index:04d}-{need}-{kind.__name__}"
    draw = partial(_png, puzzle, seed_for(seed, index, "drawing"))
    return Entry(
        place=f"item {index}",
        id=name,
        question=puzzle.question,
        answers=(LETTERS[position],),
        images={1: ImageSource(f"{name}.png", draw)},
        grader="choice",
        answer_form="letter",
        options=tuple(options),
        category=need,
        key_region=puzzle.key_region,
        description=puzzle.description,
    )


def _answer_position(seed: int, index: int) -> int:
    """Go round the positions, in an order that is drawn anew for each block of 28 items.

    Seven and four share no factor, so each need meets each position once in a block.
    """
    block = index // (len(NEEDS) * OPTIONS)
    order = Random(seed_for(seed, block, "positions")).sample(range(OPTIONS), OPTIONS)
    return order[index % OPTIONS]


def _png(puzzle: Puzzle, seed: int) -> bytes:
    return encode(puzzle.draw(Random(seed)))
