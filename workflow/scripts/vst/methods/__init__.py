"""The methods. Each is a module with `async def run(context)`, and a line in this table.

A path's `run` fills `context.graph`, whose compact view goes to the reasoner. A direct method's
`run` gives its reply. A module may also have `equip(job, threads)`, an async context manager that
gives what all its items share, as `context.equipment`.
"""

from vst.methods import refine, search, sketchpad
from vst.methods.method import Method, exactly

VLM = ("vlm",)

METHODS = {
    "P0": Method(None, "path", "no evidence"),
    "T0": Method("vst.methods.t0", "path", "plain OCR text", sees_question=False, uses_tools=True),
    "T1": Method(
        "vst.methods.t1",
        "path",
        "structured tools",
        sees_question=False,
        uses_tools=True,
        chooses_tools=True,
    ),
    "V1": Method(
        "vst.methods.v1",
        "path",
        "a general caption",
        asks=VLM,
        prompts=("v1",),
        calls=lambda n, budgets, options: exactly(n.distinct_images),
        sees_question=False,
    ),
    "V2": Method(
        "vst.methods.v2",
        "path",
        "question-guided facts",
        asks=VLM,
        prompts=("v2",),
        calls=lambda n, budgets, options: exactly(n.images_shown),
    ),
    "Full": Method(
        "vst.methods.full",
        "path",
        "an agent with tools",
        asks=VLM,
        prompts=("translator", "look"),
        calls=lambda n, budgets, options: {"vlm": (n.items, n.items * budgets.steps * 2)},
        uses_tools=True,
        chooses_tools=True,
    ),
    "D1": Method("vst.methods.d1", "direct", "the VLM by itself", VLM, ("d1",)),
    "P0-silent": Method(None, "path", "no evidence, and no word of it", reasoner_prompt="silent"),
    "D0": Method("vst.methods.d0", "direct", "the VLM without its image", VLM, ("silent",)),
    **search.METHODS,
    **sketchpad.METHODS,
    **refine.METHODS,
}
