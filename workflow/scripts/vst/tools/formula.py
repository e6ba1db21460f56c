"""Formula OCR: LaTeX from the engine's model, or else plain notation such as x^2 = (a + b)/c."""

import re

import numpy as np
from PIL import Image

from vst.images.boxes import covered
from vst.records import Box
from vst.tools.finding import Arguments, Finding
from vst.tools.ink import Ink, resize
from vst.tools.layout import Layout
from vst.tools.lines import confidence, merged
from vst.tools.masks import Raster
from vst.tools.notation import Notation, Part, box_of
from vst.tools.page import Page, Word

MOST_FORMULAS = 12
MOST_UNREAD = 2
PART_HEIGHT = 32
SCRIPT_ZOOM = 1.4
PART_GAP = 44  # wide enough that no engine runs two parts into one word


def run(page: Page, arguments: Arguments) -> Finding:
    regions = [region.box for region in page.regions if region.kind == "formula"]
    if regions:
        regions.sort(key=lambda box: (box[1], box[0]))
        formulas = [page.of(page.image.crop(box)).latex for box in regions[:MOST_FORMULAS]]
        return Finding(text="\n".join(f"Formula: {latex}" for latex in formulas if latex))
    read = [_read(page, parts) for parts in page.derived(_equations)]
    # What has more unread parts than this is more likely a drawing.
    words = [word for word in read if word.text and word.text.count("?") <= MOST_UNREAD]
    if not words:
        return Finding(text="")
    text = "\n".join(f"Formula: {word.text}" for word in words)
    return Finding(text=text, confidence=confidence(words), doubts=("no_formula_model",))


def applies(page: Page) -> bool:
    """Tell whether an equation has powers, indices or fractions, which plain OCR flattens."""
    if not any("=" in word.text for word in page.words):
        return False
    return any(part.role != "base" for parts in page.derived(_equations) for part in parts)


def _notation(page: Page) -> Notation:
    return Notation(Ink(page.derived(Layout).levelled))


def _equations(page: Page) -> list[list[Part]]:
    notation = page.derived(_notation)
    equations: dict[Box, list[Part]] = {}
    for sign in notation.equals_signs():
        if len(equations) < MOST_FORMULAS and not any(covered(sign, box) for box in equations):
            parts = notation.parts(sign)
            equations[box_of([glyph for part in parts for glyph in part.glyphs])] = parts
    return list(equations.values())


def _read(page: Page, parts: list[Part]) -> Word:
    """Set the parts in one line at one size, which OCR can read, and then mark their roles."""
    notation = page.derived(_notation)
    image, ends = _typeset(notation, parts)
    found: list[list[Word]] = [[] for _ in parts]
    for word in sorted(page.of(image).words, key=lambda word: word.box[0]):
        found[int(np.searchsorted(ends[:-1], (word.box[0] + word.box[2]) / 2))].append(word)
    words = [word for part in found for word in part]
    if not words:
        return Word("", (0, 0, 0, 0), 0.0)
    # A part that went unread is shown as such: leaving it out would give another formula.
    texts = [merged(part).text if part else "?" for part in found]
    text = "".join(_marked(part, text) for part, text in zip(parts, texts, strict=True))
    return Word(" ".join(text.split()), (0, 0, *image.size), confidence(words))


def _typeset(notation: Notation, parts: list[Part]) -> tuple[Image.Image, list[int]]:
    """Give the line, and where on it each part ends."""
    size = np.percentile([glyph.height for part in parts for glyph in part.glyphs], 85)
    scale = PART_HEIGHT / max(size, notation.height)
    pieces = [_on_baseline(notation.cut(part), part, scale) for part in parts]
    ends = np.cumsum([piece.shape[1] for piece in pieces]).tolist()
    return Image.fromarray(255 - np.hstack(pieces)).convert("RGB"), ends


def _on_baseline(pixels: Raster, part: Part, scale: float) -> Raster:
    canvas_height, baseline = 8 * PART_HEIGHT, 5 * PART_HEIGHT
    scale *= SCRIPT_ZOOM if part.role in ("power", "index") else 1
    piece = resize(pixels, scale)[:canvas_height]
    top = box_of(part.glyphs)[1]
    feet = [glyph.bottom for glyph in part.glyphs if glyph.height * scale > PART_HEIGHT / 2]
    rise = scale * (np.median(feet) - top) if feet else (PART_HEIGHT + len(piece)) / 2
    above = int(np.clip(baseline - rise, 0, canvas_height - len(piece)))
    return np.pad(piece, ((above, canvas_height - above - len(piece)), (PART_GAP // 2,) * 2))


def _marked(part: Part, text: str) -> str:
    group = text if re.fullmatch(r"[\d.]+|\w|\?", text) else f"({text})"
    return {
        "base": f" {text}",
        "power": f"^{group}",
        "index": f"_{group}",
        "numerator": f" {group}/",
        "denominator": group,
    }[part.role]
