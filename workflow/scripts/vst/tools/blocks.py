"""Blocks of text: labels that wrap, and columns of prose."""

from collections.abc import Sequence
from itertools import groupby

from vst.tools.lines import group_lines, height, is_chinese, middle
from vst.tools.page import Word

PROSE_CHARACTERS = 22
PROSE_LINES = 4


def stacks(phrases: Sequence[Word]) -> list[list[Word]]:
    """Gather phrases that stand close under one another, such as the lines of one label."""
    found: list[list[Word]] = []
    for phrase in sorted(phrases, key=middle):
        stack = next((stack for stack in reversed(found) if is_under(phrase, stack[-1])), None)
        if stack:
            stack.append(phrase)
        else:
            found.append([phrase])
    return found


def is_under(lower: Word, upper: Word, spacing: float = 1.9) -> bool:
    """`spacing` is the greatest distance between the two middles, in heights of the print."""
    small, large = sorted([height(lower), height(upper)])
    shared = min(lower.box[2], upper.box[2]) - max(lower.box[0], upper.box[0])
    narrower = min(lower.box[2] - lower.box[0], upper.box[2] - upper.box[0])
    near = 0.6 * small < middle(lower) - middle(upper) < spacing * large
    return near and large < 2 * small and shared > 0.5 * narrower


def is_prose(phrases: Sequence[Word]) -> bool:
    """Tell running text, whose lines are long and start in mid-sentence, from a table's column."""
    long = [p for p in phrases if len(p.text) * (1 + is_chinese(p.text)) >= PROSE_CHARACTERS]
    running = [p for p in long if p.text[0].islower() or is_chinese(p.text[0])]
    return len(long) >= max(PROSE_LINES, 0.5 * len(phrases)) and len(running) >= 0.4 * len(long)


def columns(phrases: Sequence[Word]) -> list[list[Word]]:
    """Cut a page into the parts that are read in turn: one, unless prose is in columns."""
    starts = {p.box[0] - height(p) for p in phrases if len(p.text) >= PROSE_CHARACTERS / 2}
    by_height = sorted(phrases, key=middle)
    for gutter in sorted(starts):
        # A title or a wide figure ends the columns above it.
        crossing = {phrase for phrase in phrases if phrase.box[0] < gutter < phrase.box[2]}
        bands = [list(band) for _, band in groupby(by_height, crossing.__contains__)]
        for n, band in enumerate(bands):
            left = [phrase for phrase in band if phrase.box[2] <= gutter]
            right = [phrase for phrase in band if phrase.box[0] >= gutter]
            if is_prose(left) and is_prose(right):
                above = [phrase for earlier in bands[:n] for phrase in earlier]
                below = [phrase for later in bands[n + 1 :] for phrase in later]
                return [part for side in (above, left, right, below) for part in columns(side)]
    return [list(phrases)] if phrases else []


def reading_order(phrases: Sequence[Word]) -> list[Word]:
    return [phrase for part in columns(phrases) for line in group_lines(part) for phrase in line]
