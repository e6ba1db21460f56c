"""What a path has found out about an item, and the text that the reasoner gets from it.

Each finding becomes a node of the `Graph`, with a quality that simple checks give it. The checks
call no model and remove nothing. `compact_view` then fits the nodes into the study's budgets.
"""

import re
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np
from PIL import Image

from vst.methods.settings import Budgets
from vst.records import Evidence, Node, Quality, Reply, Usage
from vst.tools import CAPTION, SUMMARY
from vst.tools.page import Finding

SCORES: dict[Quality, float] = {"ok": 1.0, "uncertain": 0.6, "low": 0.3, "failed": 0.0}

TINY_SIDE = 12
LOW_CONFIDENCE = 0.6
# In a sharp image, some edge climbs at least this share of the contrast in one pixel.
SHARP_EDGE = 0.15

CUT = " [cut]"
LABEL_ROOM = len("Image 10:\n\n\n")
SUMMARY_SHARE = 0.3


class Graph:
    """Nodes are only ever added."""

    def __init__(self, claim_characters: int) -> None:
        self.claim_characters = claim_characters
        self._nodes: list[Node] = []

    @property
    def nodes(self) -> tuple[Node, ...]:
        return tuple(self._nodes)

    def add(
        self,
        tool: str,
        image: int | None,
        finding: Finding,
        *,
        iteration: int = 1,
        failed: bool = False,
        crop: Image.Image | None = None,
        crop_path: str | None = None,
        reply: Reply | None = None,
    ) -> Node:
        """Add a finding with its quality. `reply` is the VLM's, where the tool asked one."""
        earlier = [node.raw for node in self._nodes if node.image == image]
        label, reasons = _quality(tool, finding, earlier, crop)
        if failed:
            label, reasons = "failed", finding.doubts
        claim = "" if failed else finding.text.strip()
        node = Node(
            id=len(self._nodes) + 1,
            iteration=iteration,
            tool=tool,
            image=image,
            claim=claim if tool == CAPTION else shorten(claim, self.claim_characters),
            raw=finding.text,
            confidence=_confidence(finding.confidence),
            region_id=f"{image}:{','.join(map(str, finding.box))}" if finding.box else None,
            bbox=finding.box,
            crop_path=crop_path,
            tags=(SUMMARY if tool == SUMMARY else "vlm" if reply else "tool",),
            quality=label,
            quality_score=SCORES[label],
            quality_reasons=reasons,
            inner_vlm_usage=_usage(reply) if reply else None,
            failed=failed,
        )
        self._nodes.append(node)
        return node


def _confidence(value: float | None) -> Literal["unknown", "low", "mid", "high"]:
    if value is None:
        return "unknown"
    return "low" if value < LOW_CONFIDENCE else "mid" if value < 0.85 else "high"


def _usage(reply: Reply) -> Usage:
    given, made = reply.input_tokens, reply.output_tokens
    total = None if given is None or made is None else given + made
    return Usage(input_tokens=given, output_tokens=made, total_tokens=total)


def _quality(
    tool: str, finding: Finding, earlier: Collection[str], crop: Image.Image | None
) -> tuple[Quality, tuple[str, ...]]:
    """Return a finding's quality and the reasons. `earlier` holds the texts found on its image."""
    flaws = [*_text_flaws(tool, finding.text, earlier), *(_crop_flaws(crop) if crop else ())]
    doubts = finding.doubts
    if finding.confidence is not None and finding.confidence < LOW_CONFIDENCE:
        doubts = (*doubts, "low_confidence")
    quality: Quality = "low" if flaws else "uncertain" if doubts else "ok"
    return quality, (*flaws, *doubts)


def _text_flaws(tool: str, text: str, earlier: Collection[str]) -> list[str]:
    if not text.strip():
        return ["empty_ocr" if "ocr" in tool else "empty"]
    flaws = []
    if text.strip() in map(str.strip, earlier):
        flaws.append("duplicate")
    words = text.replace("|", " ").split()
    meaningful = [word for word in words if any(map(str.isalnum, word))]
    if len(meaningful) < len(words) * 0.4 or len(set(words)) < len(words) * 0.05:
        flaws.append("noisy")
    return flaws


