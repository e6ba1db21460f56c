import json
from collections import Counter

import pytest

from support.refiner import Plot, accept, playing, prompt_of, quoted, refiner, reject
from support.server import Raw, completion
from vst.methods.settings import Budgets, Extent
from vst.papers.core_vlm import METHODS
from vst.papers.core_vlm.settings import Refinement


@pytest.fixture
def refine(bench, server):
    """Run the loop on one open question. Return its attempt and the prompts that were sent."""

    def run(script, **options):
        server.script = playing({"1": script}) if isinstance(script, Plot) else script
        item = bench.item(options=(), answer_form="short")
        (attempt,) = bench.run("refine", [item], options=options)
        return attempt, [prompt_of(seen) for seen in server.requests]

    return run


def outcome(attempt):
    return attempt.reply.content, attempt.details["ending"], attempt.details["fallback"]


def test_an_answer_that_reaches_the_threshold_is_returned_at_once(refine):
    attempt, sent = refine(Plot("Answer: R1", {"R1": accept(0.8)}))
    assert outcome(attempt) == ("R1", "accepted", False)
    assert sent == ["actor", "critic"]


def test_the_actor_revises_with_the_critics_feedback(refine, server):
    attempt, sent = refine(Plot("R1", {"R1": reject(0.2, "R7"), "R2": accept()}, {"R1": "R2"}))
    assert outcome(attempt) == ("R2", "accepted", False)
    assert sent == ["actor", "critic", "revision", "critic"]
    assert "left edge" in server.requests[2].text and "R7" in server.requests[2].text
    assert all(len(seen.images) == 1 for seen in server.requests)


def test_the_score_and_not_the_verdict_meets_the_threshold(refine):
    plot = Plot("R1", {"R1": accept(0.9), "R2": accept(0.95)}, {"R1": "R2"})
    assert refine(plot, threshold=0.95)[0].reply.content == "R2"


def test_out_of_rounds_the_best_scored_wins_and_no_unscored_revision_is_paid_for(refine):
    critiques = {"R1": reject(0.2), "R2": reject(0.6), "R3": reject(0.4)}
    attempt, sent = refine(Plot("R1", critiques, {"R1": "R2", "R2": "R3"}))
    assert outcome(attempt) == ("R2", "out_of_rounds", False)
    assert sent == ["actor", "critic", *["revision", "critic"] * 2]


@pytest.mark.parametrize("score", [0.1, 0.3])
def test_a_revision_that_scores_no_better_falls_back_to_the_first_answer(refine, score):
    plot = Plot("R1", {"R1": reject(0.3), "R2": reject(score)}, {"R1": "R2"})
    assert outcome(refine(plot, rounds=1)[0]) == ("R1", "out_of_rounds", True)


@pytest.mark.parametrize(("revised", "epsilon"), [("Answer: R1", 0), ("R2", 1)])
def test_a_revision_within_epsilon_ends_the_loop_unscored(refine, revised, epsilon):
    attempt, sent = refine(Plot("R1", {"R1": reject(0.3)}, {"R1": revised}), epsilon=epsilon)
    assert outcome(attempt) == ("R1", "converged", False)
    assert sent == ["actor", "critic", "revision"]


@pytest.mark.parametrize(
    ("correction", "options", "is_fallback"),
    [
        ("R2", {}, True),  # the actor does not take it
        ("R2", {"rounds": 0}, True),
        ("R2", {"revised_by": "critic"}, True),  # the critic scores it lower
        ("r1.", {}, False),  # it corrects nothing
    ],
)
def test_a_fallback_is_a_discarded_correction(refine, correction, options, is_fallback):
    plot = Plot("R1", {"R1": reject(0.3, correction), "R2": reject(0.1)}, {"R1": "R1", "R2": "R2"})
    attempt, _ = refine(plot, **options)
    assert (attempt.reply.content, attempt.details["fallback"]) == ("R1", is_fallback)


