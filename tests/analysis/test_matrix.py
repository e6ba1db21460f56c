import numpy as np
import pandas as pd
import pytest

from support.scores import scores
from vst.analysis.intervals import score_interval
from vst.analysis.matrix import matrix
from vst.analysis.ocrbench_v2 import ocrbench_v2
from vst.analysis.tokens import tokens


@pytest.mark.parametrize(
    ("right", "n", "low", "high"),
    [(21, 100, 14.17, 29.98), (0, 100, 0.0, 3.70), (277, 500, 51.02, 59.70)],
)
def test_intervals_are_wilson_s_as_in_the_paper(right, n, low, high):
    (row,) = matrix(scores({"P0": [1] * right + [0] * (n - right)})).itertuples()
    assert (row.n, row.score, row.low, row.high) == pytest.approx(
        (n, 100 * right / n, low, high), abs=0.006
    )


def test_questions_that_share_an_image_count_as_the_one_image_that_they_are():
    right = [1] * 100 + [0] * 100
    (row,) = matrix(scores({"P0": right}, images=[n // 5 for n in range(200)])).itertuples()
    # Forty images: 1.96 * sqrt(0.25 / 40) is 15.5 points, where 200 items would give 6.9.
    assert (row.low, row.high) == pytest.approx((34.5, 65.5), abs=1.5)


def test_an_interval_is_never_empty_and_one_image_gives_none():
    low, high = score_interval(pd.Series([0.5] * 6), pd.Series(range(6)))
    assert low < 0.4
    assert high > 0.6
    assert np.isnan(score_interval(pd.Series([1, 0]), pd.Series(["a", "a"]))).all()


def test_an_item_with_an_error_leaves_every_method():
    table = matrix(scores({"P0": [1, 0, 0], "V1": [None, 1, 0]}))
    columns = ["n", "score", "ok", "error"]
    assert table[columns].to_numpy().tolist() == [[2, 0, 2, 0], [2, 50, 2, 1]]


def test_a_placebo_is_a_column_and_no_row():
    table = matrix(scores({"V1": [1, 1, 1, 0]}, placebo={"V1": [1, 0, 0, 0]}))
    assert table[["n", "score", "placebo"]].to_numpy().tolist() == [[4, 75, 25]]


def test_tokens_are_set_against_d1_where_it_ran():
    both = pd.concat([scores({"V1": [1], "D1": [1]}), scores({"V1": [1]}, benchmark="c")])
    ratios = tokens(both.reset_index(drop=True))["ratio_to_d1"]
    assert list(ratios[:2]) == [3, 1]
    assert np.isnan(ratios[2])


def test_ocrbench_totals_weigh_categories_equally_within_a_language():
    types = [*["text recognition en"] * 3, "math QA en", "full-page OCR cn", "something else"]
    table = ocrbench_v2(scores({"D1": [1, 1, 1, 0, 0.25, 1]}).assign(category=types))
    assert table[["language", "official_score"]].to_numpy().tolist() == [["en", 50], ["cn", 25]]
