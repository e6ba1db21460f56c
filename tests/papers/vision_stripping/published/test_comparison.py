import pytest

from support.runs import write_run
from support.scores import joined, scores
from vst.papers.vision_stripping.benchmarks import IN_THE_PAPER
from vst.papers.vision_stripping.published import tabulate
from vst.papers.vision_stripping.published.comparison import macro_contrast, printed
from vst.pipeline.config import open_study
from vst.results.run import Run


@pytest.fixture
def compared(tmp_path):
    """Return the tables for these scores, under a study with these keys."""

    def tables(rows, limit=None, **study):
        names, methods = (list(rows[column].unique()) for column in ("benchmark", "method"))
        run = write_run(tmp_path, items=1, benchmarks=names, methods=methods)
        update = {"study": run.manifest.study | study, "limit": limit}
        return tabulate(Run(rows, run.manifest.model_copy(update=update)))

    return tables


def right(count, of=100):
    return [1] * count + [0] * (of - count)


def models(**names):
    return {key: {"engine": "vllm", "name": name} for key, name in names.items()}


def test_on_all_six_benchmarks_a_contrast_meets_the_printed_one(compared):
    parts = (scores({"P0": [0, 0], "V1": [1, 0]}, benchmark=name) for name in IN_THE_PAPER)
    table = compared(joined(*parts))["published_vst"].query("measure == 'contrast'")
    assert table[["method", "value", "their_value"]].to_numpy().tolist() == [["V1-P0", 50, 19.0]]


def test_the_derived_contrasts_are_the_printed_ones():
    for name, gain in printed("contrasts").itertuples(index=False):
        assert macro_contrast(name, sorted(IN_THE_PAPER)).value == pytest.approx(gain, abs=0.06)


def test_official_scores_meet_the_paper_s_with_wilson_s_interval_even_on_shared_images(compared):
    paths = {"V1": right(21), "V2": right(60)}
    rows = scores(paths, benchmark="chartqa", images=[n // 2 for n in range(100)])
    table = compared(rows.assign(score=1.0))["published_vst"].query("measure == 'score'")
    figures = table[
        ["value", "low", "high", "their_value", "their_value_low", "their_value_high"]
    ].iloc[0]
    assert list(figures) == pytest.approx([21, 14.17, 29.98] * 2, abs=0.006)
    assert list(table["verdict"]) == ["agree", "differ"]


def test_a_renamed_benchmark_is_compared_and_a_file_of_the_paper_s_name_is_not(compared):
    rows = joined(*(scores({"P0": [1, 0]}, benchmark=name) for name in ("mine", "mmmu", "other")))
    benchmarks = {"mine": {"builtin": "chartqa"}, "mmmu": {"file": "a.csv"}, "other": {}}
    tables = compared(rows, benchmarks=benchmarks)
    assert set(tables["published_vst"]["paper_benchmark"]) == {"chartqa"}
    assert set(tables["published_vst_setup"]["benchmark"]) == {"", "mine"}


def test_perturbed_images_and_scores_from_elsewhere_are_not_compared(compared):
    rows = scores({"P0": [1, 0]}, benchmark="mmmu")
    assert compared(rows.assign(perturbation="blur"))["published_vst"].empty
    assert tabulate(Run(rows))["published_vst"].empty


def test_a_share_is_compared_only_if_the_paths_before_it_ran(compared):
    rows = scores({"P0": right(46), "T0": right(50), "V1": right(90)}, benchmark="mmmu")
    table = compared(rows)["published_vst"]
    shares = table.query("measure == 'share'")[["method", "value", "their_value"]]
    assert shares.to_numpy().tolist() == [["P0", 46, 46.2], ["T0", 4, 0]]
    contrasts = table.query("measure == 'contrast'")
    assert list(contrasts["their_value"]) == pytest.approx([55.4 - 46.2, 44.0 - 46.2])


def test_a_guess_between_two_options_solves_no_item(compared):
    rows = scores({"P0": [0.5, 0.5, 1, 0]}, benchmark="mmmu").assign(score=[0, 0, 1, 0])
    table = compared(rows)["published_vst"].set_index("measure")["value"]
    assert (table["score"], table["share"]) == (50, 25)


def test_a_direct_reference_is_known_by_its_model_and_not_by_its_label(compared):
    rows = scores({"big": right(50), "Qwen2.5-VL-32B": right(50)}, benchmark="mmmu")
    methods = [
        {"method": "D1", "label": "big", "vlm": "large"},
        {"method": "D1", "label": "Qwen2.5-VL-32B"},
    ]
    named = models(vlm="another", large="Qwen/Qwen2.5-VL-7B-Instruct")
    table = compared(rows, methods=methods, models=named)["published_vst"]
    assert table[["method", "their_value"]].to_numpy().tolist() == [["big", 51.11]]


def test_every_difference_of_set_up_is_named(compared):
    rows = joined(
        scores({"P0": right(1, 200), "V1": right(1, 200)}, benchmark="mia_bench"),
        scores({"P0": right(1, 20), "V1": right(1, 20)}, benchmark="mmmu_pro_vision"),
    )
    table = compared(
        rows,
        limit=200,
        models=models(reasoner="/models/Qwen3-8B", vlm="small", judge="gpt-4o-mini"),
        benchmarks={"mia_bench": {}, "mmmu_pro_vision": {"form": "options", "grader": "choice"}},
        evidence={"caption_tokens": 64, "nodes": 8, "characters": 1800, "steps": 5},
        world_knowledge=True,
    )["published_vst_setup"]
    differing = table.query("verdict == 'differs'")
    assert set(zip(differing["benchmark"], differing["setting"], strict=True)) == {
        *(("", name) for name in ("VLM", "paths", "prompts", "evidence steps", "limit")),
        *(("", name) for name in ("world knowledge", "evidence quality_labels")),
        *(("mmmu_pro_vision", name) for name in ("size", "grader", "form")),
        ("mia_bench", "judge"),
    }
    assert "evidence caption_tokens" in set(table.query("verdict == 'unstated'")["setting"])


def test_the_paper_s_study_with_its_judge_differs_only_in_our_prompts_and_tools(compared):
    study = open_study("paper", use="judge=gpt-4o").model_dump(mode="json")
    paths = {method["method"]: right(1, 200) for method in study["methods"]}
    study["benchmarks"] = {
        key: study["benchmarks"][key] for key in ("mia_bench", "mmmu_pro_vision")
    }
    rows = joined(*(scores(paths, benchmark=name) for name in study["benchmarks"]))
    table = compared(rows, **study)["published_vst_setup"]
    assert list(table.query("verdict == 'differs'")["setting"]) == ["prompts", "tools"]
    same = set(table.query("verdict == 'same'")["setting"])
    assert {"world knowledge", "evidence quality_labels", "form", "judge"} <= same
