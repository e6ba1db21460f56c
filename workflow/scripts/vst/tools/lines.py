"""Group words into lines, and spell them out."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from vst.images.boxes import union
from vst.records import Box
from vst.tools.page import Word

Line = list[Word]


def group_lines(words: Iterable[Word]) -> list[Line]:
    """Give lines from the top, each from the left.

    A word joins the line whose end it overlaps most, so a line that sags is followed.
    """
    lines: list[Line] = []
    upright: list[Line] = []
    ends: list[Word] = []
    for word in sorted(words, key=lambda word: word.box[0]):
        if is_upright(word):
            upright.append([word])
            continue
        overlaps = [_overlap(end, word) for end in ends]
        if max(overlaps, default=0) > 0.5:
            n = overlaps.index(max(overlaps))
            lines[n].append(word)
            # A dash is too thin to say where its line runs.
            ends[n] = word if height(word) > 0.5 * height(ends[n]) else ends[n]
        else:
            lines.append([word])
            ends.append(word)
    lines.sort(key=lambda line: fmean(map(middle, line)))
    # An axis title would otherwise fall between the rows of a chart.
    return lines + upright


def _overlap(one: Word, other: Word) -> float:
    shared = min(one.box[3], other.box[3]) - max(one.box[1], other.box[1])
    if shared <= 0:
        return 0.0
    # Of two lines that a tall word overlaps wholly, the one nearer its middle wins.
    off_centre = abs(middle(one) - middle(other)) / max(height(one), height(other))
    return shared / min(height(one), height(other)) - 0.2 * off_centre


def is_upright(word: Word) -> bool:
    return len(word.text) > 2 and height(word) > 1.8 * (word.box[2] - word.box[0])


def height(word: Word) -> int:
    return max(1, word.box[3] - word.box[1])


def middle(word: Word) -> float:
    return (word.box[1] + word.box[3]) / 2


def is_chinese(text: str) -> bool:
    return any("\u2e80" <= c <= "\u9fff" or "\uff00" <= c <= "\uffef" for c in text)


def spell(words: Iterable[Word]) -> str:
    """Join words with spaces, but for Chinese, which has none."""
    text = ""
    for word in words:
        tight = not text or is_chinese(text[-1] + word.text[0])
        text += word.text if tight else f" {word.text}"
    return text


def spell_row(phrases: Iterable[Word]) -> str:
    return " | ".join(phrase.text for phrase in phrases)


def merged(words: Sequence[Word]) -> Word:
    return Word(spell(words), enclosing(words), confidence(words))


def confidence(words: Sequence[Word]) -> float:
    """Give the mean over characters, or 0 if there are none."""
    characters = sum(len(word.text) for word in words)
    return sum(word.confidence * len(word.text) for word in words) / max(1, characters)


def enclosing(words: Iterable[Word]) -> Box:
    return union(word.box for word in words)
