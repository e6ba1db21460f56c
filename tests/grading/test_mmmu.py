from collections import Counter

import pytest

METALS = ("tin", "iron", "gold", "lead")


@pytest.mark.parametrize("grader", ["mmmu", "mmmu_pro"])
def test_official_letters_and_totals_are_reproduced(graded, vectors, totals, grader):
    right, guessed, rows = Counter(), Counter(), Counter()
    for row in vectors(grader):
        is_open = row["question_type"] != "multiple-choice"
        options = () if is_open else tuple(map(str, row["options"]))
        grade = graded(grader, row["answer"], row["response"], options=options)
        run = f"{row['setting']}_{row['prompt']}" if "setting" in row else row["model"]
        rows[run] += 1
        if row["official_guessed"]:
            assert grade.official_parsed is None, row["id"]
            guessed[run] += 1
            continue
        assert set(grade.official_parsed) == set(row["official_parsed"]), row["id"]
        assert grade.official_score == row["official_correct"], row["id"]
        right[run] += grade.official_score
    whole_runs = {run: total for run, total in totals[grader].items() if total["n"] == rows[run]}
    assert len(whole_runs) == 2
    for run, total in whole_runs.items():
        assert (right[run], guessed[run]) == (total["correct_without_guesses"], total["guessed"])


@pytest.mark.parametrize("grader", ["mmmu", "mmmu_pro"])
def test_only_the_official_score_credits_a_guess_and_at_its_expected_value(graded, grader):
    grade = graded(grader, "B", "no clue", options=METALS)
    assert (grade.status, grade.score) == ("unparsed", 0)
    assert (grade.official_parsed, grade.official_score) == (None, 1 / 4)


def test_an_article_is_a_choice_only_officially(graded):
    grade = graded("mmmu", "C", "A bar of gold", options=METALS)
    assert (grade.parsed, grade.official_parsed) == ("C", "A")


def test_nested_options_count_as_one_only_officially(graded):
    grade = graded(
        "mmmu_pro", "B", "Answer: B", options=["tin", "iron"], details={"options_nested": True}
    )
    assert (grade.score, grade.official_score) == (1, 0)


@pytest.mark.parametrize(
    ("accepted", "reply", "score", "official"),
    [
        ("12", "12", 1, 1),
        ("12", "A", 0, 0),
        ("12", "12.3", 0, 0),
        ("1.414", "The ratio is 1.41", 1, 1),
        ("12", "It is 10, 11 or 12", 0, 1),
        ("0.001", "0", 0, 1),
        ("1/64", "\\boxed{\\frac{1}{64}}", 1, 0),
        ("Tampa", "The city is Tampa, in Florida.", 1, 1),
        ("Tampa", "It is not Tampa.", 0, 1),
        ("ion", "a reaction", 0, 1),
        ("B", "Step b", 1, 1),
        ("A", "A bond that we cannot see", 0, 1),
    ],
)
def test_an_item_without_options_is_open(graded, accepted, reply, score, official):
    grade = graded("mmmu", accepted, reply)
    assert (grade.score, grade.official_score) == (score, official)
