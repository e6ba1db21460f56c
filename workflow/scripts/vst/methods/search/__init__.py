"""The search agent of MFCL Vision, as a study knows it."""

from typing import Literal

from pydantic import PositiveInt

from vst.methods.method import Method, Span, exactly
from vst.methods.settings import Budgets, Extent
from vst.settings import Settings


class Options(Settings):
    mode: Literal["native", "prompt", "guided"] = "prompt"
    """`native` puts the tool in the API's `tools` field, and `prompt` describes it in the prompt.
    `guided` makes one search for a model that cannot write a call."""
    steps: PositiveInt = 20
    """The most calls. One more reply must then answer, or the item is `truncated`."""


def _calls(n: Extent, budgets: Budgets, options: Options) -> dict[str, Span]:
    if options.mode == "guided":
        return exactly(2 * n.items)
    return {"vlm": (n.items, n.items * (options.steps + 1))}


METHODS = {
    "search": Method(
        "vst.methods.search.agent",
        "direct",
        "the VLM with a search tool",
        asks=("vlm",),
        prompts=("search_system", "search", "search_results", "search_read", "search_answer"),
        calls=_calls,
        options=Options,
        searches=True,
    )
}
