"""The names that a legend gives to colours, or that stand beside lines."""

import math
from collections.abc import Sequence

import numpy as np

from vst.images.boxes import X, Y, gap, holds, middle, window
from vst.records import Box
from vst.tools.measure.canvas import Canvas
from vst.tools.measure.colours import Colour, is_tinted
from vst.tools.measure.curves import SAME_HUE, Curve
from vst.tools.measure.labels import Label, text_blocks, text_lines
from vst.tools.measure.lettering import Lettering


def read_legend(
    canvas: Canvas, ink: Lettering, labels: Sequence[Label], colours: Sequence[Colour]
) -> dict[Colour, Label]:
    """Give each colour the text that follows the key most like it."""
    entries = []
    for key in ink.keys:
        label = _text_after(key, ink, labels)
        if label:
            shade = strongest_colour(canvas, key)
            # A legend's keys stand in a row or a column; a stray spot does not.
            is_alone = sum(key[0] == box[0] or key[1] == box[1] for box in ink.keys) == 1
            entries += [
                (_unlikeness(canvas, shade, colour) + 10 * is_alone, colour, label)
                for colour in colours
            ]
    legend: dict[Colour, Label] = {}
    for unlikeness, colour, label in sorted(entries, key=lambda entry: entry[0]):
        if unlikeness < 45 and colour not in legend and label not in legend.values():
            legend[colour] = label
    return legend


def strongest_colour(canvas: Canvas, box: Box) -> Colour:
    """Give the colour of what is drawn in `box`, leaving out its blurred edges."""
    contrast = canvas.contrast[window(box)]
    inner = contrast[2:-2, 2:-2]
    is_filled = inner.size > 0 and inner.min() > 0.7 * np.median(inner) > 0
    pixels = canvas.pixels[window(box)]
    chosen = pixels[2:-2, 2:-2] if is_filled else pixels[contrast >= 0.85 * contrast.max()]
    red, green, blue = np.median(chosen.reshape(-1, 3), axis=0).astype(int).tolist()
    return red, green, blue


def _unlikeness(canvas: Canvas, shade: Colour, colour: Colour) -> float:
    """A thin key is paler than its line, so part of a difference in strength is forgiven."""
    paper = np.array(canvas.backgrounds[0])
    pure, seen = colour - paper, shade - paper
    strength = np.linalg.norm(pure) / max(1.0, float(np.linalg.norm(seen)))
    return 0.7 * float(np.linalg.norm(seen * strength - pure)) + 0.3 * math.dist(shade, colour)


def _text_after(key: Box, ink: Lettering, labels: Sequence[Label]) -> Label | None:
    def is_after(box: Box) -> bool:
        return abs(middle(box, Y) - middle(key, Y)) < 0.7 * ink.letter and box[0] >= key[2] - 1

    next_key = min((box[0] for box in ink.keys if is_after(box)), default=np.inf)
    following = [label for label in labels if is_after(label.box) and label.box[0] < next_key]
    lines = text_lines(following, 1.5 * ink.letter)
    first = min(lines, key=lambda line: line.box[0], default=None)
    return first if first and gap(key, first.box, X) < 2.5 * ink.letter else None


def series_names(
    canvas: Canvas, ink: Lettering, labels: Sequence[Label], curves: Sequence[Curve]
) -> dict[Curve, str]:
    """Take a line's name from the legend, from text in its colour, or from text at its end."""
    legend = read_legend(canvas, ink, labels, [curve.colour for curve in curves])
    if len(legend) > len(curves) / 2:
        return {curve: legend[curve.colour].text for curve in curves if curve.colour in legend}
    lines = text_lines(labels, 1.3 * ink.letter)
    words = [label for label in lines if sum(map(str.isalpha, label.text)) >= 2]
    names = {}
    for curve in curves:
        tinted = [label for label in words if _shares_hue(canvas, label, curve)]
        x, y = int(curve.xs[-1]), int(curve.ys[-1])
        end = (x - 6 * ink.letter, y - 2 * ink.letter, x + 10 * ink.letter, y + 2 * ink.letter)
        at_end = [label for label in words if holds(end, label.box)]
        if found := text_blocks(tinted, ink.letter) or at_end:
            names[curve] = min(found, key=lambda label: curve.distance_to(label.box)).text
    texts = list(names.values())
    return {curve: name for curve, name in names.items() if texts.count(name) == 1}


def _shares_hue(canvas: Canvas, label: Label, curve: Curve) -> bool:
    shade = strongest_colour(canvas, label.box)
    text, line = np.array([shade, curve.colour]) - canvas.backgrounds[-1]
    return is_tinted(shade) and text @ line > SAME_HUE * np.linalg.norm(text) * np.linalg.norm(line)
