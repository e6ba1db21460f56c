"""The names of a chart's series: in a legend, above columns of segments, or beside lines."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vst.images.boxes import X, Y, gap, middle, window
from vst.records import Box
from vst.tools.measure.bars import Bars, outline
from vst.tools.measure.canvas import Canvas, Colour, is_tinted
from vst.tools.measure.curves import SAME_HUE, Curve
from vst.tools.measure.labels import Label, text_blocks, text_lines, without
from vst.tools.measure.text_layer import TextLayer


@dataclass(frozen=True)
class Legend:
    names: dict[Colour, Label]
    has_more: bool = False  # it lists a series for which no mark was found


def read_legend(
    canvas: Canvas,
    layer: TextLayer,
    labels: Sequence[Label],
    colours: Sequence[Colour],
    marks: Sequence[Box] = (),
) -> Legend:
    """Give each colour the text that follows the most similar swatch. None lies on the `marks`."""
    swatches = [box for box in layer.swatches if not any(_touch(box, mark) for mark in marks)]
    texts = {box: label for box in swatches if (label := _text_after(box, layer, labels))}
    shades = {box: strongest_colour(canvas, box) for box in texts}
    # A legend's swatches are in a row or a column. A stray spot is not.
    peers = {box: [other for other in texts if _are_in_line(box, other)] for box in texts}
    pairings = sorted(
        (_colour_distance(canvas, shades[box], colour) + 10 * (not peers[box]), colour, box)
        for box in texts
        for colour in colours
    )
    matched: dict[Colour, Box] = {}
    for distance, colour, box in pairings:
        is_free = all(texts[box] != texts[other] for other in matched.values())
        if distance < 45 and colour not in matched and is_free:
            matched[colour] = box
    has_more = any(
        other not in matched.values() and math.dist(shades[other], shades[box]) > 45
        for box in matched.values()
        for other in peers[box]
    )
    return Legend({it: texts[matched[it]] for it in colours if it in matched}, has_more)


def read_headings(bars: Bars, labels: Sequence[Label], font_size: int) -> dict[Colour, Label]:
    """Name the segments of horizontal bars by the headings above them, if each has one."""
    first = max(bars.stacks, key=len)
    top, margin = bars.box[1], min((label.box[0] for label in labels), default=0)
    above = [label for label in labels if top - 9 * font_size < middle(label.box, Y) < top]
    # The title and its notes begin at the margin.
    ceiling = max((label.box[3] for label in above if label.box[0] < margin + font_size), default=0)
    above = [label for label in above if label.box[3] > ceiling + 2]
    if len(first) == 2 and abs(first[0].box[2] - bars.baseline) <= 2:
        left = [label for label in above if middle(label.box, X) < bars.baseline]
        blocks = text_blocks(left, font_size) + text_blocks(without(above, left), font_size)
    else:
        blocks = text_blocks(above, font_size, 0)
    width = outline(bars.segments)
    headings = sorted(
        (it for it in blocks if gap(it.box, width, X) < 0 and top - it.box[3] < 3 * font_size),
        key=lambda heading: heading.box[0],
    )
    if bars.along == Y or not len(headings) == len(first) == len(bars.colours):
        return {}
    names = {segment.colour: heading for segment, heading in zip(first, headings, strict=True)}
    for colour, heading in names.items():
        column = outline([segment for segment in bars.segments if segment.colour == colour])
        if gap(column, heading.box, X) > 0 or not any(map(str.isalnum, heading.text)):
            return {}
    return names


def read_line_names(
    canvas: Canvas, labels: Sequence[Label], curves: Sequence[Curve], font_size: int
) -> dict[Curve, Label]:
    """Take a line's name from text in its colour, or from plain text at its end."""
    lines = text_lines([label for label in labels if not label.number], 1.3 * font_size)
    owners: dict[Curve | None, list[Label]] = {}
    for line in lines:
        shade = strongest_colour(canvas, line.box)
        alike = [curve for curve in curves if _share_a_hue(canvas, shade, curve.colour)]
        owner = min(alike, key=lambda it: _colour_distance(canvas, shade, it.colour), default=None)
        owners.setdefault(owner, []).append(line)
    pairings = []
    for owner, texts in owners.items():
        for block in text_blocks(texts, font_size):
            for curve in curves if sum(map(str.isalpha, block.text)) >= 2 else ():
                x, y = round(curve.xs[-1]), round(curve.ys[-1])
                apart = [max(0, gap((x, y, x, y), block.box, way)) / font_size for way in (X, Y)]
                if curve is owner:
                    pairings.append((curve.distance_to(block.box) / canvas.width - 1, curve, block))
                elif owner is None and apart[0] < 4 and apart[1] < 1.5:
                    pairings.append((abs(middle(block.box, Y) - y), curve, block))
    names: dict[Curve, Label] = {}
    for _, curve, block in sorted(pairings, key=lambda pairing: pairing[0]):
        if curve not in names and block not in names.values():
            names[curve] = block
    return names


def _touch(one: Box, other: Box) -> bool:
    return max(gap(one, other, X), gap(one, other, Y)) <= 0


def _are_in_line(one: Box, other: Box) -> bool:
    near, far = (np.abs(np.subtract(one, other)).reshape(2, 2) <= 1).tolist()
    return one != other and ((near[X] and far[X]) or (near[Y] and far[Y]))


def _share_a_hue(canvas: Canvas, shade: Colour, colour: Colour) -> bool:
    text, line = np.array([shade, colour]) - canvas.backgrounds[-1]
    return is_tinted(shade) and text @ line > SAME_HUE * np.linalg.norm(text) * np.linalg.norm(line)


def strongest_colour(canvas: Canvas, box: Box) -> Colour:
    """Return the colour of what is drawn in `box`, leaving out its blurred edges."""
    contrast = canvas.contrast[window(box)]
    inner = contrast[2:-2, 2:-2]
    is_filled = inner.size > 0 and inner.min() > 0.7 * np.median(inner) > 0
    pixels = canvas.pixels[window(box)]
    chosen = pixels[2:-2, 2:-2] if is_filled else pixels[contrast >= 0.85 * contrast.max()]
    red, green, blue = np.median(chosen.reshape(-1, 3), axis=0).astype(int).tolist()
    return red, green, blue


def _colour_distance(canvas: Canvas, shade: Colour, colour: Colour) -> float:
    """A thin swatch is paler than its line, so a difference in strength counts less."""
    background = np.array(canvas.backgrounds[0])
    pure, seen = colour - background, shade - background
    strength = np.linalg.norm(pure) / max(1.0, float(np.linalg.norm(seen)))
    return 0.7 * float(np.linalg.norm(seen * strength - pure)) + 0.3 * math.dist(shade, colour)


def _text_after(swatch: Box, layer: TextLayer, labels: Sequence[Label]) -> Label | None:
    def is_after(box: Box) -> bool:
        return (
            abs(middle(box, Y) - middle(swatch, Y)) < 0.7 * layer.font_size
            and box[0] >= swatch[2] - 1
        )

    next_swatch = min((box[0] for box in layer.swatches if is_after(box)), default=np.inf)
    following = [label for label in labels if is_after(label.box) and label.box[0] < next_swatch]
    lines = text_lines(following, 1.5 * layer.font_size)
    first = min(lines, key=lambda line: line.box[0], default=None)
    return first if first and gap(swatch, first.box, X) < 2.5 * layer.font_size else None