def test_a_critique_in_json_leads_to_a_revision(refine, server):
    said = '```json\n{"verdict": "REJECT", "reason": "left edge", "correction": "R7"}\n```'
    attempt, _ = refine(Plot("R1", {"R1": said, "R7": '{"score": 0.9}'}, {"R1": "R7"}))
    assert outcome(attempt) == ("R7", "accepted", False)
    assert "left edge" in server.requests[2].text and "R7" in server.requests[2].text


def test_an_answer_that_comes_back_is_not_criticised_again(refine):
    plot = Plot("R1", {"R1": reject(0.1), "R2": reject(0.2)}, {"R1": "R2", "R2": "R1"})
    attempt, _ = refine(plot)
    assert [step.purpose for step in attempt.steps].count("critic") == 2
    assert outcome(attempt) == ("R2", "out_of_rounds", False)


def test_the_critics_correction_can_be_the_revision(refine):
    plot = Plot("R1", {"R1": reject(0.1, "R2"), "R2": accept()})
    attempt, sent = refine(plot, revised_by="critic")
    assert outcome(attempt) == ("R2", "accepted", False)
    assert sent == ["actor", "critic", "critic"]


def test_a_critic_that_must_revise_and_gives_no_correction_ends_the_loop(refine):
    attempt, _ = refine(Plot("R1", {"R1": reject(0.1)}), revised_by="critic")
    assert outcome(attempt) == ("R1", "no_correction", False)


def test_a_malformed_critique_leaves_the_first_answer_and_is_on_record(refine):
    attempt, sent = refine(Plot("R1", {"R1": "I would rather say R2."}))
    assert outcome(attempt) == ("R1", "malformed", False)
    assert attempt.details["candidates"][0]["score"] is None
    assert attempt.steps[1].wasted and "no verdict" in attempt.steps[1].details["malformed"]
    assert sent == ["actor", "critic"]


def test_a_revision_with_a_malformed_critique_cannot_beat_even_a_score_of_0(refine):
    plot = Plot("R1", {"R1": "Verdict: REJECT", "R2": "Score: 7"}, {"R1": "R2"})
    assert outcome(refine(plot)[0]) == ("R1", "malformed", True)


def test_self_consistency_revises_the_best_scored_of_its_samples(refine, server):
    answers = iter(["R1", "R2", "R1", "R2", "R3", "R4"])
    critiques = {"R1": reject(0.1), "R2": reject(0.5), "R3": accept(0.85), "R4": accept(0.95)}

    def script(seen):
        return critiques[quoted(seen)] if prompt_of(seen) == "critic" else next(answers)

    attempt, sent = refine(script, samples=3)
    assert outcome(attempt) == ("R4", "accepted", False)
    assert Counter(sent) == {"actor": 3, "revision": 3, "critic": 4}
    asked = [seen for seen in server.requests if prompt_of(seen) != "critic"]
    assert [seen.body["temperature"] for seen in asked] == [0, 0.7, 0.7] * 2
    assert len({seen.body["seed"] for seen in asked}) == 6
    assert {quoted(seen) for seen in asked[3:]} == {"R2"}


def test_keeping_any_sample_of_the_first_round_is_a_fallback(refine):
    answers = iter(["R1", "R2", "R3", "R4"])
    critiques = {"R1": reject(0.3), "R2": reject(0.5), "R3": reject(0.1), "R4": reject(0.1)}

    def script(seen):
        return critiques[quoted(seen)] if prompt_of(seen) == "critic" else next(answers)

    attempt, _ = refine(script, samples=2, rounds=1)
    assert outcome(attempt) == ("R2", "out_of_rounds", True)


def test_an_unfinished_answer_stays_unfinished(bench, server):
    server.script = playing({"1": Plot(completion("Answer: B", "length"), {"B": accept()})})
    items = [bench.item()]
    (result,) = bench.grade(items, bench.run("refine", items))
    assert (result.status, result.details["first_answer"]) == ("truncated", "")


@pytest.mark.parametrize("first", [reject(0.3), accept(0.7)])
def test_a_cut_revision_neither_beats_a_finished_answer_nor_ends_the_loop(refine, first):
    plot = Plot("R1", {"R1": first, "R2": accept()}, {"R1": completion("R2", "length")})
    attempt, _ = refine(plot, rounds=1)
    assert outcome(attempt) == ("R1", "out_of_rounds", True)


