"""The compact view: an evidence graph as the bounded text that a reader gets."""

import re
from collections.abc import Sequence

from vst.methods.settings import Budgets
from vst.records import Evidence, Node
from vst.tools import CAPTION

CUT = " [cut]"
LABEL_ROOM = len("Image 10:\n\n\n")
SUMMARY_SHARE = 0.3


def compact_view(nodes: Sequence[Node], images: Sequence[int], budgets: Budgets) -> Evidence:
    """Show each image's best and newest nodes. A summary is paid for from the images' budgets.

    Captions stand outside the budgets, as their tokens bound them.
    """
    summaries = [node for node in nodes if node.image is None][-1:]
    summary = _fit(summaries, int(budgets.characters * SUMMARY_SHARE))
    room = budgets.characters - LABEL_ROOM - len(summary) // len(images)
    blocks = {}
    for number in images:
        own = [node for node in nodes if node.image == number]
        ranked = sorted(_bounded(own), key=lambda node: (node.quality_score, node.id), reverse=True)
        shown = ranked[: budgets.nodes - len(summaries)]
        while sum(len(_heading(node)) + len(CUT) + 2 for node in shown) > room:
            shown.pop()
        if shown := shown + [node for node in own if node.tool == CAPTION]:
            blocks[number] = _fit(sorted(shown, key=lambda node: node.id), room)
    return Evidence(images=blocks, summary=summary)


def shorten(text: str, room: int) -> str:
    """Cut at the end of a line, or else of a word, so that no number is altered; and say so."""
    if len(text) <= room:
        return text
    head = text[: max(0, room - len(CUT)) + 1]
    if "\n" in head[len(head) // 2 :]:
        return head.rpartition("\n")[0] + CUT
    return whole_words(head) + CUT


def whole_words(text: str) -> str:
    """Drop the end of a text that stops in mid-flow, as it may be part of a word or number."""
    unfinished = re.match(r"[0-9A-Za-z.,%+-]+|.?", text[::-1], re.DOTALL)
    assert unfinished
    return text[: len(text) - unfinished.end()].rstrip()


def _fit(nodes: Sequence[Node], room: int) -> str:
    """Keep half an even share for each claim, and give the rest to the best, then the earliest.

    T1 calls its most telling tool first, and an agent the one that it thinks so.
    """
    bounded = _bounded(nodes)
    room -= sum(len(_heading(node)) + 2 for node in bounded)
    floor = max(len(CUT), room // (2 * len(bounded) or 1))
    kept = {node.id: min(len(_claim(node)), floor) for node in bounded}
    claims = {node.id: node.claim for node in nodes}
    for node in sorted(bounded, key=lambda node: -node.quality_score):
        del kept[node.id]
        claims[node.id] = shorten(_claim(node), room - sum(kept.values()))
        room -= len(claims[node.id])
    return "\n".join(f"{_heading(node)}\n{claims[node.id]}".strip() for node in nodes)


def _bounded(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.tool != CAPTION]


def _claim(node: Node) -> str:
    return "" if "duplicate" in node.quality_reasons else node.claim


def _heading(node: Node) -> str:
    region = f" of {list(node.bbox)}" if node.crop_path and node.bbox else ""
    reasons = f": {', '.join(node.quality_reasons)}" if node.quality_reasons else ""
    return f"[{node.tool}{region}, quality {node.quality}{reasons}]"
