"""From scripted dialogues to tables. A call takes 110 tokens."""

import json

import pytest

from support.bench import Bench
from support.refined import TOPICS, run_study
from support.refiner import NO_FAULTS, Plot, accept, playing, prompt_of, quoted, reject
from support.server import Raw, completion, scripted
from vst.papers.core_vlm.metrics.report import CONTENTS as METRICS
from vst.papers.core_vlm.report import CONTENTS as REFINEMENT
from vst.papers.vision_stripping import profile
from vst.records import Reference
from vst.report.figures import draw
from vst.results import topics
from vst.results.run import Run

REFERENCES = ("teal", "a zebra-striped valve")
SENTENCE = "The valve is teal"
PLOTS = {
    "kept": Plot("teal", {"teal": accept()}),
    "soon": Plot("red", {"red": reject(0.1), "teal": accept()}, {"red": "teal"}),
    "late": Plot(
        "red",
        {"red": reject(0.1), "blue": reject(0.2), "teal": accept()},
        {"red": "blue", "blue": "teal"},
    ),
    "spoiled": Plot("teal", {"teal": reject(0.1), "red": accept()}, {"teal": "red"}),
    "trimmed": Plot(SENTENCE, {SENTENCE: reject(0.5), "teal": accept()}, {SENTENCE: "teal"}),
    "lost": Plot("red", {"red": reject(0.4), "teal": reject(0.3)}, {"red": "teal", "teal": "teal"}),
    "garbled": Plot("red", {"red": "Hmm."}),
    "missed": Plot("red", {"red": accept()}),
    "failed": Plot("teal", {"teal": Raw(400)}),
}


def script(seen):
    prompt = prompt_of(seen)
    if prompt == "judge":
        replies = {"red": NO_FAULTS.replace("Hallucinated: no", "Hallucinated: yes")}
        return (replies | {SENTENCE: "It is fine."}).get(quoted(seen), NO_FAULTS)
    if prompt == "actor" and seen.body["model"] == "critic":
        return "teal"
    return playing(PLOTS)(seen)


def questions(bench, ids, grader="exact"):
    items = [
        bench.item(
            id,
            options=(),
            answer_form="short",
            images=(bench.picture((place, 0, 0)),),
            category="early" if place < 3 else "later",
        )
        for place, id in enumerate(ids)
    ]
    fields = {"grader": grader, "answers": REFERENCES, "facets": {"skill": "seeing"}}
    return items, [
        Reference(benchmark="organs", id=i.id, question=i.question, **fields) for i in items
    ]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with scripted(script) as server:
        bench = Bench(tmp_path_factory.mktemp("refined"), server)
        methods = ["single_pass", "refine", "brief", "chain_of_thought", "critic_alone"]
        asked = ["exact_match", "bleu", "rouge_l", "f1"]
        return run_study(bench, *questions(bench, PLOTS), methods, asked, True), server.requests


@pytest.fixture
def outcome(study):
    return study[0]


def cells(table, *columns, **where):
    for name, value in where.items():
        table = table[table[name] == value]
    (row,) = table[list(columns)].to_numpy().tolist()
    return pytest.approx(row)


def test_no_request_to_an_actor_or_a_critic_holds_the_reference(study):
    holds = {(seen.body["model"], "zebra" in json.dumps(seen.body)) for seen in study[1]}
    assert holds == {("actor", False), ("critic", False), ("judge", True)}


def test_the_gain_is_over_the_first_answers_of_the_items_without_an_error(outcome):
    table = outcome["refinement"]
    assert cells(table, "n", "first", "score", "difference", "p") == [8, 37.5, 50, 12.5, 1]
    assert cells(table, "first_words", "words") == [11 / 8, 1]
    assert cells(outcome["refinement_arms"], "n", "score", method="single_pass") == [8, 37.5]


def test_corrections_are_counted_apart_from_harm_and_trimming(outcome):
    columns = ("changed", "gained", "lost", "reworded", "discarded", "oracle")
    assert cells(outcome["refinement_flips"], *columns) == [4, 2, 1, 1, 2, 75]


def test_each_number_of_rounds_has_its_score_and_its_tokens(outcome):
    table = outcome["refinement_rounds"]
    assert list(table["score"]) == [37.5, 37.5, 37.5, 50]
    # Five items go into round 1. In round 2 `late` takes two calls, and `lost` converges in one.
    assert list(table["total_tokens"]) == [110 * calls / 8 for calls in (8, 16, 26, 29)]


def test_fewer_rounds_give_what_the_longer_run_says_of_them(outcome, bench, server):
    server.script = script
    shorter = run_study(bench, *questions(bench, PLOTS), [{"method": "refine", "rounds": 1}])
    (real,) = shorter["refinement_arms"][["score", "total_tokens"]].to_numpy().tolist()
    assert cells(outcome["refinement_rounds"], "score", "total_tokens", rounds=1) == real


def test_endings_fallbacks_and_malformed_critiques_are_counted(outcome):
    columns = ("accepted", "converged", "malformed", "revised", "fallback_rate")
    assert cells(outcome["refinement_endings"], *columns) == [6, 1, 1, 5, 12.5]
    columns = ("critiques", "malformed", "right_accepted_rate", "wrong_accepted_rate")
    assert cells(outcome["refinement_critics"], *columns) == [14, 1, 100 / 3, 25]
    costs = outcome["refinement_costs"]
    assert cells(costs, "actor_calls", "critic_calls", method="refine") == [15 / 8, 14 / 8]
    assert "1 of the critic's 14 replies" in REFINEMENT.cautions(outcome)[0]


