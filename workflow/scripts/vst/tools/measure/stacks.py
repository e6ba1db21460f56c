"""Follow a bar along its length, to find all its segments although labels cover parts of them."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from vst.images.boxes import Direction, Y, across, span
from vst.records import Box
from vst.tools.measure.canvas import Canvas, Colour, is_tinted

# The widest blank seam between two segments, in pixels.
SEAM = 4


@dataclass(frozen=True)
class Segment:
    colour: Colour
    box: Box


# One bar: a single segment, or several that are stacked.
Stack = list[Segment]


@dataclass
class Run:
    number: int  # of its colour in the palette
    start: int
    end: int
    seen: int  # how many of its cross-sections show that colour


def follow(canvas: Canvas, seed: Segment, along: Direction) -> Stack:
    """Return the bar of which `seed` is a part, from the left or from the top."""
    numbers = canvas.colour_numbers if along == Y else canvas.colour_numbers.T
    low, high = span(seed.box, across(along))
    lane = np.pad(numbers, ((0, 0), (4, 4)), constant_values=255)[:, low : high + 8]
    matches = lane[:, :, None] == np.arange(len(canvas.palette))
    shares = matches[:, 4:-4].mean(axis=1)
    near, far = matches[:, 4:6].any(axis=1), matches[:, -6:-4].any(axis=1)
    # A label seldom reaches both edges of its bar.
    shown = (near & far) | ((near | far) & (shares > 0.3)) | (shares > 0.8)
    # An axis or a grid line goes on beside the bar.
    shown &= ~matches[:, :4].all(axis=1) & ~matches[:, -4:].all(axis=1)
    blank = [canvas.palette.index(colour) for colour in canvas.backgrounds]
    shown[:, blank] = False
    colours = np.where(shown.any(axis=1), (shown * shares).argmax(axis=1), -1)
    start, end = span(seed.box, along)
    colours[start:end] = canvas.palette.index(seed.colour)

    chain = _chain(colours, shares[:, blank].sum(axis=1) > 0.9, start)
    runs = _joined(
        [
            run
            for run in _joined(chain)
            if run.start <= start < run.end or _is_segment(run, canvas, shares)
        ]
    )
    for one, other in pairwise(runs):
        lead = (
            shares[one.end : other.start, one.number] - shares[one.end : other.start, other.number]
        )
        gains = np.cumsum([0, *lead])
        one.end = other.start = one.end + int(np.flatnonzero(gains == gains.max()).mean())
    return [
        Segment(
            canvas.palette[run.number],
            (low, run.start, high, run.end) if along == Y else (run.start, low, run.end, high),
        )
        for run in runs
    ]


def _is_segment(run: Run, canvas: Canvas, shares: np.ndarray) -> bool:
    """The blurred letters of a label are grey too, but fill no cross-section."""
    is_filled = (shares[run.start : run.end, run.number] > 0.7).sum() >= 2
    return run.seen >= 2 and bool(is_filled or is_tinted(canvas.palette[run.number]))


def _chain(colours: np.ndarray, is_blank: np.ndarray, inside: int) -> list[Run]:
    """Return the runs of one colour that reach `inside` over seams and labels."""
    chain: list[Run] = []
    for number, group in groupby(range(len(colours)), colours.tolist().__getitem__):
        places = list(group)
        if number < 0:
            continue
        between = is_blank[chain[-1].end : places[0]] if chain else is_blank[:0]
        if len(between) > SEAM and (between.sum() > 1 or len(between) > 16 * SEAM):
            if places[0] > inside:
                break
            chain = []
        chain.append(Run(number, places[0], places[-1] + 1, len(places)))
    return chain


def _joined(runs: list[Run]) -> list[Run]:
    """Join the runs of one colour. A few pixels of another between them are a label's outline."""
    joined: list[Run] = []
    for run in runs:
        earlier = [place for place, other in enumerate(joined) if other.number == run.number]
        between = sum(other.seen for other in joined[earlier[-1] + 1 :]) if earlier else 0
        if earlier and between < min(2 * SEAM, joined[earlier[-1]].seen + run.seen):
            first = joined[earlier[-1]]
            joined[earlier[-1] :] = [Run(run.number, first.start, run.end, first.seen + run.seen)]
        else:
            joined.append(run)
    return joined
