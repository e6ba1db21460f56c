"""T1's choice of tools, made from the image alone."""

from vst.tools import measure
from vst.tools.finding import Arguments
from vst.tools.page import Page


def route(page: Page) -> list[tuple[str, Arguments]]:
    """Name up to three tools for the page, the most telling first."""
    names = ["measure", "layout_ocr"] if measure.applies(page) else ["layout_ocr"]
    return [(name, Arguments()) for name in names]
