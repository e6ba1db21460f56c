"""Score each detection against the targets' known boxes, and say what the model made of it."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from vst.images.boxes import overlap
from vst.papers.vistra.flowchart import ACCEPTS, CHECKS, READING, USES_TOOL, Tag
from vst.papers.vistra.turns import Use
from vst.records import Mark, Record

DETECTORS = ("D", "S")
ON_TARGET = 0.5  # intersection over union, as in PASCAL VOC

Outcome = Literal["right", "mixed", "wrong", "missed"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


class Detection(Record):
    """`verified` is None unless it was accepted, and `rejected` is None unless verified."""

    step: int
    outcome: Outcome
    accepted: bool | None = None  # None where the tags give no reading of it
    verified: bool | None = None
    rejected: bool | None = None


def detections(
    uses: Sequence[Use], targets: Sequence[Mark], tags: Sequence[Tag]
) -> Iterator[Detection]:
    """`tags` are valid, or else empty. A target counts as found if any call so far boxed it."""
    if not targets or any(target.box is None for target in targets):
        return
    after = [tags[at + 1 :] for at, tag in enumerate(tags) if tag.names_tool] or [[]] * len(uses)
    missing = list(targets)
    for use, rest in zip(uses, after, strict=True):
        if use.tag not in DETECTORS:
            continue
        if use.marks is None:
            return
        missing = [one for one in missing if not any(_is_on(mark, one) for mark in use.marks)]
        has_other_boxes = any(not any(_is_on(mark, one) for one in targets) for mark in use.marks)
        accepted = rest[0] == ACCEPTS if rest and rest[0].state == READING else None
        verified = rest[1] == CHECKS if accepted else None
        yield Detection(
            step=use.step,
            outcome=_outcome(bool(missing), has_other_boxes),
            accepted=accepted,
            verified=verified,
            rejected=any(map(_rejects, rest[2:])) if verified else None,
        )


def _outcome(lacks_target: bool, has_other_boxes: bool) -> Outcome:
    if lacks_target:
        return "wrong" if has_other_boxes else "missed"
    return "mixed" if has_other_boxes else "right"


def _is_on(mark: Mark, target: Mark) -> bool:
    if mark.box is None or target.box is None or mark.image != target.image:
        return False
    return overlap(mark.box, target.box) >= ON_TARGET


def _rejects(tag: Tag) -> bool:
    """Whether the model searches again, or no longer thinks that it has found all targets."""
    return tag == Tag(USES_TOOL, "Y") or (tag.state == READING and tag.answer not in ("AY", "AN"))
