"""Several agents and several taggers in one study. Every figure is counted from the scripts."""

import re

import pytest

from support.bench import Bench
from support.server import Raw, scripted
from support.sketcher import ACCEPTS, CHECKS, CONFIRMS, GIVES_UP, answers, calls, tagger, turn
from support.tracing import run_study
from vst.errors import UserError
from vst.papers.vistra.report import CONTENTS
from vst.report.figures import draw

LOOK = calls("I will look.", "display")
VERIFIES = [LOOK, calls(CHECKS, "zoom", box=[0.2, 0.2, 0.6, 0.6]), answers(CONFIRMS, "B")]
# Each agent's turns on the items 0 to 3. B is right.
AGENTS = {
    "lab/VL-7B": [VERIFIES] * 3 + [[LOOK, answers(ACCEPTS, "B")]],
    "lab/VL-3B": [[LOOK, answers(ACCEPTS, "B")], *[[LOOK, answers(GIVES_UP, "A")]] * 3],
}
REFERENCE_TAGS = """method;id;tags
large;0;1:Y,2:V,3:AY,4:Y,6:Z
large;1;1:Y,2:V,3:AY,4:Y,6:Z
small;0;1:Y,2:V,3:AY,4:N
small;1;1:Y,2:V,3:EN
"""
TAGGERS = {
    "stepwise": {"tagging": "incremental"},
    "careless": {"model": "careless"},
    "draft": {"prompts": {"tag_rules": "draft.j2"}},
}


def script(seen):
    model = seen.body["model"]
    if model in AGENTS:
        return AGENTS[model][int(re.search(r"item (\d)", seen.text)[1])][turn(seen)]
    if model == "down":
        return Raw(500)
    if model == "careless":
        return "1:Y,2:V,3:AY,4:N"
    return "1:Y,2:V,3:PY,4:N" if seen.text.startswith("A draft.") else tagger(seen)


def run(bench, references=REFERENCE_TAGS, taggers=TAGGERS, **keys):
    bench.server.script = script
    (bench.folder / "tags.csv").write_text(references)
    (bench.folder / "draft.j2").write_text("A draft. {{ question }}")
    names = {"large": "lab/VL-7B", "small": "lab/VL-3B", "judge": "careful"}
    models = {
        key: {"engine": "openai", "name": name, "base_url": bench.server.url}
        for key, name in (names | {"careless": "careless", "down": "down"}).items()
    }
    items = [
        bench.item(str(n), benchmark="scenes", images=(bench.picture((n, 0, 0)),)) for n in range(4)
    ]
    agent = {"method": "sketchpad", "tools": ["zoom", "display"]}
    return run_study(
        bench,
        given=(items, bench.references(items)),
        models=models,
        benchmarks={"scenes": {}},
        methods=[agent | {"label": key, "vlm": key} for key in ("large", "small")],
        labels={"reference_tags": "tags.csv", "taggers": taggers},
        **keys,
    )[0]


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    with scripted(script) as server:
        return run(Bench(tmp_path_factory.mktemp("comparing"), server))


def rows(outcome, table, *columns):
    return outcome[table][list(columns)].to_numpy().tolist()


def test_each_agent_has_a_row_of_its_own_that_names_its_model(outcome):
    assert rows(outcome, "trace_behaviours", "model", "accuracy", "direct_rate") == [
        ["lab/VL-7B", 100, 25],
        ["lab/VL-3B", 25, 100],
    ]
    assert rows(outcome, "trace_acceptance", "model", "direct_attempts", "direct_accuracy") == [
        ["lab/VL-7B", 1, 100],
        ["lab/VL-3B", 4, 25],
    ]
    courses = CONTENTS.displays["trace_courses"].cells(outcome)
    assert list(courses) == ["Benchmark", "Agent", "Straight", "Cyclic loop", "Re-planning"]
    assert list(courses["Agent"]) == ["VL-7B (large)", "VL-3B (small)"]
    assert [cell.split()[-1] for cell in courses["Straight"]] == ["(4/4)", "(1/4)"]


