"""The deterministic tools. Each is a module that is a `Tool`, and a line in this table."""

from typing import Literal, NamedTuple


class ToolEntry(NamedTuple):
    module: str
    purpose: str  # as the agent is told it
    needs: tuple[Literal["box", "text"], ...] = ()


TOOLS = {
    "ocr": ToolEntry("vst.tools.ocr", "read all the printed text"),
    "layout_ocr": ToolEntry("vst.tools.layout_ocr", "read the text line by line, as it is placed"),
    "region_ocr": ToolEntry("vst.tools.region_ocr", "enlarge a box and read its text", ("box",)),
    "measure": ToolEntry(
        "vst.tools.measure", "read the values of a chart, or count and place plain shapes"
    ),
}
