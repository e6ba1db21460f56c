"""Layout OCR: the text line by line, with a bar where a wide gap parts it."""

from statistics import fmean

from vst.tools.finding import Arguments, Finding
from vst.tools.lines import group_lines
from vst.tools.page import Page


def run(page: Page, arguments: Arguments) -> Finding:
    if not page.words:
        return Finding(text="")
    rows = []
    for line in group_lines(page.words):
        row = line[0].text
        for before, word in zip(line, line[1:], strict=False):
            wide = word.box[0] - before.box[2] > 1.5 * (word.box[3] - word.box[1])
            row += (" | " if wide else " ") + word.text
        rows.append(row)
    return Finding(text="\n".join(rows), confidence=fmean(word.confidence for word in page.words))
