"""Each case is the first item of 40. The models are right on the others."""

from math import log

import pytest

from support.guessers import Tries, asked, audited, choice

OTHERS = 39


def suspects(*said):
    runs = [Tries(model, evidence, [answer, *"A" * OTHERS]) for model, evidence, answer in said]
    return audited([choice("A")] * (1 + OTHERS), runs)["label_errors"]


def test_the_strength_is_the_log_odds_of_the_voters():
    (row,) = suspects(("a", "sighted", "C"), ("b", "caption", "C")).itertuples()
    assert (row.id, row.answer_text, row.parsed_text, row.paths) == (
        "0000",
        "option a",
        "option c",
        2,
    )
    assert row.accuracy == pytest.approx(100 * 40 / 42)
    # Each is right on 39 of 40, which is taken as 40 to 2, and a wrong answer is C once in three.
    assert row.strength == pytest.approx(2 * log(20 * 3))


@pytest.mark.parametrize(
    ("others", "is_suspect"),
    [
        ([], False),
        ([("a", "sighted", "C")], False),
        ([("b", "blind", "C"), ("c", "blind", "C")], False),
        ([("b", "sighted", "D")], False),
        ([("b", "sighted", "C"), ("c", "blind", "A"), ("d", "blind", "A")], True),
        ([("b", "sighted", "C"), ("c", "sighted", "")], True),
        ([("b", "sighted", "C"), ("c", "sighted", "A")], False),
        ([("b", "sighted", "C"), ("c", "sighted", 1.0)], False),
        ([*((model, "sighted", "C") for model in "bcde"), ("f", "sighted", "A")], True),
    ],
)
def test_it_takes_two_voters_that_had_the_content_and_next_to_none_for_the_key(others, is_suspect):
    assert len(suspects(("a", "sighted", "C"), *others)) == is_suspect


def test_more_agreement_comes_first():
    runs = [
        Tries(model, "sighted", [first, "B", *"A" * 20])
        for model, first in zip("abc", ["B", "B", ""], strict=True)
    ]
    assert list(audited([choice("A")] * 22, runs)["label_errors"]["id"]) == ["0001", "0000"]


def test_a_favourite_answer_to_open_questions_is_no_agreement():
    keys = [str(number) for number in range(10, 50)]
    runs = [
        Tries(model, "sighted", [same, *["2"] * 19, *keys[20:]])
        for model, same in (("a", "7"), ("b", "7.0"))
    ]
    assert list(audited(list(map(asked, keys)), runs)["label_errors"]["id"]) == ["0000"]


def test_a_model_that_repeats_its_blind_answer_is_one_voter():
    own = [("a", "ocr", "C"), ("a", "caption", "C"), ("a", "sighted", "C")]
    assert len(suspects(*own, ("a", "blind", "D"))) == 1
    assert suspects(*own, ("a", "blind", "C")).empty
    (row,) = suspects(*own, ("a", "blind", "C"), ("b", "sighted", "C")).itertuples()
    assert (row.paths, row.strength) == (4, pytest.approx(2 * log(20 * 3)))


def test_a_model_is_one_voter_under_any_settings():
    said = [("a (reasoner)", evidence, "C") for evidence in ("blind", "ocr", "caption")]
    assert suspects(*said, ("a (vlm)", "sighted", "C")).empty
    assert len(suspects(*said, ("b (vlm)", "sighted", "C"))) == 1


def test_a_guesser_does_not_confirm_the_mistake_of_a_good_model():
    runs = [Tries("a", "sighted", ["C", *"A" * OTHERS]), Tries("b", "ocr", [*"CABD" * 10])]
    assert audited([choice("A")] * (1 + OTHERS), runs)["label_errors"].empty
