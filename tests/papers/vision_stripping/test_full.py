import json
import re

import pytest
from PIL import Image, ImageDraw

from vst.methods.settings import ToolJob
from vst.papers.vision_stripping.profile.tool_use import ToolUse
from vst.stats.terms import NO_CALL
from vst.tools import TOOLS
from vst.tools.plugin import read_tool

pytestmark = pytest.mark.usefixtures("tesseract_on_path")


@pytest.fixture
def run(bench, server):
    """Let the translator make the given calls, on a page with a word at the lower right."""
    page = Image.new("RGB", (800, 400), "white")
    ImageDraw.Draw(page).text((20, 20), "HARBOUR", "black", font_size=40)
    ImageDraw.Draw(page).text((500, 300), "STATION", "black", font_size=40)

    def attempt(*calls, images=None, **model):
        replies = iter(call if isinstance(call, str) else json.dumps(call) for call in calls)
        server.script = lambda seen: next(replies) if "Tools:" in seen.text else "A dark word."
        item = bench.item(images=images or (bench.store.add(page),))
        return bench.run("Full", [item], model=model)[0]

    return attempt


def test_the_translator_sees_its_evidence_and_ends_with_a_summary(run, server):
    attempt = run({"tool": "ocr"}, {"tool": "terminate", "text": "Two place names."})
    first, second = server.requests
    assert ("HARBOUR" in first.text, "HARBOUR" in second.text) == (False, True)
    assert all("kidney" in seen.text and len(seen.images) == 1 for seen in server.requests)
    assert "tools" not in first.body
    assert "region_ocr" in first.text
    assert [(node.tool, node.iteration) for node in attempt.nodes] == [("ocr", 1), ("summary", 2)]
    assert attempt.evidence.text.endswith("Two place names.")


@pytest.mark.parametrize("numbers", [(1,), (1, 3)])
def test_each_tool_can_be_called_as_the_prompt_shows_it(run, bench, server, numbers):
    images = tuple(bench.picture(number=number) for number in numbers)
    run("terminate", images=images)
    shown = re.findall(r"(?m)^(\{.*\})(?: \(needs (.*?)\))?: ", server.requests[0].text)
    values = {"NUMBER": "1", "left, top, right, bottom": "0, 0, 40, 40"}
    needed = {}
    for form, needs in shown:
        call = json.loads(re.sub("|".join(values), lambda found: values[found[0]], form))
        attempt = run(call, "terminate", images=images, revision=call["tool"])
        assert (attempt.steps[0].tool, attempt.nodes[0].failed) == (call["tool"], False)
        needed[call["tool"]] = needs
    assert list(needed) == [*TOOLS, "look", "terminate"]
    assert {tool: needs for tool, needs in needed.items() if needs} == {
        "find_text": "text",
        "region_ocr": "box",
    }


def test_a_plugin_s_call_is_shown_with_the_arguments_that_it_declares(bench, server, tmp_path):
    file = tmp_path / "ruler.py"
    file.write_text(
        '"""measure a thing"""\nVST = {"needs": ["box", "text"]}\ndef run(page, arguments): ...\n'
    )
    folders = {"cache": tmp_path / "cache", "images": bench.store.folder}
    plugins = (read_tool(file),)
    tools = ToolJob(engine="tesseract", languages=("en",), code="", plugins=plugins, **folders)
    bench.run("Full", [bench.item()], tools=tools)
    call = '{"tool": "ruler", "box": [left, top, right, bottom], "text": "..."}'
    assert f"\n{call} (needs box and text): measure a thing\n" in server.requests[0].text


def test_a_tool_s_description_alone_is_a_call(run):
    assert run(" Read all the printed text.", "terminate").nodes[0].tool == "ocr"


def test_anything_else_spends_a_step_and_earns_feedback(run, server):
    attempt = run("It is the kidney.", {"tool": "orc"}, {"tool": "region_ocr"})
    assert (attempt.nodes, attempt.evidence.text) == ((), "")
    assert [step.wasted for step in attempt.steps] == [True] * 3
    assert "no tool call" in server.requests[1].text
    assert "did you mean 'ocr'" in server.requests[2].text
    assert "needs box" in attempt.steps[2].feedback


