"""Scripted agents, from their first call to the tables. Every figure is counted by hand."""

import json
import re

import pandas as pd
import pytest

from support.bench import Bench
from support.server import Raw, scripted
from support.sketcher import (
    ACCEPTS,
    CHECKS,
    CONFIRMS,
    RAMBLES,
    REPLANS,
    answers,
    calls,
    tagger,
    turn,
)
from support.tracing import DECOY, LARGE, SMALL, field, run_study, stand_in_experts
from vst.papers.vistra.export import export_traces
from vst.papers.vistra.report import CONTENTS, courses, published
from vst.papers.vistra.report.acceptance import gap
from vst.records import Mark
from vst.report.figures import draw


def detect(thought="I will look."):
    return calls(thought, "detect", objects=["ball"])


ZOOM = calls(CHECKS, "zoom", number=1)
WINDOWS = calls(REPLANS, "sliding_window", objects=["ball"])
# Each agent's number of items, their target and decoy, and its turns. B is right.
AGENTS = {
    "accepts": (3, LARGE, None, [detect(), answers(ACCEPTS, "B")]),
    "is_fooled": (2, SMALL, DECOY, [detect(), answers(ACCEPTS, "A")]),
    "verifies": (3, LARGE, None, [detect(), ZOOM, answers(CONFIRMS, "B")]),
    "catches": (1, SMALL, DECOY, [detect(), ZOOM, WINDOWS, answers(ACCEPTS, "B")]),
    "persists": (1, SMALL, DECOY, [detect(), ZOOM, answers(CONFIRMS, "A")]),
    "replans": (2, SMALL, None, [detect(), WINDOWS, answers(ACCEPTS, "B")]),
    "loops": (1, SMALL, None, [detect(), *[detect(REPLANS)] * 3]),
    "guesses": (2, SMALL, None, ["A"]),
    "rambles": (1, LARGE, None, [detect(), answers(RAMBLES, "B")]),
}
REFERENCE_TAGS = """id;tags
accepts-0;1:Y,2:D,3:AY,4:N,7:F
verifies-0;1:Y,2:D,3:AY,4:Y,5:Y,6:Z
is_fooled-0;1:Y,2:D,3:PY,4:N
rambles-0;1:Y,2:D,3:AY,4:N
absent;1:N
"""


def script(seen):
    return tagger(seen) or AGENTS[re.search(r"item (\w+)-", seen.text)[1]][-1][turn(seen)]


def run_agents(bench, names=AGENTS, topics=("traces",), **keys):
    items, references = [], []
    for name in names:
        count, target, decoy, _ = AGENTS[name]
        for number in range(count):
            picture = bench.store.add(field(target, decoy, shade=len(items)))
            items.append(bench.item(f"{name}-{number}", benchmark="vstar", images=(picture,)))
            (reference,) = bench.references(items[-1:])
            targets = (Mark(name="ball", box=target),)
            references.append(reference.model_copy(update={"targets": targets}))
    keys |= {"benchmarks": {"vstar": {}}, "methods": [{"method": "sketchpad", "steps": 3}]}
    with pytest.MonkeyPatch.context() as patch:
        stand_in_experts(patch)
        return run_study(bench, topics, (items, references), **keys)[0]


@pytest.fixture(scope="module")
def module_bench(tmp_path_factory):
    with scripted(script) as server:
        yield Bench(tmp_path_factory.mktemp("agents"), server)


@pytest.fixture(scope="module")
def outcome(module_bench):
    (module_bench.folder / "tags.csv").write_text(REFERENCE_TAGS)
    return run_agents(
        module_bench, topics=("traces", "published_vistra"), labels={"reference_tags": "tags.csv"}
    )


def only_row(outcome, table, *columns):
    (row,) = outcome[table][list(columns)].to_numpy().tolist()
    return pytest.approx(row)


def test_behaviours_are_shares_of_the_valid_traces_and_the_invalid_one_is_in_view(outcome):
    assert only_row(outcome, "trace_behaviours", "attempts", "valid", "invalid") == [16, 15, 1]
    columns = ("direct_rate", "no_tool_rate", "replanning_rate", "cyclic_rate")
    rates = only_row(outcome, "trace_behaviours", *columns)
    assert rates == [100 * count / 15 for count in (10, 2, 3, 1)]
    assert only_row(outcome, "trace_behaviours", "accuracy") == [100 * 10 / 16]
    invalid = outcome["trace_tags"].set_index("id").loc["rambles-0"]
    assert (invalid["tags"], invalid["fault"][:6]) == ("1:Y,2:D,4:N,7:T", "tag 3:")


