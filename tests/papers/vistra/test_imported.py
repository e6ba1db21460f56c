import json
from base64 import b64encode

import pytest

from support.tracing import SMALL, field, run_study
from vst.datasets.option_keys import split_options
from vst.errors import UserError
from vst.images.store import encode
from vst.papers.vistra.export import export_traces
from vst.papers.vistra.trace_files import tools_in
from vst.papers.vistra.turns import sections, uses_of

PICTURE = b64encode(encode(field(SMALL).resize((90, 60)))).decode()
QUERY = (
    "<img src='/elsewhere/a.png'> Where is the ball? Options: (A) On the left. (B) On the right."
)
EXAMPLE = "# USER REQUEST #: Any dog?\nTHOUGHT 0: Look.\nACTION 0: None.\nANSWER: (A) TERMINATE\n"


def imported(bench, path, topics=("traces",), method=None, **keys):
    methods = [{"method": "imported", "path": str(path)} | (method or {})]
    keys = {"models": {}, "benchmarks": {"traces": {"path": str(path)}}, "methods": methods} | keys
    outcome, results = run_study(bench, topics, **keys)
    return outcome, {result.id: result for result in results}


def tools(result):
    return "".join(use.tag for use in uses_of(result.steps))


def said(role, text, pictures=0):
    image = {"type": "image_url", "image_url": {"url": PICTURE}}
    return {"role": role, "content": [{"type": "text", "text": text}, *[image] * pictures]}


def coded(code, observation="Execution success. The output is as follows:"):
    return [
        said("assistant", f"THOUGHT 0: I look.\nACTION 0:\n```python\n{code}\n```"),
        said("user", f"OBSERVATION: {observation}", pictures=1),
    ]


def write_folder(folder, output):
    folder.mkdir(parents=True)
    request = {"query": QUERY, "images": ["/elsewhere/a.png"], "answer": "(B)"}
    request |= {"target_object": ["ball"], "bbox": [[70, 45, 2, 3]], "options": ["x", "y"]}
    (folder / "request.json").write_text(json.dumps(request))
    if isinstance(output, list):
        output = [said("user", f"{EXAMPLE}# USER REQUEST #: {QUERY}", pictures=1), *output]
    (folder / "output.json").write_text(json.dumps(output))


