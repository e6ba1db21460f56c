"""The six paths, and the methods that answer by themselves."""

from vst.methods import Method, Runner, exactly
from vst.records import ORACLE


def _t0() -> Runner:
    from vst.papers.vision_stripping.paths.with_tools import T0

    return T0()


def _t1() -> Runner:
    from vst.papers.vision_stripping.paths.with_tools import T1

    return T1()


def _v1() -> Runner:
    from vst.papers.vision_stripping.paths.with_vlm import V1

    return V1()


def _v2() -> Runner:
    from vst.papers.vision_stripping.paths.with_vlm import V2

    return V2()


def _full() -> Runner:
    from vst.papers.vision_stripping.paths.with_tools import Full

    return Full()


def _d1() -> Runner:
    from vst.papers.vision_stripping.paths.with_vlm import D1

    return D1()


def _d0() -> Runner:
    from vst.papers.vision_stripping.paths.with_vlm import D0

    return D0()


VLM = ("vlm",)

METHODS = {
    "P0": Method(None, "path", "no evidence", evidence_kind="blind"),
    "T0": Method(
        _t0, "path", "plain OCR text", evidence_kind="ocr", sees_question=False, uses_tools=True
    ),
    "T1": Method(
        _t1,
        "path",
        "structured tools",
        evidence_kind="ocr",
        sees_question=False,
        uses_tools=True,
        chooses_tools=True,
    ),
    "V1": Method(
        _v1,
        "path",
        "a general caption",
        asks=VLM,
        prompts=("v1",),
        calls=lambda n, budgets, options: exactly(n.distinct_images),
        evidence_kind="caption",
        sees_question=False,
    ),
    "V2": Method(
        _v2,
        "path",
        "question-guided facts",
        asks=VLM,
        prompts=("v2",),
        calls=lambda n, budgets, options: exactly(n.images_shown),
    ),
    "Full": Method(
        _full,
        "path",
        "an agent with tools",
        asks=VLM,
        prompts=("translator", "look"),
        calls=lambda n, budgets, options: {"vlm": (n.items, n.items * budgets.steps * 2)},
        uses_tools=True,
        chooses_tools=True,
    ),
    "D1": Method(_d1, "direct", "the VLM by itself", VLM, ("d1",)),
    ORACLE: Method(None, "path", "the benchmark's own description of the image"),
    "P0-silent": Method(
        None,
        "path",
        "no evidence, and no word of it",
        evidence_kind="blind",
        reasoner_prompt="silent",
    ),
    "D0": Method(
        _d0, "direct", "the VLM without its image", VLM, ("silent",), evidence_kind="blind"
    ),
}
