"""Plain OCR: the words in reading order, with no layout."""

from textwrap import wrap

from vst.tools.blocks import reading_order
from vst.tools.finding import Arguments, Finding
from vst.tools.layout import Layout
from vst.tools.lines import spell
from vst.tools.page import Page

# Evidence is cut to its budget at line ends, so there must be some. These say nothing of the page.
WIDTH = 200


def run(page: Page, arguments: Arguments) -> Finding:
    layout = page.derived(Layout)
    return layout.finding(wrap(spell(reading_order(layout.phrases)), WIDTH, break_on_hyphens=False))
