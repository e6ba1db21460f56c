"""Read a pie or doughnut chart: find the slices, then the name and the share of each.

A pie is a disc whose colour depends only on the angle.
"""

import math
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from vst.images.boxes import X, Y, middle
from vst.tools.measure.canvas import MAX_COLOURS, Canvas, Colour, colour_name
from vst.tools.measure.chart import PRINTED_DIFFERS, ROUGH, UNSURE_NAME, Chart, DataPoint
from vst.tools.measure.labels import Label, find_title, read_labels, text_blocks, without
from vst.tools.measure.legend import read_legend
from vst.tools.measure.numbers import Number, parse_number, with_point_restored
from vst.tools.measure.text_layer import FilledArea, find_text_layer
from vst.tools.morphology import closing, opening, true_runs
from vst.tools.page import Page

PERCENTAGE = re.compile(r"\d+(?:[.,]\d+)? ?[%°]")
AMOUNT = re.compile(r"(?<!\S)[$€£]?\d[\d,.]*(?: \d{3}[\d.]*)*(?!\S)")
# How far a printed share may be from the measured one, in percentage points.
TOLERANCE = 1.6

# A longer text beside a slice is a note.
MAX_NAME_LENGTH = 70

RAYS = 1440


@dataclass(frozen=True)
class Slice:
    """Angles are shares of a turn, clockwise from the top."""

    colour: Colour
    start: float
    share: float

    def distance_to(self, angle: float) -> float:
        """Return how far `angle` lies outside the slice."""
        off_centre = abs((angle - self.start - self.share / 2 + 0.5) % 1 - 0.5)
        return max(0.0, off_centre - self.share / 2)


@dataclass(frozen=True)
class Pie:
    x: float
    y: float
    radius: float
    hole: float  # the inner radius of a doughnut, or 0
    slices: list[Slice]

    def point(self, angle: float, radius: float) -> tuple[int, int]:
        turn = math.tau * angle
        return round(self.x + radius * math.sin(turn)), round(self.y - radius * math.cos(turn))


def find_pie(canvas: Canvas) -> Pie | None:
    filled = opening(canvas.contrast > 14, 5, 5)
    outlines, _ = cv2.findContours(closing(filled, 9, 9), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:2]:
        if cv2.contourArea(outline) < 0.03 * canvas.width * canvas.height:
            break
        circle = _circle(outline[:, 0].astype(float))
        if circle and (pie := _cut_into_slices(canvas, *circle)):
            return pie
    return None


def _circle(points: np.ndarray) -> tuple[float, float, float] | None:
    """Fit a circle, and refit it to the nearest points, because text may touch the outline."""
    kept = points
    for _ in range(4):
        terms = np.column_stack([2 * kept, np.ones(len(kept))])
        (x, y, rest), *_ = np.linalg.lstsq(terms, (kept**2).sum(axis=1))
        radius = math.sqrt(max(0, rest + x**2 + y**2))
        errors = np.abs(np.hypot(*(points - (x, y)).T) - radius)
        kept = points[errors <= np.percentile(errors, 70)]
    is_round = (errors < 1.5 + 0.015 * radius).mean() > 0.65
    return (x, y, radius) if is_round and radius < np.ptp(points, axis=0).min() else None