def chat_log(id="1", **fields):
    call = {"id": "c", "function": {"name": "Magnify", "arguments": '{"box": [1, 2, 30, 40]}'}}
    messages = [
        {"role": "system", "content": "Use your tools."},
        said("user", "Which colour?\nA. green\nB. red\nGive a letter.", pictures=1),
        said(
            "assistant", '<tool_call>{"name": "detect", "arguments": {"objects": "a"}}</tool_call>'
        ),
        said("user", "One box.") | {"marks": [{"name": "ball", "box": [0, 0, 9, 9]}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        said("tool", "Here it is.", pictures=1),
        {"role": "assistant", "content": "It is red, so B."},
    ]
    return {"id": id, "messages": messages, "answer": "B", **fields}


def write_logs(file, *logs, encoding="utf-8"):
    file.write_text("".join(json.dumps(log) + "\r\n" for log in logs), encoding)
    return file


def test_visual_sketchpads_examples_are_replayed_and_graded(bench, shared):
    outcome, results = imported(bench, shared / "real" / "traces", ("traces", "profile"))
    assert outcome["trace_behaviours"]["model"].tolist() == ["gpt-4o-2024-05-13"]
    spatial = results["blink_spatial/val_Spatial_Relation_1"]
    assert (spatial.question, spatial.options) == ("Is the car beneath the cat?", ("yes", "no"))
    assert (spatial.input_tokens, spatial.output_tokens) == (12305, 166)
    assert (tools(spatial), len(spatial.steps[0].pictures)) == ("M", 1)
    assert spatial.steps[0].model == "gpt-4o-2024-05-13"
    # Its first turn invents a success, and its code then really fails.
    flow = results["graph_max_flow/5"]
    assert (tools(flow), [step.wasted for step in flow.steps]) == ("O", [True, False, False])
    assert (spatial.parsed, results["geometry/2079"].parsed) == ("B", "D")
    assert flow.response.endswith("is 10.")
    assert not bench.server.requests


def test_a_folder_gives_targets_failures_and_unfinished_runs(bench, tmp_path):
    root = tmp_path / "outputs"
    turns = [
        *coded("a, b = detection(image_1, ['ball'])\ndisplay(a.annotated_image)"),
        *coded("patches = sliding_window_detection(image_1)", "Execution error. Exit code: 1"),
        *coded("display(depth(zoom_in_image_by_bbox(image_1, b[0])))"),
    ]
    answer = said("assistant", "THOUGHT 3: Not (A).\nACTION 3: None.\nANSWER: (B). TERMINATE")
    write_folder(root / "relative_position@1", [*turns, answer])
    write_folder(root / "relative_position@2", turns)
    write_folder(root / "relative_position@3", {"error": "rate limit"})
    outcome, results = imported(bench, root, allow_errors=True)
    assert outcome["trace_behaviours"]["with_joint_turns"].tolist() == [2]
    done, unfinished, failed = (results[f"relative_position@{n}"] for n in "123")
    assert (done.category, done.options) == ("relative_position", ("On the left.", "On the right."))
    assert (tools(done), done.score, done.targets[0].box) == ("DZ", 1, (70, 45, 72, 48))
    assert "dog" not in done.details["prompt"]
    assert (unfinished.status, unfinished.score) == ("truncated", 0)
    assert (failed.status, failed.error) == ("error", "the run failed: rate limit")


@pytest.mark.parametrize(
    ("code", "tool"),
    [
        ("display(segment_and_mark(image_1)[0])", "segment_and_mark"),
        ("# not detection(image_1)\nprint('depth(x)')\ndisplay(patches[2].image)", "display"),
        ("display(overlay_images(a, depth(b)))", "overlay_images"),
        ("out = detection(crop_image(image_1, 0, 0, 1, 1), ['a'])", "detection"),
        ("plt.plot(x)\ndisplay(figure)", "python"),
    ],
)
def test_display_counts_only_when_it_stands_alone(code, tool):
    assert tools_in(code)[0] == tool


def test_an_invented_observation_is_no_part_of_a_thought():
    turn = "# THOUGHT 0:\nLook.\n# ACTION 0:\nzoom\nOBSERVATION: A cat.\nTHOUGHT 1: A cat!"
    assert sections(turn)[:3] == ("Look.", "zoom", None)


def test_a_letter_within_a_question_is_no_option():
    text = "Is point (a) nearer?\n(A) Point (C) is\n(B) no\nAnswer with a letter."
    assert split_options(text) == ("Is point (a) nearer?", ("Point (C) is", "no"))


def test_a_chat_log_has_written_and_native_calls_and_its_boxes_are_scored(bench, tmp_path):
    log = chat_log(targets=[{"name": "ball", "box": [70, 45, 72, 47]}])
    file = write_logs(tmp_path / "logs.jsonl", log, encoding="utf-8-sig")
    outcome, results = imported(bench, file, method={"tool_tags": {"magnify": "Z"}})
    result = results["1"]
    assert (result.question, result.options, result.score) == ("Which colour?", ("green", "red"), 1)
    assert (tools(result), result.input_tokens) == ("DZ", None)
    assert outcome["trace_detections"].set_index("outcome")["calls"]["wrong"] == 1
    (exported,) = export_traces(outcome.folder, None, True, None, None, None, bench.store.folder)
    assert exported["messages"][0] == log["messages"][0]
    assert exported["messages"][-1] == log["messages"][-1]


def test_all_errors_of_a_log_are_reported_with_their_lines(bench, tmp_path):
    remote = chat_log("3")
    remote["messages"][1]["content"][1] = {"type": "image_url", "image_url": "https://a.test/1.png"}
    unlisted = chat_log("5")
    unlisted["messages"][1] = said("user", "Green [A] or red [B]?")
    logs = [chat_log(answer="E"), {"id": "2"}, remote, chat_log(), unlisted]
    file = write_logs(tmp_path / "logs.jsonl", *logs)
    with pytest.raises(UserError) as raised:
        imported(bench, file)
    for problem in (
        "line 1: the answer 'E' is no option",
        "line 2: `messages` is missing",
        "line 3: has the image https://a.test/1.png",
        "line 4: duplicate id",
        "line 5: has a letter for its answer, but no options",
    ):
        assert problem in str(raised.value)


def test_a_trace_never_answers_an_item_whose_options_are_in_another_order(bench, tmp_path):
    file = write_logs(tmp_path / "logs.jsonl", chat_log())
    item = bench.item(question="Which colour?", options=("green", "red"))
    job = {"options": {"path": str(file)}}
    assert bench.run("imported", [item], **job)[0].reply.content == "It is red, so B."
    with pytest.raises(UserError, match="their order"):
        bench.run("imported", [item.model_copy(update={"options": ("red", "green")})], **job)
    with pytest.raises(UserError, match="without `repeats`"):
        bench.run("imported", [item], repeats=2, **job)


def test_reference_tags_that_fit_the_traces_of_two_agents_are_refused(bench, tmp_path):
    file = write_logs(tmp_path / "logs.jsonl", chat_log())
    (tmp_path / "tags.csv").write_text("id,tags\n1,1:N\n")
    methods = [{"method": "imported", "label": label, "path": str(file)} for label in "ab"]
    with pytest.raises(UserError, match="fits several traces"):
        imported(bench, file, methods=methods, labels={"reference_tags": "tags.csv"})
