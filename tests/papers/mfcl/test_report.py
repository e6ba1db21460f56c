"""One scripted run of two models: five items under three variants.

`search` is blind under edges. `shy` searches only under grayscale. Otherwise both guess.
"""

import json
import shutil
from dataclasses import replace

import pytest
from matplotlib.text import Text

from support.bench import Bench
from support.looking_up import Lookup
from support.runs import write_run
from support.searcher import Searcher, answer
from support.server import scripted
from vst.datasets.variants import FILE, Variant
from vst.perturbations import robustness
from vst.records import write_lines
from vst.report.figures import draw
from vst.report.sections import section
from vst.results.outcome import Outcome
from vst.results.run import Run, write_tables
from vst.storage.tables import score_table, write_table

VARIANTS = ("base", "grayscale", "edges")
TOPICS = ("robustness", "search", "published_mfcl")


def judge(seen):
    modes = ["myopia", "subset_confusion", *["ocr_collapse"] * ("this hotel" in seen.text)]
    return "No idea." if "festival" in seen.text else json.dumps({"reason": "So.", "modes": modes})


def of(outcome, name, method="search"):
    table = outcome[name]
    return table[table["method"] == method]


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    searcher, shy = (Searcher(5, perturbations=seen) for seen in (VARIANTS[:2], ["grayscale"]))
    with scripted(None) as server:
        lookup = Lookup(Bench(folder, server), 5, VARIANTS)
        results = lookup.results(lambda seen: searcher(seen) or answer("Paris"), judge)
        settings = {"model": {"name": "other"}, "mode": "native"}
        others = lookup.results(lambda seen: shy(seen) or answer("Paris"), judge, **settings)
    for result in others:
        steps = tuple(step.model_copy(update={"model": "other"}) for step in result.steps)
        results.append(result.model_copy(update={"method": "shy", "steps": steps}))
    names = {"reasoner": "unused", "vlm": "unused", "model": "made-up/vlm", "other": "other"}
    study = {
        "models": {
            key: {"engine": "openai", "name": name, "revision": None} for key, name in names.items()
        },
        "methods": [
            {"method": "search", "label": "shy", "vlm": "other", "mode": "native"},
            {"method": "search", "label": None, "vlm": "model", "mode": "prompt"},
        ],
        "benchmarks": {"lookup": {"builtin": "mfcl"}},
    }
    write_run(folder, items=1, methods=["shy", "search"], perturbations=VARIANTS, study=study)
    write_lines(folder / "records.jsonl", results)
    write_table(score_table(results), folder / "items.csv")
    lost = Variant(benchmark="lookup", id="x", perturbation="edges", origin="left_out", note="so")
    write_lines(folder / FILE, [*(one.variant for one in lookup.perturbed), lost])
    for topic in TOPICS:
        write_tables(topic, Run.open(folder), folder / "tables")
    return Outcome(folder, folder / "images")


def test_the_search_rate_is_given_for_each_variant(outcome):
    rates = of(outcome, "search_rate").set_index("perturbation")
    assert list(rates["rate"]) == [100, 100, 0]
    assert list(rates["score"]) == [100, 80, 0]
    assert list(rates["abstained"]) == [0, 1, 0]
    assert rates.loc["edges", "difference"] == -100
    assert rates.loc["base", "searches_per_item"] == 6 / 5
    shy = of(outcome, "search_rate", "shy").set_index("perturbation")
    assert (list(shy["rate"]), {*shy["model"]}) == ([0, 100, 0], {"other"})
    assert list(shy["difference"].dropna()) == [100, 0]


def test_failure_modes_are_counted_among_failures_and_unusable_verdicts_are_reported(outcome):
    modes = of(outcome, "failure_modes").set_index("mode")[["attempts", "of"]]
    assert list(modes.loc["no_search_guesses"]) == [5, 6]
    assert list(modes.loc["myopia"]) == [5, 5]
    assert list(modes.loc["judge_unusable"]) == [1, 6]
    assert list(modes.loc["ocr_collapse"]) == [1, 5]
    assert len(of(outcome, "failures")) == 6
    assert "could not be used on 1 of 6" in " ".join(section("search", outcome).cautions)


def test_an_error_type_counts_an_attempt_once_and_each_model_has_a_row(outcome):
    types = of(outcome, "error_types")
    assert list(types["rate"]) == pytest.approx([500 / 6, 0, 20, 0, 100])
    assert list(types["share"]) == pytest.approx(list(100 * types["rate"] / (500 / 6 + 120)))
    (rows,) = (e.table.rows for e in section("search", outcome).exhibits if e.name == "error_types")
    assert [row[1:4] for row in rows] == [
        ["other (shy)", "11", "90.9"],
        ["vlm (search)", "6", "83.3"],
    ]


