"""Masks and grey images as arrays: their connected parts, and growing and shrinking them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vst.records import Box

# An image's worth of numbers: 8 bits deep, and 0 or 1 where it is a mask.
Raster = NDArray[np.uint8]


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
    return np.asarray(cv2.dilate(mask.astype(np.uint8), kernel(width, height)), np.uint8)


def shrunk(mask: NDArray[np.generic], width: int, height: int) -> Raster:
    brush = kernel(width, height)
    return np.asarray(cv2.erode(mask.astype(np.uint8), brush, borderValue=(0,)), np.uint8)


def opened(mask: NDArray[np.generic], width: int, height: int) -> Raster:
    """Keep the parts of a mask that a box of this size fits into."""
    return grown(shrunk(mask, width, height), width, height)


def closed(mask: NDArray[np.generic], width: int, height: int) -> Raster:
    """Fill the gaps of a mask that a box of this size does not fit into."""
    return shrunk(grown(mask, width, height), width, height) | mask.astype(np.uint8)


def kernel(width: float, height: float) -> Raster:
    """Give a rectangle with odd sides, since an even one shifts the image."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)
