import pytest


def test_the_official_score_is_chartqa_s(graded, vectors):
    for row in vectors("chartqa"):
        grade = graded("relaxed", row["answer"], row["response"])
        assert grade.official_score == row["official_correct"], row["id"]


@pytest.mark.parametrize(
    ("accepted", "reply"),
    [
        *(("100", reply) for reply in ("95", "105", "100.", "**100**", " Answer: 100", "$100")),
        *(("12", reply) for reply in ("\\boxed{12}", "twelve", "12 kg", "12kg", "12%", "~12")),
        ("12", "The value is 12."),
        ("12", "In 2019, there were 12 cases."),
        ("12", "The difference between 2015 and 2016 is 12."),
        ("12", "20 - 8 = 12"),
        ("12", "12 (in 2019)"),
        ("12", "The answer is 12 because 20 - 8 leaves that."),
        ("12", "Spain has 20. Italy has 8.\n\n12"),
        ("12", "Spain has 20. Italy has 8. So the gap is 12."),
        ("12", "Spain has 20 and Italy 8. The gap is **12**."),
        ("12", "12\nSpain has 20 and Italy has 8."),
        ("12", "Answer: 20\nAnswer: 12"),
        ("12", "Answer: 20. Wait, it is 12."),
        ("12", '{"answer": 12, "from": "20 - 8"}'),
        ("12", '{"answer": "12", "from": "20 - 8"}'),
        ("12", "<answer>12</answer>"),
        ("12", "**Final Answer:**\n\\[\n\\boxed{12}\n\\]"),
        ("12", "I cannot read it exactly, but it is about 12."),
        ("12", "Answer: 12\nHowever, it is approximate."),
        ("12", "Answer: 12. Actually, it is 5% of the total."),
        ("1", "1.05"),
        ("2.5", "2.5."),
        ("-10", "−10"),
        ("25111", "25,111"),
        ("25,111", "25111"),
        ("62", "62 percent"),
        ("0.62", "62%"),
        ("62%", "62"),
        ("0", "0.0"),
        ("0.5", "\\boxed{\\frac{1}{2}}"),
        ("3.2", "3.2 million"),
        ("3200000", "3.2 million"),
        ("2014", "In 2014."),
        ("2014", "The peak of 35 was in 2014."),
        ("Yes", "Yes."),
        ("Yes", "Yes, 20 is more than 8."),
        ("No", "False"),
        ("Italy", '"italy"'),
        ("Italy", "The largest is Italy."),
        ("Italy", "Italy has the largest share."),
        ("Italy", "Answer: Italy (35%)"),
        ("U.S.", "The U.S."),
        ("Don't know", "Answer: Don't know"),
        ("18-29", "18–29"),
        ("[2014, 2016]", "2016 and 2014"),
        ("[Oslo, Bern]", "['Bern', 'Oslo']"),
        ("[10, 20]", "10.2, 20"),
    ],
)
def test_a_right_answer_is_right_however_it_is_dressed(graded, accepted, reply):
    grade = graded("relaxed", accepted, reply)
    assert (grade.status, grade.score) == ("ok", 1)


@pytest.mark.parametrize(
    ("accepted", "reply"),
    [
        *(("100", reply) for reply in ("105.2", "94.9", "-100", "1000", "1", "100/3")),
        ("12", "Answer: 12\nAnswer: 20"),
        ("12", "12 + 8 = 20"),
        ("0", "0.001"),
        ("1", "Image 1 shows a bar chart."),
        ("2019", "The chart has no data for 2019."),
        ("1.5", "1,5"),
        ("3 million", "3 billion"),
        ("2005/06", "2005"),
        ("No", "There is a notice."),
        ("Yes", "Yes or no"),
        ("Italy", "Spain is ahead of Italy."),
        ("Italy", "Italy is not the largest."),
        ("Italy", "Italy or Spain"),
        ("Italy", "Italy, Spain"),
        ("Italy", "Italy\nSpain"),
        ("Italy", "Italy is second and Spain is first."),
        ("Korea", "North Korea"),
        ("[10, 20]", "20, 10"),
        ("[Oslo, Bern]", "Oslo, Bern, Rome"),
    ],
)
def test_a_wrong_answer_is_wrong_though_it_holds_the_right_one(graded, accepted, reply):
    assert graded("relaxed", accepted, reply).score == 0


@pytest.mark.parametrize(
    "reply",
    [
        *(
            "",
            "N/A",
            "I cannot tell from 12 pixels.",
            "Unanswerable",
            "12 or 20",
            "12, 20",
            "12-20",
        ),
        *("12\n20", "Between 12 and 20", "It is not 12.", "More than 12", "12 (or 20)"),
        "Spain is 20 and Italy is 12.",
        "Spain has 20 and Italy is 12.",
        "Spain = 20, Italy = 12",
        "Answer: 12. Sorry, that is wrong.",
    ],
)
def test_no_number_is_picked_from_several_or_from_a_refusal(graded, reply):
    grade = graded("relaxed", "12", reply)
    assert (grade.status, grade.parsed, grade.score) == ("unparsed", None, 0)


@pytest.mark.parametrize(
    ("question", "score"), [("", 0), ("In which year was the peak?", 0), ("How many died?", 1)]
)
def test_another_year_is_flagged_and_right_only_as_an_amount(graded, question, score):
    grade = graded("relaxed", "2010", "2008", question=question)
    assert (grade.score, grade.official_score) == (score, 1)
    assert grade.flags == ("year_within_tolerance",)


@pytest.mark.parametrize(
    ("accepted", "reply"),
    [
        *[("2", reply) for reply in (r"2\sqrt{3}", r"$2\pi$", "2^10", "2√2", "two hundred")],
        ("10", "10^3"),
        ("3", "10^-3"),
        ("1", "one third"),
        ("50", "Under 50"),
        ("65+", "66"),
        ("19", "COVID-19"),
    ],
)
def test_a_number_within_a_larger_expression_is_not_its_value(graded, accepted, reply):
    assert graded("relaxed", accepted, reply).score == 0


@pytest.mark.parametrize(
    ("accepted", "reply", "score"),
    [
        ("12,5", "12.5", 1),
        ("200", "two hundred", 1),
        ("B", "(B)", 1),
        ("B", "B. dog", 1),
        ("B", "(B) or (C)", 0),
    ],
)
def test_decimal_commas_and_letters_of_options_within_the_question(graded, accepted, reply, score):
    assert graded("relaxed", accepted, reply).score == score
