"""Give each slice its name and its share."""

import math
import re
from collections.abc import Container, Sequence
from statistics import median

import numpy as np

from vst.images.boxes import X, Y, middle
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.colours import Colour, colour_name
from vst.tools.measure.labels import Label, find_title, read_labels, text_blocks, without
from vst.tools.measure.legend import read_legend
from vst.tools.measure.lettering import Mark, find_lettering
from vst.tools.measure.numbers import Number, parse_number, with_point_restored
from vst.tools.measure.pies import Pie, Slice, find_pie
from vst.tools.measure.wording import Chart, Reading
from vst.tools.page import Page

PERCENTAGE = re.compile(r"\d+(?:[.,]\d+)? ?%")
AMOUNT = re.compile(r"(?<!\S)[$€£]?\d[\d,.]*(?: \d{3}[\d.]*)*(?!\S)")
# How far a printed share may be from the measured one, in percentage points.
TOLERANCE = 1.6


def read_pie_chart(page: Page, canvas: Canvas) -> Chart | None:
    pie = find_pie(canvas)
    if pie is None:
        return None
    ink = find_lettering(canvas, [_mark(pie, piece) for piece in pie.slices])
    labels = read_labels(page, ink)
    legend = read_legend(canvas, ink, labels, [piece.colour for piece in pie.slices])
    if len(legend) < len(pie.slices) / 2:
        legend = {}
    labels = without(labels, legend.values())
    texts = _texts(pie, labels, legend, ink.letter)
    for piece in pie.slices:
        if piece.colour in legend:
            texts[piece].append(legend[piece.colour].text)
    printed = _percentages(texts) or _amounts(texts)

    readings = []
    for piece in pie.slices:
        number = printed.get(piece)
        name = legend[piece.colour].text if piece.colour in legend else " ".join(texts[piece])
        name = PERCENTAGE.sub("", name.replace(number.text, "") if number else name)
        name = " ".join(name.replace("()", "").split()).strip(" ,:-—_")
        value = number.text if number else f"about {100 * piece.share:.0f}%"
        text = f"{value} ({colour_name(piece.colour)} slice)"
        readings.append(Reading(name, "", text, round(piece.share, 2)))
    top = round(pie.y - pie.radius)
    used = " ".join(text for parts in texts.values() for text in parts)
    title = find_title([label for label in labels if label.text not in used], top, ink.letter)
    return Chart(f"Pie chart of {len(readings)} slices", title, readings)


def _mark(pie: Pie, piece: Slice) -> Mark:
    angles = np.linspace(piece.start, piece.start + piece.share, 60).tolist()
    outer = [pie.point(angle, pie.radius + 0.5) for angle in angles]
    inner = [pie.point(angle, max(0, pie.hole - 0.02 * pie.radius)) for angle in reversed(angles)]
    return Mark(piece.colour, outer + inner, rim=3)


def _texts(
    pie: Pie, labels: Sequence[Label], named: Container[Colour], letter: int
) -> dict[Slice, list[str]]:
    """Give each slice what is printed on it, and the block of text that stands nearest outside."""
    texts: dict[Slice, list[str]] = {piece: [] for piece in pie.slices}
    outside = []
    for label in sorted(labels, key=lambda label: (label.box[1] // letter, label.box[0])):
        angle, reach = _polar(pie, middle(label.box, X), middle(label.box, Y))
        if reach > pie.radius:
            outside.append(label)
        elif reach > pie.hole and (label.number or sum(map(str.isalpha, label.text)) >= 2):
            texts[min(pie.slices, key=lambda piece: piece.turn_to(angle))].append(label.text)

    pairings = []
    for block in text_blocks(outside, letter):
        left, top, right, bottom = block.box
        angle, reach = _polar(pie, min(max(pie.x, left), right), min(max(pie.y, top), bottom))
        if reach > 1.3 * pie.radius + 2 * letter or sum(map(str.isalnum, block.text)) < 2:
            continue
        for piece in pie.slices:
            is_named = piece.colour in named or any(map(str.isalpha, "".join(texts[piece])))
            # A block with a line to its slice may stand aside, but then it states the share.
            is_stated = _percentage(block.text, piece) is not None
            off_centre = Slice(piece.colour, piece.start + piece.share / 2, 0).turn_to(angle)
            is_facing = piece.turn_to(angle) < 0.04 and off_centre < 0.1
            if (is_stated and piece.turn_to(angle) < 0.15) or (is_facing and not is_named):
                cost = off_centre + 0.1 * reach / pie.radius - is_stated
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
    for match in PERCENTAGE.findall(text):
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
