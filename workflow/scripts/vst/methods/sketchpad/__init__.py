"""An agent with visual tools, after Visual Sketchpad, and the replay of other agents' traces."""

from vst.methods.method import Method
from vst.methods.sketchpad.settings import Imported, Sketchpad

METHODS = {
    "sketchpad": Method(
        "vst.methods.sketchpad.agent",
        "direct",
        "the VLM with a detector, zoom and a segmenter",
        asks=("vlm",),
        prompts=("sketchpad", "observation"),
        calls=lambda n, budgets, options: {"vlm": (n.items, n.items * (options.steps + 1))},
        options=Sketchpad,
        environment="vision",
        weights=lambda options: {kind: each.model for kind, each in options.experts.items()},
    ),
    "imported": Method(
        "vst.methods.sketchpad.imported", "direct", "traces made elsewhere", options=Imported
    ),
}
