import json

import pytest
from PIL import Image
from ruamel.yaml import YAML

from support.scores import joined, scores
from vst.datasets.entries import BenchmarkSettings
from vst.datasets.item_file import describe
from vst.datasets.subset import Selection, choose, download
from vst.errors import UserError
from vst.grading import all_graders
from vst.images.store import ImageStore
from vst.papers.vision_stripping.export import export
from vst.papers.vision_stripping.profile.blind import cuts
from vst.results.outcome import Outcome
from vst.results.run import Run, write_tables

NAME = "my: items"
ROWS = {
    None: [
        {"options": ["B", "A", "None"], "answer": "A", "key_region": [1, 2, 9, 9]},
        {"question": "<image 3>?", "images": ["0.png", "1.png", "2.png"], "answer": "[1, 2]"},
        {"answer": ["007", "七\n=1"], "hint": "Look.", "category": "x", "trace": ["Read."]},
        {"question": "", "question_in_image": True, "options": ["<image 2>", "b"], "answer": "B"},
    ],
    "choice": [
        {"options": ["A,C", "x", "y"], "answer": "CA"},
        {"options": ["AB", "AC", "BC"], "answer": "A,C"},
        {"options": ["x", "y", "z"], "answer": "A or C"},
        {"options": ["x", "y", "x"], "answer": "x"},
        {"question": "<image1>?", "options": ["<image2>", "<image3>"], "answer": "B"},
    ],
    "rounded": [{"answer": "1.25", "unit": "cm", "precision": 2, "hint": "Look."}],
    "mmmu_pro": [{"options": [["a", "b"]], "answer": "B"}],
    "schematic": [
        {"answer": ["0", "0 valves"], "number": 0, "question_type": "count", "skill": "seeing"},
        {"answer": "0110", "bits": "0110"},
        {"answer": "NOT", "names": ["NOT"], "among": {"NOT": ["inverter"], "OR": []}, "given": []},
    ],
    "mia": [{"components": ["Rhyme."], "component_weight": [10], "component_type": ["genre"]}],
    "ocrbench_v2": [
        {"type": "VQA with position en", "answer": [" a "], "bbox": [1, 2, 3, 4]},
        {"type": "text spotting en", "bbox_list": [[1, 2, 3, 4, 5, 6, 7, 8]], "content": ["a"]},
    ],
}


def subset_of(file, store, **settings):
    selection = Selection(name=NAME, settings=BenchmarkSettings(file=file, **settings), seed=0)
    return choose(selection, download(selection), store.add)


def p0(*repeats):
    runs = (scores({"P0": run}, benchmark=NAME, repeat=n) for n, run in enumerate(repeats))
    return Run(joined(*runs))


def export_run(run, folder, subset, **settings):
    write_tables("profile", run, folder / "tables")
    found, given = list(cuts(Outcome(folder))), {NAME: BenchmarkSettings(**settings)}
    store = ImageStore(folder / "store")
    export(
        found, given, store, folder / "out", subset.items, subset.references, subset.descriptions
    )


@pytest.fixture
def exported(tmp_path):
    """Export an item file of these rows, and give its subset."""

    def write(run, rows, grader=None, **settings):
        for number, format in enumerate(("PNG", "JPEG", "WEBP")):
            Image.new("RGB", (30, 30), (99 * number, 0, 0)).save(tmp_path / f"{number}.png", format)
        plain = {"question": "What?", "image": "0.png"}
        lines = [json.dumps(plain | {"id": str(n)} | row) for n, row in enumerate(rows)]
        (tmp_path / "own.jsonl").write_text("\n".join(lines))
        store = ImageStore(tmp_path / "store")
        subset = subset_of(tmp_path / "own.jsonl", store, grader=grader, **settings)
        export_run(run, tmp_path, subset, file=tmp_path / "own.jsonl")
        return subset

    return write


@pytest.mark.parametrize("grader", ROWS)
def test_exported_items_are_asked_and_graded_as_before(exported, tmp_path, grader):
    before = exported(p0(*[[0] * len(ROWS[grader])] * 3), ROWS[grader], grader)
    entry = YAML(typ="safe").load(tmp_path / "out/benchmarks.yaml")["benchmarks"][NAME]
    after = subset_of(tmp_path / "out" / entry.pop("file"), ImageStore(tmp_path / "new"), **entry)
    assert (after.items, after.references) == (before.items, before.references)


def test_an_item_exported_alone_is_still_asked_for_all_options(exported, tmp_path):
    rows = [{"options": ["x", "y"], "answer": key} for key in ("AB", "B")]
    exported(p0(*[[1, 0]] * 3), rows)
    (item,) = subset_of(tmp_path / "out" / NAME / "items.jsonl", ImageStore(tmp_path / "new")).items
    assert (item.id, item.answer_form) == ("1", "letters")


@pytest.mark.skipif("schematic" not in all_graders(), reason="CoRe-VLM was removed")
def test_generated_schematics_keep_their_keys(tmp_path):
    store = ImageStore(tmp_path / "store")
    selection = Selection(
        name=NAME, settings=BenchmarkSettings(builtin="schematics", size=7), seed=0
    )
    before = choose(selection, download(selection), store.add)
    failed = p0(*[[0] * 7] * 3).scores
    ids = {str(place): item.id for place, item in enumerate(before.items)}
    run = Run(failed.assign(id=failed["id"].map(ids)))
    export_run(run, tmp_path, before)
    after = subset_of(tmp_path / "out" / NAME / "items.jsonl", store, grader="schematic")
    assert {r.id: r for r in after.references} == {r.id: r for r in before.references}
    assert set(after.descriptions) == set(before.descriptions)


@pytest.mark.skipif("schematic" not in all_graders(), reason="CoRe-VLM was removed")
def test_a_schematic_row_without_its_key_is_refused(exported):
    with pytest.raises(UserError, match="needs one of `number`"):
        exported(p0([0], [0], [0]), [{"answer": "4"}], "schematic")


def test_only_what_the_verdicts_drop_is_left_out_and_an_error_drops_nothing(exported, tmp_path):
    exported(p0([1, 1, 0, 1], [1, 1, 0, 1], [1, 0, 0, None]), ROWS[None])
    folder = tmp_path / "out" / NAME
    assert sorted((folder / "ids.txt").read_text().split()) == ["1", "2", "3"]
    assert {item["id"] for item in describe(folder / "items.jsonl")} == {"1", "2", "3"}
    entries = (folder.parent / "benchmarks.yaml").read_text()
    assert "3 of 4 items are kept: 1 of 4 items is solved with no image, an unknown" in entries
    assert "at least 3 of its 3 tries" in (folder / "methods.txt").read_text()


def test_the_user_s_own_file_loses_only_its_dropped_lines(exported, tmp_path):
    (tmp_path / "ids.txt").write_text("0\n1\n")
    exported(p0([1, 0]), ROWS[None], ids=tmp_path / "ids.txt")
    folder = tmp_path / "out" / NAME
    lines = (tmp_path / "own.jsonl").read_text().splitlines()
    assert (folder / "clean" / "own.jsonl").read_text().splitlines() == lines[1:]
    assert "other items (2) were not audited" in (folder / "methods.txt").read_text()


def test_without_a_blind_try_the_remedy_is_named(exported, tmp_path):
    with pytest.raises(UserError, match="Add P0"):
        exported(Run(scores({"V1": [1]}, benchmark=NAME)), ROWS[None])
    assert not (tmp_path / "out").exists()