def test_each_mode_that_occurs_has_an_example_on_an_unchanged_image_if_possible(outcome):
    examples = of(outcome, "failure_examples", "shy")
    modes = ["no_search_guesses", "ocr_collapse", "subset_confusion", "myopia"]
    assert (list(examples["mode"]), {*examples["perturbation"]}) == (modes, {"base"})
    assert {*examples["parsed"]} == {"Paris"}


def test_each_model_s_ablation_effects_are_counted_against_its_own_base(outcome):
    shown = outcome["ablation_examples"][["method", "effect", "perturbation", "items", "of"]]
    assert shown.to_numpy().tolist() == [
        *(["shy", "searches_only_in_grayscale", name, 4, 5] for name in ("base", "grayscale")),
        *(["search", "lost_under_edges", name, 5, 5] for name in ("base", "edges")),
    ]


def test_the_labels_of_0_1_0_are_told_apart(outcome, tmp_path):
    def marks(outcome):
        search = section("search", outcome)
        (modes,) = (each for each in search.exhibits if each.name == "failure_modes")
        return ["0.1.0" in " ".join(words) for words in (search.cautions, modes.table.rows[0])]

    folder = shutil.copytree(outcome.folder, tmp_path / "earlier")
    stored = outcome["failure_modes"].drop(columns="protocol")
    write_table(stored, folder / "tables" / "failure_modes.csv")
    assert (marks(outcome), marks(Outcome(folder))) == ([False, False], [True, True])


def test_scores_are_given_by_category_and_query_type(outcome):
    scores = of(outcome, "search_groups").set_index(["facet", "group"])["score"]
    assert scores["category", "Media"] == scores["query_type", "Select"] == pytest.approx(100 / 3)
    assert scores["query_type", "Locate"] == pytest.approx(200 / 3)


def test_each_difference_from_base_names_its_model(outcome):
    cells = robustness.CONTENTS.displays["robustness_differences"].cells(outcome)
    assert list(cells["Method"].unique()) == ["other (shy)", "vlm (search)"]


def test_an_item_that_is_left_out_is_reported(outcome):
    assert list(outcome["variant_notes"]["id"]) == ["x"]
    assert "edges (1 of 6), an item is left out" in section("robustness", outcome).cautions[0]


def test_published_rows_are_marked_and_overall_waits_for_all_eight_variants(outcome):
    (exhibit,) = section("published_mfcl", outcome).exhibits
    shy, ours, _, _, first, *_ = exhibit.table.rows
    assert shy[:6] == ["this run", "other (FC) (shy on lookup)", "the paper's", "5", "–", "0.0"]
    assert (ours[1], ours[5]) == ("made-up/vlm (Prompt) (search on lookup)", "100.0")
    assert first[:6] == ["published", "GPT-5-2025-08-07 (FC)", "", "–", "29.3", "34.7"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("robustness", {"Overall", "60.0", "26.7", "other (shy)"}),
        ("robustness_differences", {"−20.0", "lookup: other (shy)"}),
        ("contact_sheet", set(VARIANTS)),
        ("search_rate", {"edges", "0.0"}),
        ("failure_modes", {"No search: guesses", "83.3", "Model-labelled"}),
        ("error_types", {"Avoiding tool use", "other (shy)", "41"}),
        ("failure_examples", {"Myopia", "Answer: Paris", "Model-labelled: So."}),
        ("ablation_examples", {"Lost under edges: edges ✗", "Searches: (none)"}),
        ("search_groups", {"33.3"}),
    ],
)
def test_each_figure_shows_its_table(outcome, name, shown):
    with draw.styled():
        figure = draw.compose(name, outcome)
    assert shown <= {each.get_text() for each in figure.findobj(Text)}


def test_a_run_without_a_failure_says_so_in_place_of_each_example(outcome, tmp_path):
    folder = shutil.copytree(outcome.folder, tmp_path / "right")
    run = Run.open(folder)
    write_tables("search", replace(run, scores=run.scores.assign(score=1.0)), folder / "tables")
    assert len(section("search", Outcome(folder)).empty) == 4
    for name in ("error_types", "failure_examples", "ablation_examples"):
        (words,) = draw.compose(name, Outcome(folder)).texts
        assert words.get_text().startswith("No ")