def test_a_score_against_its_verdict_decides_and_is_counted_with_a_warning(bench, server):
    plots = {"sure": Plot("Answer: red!", {"red!": reject(1)}), "kept": PLOTS["kept"]}
    server.script = playing(plots)
    outcome = run_study(bench, *questions(bench, plots), ["refine", "single_pass"])
    assert cells(outcome["refinement_critics"], "contradictory", "wrong_accepted_rate") == [1, 100]
    assert "against the verdict in 1 of the critic's 2 replies" in REFINEMENT.cautions(outcome)[0]
    assert list(outcome["refinement_arms"]["words"]) == [1, 1]  # the cue is no word


def test_refinement_is_compared_with_each_arm(outcome):
    table = outcome["refinement_contrasts"].set_index("baseline_method")["difference"]
    assert dict(table) == {
        "single_pass": 12.5,
        "brief": 12.5,
        "chain_of_thought": 12.5,
        "critic_alone": -50,
    }


def test_a_reference_is_named_by_the_models_that_it_asked(outcome):
    run = Run.open(outcome.folder)
    direct = run.manifest.model_copy(update={"direct": ["refine", "brief", "critic_alone"]})
    table = profile.tabulate(Run(run.scores, direct, run.folder))["references"]
    assert list(table["model"]) == ["actor + critic", "actor", "critic"]


def test_scores_are_grouped_by_category_and_facet(outcome):
    table = outcome["refinement_groups"].query("method == 'refine'")
    assert cells(table, "n", "score", "difference", group="early") == [3, 100, 200 / 3]
    assert cells(table, "n", "score", facet="skill") == [8, 50]


def test_a_judges_unusable_reply_is_counted_and_left_out_of_the_rates(outcome):
    columns = ("valid", "invalid", "hallucinated_rate", "irrelevant_rate")
    assert cells(outcome["answer_faults"], *columns, method="single_pass") == [7, 1, 500 / 7, 0]


def test_there_is_an_example_of_each_kind(outcome):
    assert dict(outcome["refinement_examples"].set_index("kind")["id"]) == {
        "corrected": "late",
        "spoiled": "spoiled",
        "only shortened": "trimmed",
        "fell back": "lost",
        "wrongly accepted": "missed",
    }


def test_text_metrics_cover_first_and_final_answers(outcome):
    table = outcome["metrics"].query("method == 'refine'").set_index(["answers", "metric"])["value"]
    # Of 11 first words, 4 are in a reference: teal thrice, and valve.
    assert table["first", "bleu1"] == pytest.approx(100 * 4 / 11)
    assert table["first", "macro_f1"] == pytest.approx(100 * (2 + 2 / 5) / 8)
    assert table["first", "micro_f1"] == pytest.approx(100 * 2 * 3 / (11 + 8))
    gains = outcome["metric_gains"].query("baseline_answers == 'first'")
    assert cells(gains, "difference", metric="exact_match") == [25]
    assert "sacrebleu" in outcome["metrics"].query("metric == 'bleu4'")["settings"].iloc[0]


def test_the_finding_does_not_call_a_small_gain_clear(outcome):
    (finding,) = REFINEMENT.findings(outcome)
    assert (
        "37.5 to 50.0: no clear change" in finding and "corrects 2 answers and spoils 1" in finding
    )


def test_a_clear_gain_names_the_arm_that_does_as_well(bench, server):
    plots = dict.fromkeys(map(str, range(10)), PLOTS["soon"])
    server.script = lambda seen: "teal" if prompt_of(seen) == "brief" else playing(plots)(seen)
    outcome = run_study(bench, *questions(bench, plots), ["refine", "brief"], ["f1"])
    assert REFINEMENT.findings(outcome)[0].endswith("It is not shown to do better than brief.")
    assert "Micro F1 by +100.0" in METRICS.findings(outcome)[0]


def test_under_a_judged_grader_a_first_answer_without_a_verdict_is_unknown(bench, server):
    plots = {"soon": PLOTS["soon"], "spoiled": PLOTS["spoiled"], "trimmed": PLOTS["trimmed"]}

    def judged(seen):
        if seen.body["model"] != "judge":
            return playing(plots)(seen)
        verdicts = {"teal": "Verdict: correct", "red": "Verdict: incorrect"}
        return NO_FAULTS if prompt_of(seen) else verdicts.get(quoted(seen), "Who can say?")

    server.script = judged
    outcome = run_study(bench, *questions(bench, plots, "judge"), ["refine"], judged=True)
    assert cells(outcome["refinement"], "n", "ungraded", "first") == [2, 1, 50]
    assert cells(outcome["refinement_flips"], "gained", "lost") == [1, 1]
    assert "no grade to the first answer of 1 item" in REFINEMENT.cautions(outcome)[0]


def show(outcome):
    """Return all the text of the tables and the figures."""
    shown = [
        display.cells(outcome).to_string()
        for topic in (REFINEMENT, METRICS)
        for display in topic.displays.values()
    ]
    with draw.styled():
        for name in (name for topic in TOPICS for name in topics.all_topics()[topic].figures):
            figure = draw.compose(name, outcome)
            shown += [each.get_text() for each in figure.findobj(draw.Text)]
    sentences = [f(outcome) for m in (REFINEMENT, METRICS) for f in (m.findings, m.cautions)]
    return "\n".join([*shown, *map(str, sentences)])


def test_every_table_and_figure_is_shown(outcome):
    shown = show(outcome)
    assert "Refined: actor, critic critic" in shown.replace("\n", " ") and "+12.5" in shown
    assert "nan" not in shown.split() and "Image not shown" not in shown


def test_a_run_with_no_loop_no_counts_and_no_open_question_says_what_it_lacks(bench, server):
    server.script = lambda seen: completion("B", usage=False)
    items = [bench.item()]
    shown = show(run_study(bench, items, bench.references(items), ["brief"], ["bleu"]))
    assert "No refinement" in shown and "no text metrics for organs" in shown
