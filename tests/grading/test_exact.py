import pytest


@pytest.mark.parametrize(
    ("accepted", "reply", "score"),
    [
        ("007", "Answer: **007**.", 1),
        ("007", "7", 0),
        ("7", "007", 0),
        ("7", "7.1", 0),
        ("7", "-7", 0),
        ("New  York", "new york", 1),
        ("Straße", "STRASSE", 1),
        ("KX-41", 'The code is "KX-41".', 1),
        ("KX-41", "The sign reads KX-41", 1),
        ("KX-41", "KX-41 or KX-47", 0),
        ("KX-41", "KX-410", 0),
        ("None", "None", 1),
        ("N/A", "Answer: N/A", 1),
        ("no", "notice", 0),
        ("C++", "C", 0),
        ("10²", "102", 0),
        (["grey", "gray"], "Gray.", 1),
    ],
)
def test_only_an_accepted_text_is_right(graded, accepted, reply, score):
    grade = graded("exact", accepted, reply)
    assert (grade.status, grade.score, grade.official_score) == ("ok", score, score)


@pytest.mark.parametrize("reply", ["", "I don't know.", "Answer: unknown"])
def test_a_refusal_is_unparsed(graded, reply):
    assert graded("exact", "KX-41", reply).status == "unparsed"