def test_an_answer_without_any_output_takes_the_edge_from_3_to_7(outcome):
    edges = outcome["trace_flowchart"].query("from_state == 3 and to_state == 7")
    assert edges[["method", "text"]].to_numpy().tolist() == [["small", "EN 3"]]


def test_taggers_are_measured_on_the_same_traces_and_only_the_judge_labels(outcome):
    rates = ("attempts", "match_rate", "mismatch_rate", "invalid_rate")
    assert rows(outcome, "trace_taggers", "tagger", "model", "mode", "prompt", *rates) == [
        ["judge", "careful", "batch", "the study's", 4, 100, 0, 0],
        ["stepwise", "careful", "incremental", "the study's", 4, 100, 0, 0],
        ["careless", "careless", "batch", "the study's", 4, 25, 25, 50],
        ["draft", "careful", "batch", "draft.j2", 4, 0, 50, 50],
    ]
    assert outcome.manifest.models["careless"].served == ["scripted"]
    assert len(outcome["trace_tagger_tags"]) == 4 * 4
    assert outcome["trace_behaviours"]["valid"].tolist() == [4, 4]
    assert CONTENTS.cautions(outcome) == []


def test_the_figures_set_agents_taggers_and_prompts_side_by_side(outcome):
    with draw.styled():
        sequences, taggers, prompts = (
            draw.compose(f"trace_{name}", outcome).axes[0]
            for name in ("sequences", "taggers", "prompts")
        )
    assert [text.get_text() for text in sequences.texts] == [
        *("3 of 3", "0", "1 of 1"),
        *("0", "0 of 3", "1 of 1"),
    ]
    assert [bar.get_width() for bar in taggers.containers[0]] == [100, 100, 25]
    assert [label.get_text() for label in prompts.get_xticklabels()] == ["draft.j2", "the study's"]
    assert list(prompts.lines[0].get_ydata()) == [0, 100]


def test_reference_tags_of_the_first_release_are_named_where_state_3_may_differ(bench):
    outcome = run(bench, REFERENCE_TAGS.replace("3:EN", "3:EY,4:N"), {})
    (caution,) = [each for each in CONTENTS.cautions(outcome) if "0.1.0" in each]
    assert "the mismatch of 1 trace (1)" in caution


def test_reference_tags_of_an_earlier_trace_are_named(bench):
    outcome = run(bench, REFERENCE_TAGS.replace("large;1;1:Y,2:V", "large;1;1:Y,2:D"), {})
    (caution,) = CONTENTS.cautions(outcome)
    assert "of 1 trace (1) name other tools" in caution


def test_a_tagger_that_gives_no_reply_has_no_rate(bench):
    outcome = run(bench, taggers={"absent": {"model": "down"}}, allow_errors=True)
    assert rows(outcome, "trace_taggers", "attempts", "untagged") == [[4, 0], [0, 4]]
    assert outcome["trace_taggers"]["match_rate"].isna().tolist() == [False, True]
    assert "absent gave no reply on 4 traces" in " ".join(CONTENTS.cautions(outcome))


@pytest.mark.parametrize(
    ("taggers", "words"),
    [
        ({"o1": {"model": "o1"}}, "the tagger o1 needs a model named 'o1'"),
        ({"judge": {}}, "'judge' is taken"),
        ({"a": {"prompts": {"tag_rules": "absent.j2"}}}, "absent.j2"),
        ({"a": {"prompts": {"d1": "draft.j2"}}}, "unknown prompt 'd1'"),
        ({"a": {"prompts": {"tag_step": "draft.j2"}}}, "never uses tag_step"),
    ],
)
def test_a_tagger_that_cannot_work_is_refused_before_any_request(bench, taggers, words):
    with pytest.raises(UserError, match=words):
        run(bench, taggers=taggers)
    assert not bench.server.requests