def test_accuracy_is_parted_by_acceptance_and_by_course(outcome):
    columns = ("direct_attempts", "direct_accuracy", "verified_attempts", "verified_accuracy")
    assert only_row(outcome, "trace_acceptance", *columns) == [10, 50, 5, 80]
    assert only_row(outcome, "trace_acceptance", "difference", "left_out") == [-30, 1]
    # The agent that loops never answers.
    columns = ("direct_unanswered", "verified_unanswered", "answered_difference")
    assert only_row(outcome, "trace_acceptance", *columns) == [1, 0, 100 * 5 / 9 - 80]
    assert outcome["trace_courses"][["course", "correct", "attempts"]].to_numpy().tolist() == [
        ["straight", 6, 11],
        ["replanning", 3, 3],
        ["cyclic", 0, 1],
        ["invalid", 1, 1],
    ]


def test_sequences_and_edges_are_counted(outcome):
    sequences = outcome["trace_sequences"][["tags", "attempts", "correct"]].to_numpy().tolist()
    assert sequences[:2] == [["1:Y,2:D,3:AY,4:N", 5, 3], ["1:Y,2:D,3:AY,4:Y,6:Z", 4, 3]]
    assert sequences[-1] == ["invalid", 1, 1]
    edges = outcome["trace_flowchart"].set_index(["from_state", "to_state"])["count"]
    assert edges[edges > 0].to_dict() == {
        **{(1, 2): 18, (1, 7): 3, (2, 3): 18, (3, 1): 6, (3, 4): 13},
        **{(4, 6): 5, (4, 7): 8, (6, 3): 1, (6, 7): 4, (7, 0): 15},
    }


def test_wrong_detections_are_followed_to_their_acceptance_and_rejection(outcome):
    columns = ["calls", "read", "accepted", "verified", "rejected", "correct"]
    assert outcome["trace_detections"].set_index("outcome")[columns].T.to_dict("list") == {
        "right": [9, 8, 8, 3, 0, 8],
        "mixed": [1, 1, 1, 0, 0, 1],
        "wrong": [4, 4, 4, 2, 1, 1],
        "missed": [5, 5, 0, 0, 0, 0],
    }


def test_the_tagger_is_measured_against_reference_tags(outcome):
    columns = ("attempts", "match_rate", "mismatch_rate", "invalid_rate", "same_acceptance_rate")
    assert only_row(outcome, "trace_agreement", *columns) == [4, 50, 25, 25, 75]
    assert "Only 4 of 5 rows of reference tags" in " ".join(CONTENTS.cautions(outcome))


def test_the_tagger_is_told_the_targets_and_the_same_whatever_the_key(bench, monkeypatch):
    bench.server.script = script
    run_agents(bench, ["persists"])
    (asked,) = [seen for seen in bench.server.take_requests() if tagger(seen)]
    assert "Target objects: ball" in asked.text
    assert "Say in your next THOUGHT" not in asked.text
    monkeypatch.setattr(bench, "references", lambda items: Bench.references(bench, items, "A"))
    assert run_agents(bench, ["persists"])["trace_tags"]["tags"][0].endswith("6:Z,7:T")
    assert not bench.server.requests


def test_incremental_tagging_gives_the_same_tags(bench, outcome):
    bench.server.script = script
    names = ["catches", "persists", "loops", "guesses"]
    stepwise = run_agents(bench, names, labels={"tagging": "incremental"})["trace_tags"]
    batch = outcome["trace_tags"].set_index("id")["tags"]
    assert list(stepwise["tags"]) == list(batch[stepwise["id"]])
    assert sum(bool(tagger(seen)) for seen in bench.server.requests) == 3 + 2 + 3


def test_without_a_judge_no_behaviour_is_claimed(bench):
    bench.server.script = script
    vlm = {"engine": "openai", "name": "scripted", "base_url": bench.server.url}
    unjudged = run_agents(bench, ["persists", "guesses"], models={"vlm": vlm})
    (row,) = unjudged["trace_behaviours"].to_dict("records")
    assert (row["untagged"], row["with_tools"], pd.isna(row["direct_rate"])) == (3, 1, True)
    assert CONTENTS.findings(unjudged) == []
    assert len(CONTENTS.displays["trace_detections"].cells(unjudged)) == 4