def _crop_flaws(crop: Image.Image) -> list[str]:
    if min(crop.size) < TINY_SIDE:
        return ["tiny_crop"]
    grey = np.asarray(crop.convert("L"), dtype=np.int16)
    steepest = max(np.abs(np.diff(grey, axis=axis)).max() for axis in (0, 1))
    return ["blurry_crop"] if steepest < SHARP_EDGE * np.ptp(grey) else []


def compact_view(
    nodes: Sequence[Node], images: Sequence[int], budgets: Budgets, labelled: bool = False
) -> Evidence:
    """Show each image's best and newest nodes. A summary uses part of the images' budgets.

    Captions do not count against the budgets, since their length is limited in tokens. If
    `labelled`, each node's heading gives its quality.
    """
    summaries = [node for node in nodes if node.image is None][-1:]
    summary = _fit(summaries, int(budgets.characters * SUMMARY_SHARE), labelled)
    room = budgets.characters - LABEL_ROOM - len(summary) // len(images)
    blocks = {}
    for number in images:
        of_image = [node for node in nodes if node.image == number]
        ranked = sorted(
            _without_captions(of_image),
            key=lambda node: (node.quality_score, node.id),
            reverse=True,
        )
        shown = ranked[: budgets.nodes - len(summaries)]
        while sum(len(_heading(node, labelled)) + len(CUT) + 2 for node in shown) > room:
            shown.pop()
        if shown := shown + [node for node in of_image if node.tool == CAPTION]:
            blocks[number] = _fit(sorted(shown, key=lambda node: node.id), room, labelled)
    return Evidence(images=blocks, summary=summary)


def shorten(text: str, room: int) -> str:
    """Cut at the end of a line or a word, so that no number is changed, and mark the cut."""
    if len(text) <= room:
        return text
    head = text[: max(0, room - len(CUT)) + 1]
    if "\n" in head[len(head) // 2 :]:
        return head.rpartition("\n")[0] + CUT
    return whole_words(head) + CUT


def whole_words(text: str) -> str:
    """Drop the last word of a text that was cut, since it may be part of a word or number."""
    unfinished = re.match(r"[0-9A-Za-z.,%+-]+|.?", text[::-1], re.DOTALL)
    assert unfinished
    return text[: len(text) - unfinished.end()].rstrip()


def _fit(nodes: Sequence[Node], room: int, labelled: bool) -> str:
    """Write nodes in `room` characters. With n nodes, each gets at least 1/(2n) of them.

    The rest goes to the nodes of best quality, and among those to the earliest, because T1 and the
    agent call the most useful tool first.
    """
    bounded = _without_captions(nodes)
    room -= sum(len(_heading(node, labelled)) + 2 for node in bounded)
    floor = max(len(CUT), room // (2 * len(bounded) or 1))
    kept = {node.id: min(len(_claim(node)), floor) for node in bounded}
    claims = {node.id: node.claim for node in nodes}
    for node in sorted(bounded, key=lambda node: -node.quality_score):
        del kept[node.id]
        claims[node.id] = shorten(_claim(node), room - sum(kept.values()))
        room -= len(claims[node.id])
    return "\n".join(f"{_heading(node, labelled)}\n{claims[node.id]}".strip() for node in nodes)


def _without_captions(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.tool != CAPTION]


def _claim(node: Node) -> str:
    return "" if "duplicate" in node.quality_reasons else node.claim


def _heading(node: Node, labelled: bool) -> str:
    region = f" of {list(node.bbox)}" if node.crop_path and node.bbox else ""
    reasons = f": {', '.join(node.quality_reasons)}" if node.quality_reasons else ""
    quality = f", quality {node.quality}{reasons}" if labelled else ""
    return f"[{node.tool}{region}{quality}]"
