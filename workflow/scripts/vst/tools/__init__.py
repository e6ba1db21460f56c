"""The deterministic tools. Each is a module that is a `Tool`, and a line in this table."""

from typing import Literal, NamedTuple

# These stand where a tool's name does, among the agent's actions or the nodes of evidence.
CAPTION = "caption"  # its nodes are bounded by their tokens alone
LOOK = "look"
ROUTER = "router"
SUMMARY = "summary"
TERMINATE = "terminate"


class ToolEntry(NamedTuple):
    module: str
    purpose: str  # as the agent is told it
    needs: tuple[Literal["box", "text"], ...] = ()


TOOLS = {
    "ocr": ToolEntry("vst.tools.ocr", "read all the printed text"),
    "layout_ocr": ToolEntry("vst.tools.layout_ocr", "read the text line by line, as it is placed"),
    "page_ocr": ToolEntry("vst.tools.page_ocr", "read a page of prose, column by column"),
    "table": ToolEntry("vst.tools.table", "read the tables, a row to a line"),
    "key_values": ToolEntry("vst.tools.key_values", "pair the labels of a form with their values"),
    "formula": ToolEntry("vst.tools.formula", "read equations, with their powers and fractions"),
    "find_text": ToolEntry("vst.tools.find_text", "find the box of a printed phrase", ("text",)),
    "region_ocr": ToolEntry("vst.tools.region_ocr", "enlarge a box and read its text", ("box",)),
    "measure": ToolEntry(
        "vst.tools.measure", "read the values of a chart, or count and place plain shapes"
    ),
}
