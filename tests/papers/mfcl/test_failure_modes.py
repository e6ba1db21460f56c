"""The one item shows “Bormizen Hotel” and “VACANCIES”, and asks in which town this hotel stands."""

import json

import pytest

from support.looking_up import Lookup, in_turn
from support.searcher import Searcher, answer
from support.server import completion
from vst.papers.mfcl.failure_modes import label

GOOD = 'search(image_text="Bormizen Hotel", visual_features="purple cross")'
WRONG = answer("Fenbury")


def labels(result):
    return {each.by: each for each in result.labels if each.kind == "failure_modes"}


def ask(words):
    return f"search(keywords={words!r})"


@pytest.mark.parametrize(
    ("replies", "modes"),
    [
        ([answer("I do not know")], ["no_search_refuses"]),
        (["I'm sorry, I can't identify places."], ["no_search_refuses"]),
        (["Which hotel do you mean?"], ["no_search_asks_back"]),
        ([answer("I do not know", "Please tell me its name.")], ["no_search_asks_back"]),
        ([WRONG], ["no_search_guesses"]),
        ([answer("Paris", "The sign says Hotel, so it is in Paris.")], ["no_search_guesses"]),
        (
            [ask("town where hotels stand"), ask("hotel town"), WRONG],
            ["over_reliance_on_query_text"],
        ),
        ([ask("building in this image"), WRONG], ["tool_assumed_to_see"]),
        ([ask("season in image"), WRONG], ["tool_assumed_to_see"]),  # from the paper's A.3
        ([GOOD, answer("Bormizen")], ["ocr_collapse"]),
        ([answer("Vacancies")], ["no_search_guesses", "ocr_collapse"]),
        (['search(image_text="Lorimer Inn")', answer("Lorimer")], ["ocr_collapse"]),
        ([GOOD, answer("Lorimer", "The sign reads 'Lorimer'.")], ["ocr_collapse"]),
        ([GOOD, WRONG], []),
        ([GOOD, answer("Eiffel Tower", "The image shows the Eiffel Tower at night.")], []),
        ([ask("hotel town"), GOOD, WRONG], []),
        ([ask("Bormizen Hotel photo gallery"), answer("I do not know")], []),
        (["search(Bormizen Hotel)", WRONG], []),
        ([completion("Let me think", "length")], []),
    ],
)
def test_a_rule_finds_its_mode_and_no_other(bench, replies, modes):
    (result,) = Lookup(bench).results(in_turn(*replies))
    assert {by: list(label.values) for by, label in labels(result).items()} == {"rule": modes}


def test_a_good_trace_has_no_mode_and_costs_the_judge_nothing(bench):
    (result,) = Lookup(bench).results(Searcher(1), judge=lambda seen: "unasked")
    assert (result.score, labels(result), result.remarks[0].replies) == (1, {}, ())


def test_the_judge_sees_image_trace_and_worked_solution(bench, server):
    opinion = json.dumps({"reason": "It misread.", "modes": ["First-hop bias", "myopia"]})
    (result,) = Lookup(bench).results(in_turn(GOOD, WRONG), lambda seen: f"```\n{opinion}\n```")
    judged = labels(result)["judge"]
    assert (judged.values, judged.reason) == (("myopia", "first_hop_bias"), "It misread.")
    seen = server.requests[-1]
    assert len(seen.images) == 1
    assert all(words in seen.text for words in (f"> {GOOD}", "> 1. Bormizen", result.trace[0]))


def test_a_guided_model_is_not_blamed_for_our_query(bench):
    opinion = json.dumps({"modes": ["poor_keyword_selection", "over_reliance_on_query_text"]})

    def script(seen):
        return WRONG if "Search results" in seen.text else "In this image: hotel"

    (result,) = Lookup(bench).results(script, lambda seen: opinion, mode="guided")
    assert [label.values for label in labels(result).values()] == [(), ()]


def test_without_a_search_there_is_first_hop_bias_but_not_in_a_record_of_0_1_0(bench):
    opinion = json.dumps({"modes": ["poor_keyword_selection", "first_hop_bias"]})
    lookup = Lookup(bench)
    (result,) = lookup.results(in_turn(WRONG), lambda seen: opinion)
    assert labels(result)["judge"].values == ("first_hop_bias",)
    earlier = result.model_copy(update={"details": {}})
    _, judged = label(earlier, "search", result.remarks[0].replies, None, lookup.references[0])
    assert (judged.valid, judged.values) == (True, ())


def test_the_judge_sees_how_a_long_reply_begins_and_ends(bench, server):
    reply = f"<think>It is Fenbury. {' '.join(map(str, range(1500)))} No, Felmouth.</think>{WRONG}"
    Lookup(bench).results(in_turn(reply), lambda seen: '{"modes": []}')
    told = server.requests[-1].text
    assert all(words in told for words in ("It is Fenbury.", "No, Felmouth.", WRONG))
    assert " 750 " not in told


@pytest.mark.parametrize("words", ["Myopia, I think.", '{"modes": ["laziness"]}', '{"modes": 3}'])
def test_a_useless_judge_is_asked_again_and_then_counted_as_invalid(bench, words):
    (result,) = Lookup(bench).results(in_turn(GOOD, WRONG), lambda seen: words)
    assert len(result.remarks[0].replies) == 2
    assert (labels(result)["judge"].valid, result.status, result.score) == (False, "ok", 0)


@pytest.mark.parametrize(
    ("first", "course"), [("search()", "straight"), (ask("zzyzx"), "cyclic"), (GOOD, "cyclic")]
)
def test_only_a_search_that_was_carried_out_counts_as_a_search(bench, first, course):
    (result,) = Lookup(bench).results(in_turn(first, GOOD, WRONG))
    assert [label.values for label in result.labels if label.kind == "course"] == [(course,)]
