"""Tesseract's misreadings are put in by hand, on the ink of the true text."""

from dataclasses import replace

import pytest

from vst.tools.engines.tesseract.mending import mend
from vst.tools.engines.tesseract.strips import Blots
from vst.tools.ink import Ink, level


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("10.7%", "10.796"),
        ("10.796", "10.796"),
        ("27.3±0.2", "27.3+0.2"),
        ("27.3+0.2", "27.3+0.2"),
        ("605,631", "605.631"),
        ("605.631", "605.631"),
    ],
)
def test_the_ink_decides_between_signs_that_tesseract_confuses(sheet, printed, read):
    [word] = sheet.write(30, 30, printed, size=20).engine.words
    [strip] = Blots(Ink(level(sheet.image))).level_strips()
    misread = replace(word, text=read, box=(0, 0, *strip.pixels.shape[::-1]))
    assert [word.text for word in mend([misread], strip)] == [printed]
