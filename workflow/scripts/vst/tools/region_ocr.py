"""Region OCR: read one part of the image afresh, enlarged."""

from PIL import Image

from vst.tools import page_ocr
from vst.tools.finding import Arguments, Finding
from vst.tools.lines import covered, enclosing
from vst.tools.page import Page, Word

ENLARGED_SIDE = 900
MOST_ZOOM = 3.0
MARGIN = 3


def run(page: Page, arguments: Arguments) -> Finding:
    assert arguments.box
    # A box that cuts through 1,250 would have us report 250.
    touched = [word for word in page.words if covered(word.box, arguments.box) > 0.2]
    left, top, right, bottom = enclosing([Word("", arguments.box, 1.0), *touched])
    width, height = page.image.size
    box = (
        max(0, left - MARGIN),
        max(0, top - MARGIN),
        min(width, right + MARGIN),
        min(height, bottom + MARGIN),
    )
    crop = page.image.crop(box)
    zoom = min(MOST_ZOOM, max(1.0, ENLARGED_SIDE / max(crop.size)))
    crop = crop.resize(
        (round(crop.width * zoom), round(crop.height * zoom)), Image.Resampling.LANCZOS
    )
    return page_ocr.run(page.of(crop), Arguments()).model_copy(update={"box": box})
