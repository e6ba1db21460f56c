"""The evidence graph: what a path has found out about an item. Nodes are only ever added."""

from typing import Literal

from PIL import Image

from vst.methods import quality
from vst.methods.view import shorten
from vst.records import Node, Reply, Usage
from vst.tools import CAPTION, SUMMARY
from vst.tools.finding import Finding


class Graph:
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
        label, reasons = quality.judge(
            tool, finding.text, earlier, finding.confidence, finding.doubts, crop
        )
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
            quality_score=quality.SCORES[label],
            quality_reasons=reasons,
            inner_vlm_usage=_usage(reply) if reply else None,
            failed=failed,
        )
        self._nodes.append(node)
        return node


def _confidence(value: float | None) -> Literal["unknown", "low", "mid", "high"]:
    if value is None:
        return "unknown"
    return "low" if value < quality.LOW_CONFIDENCE else "mid" if value < 0.85 else "high"


def _usage(reply: Reply) -> Usage:
    given, made = reply.input_tokens, reply.output_tokens
    total = None if given is None or made is None else given + made
    return Usage(input_tokens=given, output_tokens=made, total_tokens=total)
