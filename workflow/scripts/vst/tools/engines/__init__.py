"""The OCR engines. Each has a conda environment of its name in envs/."""

from pkgutil import resolve_name

from vst.tools.page import OcrEngine

ENGINES = {
    "paddle": "vst.tools.engines.paddle.engine:open_paddle",
    "tesseract": "vst.tools.engines.tesseract.engine:Tesseract",
}


def open_engine(name: str, languages: tuple[str, ...] = ("en",)) -> OcrEngine:
    """Give a working engine for `languages` (`en`, `zh`), or raise `UserError`.

    This fetches all the weights that the engine may need, so that later jobs need no network.
    """
    return resolve_name(ENGINES[name])(languages)
