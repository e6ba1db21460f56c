import gc
import os
import shutil
from pathlib import Path

import numpy as np
import psutil
import pytest
from PIL import Image

from vst.errors import UserError
from vst.images.boxes import covered
from vst.images.decode import decode
from vst.tools import TOOLS, formula, ocr, region_ocr, table
from vst.tools.engines import open_engine
from vst.tools.engines.tesseract.program import Mode, Program
from vst.tools.page import Arguments
from vst.tools.router import route

XS = (30, 200, 330)
ROWS = [("Oslo", "7", "1,250.5"), ("Lima", "0", "-9.8"), ("Bern", "1", "44.1%")]


@pytest.fixture(scope="module")
def engine(tesseract_on_path):
    return open_engine("tesseract")


@pytest.mark.parametrize("tilt", [0, 4])
def test_small_ruled_text_under_a_dark_header_is_read_exactly(new_sheet, engine, tilt):
    sheet = new_sheet((460, 200))
    sheet.draw.rectangle((20, 32, 440, 60), "#1f3864")
    sheet.rows(XS, 38, [("City", "Stores", "Sales")], size=13, fill="white")
    sheet.rows(XS, 66, ROWS, step=28, size=13)
    for y in range(60, 145, 28):
        sheet.draw.line((20, y, 440, y), "black")
    for x in (20, 190, 320, 440):
        sheet.draw.line((x, 32, x, 144), "black")
    sheet.image = sheet.image.rotate(tilt, Image.Resampling.BICUBIC, fillcolor="white")
    lines = table.run(sheet.page(engine), Arguments()).text.splitlines()
    assert lines == ["Table:", "City | Stores | Sales", *map(" | ".join, ROWS)]


def test_a_vertical_axis_title_is_one_word(new_sheet, engine):
    sheet = new_sheet((300, 200)).write(40, 20, "Share of voters")
    sheet.image = sheet.image.transpose(Image.Transpose.ROTATE_90)
    assert [word.text for word in sheet.page(engine).words] == ["Share of voters"]


@pytest.mark.slow
def test_boxes_of_a_huge_image_are_in_its_own_frame(new_sheet, engine):
    sheet = new_sheet((3912, 21253)).write(3000, 20000, "Harbour", size=70)
    [word], [drawn] = sheet.page(engine).words, sheet.engine.words
    assert word.text == "Harbour"
    assert covered(word.box, drawn.box) > 0.8 and covered(drawn.box, word.box) > 0.8


def test_a_tiny_image_is_read(new_sheet, engine):
    sheet = new_sheet((19, 10)).write(2, -2, "42", size=11)
    assert [word.text for word in sheet.page(engine).words] == ["42"]


def test_a_box_that_cuts_a_number_is_widened(sheet, engine):
    sheet.write(100, 100, "1,250").write(400, 300, "elsewhere")
    assert region_ocr.run(sheet.page(engine), Arguments(box=(116, 90, 200, 130))).text == "1,250"


def test_a_power_and_a_fraction_are_marked(sheet, engine):
    sheet.write(30, 50, "E = 45", size=30).write(134, 46, "2", size=19)
    sheet.write(30, 200, "P =", size=30).write(100, 178, "250", size=30).write(
        110, 222, "12", size=30
    )
    sheet.draw.line((97, 218, 160, 218), "black", 2)
    lines = formula.run(sheet.page(engine), Arguments()).text.replace(" ", "").splitlines()
    assert lines == ["Formula:E=45^2", "Formula:P=250/12"]


@pytest.mark.parametrize(
    ("size", "paper"),
    [((1, 1), "white"), ((19, 10), "black"), ((3000, 2), "grey"), ((2, 900), "white")],
)
def test_no_tool_fails_on_a_blank_image(new_sheet, engine, size, paper):
    page = new_sheet(size, paper).page(engine)
    assert [name for name, _ in route(page)] == ["layout_ocr"]
    for name in (name for name, entry in TOOLS.items() if "text" not in entry.needs):
        assert TOOLS[name].load().run(page, Arguments(box=(0, 0, *size))).text == ""


def test_no_tool_fails_on_a_dark_tilted_image(new_sheet, engine):
    sheet = new_sheet((400, 200), "#101010").write(30, 80, "Gate closes at noon", 24, "#606060")
    sheet.image = sheet.image.rotate(-9, Image.Resampling.BICUBIC, fillcolor="#101010")
    page, arguments = sheet.page(engine), Arguments(box=(0, 0, 400, 200), text="noon")
    texts = {name: entry.load().run(page, arguments).text for name, entry in TOOLS.items()}
    assert texts["ocr"] == texts["layout_ocr"] == texts["region_ocr"] == "Gate closes at noon"


def test_a_missing_program_stops_the_run(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="does not start"):
        open_engine("tesseract")


def test_a_missing_language_stops_the_run(conda_env, monkeypatch, tmp_path):
    prefix = conda_env("tesseract")
    shutil.copy(Path(prefix, "share", "tessdata", "eng.traineddata"), tmp_path)
    monkeypatch.setenv("PATH", str(prefix / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with pytest.raises(UserError, match="lacks the language chi_sim"):
        open_engine("tesseract", ("en", "zh"))


def test_chinese_is_read_without_spaces(tesseract_on_path, sheet):
    sheet.image = decode((Path(__file__).with_name("chinese.png")).read_bytes())
    page = sheet.page(open_engine("tesseract", ("en", "zh")))
    assert ocr.run(page, Arguments()).text == "北京共有12家商店"


@pytest.mark.parametrize("edge", ["#2876dd", "#93baee"], ids=["sharp", "blended"])
def test_the_end_of_a_bar_adds_no_digit_to_its_label(new_sheet, engine, edge):
    sheet = new_sheet((300, 120))
    for y, end, label in [(20, 150, "1954"), (70, 90, "1252")]:
        sheet.draw.rectangle((20, y, end, y + 28), "#2876dd")
        sheet.draw.line((end, y, end, y + 28), edge)
        sheet.write(end + 6, y + 7, label, size=12)
    assert sorted(word.text for word in sheet.page(engine).words) == ["1252", "1954"]


def test_a_reading_does_not_depend_on_what_was_read_before(tesseract_on_path, new_sheet):
    engine = open_engine("tesseract", ("en", "zh"))
    sign = new_sheet((400, 100)).write(20, 30, "Gate 12 closes", 24).image
    first = engine.read(sign)
    engine.read(decode(Path(__file__).with_name("chinese.png").read_bytes()))
    assert [word.text for word in first] == ["Gate", "12", "closes"]
    assert engine.read(sign) == first


def test_a_program_that_dies_is_an_error_and_never_an_empty_page(tesseract_on_path, new_sheet):
    others = set(psutil.Process().children())
    program = Program(("en",))
    line = np.asarray(new_sheet((200, 50)).write(10, 10, "Gate", 24).image.convert("L"))
    program.read([line], Mode.LINE)
    (started,) = set(psutil.Process().children()) - others
    started.kill()
    with pytest.raises(UserError, match="failed with status -9"):
        program.read([line], Mode.LINE)
    assert [word.text for word in program.read([line], Mode.LINE)[0]] == ["Gate"]
    del program
    gc.collect()
    assert set(psutil.Process().children()) <= others
