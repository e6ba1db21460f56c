"""What a tool is asked, and what it gives."""

from typing import Protocol

from vst.records import Box, Record
from vst.tools.page import Page


class Arguments(Record):
    """A tool receives those that its line in the table names, already checked."""

    box: Box | None = None  # inside the image, and not empty
    text: str | None = None


class Finding(Record):
    text: str  # for a reader, a fact to a line, the most telling first; empty if nothing was found
    box: Box | None = None  # the part of the image that it is about, if not the whole
    confidence: float | None = None  # from 0 to 1, where the tool can tell
    doubts: tuple[str, ...] = ()  # short codes for a partial signal, such as `no_axis_scale`


class Tool(Protocol):
    """A module that reads something off a page, with no VLM and no knowledge of the question.

    T1 runs it too if it has `applies(page) -> bool`, on the pages for which that is true.
    """

    def run(self, page: Page, arguments: Arguments) -> Finding: ...
