"""Page OCR: a document in reading order, column by column, with its tables in their places."""

from vst.images.boxes import covered
from vst.tools.blocks import columns
from vst.tools.finding import Arguments, Finding
from vst.tools.grid_search import grids_among
from vst.tools.layout import Layout
from vst.tools.lines import group_lines, spell_row
from vst.tools.page import Page, Word

# What a layout model finds outside the flow of a page. It goes last, to be cut first.
MARGINS = ("header", "footer", "number", "aside_text", "footnote")


def run(page: Page, arguments: Arguments) -> Finding:
    layout = page.derived(Layout)
    margins = [layout.levelled_box(region.box) for region in page.regions if region.kind in MARGINS]
    body = [p for p in layout.phrases if all(covered(p.box, margin) < 0.5 for margin in margins)]
    lines = [line for part in columns(body) for line in _spell_part(part, layout)]
    return layout.finding(layout.with_the_rest(lines, body))


def _spell_part(phrases: list[Word], layout: Layout) -> list[str]:
    lines = group_lines(phrases)
    grids = [grid for grid in grids_among(lines, layout) if grid.is_plain]
    grid_of = {phrase: n for n, grid in enumerate(grids) for phrase in grid.phrases}
    spelled: list[str] = []
    shown = set()
    for line in lines:
        n = grid_of.get(line[0])
        if n is None:
            spelled.append(spell_row(line))
        elif n not in shown:
            shown.add(n)
            spelled += grids[n].lines
    return spelled
