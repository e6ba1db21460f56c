import pytest

from support.scores import scores
from support.server import Raw, completion
from vst.analysis.matrix import matrix
from vst.analysis.ocrbench_v2 import ocrbench_v2
from vst.analysis.partition import categories, first_successes, partition
from vst.analysis.tokens import tokens
from vst.analysis.tool_use import tool_use
from vst.manifest import Setup, describe_run
from vst.report.cautions import cautions
from vst.report.figures import draw
from vst.report.page import page
from vst.report.summary import summary
from vst.study import Study
from vst.tables import read_table, score_table, write_table

pytestmark = pytest.mark.usefixtures("tesseract_on_path")
NAME = "<i>$x^$"


@pytest.fixture
def report(bench, server, tmp_path):
    """Give the page and the summary of a run of two items with the scripted model."""

    def written(methods):
        items = [
            bench.item(id, benchmark=NAME, images=(bench.picture(id),)) for id in ("red", "blue")
        ]
        lenient = {"model": {"allow_errors": True}}
        paths = [method for method in methods if method != "D1"]
        extracted = [a for path in paths if path != "P0" for a in bench.run(path, items, **lenient)]
        attempts = bench.reason(items, extracted, paths, placebo=True, **lenient)
        attempts += bench.run("D1", items, **lenient) if "D1" in methods else []
        results = bench.grade(items, attempts)

        def through_csv(table):
            write_table(table, tmp_path / "table.csv")
            return read_table(tmp_path / "table.csv")

        rows = through_csv(score_table(results))
        tables = {f.__name__: f(rows) for f in (matrix, partition, categories, tokens, ocrbench_v2)}
        tables |= {"first_success": first_successes(rows), "tool_use": tool_use(results)}
        tables = {name: through_csv(table) for name, table in tables.items()}
        model = bench.model_job().model
        study = Study(
            name="s",
            models={"reasoner": model, "vlm": model, "model": model},
            benchmarks={"calibration": {}},
            methods=methods,
        )
        setup = Setup(
            study=study.model_dump(mode="json"),
            limit=2,
            code={"vst": "0", "commit": None},
            descriptions=dict.fromkeys(methods, ""),
            requests_at_once={"model": 1},
        )
        census = {"name": NAME, "origin": "o", "revision": "r", "graders": ["choice"]}
        census |= {"available": 4, "planned": 4, "items": 2, "images": 2}
        manifest = describe_run(setup, [census], {}, None, results)
        draw("partition", tables["partition"], [tmp_path / "partition.svg"])
        doubts = cautions(manifest, tables, results)
        return page(manifest, tables, doubts, results), summary(manifest, tables, doubts)

    return written


def test_an_agent_that_ignores_its_tools_is_warned_of_in_page_and_summary(report):
    for text in report(["P0", "Full"]):
        assert "the Full agent never called a tool" in text
        assert "left out of the partition: T0, T1, V1, V2." in text


def test_a_tool_that_crashed_is_warned_of(report, monkeypatch):
    monkeypatch.setattr("vst.tools.ocr.run", lambda page, arguments: 1 / 0)
    for text in report(["T0"]):
        assert "on 2 items of T0, a tool crashed" in text


def test_a_vlm_that_thinks_its_whole_budget_away_is_warned_of(report, server):
    server.script = lambda seen: completion("<think>Hm", "length") if seen.images else "B"
    for text in report(["V1"]):
        assert "on 2 items of V1, the VLM gave no description" in text


def test_refusals_are_counted_in_view(report, server):
    server.script = lambda seen: "I cannot tell."
    for text in report(["P0", "D1"]):
        assert "held no single answer score 0: P0 2 of 2, D1 2 of 2" in text


def test_a_study_with_no_path_still_has_a_report_and_names_stay_text(report):
    html, text = report(["D1"])
    assert "&lt;i&gt;$x^$" in html
    assert NAME not in html
    assert "score 100.0" in " ".join(text.split())


@pytest.mark.parametrize(("failing", "left"), [("item red", 1), ("item", 0)])
def test_errors_let_through_are_named(report, server, failing, left):
    server.script = lambda seen: Raw(400) if failing in seen.text else "B"
    for text in report(["P0", "V2", "D1"]):
        assert f"are left out of every method, which leaves {left}." in text
        assert "nan" not in text.split()


def test_the_same_table_gives_the_same_figure_bytes(tmp_path):
    table = partition(scores({"P0": [1, 0, 0], "V1": [1, 1, 0]}))
    for name in "ab":
        draw("partition", table, [tmp_path / f"{name}.{kind}" for kind in ("pdf", "png", "svg")])
    for file in tmp_path.glob("a.*"):
        assert file.read_bytes() == file.with_stem("b").read_bytes()
