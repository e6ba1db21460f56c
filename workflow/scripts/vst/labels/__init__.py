"""Labels say what happened in an attempt, and change no score.

A labeller is a module, and a line in this table.
"""

from vst.labels.labeller import Labeller
from vst.methods import refine

ARMS = tuple(refine.METHODS)
OWN_PATH = "own path"  # stands for any method of the user's own that gathers evidence

LABELLERS = {
    "leak": Labeller("vst.labels.leak", ("V2", "Full", OWN_PATH)),
    "failure_modes": Labeller(
        "vst.labels.failure_modes", ("search",), judged=("search",), prompts=("failure_modes",)
    ),
    "tags": Labeller(
        "vst.labels.tags",
        ("sketchpad", "imported", "Full", "search"),
        judged=("sketchpad", "imported"),
        prompts=("tag_trace", "tag_step"),
    ),
    "answer_faults": Labeller(
        "vst.labels.answer_faults", ARMS, judged=ARMS, prompts=("answer_faults",)
    ),
}