@pytest.mark.parametrize(
    ("box", "model"),
    [
        ([480, 280, 720, 360], {}),
        ([240, 140, 360, 180], {"max_pixels": 80_000}),
        ([600, 700, 900, 900], {"boxes": "thousandths"}),
        ([600, 700, 900, 900], {"name": "Qwen/Qwen3-VL-8B-Instruct"}),
        ([487.2, 274.4, 730.8, 352.8], {"name": "Qwen/Qwen2.5-VL-3B-Instruct"}),  # of 812 x 392
        ([0.6, 0.7, 0.9, 0.9], {}),
        ("720, 360, 480, 280", {}),
    ],
)
def test_a_box_is_mapped_back_from_the_model_s_frame(run, box, model):
    node = run({"tool": "region_ocr", "box": box}, "terminate", **model).nodes[0]
    assert (node.bbox, node.claim) == ((480, 280, 720, 360), "STATION")


@pytest.mark.parametrize("box", [[50, 50, 50, 90], [900, 500, 990, 600], [5, 5, 9], "top"])
def test_a_bad_crop_is_a_failed_node_and_the_loop_goes_on(run, box):
    attempt = run({"tool": "region_ocr", "box": box}, {"tool": "ocr"}, "terminate")
    assert [node.quality for node in attempt.nodes[:2]] == ["failed", "ok"]
    assert "box" in attempt.steps[0].feedback


def test_a_look_sends_the_crop_keeps_it_and_counts_its_tokens(run, bench, server):
    attempt = run({"tool": "look", "box": [480, 280, 720, 360], "text": "Colour?"}, "terminate")
    look, node = server.requests[1], attempt.nodes[0]
    assert (look.images[0].size, "Colour?" in look.text) == ((240, 80), True)
    assert "kidney" not in look.text
    assert Image.open(bench.store.folder / node.crop_path).tobytes() == look.images[0].tobytes()
    assert (node.claim, node.inner_vlm_usage.total_tokens) == ("A dark word.", 110)
    assert [step.tool for step in attempt.steps] == ["look", None, "terminate"]


def test_with_several_images_a_call_must_name_one(run, bench):
    images = (bench.picture("red", number=1), bench.picture("blue", number=3))
    attempt = run(
        {"tool": "look"}, {"tool": "look", "image": "<image 3>"}, "terminate", images=images
    )
    assert "one of 1, 3" in attempt.steps[0].feedback
    assert list(attempt.evidence.images) == [3]


def test_output_is_constrained_only_where_the_server_can(run, server):
    run("terminate")
    run("terminate", structured_output=True)
    plain, constrained = (seen.body for seen in server.requests)
    assert "response_format" not in plain
    tools = constrained["response_format"]["json_schema"]["schema"]["properties"]["tool"]["enum"]
    assert {"ocr", "look", "terminate"} <= set(tools)


def test_calls_and_wasted_steps_are_counted_by_tool(run, bench):
    attempt = run({"tool": "ocr"}, {"tool": "ocr"}, "hm")
    items = [bench.item()]
    steps = ToolUse()
    for result in bench.grade(items, bench.reason(items, [attempt], ["Full"])):
        steps.note(result)
    table = steps.table()
    assert table[["tool", "calls", "wasted"]].to_numpy().tolist() == [
        [NO_CALL, 1, 1],
        ["ocr", 2, 1],
    ]


def test_a_look_is_told_of_a_crop_only_if_it_has_a_box(run, server):
    attempt = run({"tool": "look"}, {"tool": "look", "box": [0, 0, 300, 100]}, "terminate")
    looks = [seen.text for seen in server.requests if "Tools:" not in seen.text]
    assert ["a crop" in text for text in looks] == [False, True]
    assert [node.tags for node in attempt.nodes] == [("vlm",), ("vlm",), ("summary",)]
