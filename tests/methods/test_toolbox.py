"""What becomes of a tool that fails: on some images, or on all."""

import asyncio
import json

import pytest

from vst.errors import UserError
from vst.methods.settings import ToolJob
from vst.methods.toolbox import Toolbox
from vst.tools.page import Arguments, Finding
from vst.tools.plugin import read_tool

RED = (255, 0, 0)


class NoWords:
    identity = "no words"

    def read(self, image):
        return []


@pytest.fixture(autouse=True)
def engine(monkeypatch):
    monkeypatch.setattr("vst.methods.toolbox.open_engine", lambda *settings: NoWords())


@pytest.fixture
def items(bench):
    return [bench.item(colour, images=(bench.picture(colour),)) for colour in ("red", "blue")]


def fails_on_red(page, arguments):
    return Finding(text=str(1 / (page.image.getpixel((0, 0)) != RED)))


@pytest.mark.parametrize(
    ("path", "function", "message"),
    [
        ("T0", "ocr.run", r"tool ocr failed on every image of organs .*2 of 2.*ZeroDivisionError"),
        ("T1", "measure.Canvas", r"tool router .*ZeroDivisionError.*tools/measure/__init__\.py"),
    ],
)
def test_a_tool_that_fails_on_every_image_stops_the_run(
    bench, items, monkeypatch, path, function, message
):
    monkeypatch.setattr(f"vst.tools.{function}", lambda *arguments: 1 / 0)
    with pytest.raises(UserError, match=message):
        bench.run(path, items, allow_errors=True)


def test_a_failure_on_some_images_fails_their_nodes_in_any_shard(bench, items, monkeypatch):
    monkeypatch.setattr("vst.tools.ocr.run", fails_on_red)
    shards = 1000
    [failed] = bench.run("T0", items, shard=int(items[0].image_hash, 16) % shards, shards=shards)
    assert [(node.quality, node.quality_reasons) for node in failed.nodes] == [
        ("failed", ("tool_error",))
    ]


def test_another_benchmark_does_not_hide_a_failure_on_all_of_one(bench, items, monkeypatch):
    monkeypatch.setattr("vst.tools.ocr.run", fails_on_red)
    with pytest.raises(UserError, match=r"every image of trial .*1 of 1"):
        bench.run("T0", [items[0].model_copy(update={"benchmark": "trial"}), items[1]])


def test_a_failure_is_not_cached(bench, items, monkeypatch):
    monkeypatch.setattr("vst.tools.ocr.run", fails_on_red)
    assert [attempt.nodes[0].failed for attempt in bench.run("T0", items)] == [True, False]
    monkeypatch.setattr("vst.tools.ocr.run", lambda *arguments: Finding(text="mended"))
    assert [attempt.nodes[0].claim for attempt in bench.run("T0", items)] == ["mended", "1.0"]


def test_finding_nothing_on_every_image_is_no_failure(bench, items):
    assert [attempt.nodes[0].quality for attempt in bench.run("T1", items)] == ["low", "low"]


def test_a_model_s_odd_argument_does_not_stop_the_run(bench, server, monkeypatch):
    def fails_on_odd_text(page, arguments):
        return Finding(text=arguments.text.encode("ascii").decode())

    monkeypatch.setattr("vst.tools.find_text.run", fails_on_odd_text)
    server.script = lambda seen: json.dumps({"tool": "find_text", "text": "é"})
    [attempt] = bench.run("Full", [bench.item()])
    assert {node.quality for node in attempt.nodes} == {"failed"}

    monkeypatch.setattr("vst.tools.find_text.run", lambda *arguments: 1 / 0)
    with pytest.raises(UserError, match="tool find_text failed on every image"):
        bench.run("Full", [bench.item(images=(bench.picture("blue"),))])


def test_a_plugin_that_always_reports_an_error_stops_the_run(bench, items):
    file = bench.folder / "count.py"
    file.write_text(
        '"""count"""\nfrom vst import Finding\ndef run(page, arguments):\n'
        '    return Finding(text="no licence", doubts=("tool_error",))'
    )
    folders = {"cache": bench.folder / "cache", "images": bench.store.folder}
    job = ToolJob(engine="", languages=(), code="", plugins=(read_tool(file),), **folders)
    with pytest.raises(UserError, match=r"tool count failed on every image.*no licence"):
        asyncio.run(Toolbox(job, items, 1).use("count", items[0].images[0], Arguments()))
