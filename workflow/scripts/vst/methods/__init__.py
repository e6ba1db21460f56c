"""The methods. Each is a module with `async def run(context)`, and a line in this table.

A path's `run` fills `context.graph`, whose compact view goes to the reasoner. A direct method's
`run` gives its reply.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from vst.methods.settings import Budgets, Extent


class Method(NamedTuple):
    module: str | None  # None where there is no evidence to gather
    kind: Literal["path", "direct"]
    description: str
    prompts: tuple[str, ...] = ()  # the templates that it renders; with any, it asks the `vlm`
    # The least and the most calls to the `vlm`.
    calls: Callable[[Extent, Budgets], tuple[int, int]] = lambda n, _: (n.items, n.items)
    uses_tools: bool = False

    @property
    def roles(self) -> tuple[str, ...]:
        return ("vlm",) * bool(self.prompts) + ("reasoner",) * (self.kind == "path")


METHODS = {
    "P0": Method(None, "path", "no evidence"),
    "T0": Method("vst.methods.t0", "path", "plain OCR text", uses_tools=True),
    "T1": Method("vst.methods.t1", "path", "structured tools", uses_tools=True),
    "V1": Method(
        "vst.methods.v1",
        "path",
        "a general caption",
        prompts=("v1",),
        calls=lambda n, _: (n.distinct_images, n.distinct_images),
    ),
    "V2": Method(
        "vst.methods.v2",
        "path",
        "question-guided facts",
        prompts=("v2",),
        calls=lambda n, _: (n.images_shown, n.images_shown),
    ),
    "Full": Method(
        "vst.methods.full",
        "path",
        "an agent with tools",
        prompts=("translator", "look"),
        calls=lambda n, budgets: (n.items, n.items * budgets.steps * 2),
        uses_tools=True,
    ),
    "D1": Method("vst.methods.d1", "direct", "the VLM by itself", prompts=("d1",)),
}
