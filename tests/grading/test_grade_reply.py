import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vst.errors import UserError
from vst.grading import LONGEST_ANSWER, grade_reply
from vst.records import Reference, Reply

PIECES = [
    *"AB107()[]*\n.,:/-= {}$%\"'e\\",
    "Answer",
    "yes",
    "\\boxed{",
    "\\frac{1}{0}",
    "wait",
    "是",
]


def test_an_overlong_reply_is_refused_by_its_item(graded):
    with pytest.raises(UserError, match=r"trial, item 7: .* 200,001 characters.*max_tokens"):
        graded("exact", "x", "x" * (LONGEST_ANSWER + 1))


def test_thinking_does_not_count_towards_the_limit(graded):
    assert graded("exact", "x", f"<think>{'y' * LONGEST_ANSWER}</think>x").score == 1


def test_no_letter_is_taken_from_an_unfinished_reply():
    reference = Reference(benchmark="b", id="1", grader="mmmu", options=("x", "y"), answers=("A",))
    grade = grade_reply(reference, Reply(content="It may be (A), or", finish_reason="length"))
    assert (grade.status, grade.parsed, grade.score) == ("truncated", None, 0)
    assert grade.official_score == 1


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join).filter(str.strip))
def test_any_text_is_right_against_itself_and_gradable_against_others(graded, text):
    for grader in ("exact", "relaxed", "mmmu"):
        assert graded(grader, text, text).score == 1
        assert graded(grader, ["93", "[x, y]", "Q"], text).score == 0
        assert graded(grader, text, "zebra").score == 0
    assert graded("mmmu_pro", "C", text, options=(text, "x", "zebra")).score == 0