def test_a_judge_that_fails_leaves_a_trace_untagged_and_not_invalid(bench):
    bench.server.script = lambda seen: Raw(500) if tagger(seen) else script(seen)
    failed = run_agents(bench, ["persists", "guesses"], allow_errors=True)
    assert only_row(failed, "trace_behaviours", "valid", "invalid", "untagged") == [2, 0, 1]


def test_the_report_tells_the_findings_and_sets_the_published_rows_apart(outcome):
    (finding,) = CONTENTS.findings(outcome)
    assert "accepts 4 of 4 wrong detections; verifying catches 1 of the 2" in finding
    assert "invalid tags on 1 of its 14 traces with tools" in CONTENTS.cautions(outcome)[0]
    empty = [name for name, shown in CONTENTS.displays.items() if shown.cells(outcome).empty]
    assert empty == ["trace_prompts"]
    cells = published.DISPLAYS["published_vistra"].cells(outcome)
    ours, theirs, *_ = cells.to_numpy().tolist()
    assert ours[:5] + ours[-3:] == [
        "this run",
        "scripted (sketchpad on vstar)",
        "16",
        "62.5",
        "66.7",
        "6/11",
        "0/1",
        "3/3",
    ]
    assert theirs[:5] == ["published", "gpt-4o", "238", "80.1", "38.5"]


def test_the_figures_show_the_counts(outcome):
    with draw.styled():
        shown = {
            name: {text.get_text() for text in draw.compose(name, outcome).axes[0].texts}
            for name in ("trace_acceptance", "trace_sequences", "trace_flowchart")
        }
    assert "10 and 5" in shown["trace_acceptance"]
    assert {"3 of 5", "3 of 4", "1 of 1"} <= shown["trace_sequences"]
    assert {"Y 18", "R 6", "N 8", "T 9, F 6"} <= shown["trace_flowchart"]


def test_an_exported_trace_is_the_conversation_that_the_model_had(outcome, module_bench):
    chosen = (None, True, "verified", "replanning", None, module_bench.store.folder)
    (exported,) = export_traces(outcome.folder, *chosen)
    *_, last = (s for s in module_bench.server.requests if "catches-0" in s.text and not tagger(s))
    answer = {"role": "assistant", "content": answers(ACCEPTS, "B")}
    assert json.loads(json.dumps(exported)) == {"messages": [*last.messages, answer]}


def group(right, wrong, copies=1, first_image=0):
    correct = [True] * right + [False] * wrong
    images = range(first_image, first_image + len(correct))
    return pd.DataFrame({"correct": correct * copies, "image_hash": [*images] * copies})


def test_the_difference_has_newcombes_interval_and_fishers_p():
    # Newcombe (1998), table II, and Fisher's lady tasting tea.
    assert gap(group(56, 14), group(48, 32))[2:5] == pytest.approx((20, 5.24, 33.39), abs=0.01)
    assert gap(group(3, 1), group(1, 3)).p == pytest.approx(34 / 70)


def test_repeats_of_the_same_items_do_not_make_a_difference_significant():
    assert gap(group(3, 1, copies=10), group(1, 3, copies=10)).p == pytest.approx(34 / 70)


@pytest.mark.usefixtures("tesseract_on_path")
def test_full_gets_its_course_by_rule(bench):
    plans = {"1": ["look"], "2": ["look", "ocr"], "3": ["look", "look"], "4": []}
    waiting = {id: iter([*plan, "terminate"]) for id, plan in plans.items()}

    def translator(seen):
        asked = re.search(r"(?s)item (\d).*Which tool do you call", seen.text)
        return next(waiting[asked[1]]) if asked else "B"

    bench.server.script = translator
    items = [bench.item(id) for id in plans]
    attempts = bench.reason(items, bench.run("Full", items), paths=("Full",))
    model = {"engine": "openai", "name": "scripted", "base_url": bench.server.url}
    keys = {"models": {"vlm": model, "reasoner": model}, "methods": ["Full"]}
    given = (items, bench.references(items))
    outcome, _ = run_study(
        bench, ["courses"], given, attempts, benchmarks={"organs": {"builtin": "scenes"}}, **keys
    )
    cells = courses.DISPLAYS["agent_courses"].cells(outcome)
    assert cells[["Course", "Attempts", "With no tool"]].to_numpy().tolist() == [
        ["straight", "2", "1"],
        ["re-planning", "1", "0"],
        ["cyclic", "1", "0"],
    ]
