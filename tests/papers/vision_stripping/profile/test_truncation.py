import numpy as np
import pytest

from support.scores import joined, scores, until_solved
from vst.papers.vision_stripping.profile import CONTENTS
from vst.papers.vision_stripping.profile.chain import chains
from vst.papers.vision_stripping.profile.truncation import truncation
from vst.results.outcome import Outcome
from vst.results.run import Run, write_tables

CUT = -1


def replies(real, placebo=None, **more):
    """As `scores`, where `CUT` is a truncated reply."""
    rows = scores(real, placebo, **more)
    status = rows["status"].mask(rows["score"] == CUT, "truncated")
    return rows.assign(status=status, score=rows["score"].clip(0), official_score=0.0)


def cut(count, of=100):
    return [CUT] * count + [0] * (of - count)


def compared(rows):
    return truncation(chains(rows)).set_index(["method", "against"])


def test_a_path_is_compared_with_each_other_and_with_its_placebo_on_the_same_items():
    table = compared(replies({"P0": cut(12), "T0": cut(2), "V1": cut(2)}, {"V1": cut(5)}))
    assert dict(table["difference"]) == {("P0", "T0"): 10, ("P0", "V1"): 10, ("V1", "placebo"): -3}
    assert list(table["p"]) == pytest.approx([2 / 2**10, 2 / 2**10, 2 / 2**3])
    assert list(table["p_holm"]) == pytest.approx([6 / 2**10, 6 / 2**10, 2 / 2**3])
    assert list(table["biases"]) == [True, True, False]


@pytest.mark.parametrize(("count", "biases"), [(19, False), (20, True)])
def test_a_certain_difference_must_also_be_two_points(count, biases):
    table = compared(replies({"P0": cut(count, 1000), "T0": cut(0, 1000)}))
    assert list(table["biases"]) == [biases]


def test_items_of_one_image_and_repeats_of_one_item_count_once():
    paths = {"P0": cut(20), "T0": cut(0)}
    shared = replies(paths, images=[n // 10 for n in range(100)])
    repeated = joined(*(replies(paths | {"P0": cut(2)}, repeat=n) for n in range(10)))
    assert [compared(rows)["p"].item() for rows in (shared, repeated)] == [2 / 2**2] * 2


@pytest.mark.parametrize("shorten", [lambda rows: rows, until_solved])
@pytest.mark.parametrize("depends_on_item", [False, True])
def test_paths_that_are_cut_off_alike_seldom_seem_to_differ_however_well_they_score(
    shorten, depends_on_item
):
    generator, alarms = np.random.default_rng(0), 0
    for _ in range(5):
        rate = generator.beta(0.2, 0.8, 300) if depends_on_item else 0.2
        paths = {
            path: np.where(generator.random(300) < rate, CUT, generator.random(300) < accuracy)
            for path, accuracy in {"P0": 0.6, "T0": 0.3, "V1": 0.9}.items()
        }
        alarms += compared(shorten(replies(paths)))["biases"].any()
    assert alarms <= 1  # at the level of 0.01, two in five have a chance of 0.001


@pytest.mark.parametrize(
    ("p0", "t0", "difference"),
    [
        # T0 has none in 60, so by Wilson at most z² / (60 + z²) on the 40 that it skipped.
        ([CUT] * 20 + [0] * 40, [0] * 60, 20 - 40 * 1.96**2 / (60 + 1.96**2)),
        ([0] * 60, [CUT] * 20 + [0] * 40, -20),
    ],
)
def test_until_solved_shows_a_difference_in_either_direction(p0, t0, difference):
    rows = until_solved(replies({"P0": p0 + [1] * 40, "T0": t0 + [1] * 40}))
    (row,) = compared(rows).itertuples()
    assert (row.difference, row.biases) == (pytest.approx(difference, abs=0.01), True)


def test_the_cautions_name_the_largest_differences(tmp_path):
    rows = replies({"P0": cut(30), "T0": cut(10), "V1": cut(0)}, {"V1": cut(15)})
    write_tables("profile", Run(rows), tmp_path / "tables")
    paths, placebo = (c for c in CONTENTS.cautions(Outcome(tmp_path)) if "Truncation" in c)
    assert "biases the partition" in paths
    assert "No image (P0) is cut off 30.0 points more often than Caption (V1) in b" in paths
    assert "Caption (V1) is cut off 15.0 points less often than its placebo in b" in placebo