def test_a_finished_revision_beats_a_cut_first_answer_whatever_their_scores(refine):
    plot = Plot(completion("R1", "length"), {"R1": reject(0.4), "R2": reject(0.1)}, {"R1": "R2"})
    assert refine(plot, rounds=1)[0].reply.content == "R2"


def test_a_critic_that_cannot_be_reached_is_an_error_and_not_a_fallback(bench, server):
    server.script = playing({"1": Plot("B", {"B": Raw(500)})})
    (attempt,) = bench.run("refine", [bench.item()], {"allow_errors": True, "retries": 0})
    assert attempt.reply is None and "500" in attempt.error


def test_multiple_choice_is_refined_too(bench, server):
    server.script = refiner
    items = [bench.item()]
    (result,) = bench.grade(items, bench.run("refine", items), key="B")
    assert (result.details["candidates"][0]["answer"], result.parsed, result.score) == ("A", "B", 1)
    assert all("D. pancreas" in seen.text for seen in server.requests)


def test_each_models_first_answer_is_paid_for_once(bench, server):
    server.script = refiner
    models = {role: bench.model_job(name=role) for role in ("actor", "critic")}
    for method in ("refine", "single_pass", "critic_alone", "swapped"):
        bench.run(method, [bench.item()], models={r: models[r] for r in METHODS[method].asks})
    sent = Counter((seen.body["model"], prompt_of(seen)) for seen in server.requests)
    each = {"actor": 1, "revision": 1, "critic": 2}
    assert sent == {(model, prompt): n for model in models for prompt, n in each.items()}


@pytest.mark.parametrize("revision", ["actor", "critic"])
def test_the_most_calls_that_are_announced_are_made_and_no_more(refine, revision):
    numbers = iter(range(100))

    def script(seen):
        return (
            reject(0.1, f"C{next(numbers)}") if prompt_of(seen) == "critic" else f"R{next(numbers)}"
        )

    options = {"rounds": 2, "samples": 2, "revised_by": revision}
    _, sent = refine(script, **options)
    announced = METHODS["refine"].count_calls(Extent(1, 1, 1), Budgets(), Refinement(**options))
    assert sent.count("critic") == announced["critic"][1]
    assert len(sent) - sent.count("critic") == announced["actor"][1]


@pytest.mark.parametrize(
    ("method", "form", "said", "answer"),
    [
        ("single_pass", "short", "**Answer:** 12", "12"),
        ("single_pass", "short", "**Answer: 12**", "12"),
        ("single_pass", "short", "<think>Answer: 3</think>12", "12"),
        ("single_pass", "free", "Question: why?\nAnswer: so.", "Question: why?\nAnswer: so."),
        ("brief", "short", "12", "12"),
        ("chain_of_thought", "short", "Answer: 3\nNo, 3 times 4. Final answer: 12", "12"),
        ("chain_of_thought", "free", "I plan.\nAnswer:\nOne.\nTwo.", "One.\nTwo."),
    ],
)
def test_only_what_follows_our_cue_is_the_answer(bench, server, method, form, said, answer):
    server.script = lambda seen: said
    (attempt,) = bench.run(method, [bench.item(options=(), answer_form=form)])
    assert attempt.details["answer"] == attempt.reply.content == answer


def test_a_benchmarks_budget_limits_answers_but_not_critiques_or_reasoning(bench, server):
    server.script = refiner
    for method in ("refine", "chain_of_thought"):
        bench.run(method, [bench.item(max_tokens=8)], {"max_tokens": 99})
    budgets = {prompt_of(seen): seen.budget for seen in server.requests}
    assert budgets == {"actor": 8, "revision": 8, "critic": 99, "stepwise": 99}


def test_a_models_special_tokens_do_not_reach_the_other(refine, server):
    said = "<image> <|im_end|>"
    refine(lambda seen: reject(0.1, said) if prompt_of(seen) == "critic" else said)
    sent = json.dumps([seen.text for seen in server.requests])
    assert len(server.requests) == 3 and "<image>" not in sent and "<|" not in sent