def _cut_into_slices(canvas: Canvas, x: float, y: float, radius: float) -> Pie | None:
    radii = np.linspace(0.1, 0.96, 44) * radius
    turns = np.arange(RAYS) * math.tau / RAYS
    columns = (x + np.outer(radii, np.sin(turns))).round().astype(int).clip(0, canvas.width - 1)
    rows = (y - np.outer(radii, np.cos(turns))).round().astype(int).clip(0, canvas.height - 1)
    samples = canvas.colour_numbers[rows, columns]
    blank = [canvas.palette.index(colour) for colour in canvas.backgrounds]
    hollow = np.flatnonzero(np.isin(samples, blank).mean(axis=1) > 0.7)
    first = hollow.max() + 1 if hollow.size else 0
    ring = samples[max(first, len(radii) // 3) :]
    if len(ring) < 4:
        return None
    votes = np.stack([(ring == number).sum(axis=0) for number in range(MAX_COLOURS)])
    if votes.max(axis=0).mean() < 0.8 * len(ring):
        return None
    slices = _slices(canvas, votes.argmax(axis=0), blank, radius)
    if len({piece.colour for piece in slices}) < 2:
        return None
    return Pie(x, y, radius, radii[first] if first else 0, slices)


def _slices(canvas: Canvas, rays: np.ndarray, blank: list[int], radius: float) -> list[Slice]:
    """Return a slice for each run of one colour. It takes half of the gap on each side."""
    shift = int(np.argmax(rays != np.roll(rays, 1)))
    rays = np.roll(rays, -shift)
    seam = 3 * RAYS / (math.tau * radius)
    arcs = sorted(
        (start, end, number)
        for number in np.unique(rays).tolist()
        for start, end in true_runs(rays == number)
        if end - start > (3 * seam if number in blank else seam) and number < len(canvas.palette)
    )
    slices = []
    for index, (start, end, number) in enumerate(arcs):
        before = (start - arcs[index - 1][1]) % RAYS
        after = (arcs[(index + 1) % len(arcs)][0] - end) % RAYS
        first = (start + shift - before / 2) / RAYS % 1
        share = (end - start + (before + after) / 2) / RAYS
        slices.append(Slice(canvas.palette[number], first, share))
    return sorted(slices, key=lambda piece: (piece.start + piece.share / 2) % 1)


def read_pie_chart(page: Page, canvas: Canvas) -> Chart | None:
    pie = find_pie(canvas)
    if pie is None:
        return None
    layer = find_text_layer(canvas, [_filled_area(pie, piece) for piece in pie.slices])
    labels = read_labels(page, layer)
    legend = read_legend(canvas, layer, labels, [piece.colour for piece in pie.slices]).names
    if len(legend) < len(pie.slices) / 2:
        legend = {}
    unsure = [it.text for it in labels if not it.is_sure and not PERCENTAGE.search(it.text)]
    labels = without(labels, legend.values())
    texts = _texts(pie, labels, legend, layer.font_size)
    for piece in pie.slices:
        if piece.colour in legend:
            texts[piece].append(legend[piece.colour].text)
    printed = _percentages(texts) or _amounts(texts)

    points = []
    for piece in pie.slices:
        number = printed.get(piece)
        name = legend[piece.colour].text if piece.colour in legend else " ".join(texts[piece])
        name = PERCENTAGE.sub("", name.replace(number.text, "") if number else name)
        name = " ".join(name.replace("()", "").split()).strip(" ,:-—_").removesuffix(" .")
        value = number.text if number else f"about {100 * piece.share:.0f}%"
        text = f"{value} ({colour_name(piece.colour)} slice)"
        doubt = ""
        if len(name) > MAX_NAME_LENGTH or any(f" {text} " in f" {name} " for text in unsure):
            doubt = UNSURE_NAME
        elif not number and PERCENTAGE.search(" ".join(texts[piece])):
            doubt = PRINTED_DIFFERS
        elif not number and piece.share < 0.1:
            doubt = ROUGH
        points.append(DataPoint(name, "", text, round(piece.share, 2), doubt))
    top = round(pie.y - pie.radius)
    used = " ".join(text for parts in texts.values() for text in parts)
    title = find_title([label for label in labels if label.text not in used], top, layer.font_size)
    return Chart(f"Pie chart of {len(points)} slices", title, points)


def _filled_area(pie: Pie, piece: Slice) -> FilledArea:
    angles = np.linspace(piece.start, piece.start + piece.share, 60).tolist()
    outer = [pie.point(angle, pie.radius + 0.5) for angle in angles]
    inner = [pie.point(angle, max(0, pie.hole - 0.02 * pie.radius)) for angle in reversed(angles)]
    return FilledArea(piece.colour, outer + inner, rim=3)


def _texts(
    pie: Pie, labels: Sequence[Label], named: Container[Colour], font_size: int
) -> dict[Slice, list[str]]:
    """Return, for each slice, the text on it and the nearest block of text outside it."""
    texts: dict[Slice, list[str]] = {piece: [] for piece in pie.slices}
    outside = []
    for label in sorted(labels, key=lambda label: (label.box[1] // font_size, label.box[0])):
        angle, reach = _polar(pie, middle(label.box, X), middle(label.box, Y))
        if reach > pie.radius:
            outside.append(label)
        elif reach > pie.hole and (label.number or sum(map(str.isalpha, label.text)) >= 2):
            texts[min(pie.slices, key=lambda piece: piece.distance_to(angle))].append(label.text)

    pairings = []
    for block in text_blocks(outside, font_size):
        left, top, right, bottom = block.box
        angle, reach = _polar(pie, min(max(pie.x, left), right), min(max(pie.y, top), bottom))
        if reach > 1.3 * pie.radius + 2 * font_size or sum(map(str.isalnum, block.text)) < 2:
            continue
        for piece in pie.slices:
            is_named = piece.colour in named or any(map(str.isalpha, "".join(texts[piece])))
            # A block with a leader line may be off to one side, but then it states the share.
            stated = _percentage(block.text, piece)
            is_stated = stated is not None
            off_centre = Slice(piece.colour, piece.start + piece.share / 2, 0).distance_to(angle)
            is_facing = piece.distance_to(angle) < 0.04 and off_centre < 0.1
            if (is_stated and piece.distance_to(angle) < 0.15) or (is_facing and not is_named):
                cost = off_centre + 0.1 * reach / pie.radius - is_stated
                cost += 0.2 * abs(stated.value - 100 * piece.share) if stated else 0
                pairings.append((cost, piece, block))
    paired: list[Slice | Label] = []
    for _, piece, block in sorted(pairings, key=lambda pairing: pairing[0]):
        if piece not in paired and block not in paired:
            texts[piece].insert(0, block.text)
            paired += [piece, block]
    return texts


def _polar(pie: Pie, x: float, y: float) -> tuple[float, float]:
    return math.atan2(x - pie.x, pie.y - y) / math.tau % 1, math.hypot(x - pie.x, y - pie.y)


def _percentage(text: str, piece: Slice) -> Number | None:
    for match in PERCENTAGE.findall(text.replace("°", "%")):
        for number in filter(None, [parse_number(match), *with_point_restored(match)]):
            if abs(number.value - 100 * piece.share) <= TOLERANCE:
                return number
    return None


def _percentages(texts: dict[Slice, list[str]]) -> dict[Slice, Number]:
    found = {piece: _percentage(" ".join(parts), piece) for piece, parts in texts.items()}
    return {piece: number for piece, number in found.items() if number}


def _amounts(texts: dict[Slice, list[str]]) -> dict[Slice, Number]:
    """Keep the plain numbers that are in proportion to their slices, if most are."""
    numbers = {
        piece: number
        for piece, parts in texts.items()
        for part in parts
        for number in map(parse_number, AMOUNT.findall(part))
        if number and number.value > 0
    }
    if not numbers:
        return {}
    total = median(number.value / piece.share for piece, number in numbers.items())
    fitting = {
        piece: number
        for piece, number in numbers.items()
        if 100 * abs(number.value / total - piece.share) <= TOLERANCE
    }
    return fitting if len(fitting) > max(1, len(texts) / 2) else {}
