import shutil
import subprocess

import pandas as pd
import pytest

from support.outcomes import SHAPES, outcome_of
from vst.report.display import Display
from vst.report.latex import ACCENTS, SIGNS, escape, latex_label, latex_table, write_latex

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs pdflatex and pdftotext (Debian: texlive-latex-recommended, poppler-utils)",
)


def compiled(folder, body, preamble="", options=""):
    """Return the PDF's text, without white space."""
    (folder / "paper.tex").write_text(
        f"\\documentclass[{options}]{{article}}\\usepackage{{booktabs,graphicx}}{preamble}\n"
        f"\\begin{{document}}Text\n{body}\n\\end{{document}}\n",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]
    log = (folder / "paper.log").read_text(errors="replace")
    for warning in ("Overfull", "Float too large", "Missing character"):
        assert warning not in log
    text = subprocess.check_output(["pdftotext", "-raw", "paper.pdf", "-"], cwd=folder, text=True)
    return "".join(text.split())


def table_of(*rows, name="t"):
    cells = pd.DataFrame(rows, columns=["[A] & b", "* 100% of a long heading"])
    return latex_table(
        latex_label("R&D 50% é", name), Display("[50%] $", "a_b \\", None, words=2), cells
    )


def test_every_table_of_every_shape_of_run_compiles_and_fits(tmp_path):
    inputs = []
    for number, shape in enumerate(SHAPES):
        for topic in ("profile", "published_vst"):
            write_latex(topic, outcome_of(shape), tmp_path / str(number))
        files = sorted((tmp_path / str(number)).glob("*.tex"))
        inputs += [*(f"\\input{{{number}/{file.name}}}" for file in files), r"\clearpage"]
    text = compiled(tmp_path, "\n".join(inputs), options="twocolumn")
    assert r"&50%#{a}\input{b}" in text
    assert "Noplaceboran" in text


def test_hostile_text_prints_as_it_was_written(tmp_path):
    texts = [r"\end{table*}", "[3pt]", "*a", "$5 & 10% #1", "a--b<c>|d", "^^5cinput", "x\n\ny"]
    accented = " ".join(f"e{mark} c{mark} u{mark}" for mark in ACCENTS)
    rows = [(each, "-") for each in (*texts, "".join(SIGNS), accented, "\x00\u202e😀", "W" * 300)]
    text = compiled(tmp_path, table_of(*rows))
    for each in (*texts[:5], "5cinput", "xy", "[U+0000U+202EU+1F600]"):
        assert each.replace(" ", "") in text


def test_other_scripts_print_as_code_points_unless_the_document_sets_them(tmp_path):
    table = table_of(("图表", "Приветствую"))
    text = compiled(tmp_path, table)
    assert "[U+56FEU+8868][U+041FU+0440" in text
    assert "U+0442and3more]" in text
    assert r"\vstunicode{图表}" in table
    assert "ownown" in compiled(tmp_path, table, r"\newcommand{\vstunicode}[2]{own}")


def test_a_table_of_many_pages_loses_no_row(tmp_path):
    rows = [(f"group{number // 100}", f"row{number}.") for number in range(250)]
    text = compiled(tmp_path, table_of(*rows), options="12pt")
    assert all(cell in text for _, cell in rows)


def test_a_name_with_hyphens_gets_no_break_inside_a_word():
    assert escape("SmolVLM-500M-Instruct", breakable=True) == "SmolVLM-500M-Instruct"
