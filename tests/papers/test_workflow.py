"""The further papers in one study, from the items to a verified bundle.

A paper that has been deleted is left out, and its tests are skipped.
"""

import json
import re
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from ruamel.yaml import YAML

from support.server import scripted
from support.workflow import command, table, trace_imports, unwatched_imports
from vst.bundle.pack import pack
from vst.bundle.verify import verify
from vst.methods import all_methods
from vst.report import exhibits
from vst.results.run import Run, write_tables


def needs(*methods):
    return pytest.mark.skipif(not all_methods().keys() >= {*methods}, reason="a paper was deleted")


pytestmark = pytest.mark.skipif(
    all_methods().keys().isdisjoint({"search", "sketchpad", "refine"}), reason="no further paper"
)


def study_and_scripts():
    """Return what each installed paper adds to the study, and its scripted models."""
    study = {"benchmarks": {}, "methods": [], "perturbations": ["base", "grayscale"]}
    scripts, last_reply = [], "A"
    if "search" in all_methods():
        from support.searcher import Searcher, answer

        study["benchmarks"]["lookup"] = {"size": 3}
        study["methods"].append({"method": "search", "mode": "native"})
        study["search"] = {"file": "pages.jsonl"}
        scripts.append(Searcher(3, 0, ["base", "grayscale"]))
        last_reply = answer("A")
    if "sketchpad" in all_methods():
        from support.sketcher import sketcher, tagger

        study["benchmarks"]["scenes"] = {"size": 2}
        study["methods"].append({"method": "sketchpad", "tools": ["zoom", "display"]})
        study["labels"] = {"reference_tags": "tags.csv", "taggers": {"other": {"model": "second"}}}
        scripts += [sketcher, tagger]
    if "refine" in all_methods():
        from support.refiner import refiner

        benchmarks = study["benchmarks"] = study["benchmarks"] or {"schematics": {"size": 2}}
        next(iter(benchmarks.values()))["metrics"] = ["exact_match", "rouge_l"]
        study["methods"] += ["single_pass", "refine"]
        scripts.append(refiner)
    return study, [*scripts, lambda seen: last_reply]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    study, scripts = study_and_scripts()
    with scripted(lambda seen: next(filter(None, (script(seen) for script in scripts)))) as server:
        names = {"vlm": "vlm", "actor": "vlm", "critic": "critic", "judge": "judge"}
        study["models"] = {
            role: {"engine": "openai", "name": name, "base_url": server.url}
            for role, name in (names | {"second": "second"}).items()
        }
        YAML().dump(study, folder / "papers.yaml")
        (folder / "pages.jsonl").write_text('{"title": "Moss", "url": "moss", "text": "Green."}\n')
        row = "0000-direct_attributes;base;1:Y,2:V,3:AY,4:Y,6:Z"
        (folder / "tags.csv").write_text(f"id;perturbation;tags\n{row}\n")
        manifest = "results/papers/manifest.json"
        command("vst", "run", "papers.yaml", manifest, cwd=folder, env=trace_imports(folder))
        requests = server.take_requests()
        checked = command("vst", "check", "papers.yaml", cwd=folder).stdout
    results = folder / "results" / "papers"
    finished = Run.open(results)
    for topic in finished.manifest.topics:
        write_tables(topic, finished, results / "tables")
    records = [json.loads(line) for line in (results / "records.jsonl").read_text().splitlines()]
    return SimpleNamespace(
        folder=folder, results=results, requests=requests, records=records, checked=checked
    )


def of(run, method, benchmark):
    return [r for r in run.records if (r["method"], r["benchmark"]) == (method, benchmark)]


def labels(record, kind):
    return [label for label in record["labels"] if label["kind"] == kind]


@needs("search")
def test_the_searcher_loses_the_one_item_whose_cue_is_colour(run):
    matrix = table(run.results / "tables" / "matrix.csv")
    searched = matrix.query("benchmark == 'lookup' and method == 'search'")
    assert list(searched["score"]) == pytest.approx([100, 200 / 3])
    assert list(searched["abstained"]) == [0, 1]


@needs("refine", "sketchpad")
def test_refinement_turns_each_a_into_b_and_the_first_answer_is_paid_for_once(run):
    assert {record["parsed"] for record in of(run, "single_pass", "scenes")} == {"A"}
    assert {record["parsed"] for record in of(run, "refine", "scenes")} == {"B"}
    bodies = [json.dumps(seen.body) for seen in run.requests]
    assert len(bodies) == len(set(bodies))


@needs("search", "sketchpad")
def test_the_judge_tags_the_traces_and_its_useless_labels_are_kept_in_view(run):
    for record in of(run, "sketchpad", "scenes"):
        (tags,) = labels(record, "tags")
        assert tags["valid"]
        assert labels(record, "acceptance")[0]["values"] == [
            "verified" if "What colour" in record["question"] else "direct"
        ]
    judged = [x for r in of(run, "search", "lookup") for x in r["labels"] if x["by"] == "judge"]
    assert [label["valid"] for label in judged] == [False]  # on the one failed attempt


@needs("sketchpad")
def test_a_further_tagger_is_asked_about_the_one_trace_with_reference_tags(run):
    taggers = table(run.results / "tables" / "trace_taggers.csv")
    assert taggers[["tagger", "model", "attempts", "match_rate"]].to_numpy().tolist() == [
        ["judge", "judge", 1, 100],
        ["other", "second", 1, 100],
    ]
    assert sum(seen.body["model"] == "second" for seen in run.requests) == 1


def test_check_finds_every_reply_in_the_cache(run):
    assert set(re.findall(r": (\S+) in, ", run.checked)) == {"0"}


def test_each_job_s_fingerprint_covers_all_that_it_imports(run):
    assert unwatched_imports(run.folder) == {}


@needs("refine")
def test_prepare_makes_the_environment_of_bertscore(tmp_path):
    model = {"engine": "openai", "name": "vlm", "base_url": "http://example.invalid/v1"}
    benchmarks = {"schematics": {"size": 2, "metrics": ["bertscore"]}}
    study = {"models": {"vlm": model}, "benchmarks": benchmarks, "methods": ["D1"]}
    YAML().dump(study, tmp_path / "bert.yaml")
    printed = command("vst", "run", "bert.yaml", "prepare", "-n", cwd=tmp_path).stdout
    assert "data/environments/vision.txt" in printed


@pytest.mark.slow
@needs("search", "sketchpad", "refine")
def test_a_bundle_with_images_verifies_in_every_topic_and_is_redrawn(run, monkeypatch):
    drawn = []  # each topic's own tests draw its figures
    monkeypatch.setattr(exhibits, "draw", lambda name, *arguments: drawn.append(name))
    kept = [
        *run.results.glob("*.csv"),
        *run.results.glob("tables/*"),
        run.results / "variants.jsonl",
    ]
    references, bundle = run.folder / "data/studies/papers/references.jsonl", run.folder / "b.zip"
    pack(run.results, kept, references, run.folder / "data/images", "code", bundle)
    assert {"robustness", "failure_modes", "trace_flowchart", "refinement", "metrics"} < {*drawn}
    with ZipFile(bundle) as archive:
        stored = {Path(name).stem for name in archive.namelist() if name.startswith("data/images")}
    assert {image["hash"] for record in run.records for image in record["images"]} < stored
    assert verify(bundle, "code", run.folder / "again").differences == []
    assert drawn[: len(drawn) // 2] == drawn[len(drawn) // 2 :]
    assert "Refinement" in (run.folder / "again" / "index.html").read_text()
