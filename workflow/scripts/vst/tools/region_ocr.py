"""Region OCR: read one part of the image afresh, enlarged."""

from PIL import Image

from vst.tools import layout_ocr
from vst.tools.finding import Arguments, Finding
from vst.tools.page import Page


def run(page: Page, arguments: Arguments) -> Finding:
    crop = page.image.crop(arguments.box)
    if max(crop.size) < 800:
        crop = crop.resize((crop.width * 2, crop.height * 2), Image.Resampling.LANCZOS)
    finding = layout_ocr.run(page.of(crop), Arguments())
    return finding.model_copy(update={"box": arguments.box})
