"""Arithmetic on boxes. A `Direction` indexes a box's near edge; its far edge is two further on."""

from collections.abc import Iterable
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from vst.records import Box

Direction = Literal[0, 1]
X: Direction = 0
Y: Direction = 1

# An image's worth of numbers: 8 bits deep, and 0 or 1 where it is a mask.
Raster = NDArray[np.uint8]


def across(direction: Direction) -> Direction:
    return Y if direction == X else X


def span(box: Box, direction: Direction) -> tuple[int, int]:
    return (box[0], box[2]) if direction == X else (box[1], box[3])


def extent(box: Box, direction: Direction) -> int:
    near, far = span(box, direction)
    return far - near


def middle(box: Box, direction: Direction) -> float:
    return sum(span(box, direction)) / 2


def gap(one: Box, other: Box, direction: Direction) -> int:
    """Give the clear distance between two boxes, which is negative where they overlap."""
    nears, fars = zip(span(one, direction), span(other, direction), strict=True)
    return max(nears) - min(fars)


def holds(outer: Box, inner: Box) -> bool:
    """Tell whether the centre of `inner` lies in `outer`."""
    return outer[0] <= middle(inner, X) <= outer[2] and outer[1] <= middle(inner, Y) <= outer[3]


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return (min(lefts), min(tops), max(rights), max(bottoms))


def window(box: Box, margin: int = 0) -> tuple[slice, slice]:
    """Give the index of a box's pixels in an array."""
    left, top, right, bottom = box
    rows = slice(max(0, top - margin), max(0, bottom + margin))
    return rows, slice(max(0, left - margin), max(0, right + margin))


def components(mask: NDArray[np.generic]) -> tuple[NDArray[np.int32], dict[int, Box]]:
    """Number a mask's connected parts, and give each one's box."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    boxes = {
        number: (left, top, left + width, top + height)
        for number, (left, top, width, height, _) in enumerate(stats.tolist())
        if number
    }
    return np.asarray(numbers, np.int32), boxes


def runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Give the start and the end of each run of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def grown(mask: NDArray[np.generic], width: int, height: int) -> Raster:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), _kernel(width, height)), np.uint8)


def shrunk(mask: NDArray[np.generic], width: int, height: int) -> Raster:
    kernel = _kernel(width, height)
    return np.asarray(cv2.erode(mask.astype(np.uint8), kernel, borderValue=(0,)), np.uint8)


def opened(mask: NDArray[np.generic], width: int, height: int) -> Raster:
    """Keep the parts of a mask that a box of this size fits into."""
    return grown(shrunk(mask, width, height), width, height)


def closed(mask: NDArray[np.generic], width: int, height: int) -> Raster:
    """Fill the gaps of a mask that a box of this size does not fit into."""
    return shrunk(grown(mask, width, height), width, height) | mask.astype(np.uint8)


def _kernel(width: int, height: int) -> Raster:
    # A kernel of even size would shift the mask by a pixel.
    return np.ones((height | 1, width | 1), np.uint8)
