import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.scores import scores
from vst.analysis.partition import categories, first_successes, partition
from vst.records import CHAIN


def column(table, name):
    return table.set_index("method")[name].dropna().to_dict()


def test_an_item_goes_to_the_first_path_in_the_chain_s_order():
    given = scores({"V1": [1, 1, 0, 0], "D1": [1] * 4, "T0": [1, 0, 0, 0], "P0": [0, 0, 1, 0]})
    assert list(first_successes(given)["method"]) == ["T0", "V1", "P0", "Unsolved"]
    table = partition(given)
    assert column(table, "share") == {"P0": 25, "T0": 25, "V1": 25, "Unsolved": 25}
    assert column(table, "shapley") == {"P0": 25, "T0": 12.5, "V1": 37.5}
    assert column(table, "unique") == {"P0": 25, "T0": 0, "V1": 25}


def test_a_placebo_is_measured_on_the_items_that_the_real_paths_left():
    real = {"P0": [1, 0, 0, 0], "T0": [0, 1, 0, 0], "V1": [0, 0, 1, 1]}
    table = partition(scores(real, placebo={"T0": [1, 0, 0, 0], "V1": [1, 1, 1, 0]}))
    assert column(table, "placebo") == {"T0": 0, "V1": 25, "Unsolved": 25}
    assert column(table, "net") == {"T0": 25, "V1": 25}


def test_a_graded_answer_solves_its_item_from_one_half():
    assert list(first_successes(scores({"P0": [0.49, 0.5]}))["method"]) == ["Unsolved", "P0"]


def test_an_item_with_an_error_is_not_counted_as_unsolved():
    table = partition(scores({"P0": [0, 0], "V1": [None, 1]}))
    assert column(table, "share") == {"P0": 0, "V1": 100, "Unsolved": 0}
    assert set(table["n"]) == {1}


def test_categories_count_the_items_that_each_path_solves_first():
    table = categories(scores({"P0": [1, 0, 1, 0], "V1": [1, 1, 1, 0]}))
    rows = table.set_index(["category", "method"])[["score", "first"]]
    assert list(rows.loc["even", "V1"]) == [100, 0]
    assert list(rows.loc["odd", "V1"]) == [50, 1]


def test_blind_guessers_reach_a_high_ceiling_but_no_net_share():
    generator = np.random.default_rng(0)

    def guesses(paths):
        return {path: (generator.random(4000) < 0.25).astype(int) for path in paths}

    table = partition(scores(guesses(CHAIN), guesses(CHAIN[1:])))
    assert column(table, "share")["Unsolved"] == pytest.approx(100 * 0.75**6, abs=1.5)
    assert max(map(abs, column(table, "net").values())) < 2


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(*[st.integers(0, 1)] * 6), min_size=1, max_size=12))
def test_shares_sum_to_100_and_shapley_shares_to_the_ceiling(items):
    table = partition(scores(dict(zip(CHAIN, zip(*items, strict=True), strict=True))))
    assert table["share"].sum() == pytest.approx(100)
    assert table["shapley"].sum() == pytest.approx(100 * np.mean(np.any(items, axis=1)))
