"""The search tool as a model sees it, what a search returns, and the words of a text."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Protocol

from pydantic import JsonValue

from vst.records import Record, Step

NAME = "search"
# Advice on when or how to search, here or in a prompt, would remove failures that are measured.
PURPOSE = "Search the web."
IMAGE_TEXT, QUESTION_TERMS, KEYWORDS = "image_text", "question_terms", "keywords"
# Only a native call splits its query by where the words come from (the paper's appendix A.3).
ARGUMENTS = {
    IMAGE_TEXT: "text that is written in the image",
    "visual_features": "what else the image shows",
    QUESTION_TERMS: "words from the question or from earlier results",
}
WRITTEN_ARGUMENTS = {KEYWORDS: "the words to search for"}
PARAMETERS: dict[str, JsonValue] = {
    "type": "object",
    "properties": {name: {"type": "string", "description": use} for name, use in ARGUMENTS.items()},
    "required": [*ARGUMENTS],
}
GUIDED = "guided"  # in an attempt's details, if the query was written for the model
# In an attempt's details: the release that last changed the agent's prompt or what a failure mode
# means. The first release recorded none.
PROTOCOL, THIS_PROTOCOL, FIRST_PROTOCOL = "protocol", "0.2.0", "0.1.0"
# The argument names that models use when they put the whole query in one.
WHOLE_QUERY = ("text", "query", KEYWORDS, "q")


# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
ACCENTS = re.compile(r"[\u0300-\u036f]")
STOP_WORDS = frozenset(
    re.split(
        r"\s+",
        """a an and are as at be by can did do does for from had has have how i in is it its me my
        of on or s that the their there these they this those to was were what when where which
        who whose with you your""",
    )
)


class Page(Record):
    title: str
    url: str
    text: str  # in a search's result, the snippet


class Found(Record):
    """One search. The cache stores it, and so do the `details` of a step."""

    query: str
    backend: str
    date: str | None = None  # when the live web was asked, in UTC
    corpus: str | None = None  # the hash of the pages that were searched instead
    pages: tuple[Page, ...]


class Backend(Protocol):
    async def search(self, query: str) -> Found:
        """Raise `NoReply` if this search fails, and `UserError` if every search would."""


def query_of(arguments: Mapping[str, object]) -> str:
    parts = (argument_text(arguments.get(name)) for name in (*ARGUMENTS, *WHOLE_QUERY))
    return " ".join(filter(None, parts))


def argument_text(value: object) -> str:
    if isinstance(value, list):
        return " ".join(filter(None, map(argument_text, value)))
    return " ".join(str(value).split()) if isinstance(value, str | int | float) else ""


def searches_in(steps: Iterable[Step]) -> list[Found]:
    """Return the searches that were carried out. A malformed call is not one."""
    return [Found.model_validate(s.details) for s in steps if s.tool == NAME and s.details]


def words(text: str) -> list[str]:
    """Return the words that carry meaning, without case or accents."""
    plain = ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return [word for word in WORD.findall(plain) if word not in STOP_WORDS]
