"""Group words into lines."""

from collections.abc import Iterable

from vst.records import Box
from vst.tools.page import Word


def group_lines(words: Iterable[Word]) -> list[list[Word]]:
    """Give lines from the top, each from the left.

    A word joins the line whose last word it overlaps most, so a tilted line is followed.
    """
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box[0]):
        nearest = max(lines, key=lambda line: _overlap(line[-1], word), default=None)
        if nearest and _overlap(nearest[-1], word) > 0.5:
            nearest.append(word)
        else:
            lines.append([word])
    return sorted(lines, key=lambda line: line[0].box[1] + line[0].box[3])


def _overlap(one: Word, other: Word) -> float:
    shared = min(one.box[3], other.box[3]) - max(one.box[1], other.box[1])
    return shared / max(1, min(one.box[3] - one.box[1], other.box[3] - other.box[1]))


def is_chinese(text: str) -> bool:
    return any("\u2e80" <= c <= "\u9fff" or "\uff00" <= c <= "\uffef" for c in text)


def enclosing(words: Iterable[Word]) -> Box:
    lefts, tops, rights, bottoms = zip(*(word.box for word in words), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def covered(box: Box, by: Box) -> float:
    """Give the share of `box` that lies inside `by`."""
    width = min(box[2], by[2]) - max(box[0], by[0])
    height = min(box[3], by[3]) - max(box[1], by[1])
    return max(0, width) * max(0, height) / max(1, (box[2] - box[0]) * (box[3] - box[1]))
