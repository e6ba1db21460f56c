"""Layout OCR: the text as it is placed, in rows or, where it is scattered, label by label."""

from vst.tools.blocks import stacks
from vst.tools.finding import Arguments, Finding
from vst.tools.layout import Layout, is_number
from vst.tools.lines import enclosing, spell
from vst.tools.page import Page

# Beyond this, naming each label's place would crowd text out of the evidence.
MOST_LABELS = 40
LONGEST_LABEL = 100


def run(page: Page, arguments: Arguments) -> Finding:
    layout = page.derived(Layout)
    if not _is_scattered(layout):
        return layout.finding(layout.rows(layout.phrases))
    labels = stacks(layout.phrases)
    return layout.finding(f"{layout.place(enclosing(label))}: {spell(label)}" for label in labels)


def _is_scattered(layout: Layout) -> bool:
    """Tell the labels of a diagram or a sign from text in rows, which shares a margin."""
    labels = stacks(layout.phrases)
    if min(len(layout.lines), len(labels)) < 2:
        return False
    if len(labels) > MOST_LABELS or max(len(spell(label)) for label in labels) > LONGEST_LABEL:
        return False
    lefts = [enclosing(label)[0] for label in labels]
    aligned = sum(
        sum(abs(left - other) < layout.height / 2 for other in lefts) > 2 for left in lefts
    )
    numbers = sum(is_number(phrase.text) for phrase in layout.phrases)
    return aligned < len(labels) / 2 and numbers < max(4, len(layout.phrases) / 4)
