from itertools import combinations, product

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.text import Text

from support.outcomes import outcome_of, outcome_with
from vst.report.figures import style
from vst.report.figures.draw import compose, styled
from vst.results.outcome import Outcome
from vst.results.topics import all_topics

FIGURES = (*all_topics()["profile"].figures, *all_topics()["published_vst"].figures)
SUBSET = {"benchmark": "b", "perturbation": "base"}
WHITE = [1, 1, 1, 1]


def composed(name, outcome):
    with styled():
        return compose(name, outcome)


def words(figure):
    return " ".join(" ".join(each.get_text() for each in figure.findobj(Text)).split())


def assert_legible(name, outcome, monkeypatch):
    """No text that is drawn leaves the figure or runs into another. Return the figure."""
    boxes = []

    def measure(self, renderer):
        if self.get_visible() and self.get_text():
            boxes.append((self.get_text(), self.get_window_extent(renderer).padded(-1.5)))

    with styled():
        figure = compose(name, outcome)
        monkeypatch.setattr(Text, "draw", measure)
        FigureCanvasAgg(figure)
        figure.draw_without_rendering()
    assert boxes
    assert figure.get_figwidth() in (style.COLUMN, style.PAGE)
    inside = figure.bbox.contains
    assert [said for said, box in boxes if not (inside(*box.min) and inside(*box.max))] == []
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []
    return figure


@pytest.mark.parametrize(
    ("shape", "name"),
    [
        *product(["whole"], FIGURES),
        *product(["one item"], ["partition", "matrix", "gains", "published_vst"]),
        *product(["no path"], ["partition", "references", "tokens", "categories"]),
        *product(["from elsewhere"], ["gains", "tokens", "examples", "subsets"]),
    ],
)
def test_no_text_is_cut_off_or_covered(shape, name, monkeypatch):
    assert_legible(name, outcome_of(shape), monkeypatch)


@pytest.mark.parametrize("benchmarks", [1, 6])
def test_the_contrasts_long_names_fit_one_benchmark_and_the_paper_s_six(
    benchmarks, tmp_path, monkeypatch
):
    rows = outcome_of("whole")["contrasts"].query("benchmark == 'chartqa'")
    names = [*(f"mmmu_pro_standard{n}" for n in range(benchmarks)), "macro"]
    table = pd.concat(rows.assign(benchmark=name) for name in names)
    assert_legible(
        "contrasts",
        outcome_with(tmp_path, contrasts=table, matrix=outcome_of("whole")["matrix"]),
        monkeypatch,
    )


def test_many_subsets_make_a_legible_heat_map(tmp_path, monkeypatch):
    rows = outcome_of("whole")["matrix"]
    table = pd.concat(rows.assign(perturbation=f"blur_{level}") for level in range(5))
    assert_legible("matrix", outcome_with(tmp_path, matrix=table), monkeypatch)


@pytest.mark.parametrize("name", ["subsets", "categories"])
def test_categories_beyond_the_fortieth_are_said_to_be_left_out(name, tmp_path, monkeypatch):
    outcome = outcome_of("one item")
    table = pd.concat(outcome["categories"].assign(category=f"c{n}") for n in range(45))
    many = outcome_with(tmp_path, categories=table, subsets=outcome["subsets"])
    said = {"subsets": "5 more categories", "categories": "largest 40 of 45"}
    assert said[name] in words(assert_legible(name, many, monkeypatch))


@pytest.mark.parametrize("name", FIGURES)
def test_a_run_without_scores_draws_no_data_and_says_why(name):
    figure = composed(name, outcome_of("all errors"))
    assert not figure.axes
    assert words(figure).startswith("No ")


def test_luck_lies_under_its_own_share_and_missing_paths_are_named(tmp_path):
    table = pd.DataFrame(
        {
            "method": ["P0", "T0", "V1", "Unsolved"],
            "share": [30, 10, 40, 20],
            "placebo": [None, 15, 5, 55],
        }
    ).assign(n=100, **SUBSET)
    no_causes = outcome_of("no path")["unsolved"]
    figure = composed("partition", outcome_with(tmp_path, partition=table, unsolved=no_causes))
    bars = [(b.get_x(), b.get_width(), bool(b.get_hatch())) for b in figure.axes[0].patches]
    assert [bar[:2] for bar in bars if not bar[2]] == [(0, 30), (30, 10), (40, 40), (80, 20)]
    assert [bar[:2] for bar in bars if bar[2]] == [(30, 10), (40, 5)]
    for said in ("80.0 (45.0)", "is cut", "Not run: Tools (T1), Guided facts (V2), Agent"):
        assert said in words(figure)


def test_a_benchmark_that_errors_emptied_says_so_beside_the_others(tmp_path, monkeypatch):
    tables = {
        name: pd.concat(outcome_of(shape)[name] for shape in ("whole", "all errors"))
        for name in ("partition", "unsolved")
    }
    figure = assert_legible("partition", outcome_with(tmp_path, **tables), monkeypatch)
    assert "no item has a score" in words(figure)
    assert "Not run" not in words(figure)


def test_a_study_without_paths_is_told_that_it_has_no_partition():
    assert "no path of the chain ran" in words(composed("partition", outcome_of("no path")))


def test_a_partition_without_placebos_says_that_it_holds_luck():
    assert "No placebo ran" in words(composed("partition", outcome_of("one item")))


def test_only_a_contrast_that_passes_holm_is_filled(tmp_path):
    table = pd.DataFrame({"contrast": ["V1-P0", "T0-P0"], "verdict": ["higher", "unclear"]})
    table = table.assign(difference=[9, 5], low=1, high=12, **SUBSET)
    figure = composed(
        "contrasts", outcome_with(tmp_path, contrasts=table, matrix=outcome_of("whole")["matrix"])
    )
    (dots,) = figure.axes[0].findobj(PathCollection)
    assert dots.get_offsets().tolist() == [[9, 0], [5, 1]]
    assert [colour == WHITE for colour in dots.get_facecolors().tolist()] == [False, True]


def test_a_method_that_a_benchmark_lacks_is_not_drawn_as_zero(tmp_path):
    outcome = outcome_of("whole")
    table = outcome["matrix"].query("benchmark != 'chartqa' or method != 'V1'")
    partial = outcome_with(tmp_path, matrix=table, baselines=outcome["baselines"])
    assert "not run" in words(composed("matrix", partial))


def test_examples_show_their_images_or_say_that_the_store_lacks_them():
    outcome = outcome_of("whole")
    assert composed("examples", outcome).axes[0].child_axes[0].images
    assert "Image not shown" in words(composed("examples", Outcome(outcome.folder)))


def test_the_longest_example_fits(tmp_path, monkeypatch):
    long = "Many WIDE words, 中文,\nand lines. " * 12
    texts = ("question", "options_text", "answer_text", "solved_evidence", "solved_parsed", "id")
    table = outcome_of("whole")["examples"].head(2).assign(**dict.fromkeys(texts, long), leak=True)
    outcome = outcome_with(tmp_path, examples=table)
    figure = assert_legible("examples", outcome, monkeypatch)
    assert "leaked answer" in words(figure)
