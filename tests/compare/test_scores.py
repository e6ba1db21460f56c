import pytest

from support.runs import write_run
from support.stored import edit_json
from vst.cli.compare import compare_runs
from vst.errors import UserError
from vst.results.manifest import Manifest
from vst.storage.tables import read_table, write_table


@pytest.fixture
def made(tmp_path):
    """Write a run whose P0 has these scores, and return its folder."""

    def folder(name, p0, **more):
        settings = {"benchmarks": ["b"], "methods": ["P0"]} | more
        run = write_run(tmp_path / name, items=len(p0), **settings)
        statuses = ["error" if score is None else "ok" for score in p0]
        write_table(run.scores.assign(score=p0, status=statuses), run.folder / "items.csv")
        return run.folder

    return folder


def test_each_run_is_compared_with_the_first_on_the_items_that_they_share(made, tmp_path):
    first = made("first", [0] * 7 + [1, 1, 1])
    second = made("second", [1] * 7 + [0, 1, None, 1, 1], study={"ocr": "paddle"})
    third = made("third", [0] * 7 + [1, 1, 1])
    text = compare_runs([first, second, third], tmp_path / "out")
    differences, flips, setup = (
        read_table(tmp_path / f"out/{name}.csv") for name in ("differences", "flips", "setup")
    )
    found = differences[["n", "difference", "p", "gained", "lost"]].to_numpy().tolist()
    assert found == [pytest.approx([9, 600 / 9, 2 * 9 / 2**8, 7, 1]), [10, 0, 1, 0, 0]]
    assert list(flips.query("flip == 'lost'")["id"]) == ["007"]
    assert list(setup.query("setting == 'study.ocr'")["text"]) == [
        "tesseract",
        "paddle",
        "tesseract",
    ]
    for words in (
        "study.ocr",
        "second minus first",
        "+66.7",
        "2 only in second",
        "No item flipped",
    ):
        assert words in text


def test_an_id_that_now_has_another_question_is_left_out_and_reported(made):
    first, second = made("a/run", [0, 0, 0]), made("b/run", [1, 0, 0])
    records = second / "records.jsonl"
    records.write_text(records.read_text().replace("picture 000", "another picture"))
    text = compare_runs([first, second], None)
    assert "1 with the same id but another image, question or answer" in text
    assert "No item flipped" in text


def test_an_edited_prompt_is_named(made):
    folders = [made("a", [1]), made("b", [1])]
    for file, wording in zip(folders, ("Describe it.", "Describe it well."), strict=True):
        manifest = Manifest.load(file / "manifest.json")
        prompts = {"v1": wording, "v2": "List facts."}
        manifest.model_copy(update={"prompts": prompts}).save(file / "manifest.json")
    text = compare_runs(folders, None)
    assert "prompts.v1" in text
    assert "prompts.v2" not in text


def test_a_difference_with_no_scored_pair_is_not_given_as_zero(made):
    text = compare_runs([made("a", [1, 0]), made("b", [None, None])], None)
    assert "0.0" not in text
    assert "nan" not in text


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"benchmarks": ["c"]}, "share no item. "),
        ({"seed": 5}, "same id, but another image"),
        ({"methods": ["D1"]}, "no method: one has P0 and the other D1"),
    ],
)
def test_runs_with_nothing_in_common_are_refused(made, other, cause):
    with pytest.raises(UserError, match=cause):
        compare_runs([made("a", [1]), made("b", [1], **other)], None)


def test_one_run_or_a_folder_without_results_is_refused(made, tmp_path):
    run = made("a", [1])
    with pytest.raises(UserError, match="two or more"):
        compare_runs([run, run], None)
    with pytest.raises(UserError, match="has no items"):
        compare_runs([run, tmp_path], None)


@pytest.mark.parametrize("part", ["own_files", "own_reads"])
def test_an_edit_to_a_plugin_or_its_data_is_a_difference_of_set_up(made, tmp_path, part):
    folders = [made(name, [1]) for name in ("before", "after")]
    for folder in folders:
        edit_json(folder / "manifest.json", **{part: {"strict.py": folder.name}})
    compare_runs(folders, tmp_path / "out")
    assert set(read_table(tmp_path / "out/setup.csv")["setting"]) == {f"{part}.strict.py"}
