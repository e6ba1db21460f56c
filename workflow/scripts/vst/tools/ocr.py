"""Plain OCR: the words in reading order, with no layout."""

from statistics import fmean

from vst.tools.finding import Arguments, Finding
from vst.tools.lines import group_lines
from vst.tools.page import Page


def run(page: Page, arguments: Arguments) -> Finding:
    words = [word for line in group_lines(page.words) for word in line]
    if not words:
        return Finding(text="")
    return Finding(
        text=" ".join(word.text for word in words),
        confidence=fmean(word.confidence for word in words),
    )
