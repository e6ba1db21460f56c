"""Two actors and two critics in one study, on four questions whose answer is `teal`.

`actor` knows items 0 to 2, and `weak` only item 0. `critic` corrects every wrong answer, and `lax`
accepts all. `actor` takes a correction, and `weak` only on item 1.
"""

import re

import pytest

from support.bench import Bench
from support.refined import run_study
from support.refiner import accept, prompt_of, quoted, reject
from support.server import scripted
from vst.papers.core_vlm import questions
from vst.papers.core_vlm.metrics.report import CONTENTS as METRICS
from vst.papers.core_vlm.published import printed
from vst.papers.core_vlm.report.names import arm_names
from vst.records import Reference
from vst.report.figures import draw
from vst.report.sections import section
from vst.results.run import Run, write_tables

METHODS = [
    "single_pass",
    "refine",
    {"method": "refine", "label": "weak", "actor": "weak"},
    {"method": "refine", "label": "lax", "actor": "weak", "critic": "lax"},
    {"method": "refine", "label": "again", "rounds": 1},
    {"method": "brief", "label": "brief-weak", "actor": "weak"},
    {"method": "brief", "label": "brief-critic", "actor": "critic"},
    "critic_alone",
]


def script(seen):
    model, item = seen.body["model"], int(re.search(r"item (\d)", seen.text)[1])
    if prompt_of(seen) == "critic":
        return accept() if model == "lax" or quoted(seen) == "teal" else reject(0.1, "teal")
    known = {"actor": 3, "weak": 1, "critic": 4}[model] + (prompt_of(seen) == "revision")
    return "teal" if item < known else "red"


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    with scripted(script) as server:
        bench = Bench(tmp_path_factory.mktemp("many"), server)
        items, references = [], []
        for place in range(4):
            question = f"Is the valve in item {place} the valve V1?"
            both = {"benchmark": "schematics", "id": str(place), "question": question}
            shown = {"images": (bench.picture((place // 2, 0, 0)),), "category": "ab"[place // 2]}
            items.append(bench.item(options=(), answer_form="short", **both, **shown))
            facets = {"skill": ("seeing", "thinking")[place % 2], "question_type": "colour"}
            answers = ("teal", "a teal valve")
            references.append(Reference(grader="exact", answers=answers, facets=facets, **both))
        models = {"weak": "weak", "lax": "lax"}
        made = run_study(bench, items, references, METHODS, ["exact_match", "f1"], models=models)
    for topic in ("questions", "published_core"):
        write_tables(topic, Run.open(made.folder), made.folder / "tables")
    return made


def rows(table, *columns):
    return table[list(columns)].to_numpy().tolist()


def test_each_loop_is_paired_with_its_own_actors_single_pass(outcome):
    expected = [
        ["actor", "critic", 75, 100],
        ["weak", "critic", 25, 50],
        ["weak", "lax", 25, 25],
        ["actor", "critic", 75, 100],
    ]
    assert rows(outcome["refinement"], "actor_model", "critic_model", "first", "score") == expected
    pairs = outcome["metric_pairs"].query("metric == 'exact_match'")
    assert rows(pairs, "actor_model", "critic_model", "first", "value") == expected
    cells = METRICS.displays["metric_pairs"].cells(outcome)
    assert rows(cells, "Actor", "Critic", "Exact match")[1] == ["weak", "critic", "25.0 → 50.0"]


def test_a_loop_is_compared_only_with_its_actors_arms_and_its_critic_alone(outcome):
    compared = outcome["refinement_contrasts"].groupby("method")["baseline_method"].agg(list)
    assert compared["refine"] == ["single_pass", "critic_alone"]
    assert compared["weak"] == ["brief-weak", "critic_alone"]
    assert compared["lax"] == ["brief-weak"]


def test_each_pair_of_models_has_its_fallback_rate(outcome):
    table = rows(outcome["refinement_endings"], "actor_model", "critic_model", "fallback_rate")
    assert table[:3] == [["actor", "critic", 0], ["weak", "critic", 50], ["weak", "lax", 0]]


def test_the_metrics_show_each_actors_single_pass_once(outcome):
    cells = METRICS.displays["metrics"].cells(outcome)
    first = cells[cells["Method"].str.contains("first|single")]
    assert rows(first, "Actor", "Critic", "Exact match") == [
        ["actor", "–", "75.0"],
        ["weak", "–", "25.0"],
    ]


def test_f1_is_split_by_category_and_skill(outcome):
    table = outcome["metric_categories"].query("method == 'weak' and category == 'a'")
    assert rows(table, "skill", "n", "first_micro_f1", "micro_f1", "macro_f1") == [
        ["all", 2, 50, 100, 100],
        ["seeing", 1, 100, 100, 100],
        ["thinking", 1, 0, 100, 100],
    ]


def test_time_is_split_by_category_and_adds_up_to_that_of_all_requests(outcome):
    results = [each for each in Run.open(outcome.folder).results() if each.method == "weak"]
    steps = [step for each in results if each.category == "b" for step in each.steps]
    table = outcome["refinement_times"].query("method == 'weak'").set_index("category")
    critics = sum(step.reply.seconds for step in steps if step.model == "critic")
    assert table["critic_seconds"]["b"] == pytest.approx(critics / 2)
    seconds = sum(step.reply.seconds for each in results for step in each.steps)
    assert table["total_minutes"]["all items"] == pytest.approx(seconds / 60)


def test_figures_name_arms_in_words_and_never_two_alike(outcome):
    names = arm_names(outcome)
    assert names["lax"] == "Refined: weak, critic lax"
    assert names["again"] == "Refined: actor, critic critic (again)"
    assert len(set(names.values())) == len(METHODS)


def test_the_questions_are_counted_once_however_many_methods_ask_them(outcome):
    columns = ("category", "images", "questions", "answers", "distinct_words", "rare_words")
    # is, the, valve, in, item and teal. In all, `is`, `in` and `item` are used four times.
    assert rows(outcome["question_counts"], *columns)[1:] == [
        ["b", 1, 2, 4, 6, 5],
        [questions.TOTAL, 2, 4, 8, 6, 3],
    ]
    words = outcome["question_words"].query("kind == 'content'")
    assert rows(words, "word", "uses") == [["valve", 12], ["teal", 8], ["item", 4]]
    assert rows(outcome["question_types"], "category", "skill", "questions")[0] == [
        "a",
        "seeing",
        1,
    ]


def test_this_run_stands_above_the_published_rows(outcome):
    table = outcome["published_core"]
    ours = table.query("source == 'this run' and actor_model == 'weak'")
    assert rows(ours.fillna(-1), "arm", "critic_model", "exact_match", "fallback_rate") == [
        ["single_pass", "", 25, -1],
        ["refine", "critic", 50, 50],
        ["refine", "lax", 25, 0],
        ["brief", "", 25, -1],
    ]
    theirs = table.query("source == 'published'")
    assert len(theirs) == len(printed("scores")) == 9 + 8 + 5 + 3
    assert rows(theirs.query("actor_model == 'GPT-5'"), "exact_match")[:2] == [[18.74], [12]]


def test_the_page_shows_the_questions_and_marks_what_is_published(outcome):
    published = section("published_core", outcome)
    assert "cannot be compared" in published.cautions[0]
    scores, skills, other, _ = (exhibit.table.rows for exhibit in published.exhibits)
    assert scores[-1][:5] == [
        "published, Table 8",
        "Refined",
        "GPT-5",
        "Qwen2.5-VL-7B-Instruct",
        "19.00",
    ]
    assert {row[0] for row in skills + other} == {"published"}
    assert len(section("questions", outcome).exhibits) == 3
    with draw.styled():
        words = draw.compose("question_words", outcome).findobj(draw.Text)
    assert {"valve", "12"} <= {each.get_text() for each in words}
