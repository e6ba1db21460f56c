"""Find bars: rectangles of one thickness that stand on a common baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import cv2
import numpy as np

from vst.images.boxes import (
    Direction,
    X,
    Y,
    across,
    area,
    contains_centre,
    extent,
    gap,
    middle,
    span,
    union,
    window,
)
from vst.records import Box
from vst.tools.measure.canvas import Canvas, Colour, Patch
from vst.tools.measure.stacks import SEAM, Segment, Stack, follow

MIN_THICKNESS = 5


@dataclass(frozen=True)
class Bars:
    along: Direction  # the direction in which values grow
    stacks: list[Stack]  # from the left, or from the top
    baseline: int

    @property
    def segments(self) -> list[Segment]:
        return [segment for stack in self.stacks for segment in stack]

    @property
    def box(self) -> Box:
        return outline(self.segments)

    @property
    def thickness(self) -> int:
        return extent(self.stacks[0][0].box, across(self.along))

    def ends(self, segment: Segment) -> tuple[int, int]:
        """Return the end that is nearer the baseline, then the other."""
        root, tip = sorted(span(segment.box, self.along), key=lambda end: abs(end - self.baseline))
        return root, tip

    @cached_property
    def colours(self) -> list[Colour]:
        return list(dict.fromkeys(segment.colour for segment in self.segments))

    @property
    def has_series(self) -> bool:
        return any(len(group) > 1 for group in self.groups.values())

    @cached_property
    def pitch(self) -> float:
        """The distance from one category to the next."""
        return min(far - near for near, far in pairwise(self.groups))

    @cached_property
    def groups(self) -> dict[float, list[Segment]]:
        """Each category's segments, by its position. Its bars are closer than categories are."""
        side = across(self.along)
        gaps = [gap(outline(one), outline(other), side) for one, other in pairwise(self.stacks)]
        close = min(gaps) + max(2.5, 0.15 * self.thickness)
        groups = [[self.stacks[0]]]
        for space, stack in zip(gaps, self.stacks[1:], strict=True):
            if space <= close and all(other[0].colour != stack[0].colour for other in groups[-1]):
                groups[-1].append(stack)
            else:
                groups.append([stack])
        colours = {stack[0].colour for stack in self.stacks}
        are_apart = sum(space > close for space in gaps) == len(groups) - 1
        is_grouped = are_apart and len(groups) > 1 and len(colours) == max(map(len, groups))
        members = [list(chain(*group)) for group in groups] if is_grouped else self.stacks
        return {middle(outline(segments), side): segments for segments in members}


def outline(segments: Sequence[Segment]) -> Box:
    return union(segment.box for segment in segments)


def find_bars(canvas: Canvas) -> Bars | None:
    rectangles = [
        Segment(patch.colour, patch.box) for patch in canvas.patches if _is_rectangle(patch)
    ]
    pieces = sorted(rectangles, key=lambda segment: -_area([segment]))[:400]
    whole = _join_across_grid_lines(canvas, _join_across_grid_lines(canvas, pieces, X), Y)
    largest = sorted(whole, key=lambda segment: -_area([segment]))
    candidates = []
    for along in (X, Y):
        side = across(along)
        for thickness in sorted({extent(segment.box, side) for segment in largest[:12]}):
            alike = [
                segment
                for segment in largest
                if abs(extent(segment.box, side) - thickness) <= max(2, 0.06 * thickness)
            ]
            if thickness >= MIN_THICKNESS and (bars := _on_baseline(_stacks(alike, along), along)):
                candidates.append((_area(bars.segments), along, alike))
    filled, along, seeds = max(candidates, key=lambda found: found[0], default=(0, X, []))
    if filled < 0.004 * canvas.width * canvas.height:
        return None
    stacks: list[Stack] = []
    for seed in seeds:
        if not any(contains_centre(outline(stack), seed.box) for stack in stacks):
            stacks.append(follow(canvas, seed, along))
    return _on_baseline(stacks, along)


def _is_rectangle(patch: Patch) -> bool:
    """Text that touches an edge leaves a notch, so the convex hull is what must fill the box."""
    width, height = extent(patch.box, X), extent(patch.box, Y)
    hull = cv2.contourArea(cv2.convexHull(patch.outline))
    return hull >= 0.9 * (width - 1) * (height - 1) and patch.area >= 0.5 * width * height


def _join_across_grid_lines(
    canvas: Canvas, pieces: Sequence[Segment], along: Direction
) -> list[Segment]:
    """Join the pieces of a bar that a grid line crosses. Two separate bars have a blank gap."""
    whole: list[Segment] = []
    for piece in sorted(pieces, key=lambda piece: piece.box[along]):
        for index, other in enumerate(whole):
            if piece.colour != other.colour or not 0 <= gap(other.box, piece.box, along) <= 2:
                continue
            box = outline([other, piece])
            narrowest = min(extent(one.box, across(along)) for one in (other, piece))
            faintest = np.median(canvas.contrast[window(box)], axis=along).min()
            if extent(box, across(along)) <= narrowest + 1 and faintest > 40:
                whole[index] = Segment(piece.colour, box)
                break
        else:
            whole.append(piece)
    return whole


def _area(segments: Sequence[Segment]) -> int:
    return sum(area(segment.box) for segment in segments)


def _stacks(segments: Sequence[Segment], along: Direction) -> list[Stack]:
    """Put rectangles end to end. This is enough to choose the bars' direction and thickness."""
    side = across(along)
    stacks: list[Stack] = []
    for segment in sorted(segments, key=lambda segment: segment.box[along]):
        for stack in stacks:
            in_line = abs(middle(stack[-1].box, side) - middle(segment.box, side)) <= 2
            # A label can cut a bar in two.
            reach = 5 * SEAM if stack[-1].colour == segment.colour else SEAM
            if in_line and -2 <= gap(stack[-1].box, segment.box, along) <= reach:
                stack.append(segment)
                break
        else:
            stacks.append([segment])
    return stacks


def _on_baseline(stacks: list[Stack], along: Direction) -> Bars | None:
    def touching(line: int) -> list[Stack]:
        return [
            stack
            for stack in stacks
            if any(abs(end - line) <= 2 for part in stack for end in span(part.box, along))
        ]

    # In a tie the first line wins: the leftmost, or the lowest.
    ends = {end for stack in stacks for part in stack for end in span(part.box, along)}
    lines = sorted(ends, reverse=along == Y)
    baseline = max(lines, key=lambda line: sum(_area(stack) ** 0.25 for stack in touching(line)))
    standing = sorted(touching(baseline), key=lambda stack: stack[0].box[across(along)])
    outlines = [outline(stack) for stack in standing]
    if len(standing) < 2 or any(gap(*pair, across(along)) < -2 for pair in pairwise(outlines)):
        return None
    ordered = [stack if along == X else stack[::-1] for stack in standing]
    return Bars(along, ordered, baseline)


def lengths_differ(bars: Bars) -> bool:
    """The shaded cells of a table also line up, but they end where their neighbours do."""
    cuts = {end for segment in bars.segments for end in span(segment.box, bars.along)}
    distinct = 1 + sum(far - near > 3 for near, far in pairwise(sorted(cuts)))
    return distinct > 1 + max(len(stack) for stack in bars.stacks)
