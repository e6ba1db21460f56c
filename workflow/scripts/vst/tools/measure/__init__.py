"""Visual measurement: what a chart's marks amount to, and which plain shapes lie where."""

import cv2
import numpy as np

from vst.tools.finding import Arguments, Finding
from vst.tools.measure.colours import colour_name
from vst.tools.page import Page


def applies(page: Page) -> bool:
    """Tell whether the page shows something that can be measured."""
    return bool(run(page, Arguments()).text)


def run(page: Page, arguments: Arguments) -> Finding:
    pixels = np.asarray(page.image.convert("RGB"))
    away = np.linalg.norm(pixels - np.median(pixels, axis=(0, 1)), axis=2) > 50
    _, labels, stats, centres = cv2.connectedComponentsWithStats(away.astype(np.uint8))
    lines = []
    for label in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > away.size / 400) + 1:
        inside = pixels[labels == label]
        red, green, blue = map(int, np.median(inside, axis=0))
        if np.abs(inside - (red, green, blue)).mean() < 12:
            x, y = centres[label]
            lines.append(f"{colour_name((red, green, blue))} shape: at x={x:.0f}, y={y:.0f}")
    return Finding(text="\n".join(lines))
