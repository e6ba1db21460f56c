"""The deterministic tools. Each is a module that is a `Tool`, and a line in this table."""

from typing import Literal, NamedTuple


class ToolEntry(NamedTuple):
    module: str
    purpose: str  # as the agent is told it
    needs: tuple[Literal["box", "text"], ...] = ()


TOOLS = {
    "ocr": ToolEntry("vst.tools.ocr", "read all the printed text"),
}
