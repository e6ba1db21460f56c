import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from support.outcomes import outcome_of, outcome_with
from vst.errors import UserError
from vst.report.figures import text
from vst.report.figures.draw import compose, draw, styled

FORMATS = ("pdf", "svg", "png")
DRAW = """
import sys
from pathlib import Path
from vst.results.outcome import Outcome
from vst.report.figures.draw import draw
draw("gains", Outcome(Path("run")), sys.argv[1:])
assert "matplotlib.pyplot" not in sys.modules
"""


def renamed(folder, name):
    tables = {table: outcome_of("one item")[table] for table in ("partition", "unsolved")}
    return outcome_with(folder, **{key: t.assign(benchmark=name) for key, t in tables.items()})


@pytest.mark.slow
def test_another_process_in_another_folder_gives_the_same_bytes_without_pyplot(tmp_path):
    outcome = outcome_of("whole")
    draw("gains", outcome, [tmp_path / f"here.{ending}" for ending in FORMATS])
    shutil.copytree(outcome.folder / "tables", tmp_path / "run" / "tables")
    (tmp_path / "matplotlibrc").write_text("font.size: 20\nsavefig.bbox: tight\n")
    subprocess.run(
        [sys.executable, "-c", DRAW, *(f"there.{ending}" for ending in reversed(FORMATS))],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "7"},
        check=True,
    )
    for ending in FORMATS:
        here, there = (tmp_path / f"{place}.{ending}" for place in ("here", "there"))
        assert here.read_bytes() == there.read_bytes()


def test_a_name_stays_text_in_valid_files_with_truetype_fonts(tmp_path):
    outcome = renamed(tmp_path, "$\\frac{$ --> <b>\x00")
    draw("partition", outcome, [tmp_path / "f.pdf", tmp_path / "f.svg"])
    ElementTree.parse(tmp_path / "f.svg")
    pdf = (tmp_path / "f.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_characters_without_a_font_are_warned_of_in_the_figure_and_the_log(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(text, "FALLBACK_FONTS", ("A font that nobody has",))
    with styled():
        figure = compose("partition", renamed(tmp_path, "图表"))
    assert "no installed font" in figure.get_supxlabel()
    assert "图表" in capsys.readouterr().err


def test_an_unknown_figure_is_refused_with_the_nearest_name(tmp_path):
    with pytest.raises(UserError, match="did you mean 'partition'"):
        draw("partitoin", outcome_with(tmp_path), [])
