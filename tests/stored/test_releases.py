"""All that each release stored can still be read. No test here may rewrite a stored set."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from support.stored import RELEASES, RESULTS, STORED, WITHHELD, unpack
from vst.bundle.verify import verify
from vst.cli.compare import compare_runs
from vst.datasets.subset import choose, download
from vst.images.store import ImageStore
from vst.labels.judging import judge_shard
from vst.methods.reasoner import reason
from vst.methods.run import run_method
from vst.papers.mfcl.search import PROTOCOL, Found
from vst.papers.mfcl.web import Web
from vst.papers.vistra.export import export_traces
from vst.perturbations.items import perturb_all
from vst.pipeline import earlier
from vst.pipeline.config import ROOT, Config
from vst.pipeline.fingerprint import bundle_fingerprint
from vst.pipeline.job_settings import JobSettings
from vst.pipeline.plan import IMAGES, Plan
from vst.pipeline.redraw import finished_runs
from vst.pipeline.spending import begin_ledger
from vst.records import Reply, write_lines
from vst.report.figures.draw import compose, draw, styled
from vst.report.latex import write_latex
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.topics import all_topics
from vst.storage.versions import BUNDLE, CACHE
from vst.storage.versions import RESULTS as RESULTS_FORMAT
from vst.study import load_study


@pytest.fixture(params=RELEASES)
def release(request, tmp_path, monkeypatch):
    monkeypatch.chdir(unpack(request.param, "folder", tmp_path))
    return request.param


def stored_and_read():
    """Pair each stored JSON object with what it becomes when we read and write it."""
    run = Run.open(RESULTS)
    lines = (RESULTS / "records.jsonl").read_bytes().splitlines()
    pairs = [*zip(map(json.loads, lines), run.results(), strict=True)]
    pairs.append((json.loads((RESULTS / "manifest.json").read_bytes()), run.manifest))
    for part, kind in {"replies": Reply, "searches": Found}.items():
        files = Path("data/cache", part).glob("*/*.json")
        entries = [json.loads(file.read_bytes()) for file in files]
        values = [entry["value"] | entry.get("added", {}) for entry in entries]
        assert values
        pairs += [(value, kind.model_validate(value)) for value in values]
    return [(stored, record.model_dump(mode="json")) for stored, record in pairs]


def is_within(stored, read):
    if isinstance(stored, dict):
        return all(key in read and is_within(part, read[key]) for key, part in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(read) and all(map(is_within, stored, read))
    return stored == read


def test_every_record_is_read_without_loss(release):
    for stored, read in stored_and_read():
        assert is_within(stored, read)


def test_a_set_has_today_s_formats_and_no_field_came_without_a_new_version(tmp_path, monkeypatch):
    def formats(release):
        folder = unpack(release, "folder", tmp_path / release)
        index = unpack(release, "bundle", folder / "bundle") / "bundle.json"
        files = (folder / "data/cache/replies/FORMAT", folder / RESULTS / "manifest.json", index)
        return [json.loads(file.read_bytes())["format"] for file in files]

    today = [CACHE.version, RESULTS_FORMAT.version, BUNDLE.version]
    current = [release for release in RELEASES if formats(release) == today]
    assert current, "see 'Changing a format' in docs/reference/formats.md"
    monkeypatch.chdir(tmp_path / current[0])
    for stored, read in stored_and_read():
        assert read == stored


async def replay(plan):
    """Do what the jobs that ask a model do, from the item files on."""
    jobs, chosen, perturbed, descriptions = JobSettings(plan), [], [], []
    begin_ledger(plan.study)
    for name in plan.study.benchmarks:
        selection = plan.selection(name)
        subset = choose(selection, download(selection), ImageStore(IMAGES).add)
        chosen += subset.items
        descriptions += subset.descriptions
        perturbed += perturb_all(jobs.perturb_job(), subset.items, subset.references, (), 1)
    items, references = [one.item for one in perturbed], [one.reference for one in perturbed]
    evidence, attempts = [], []
    for label, method in plan.methods.items():
        if method.spec.load:
            made = await run_method(jobs.method_job(label, "0"), items, 1)
            (evidence if method.spec.has_evidence else attempts).extend(made)
    attempts += await reason(
        jobs.reasoner_job("reasoner", "0"), items, evidence, None, descriptions
    )
    verdicts, _ = await judge_shard(jobs.judge_job(), chosen, items, references, attempts)
    return attempts, verdicts


# The templates that were corrected since 0.1.0.
CORRECTED = ["reasoner", "v1", "v2", "translator", "tag_rules", "tag_trace"]


def keep_requests(study):
    """Take the changelog's steps by which a study of 0.1.0 keeps its cached replies."""
    manifest = Run.open(RESULTS).manifest
    if "world_knowledge" in manifest.study:
        return
    for name in CORRECTED:
        Path(f"{name}.j2").write_text(manifest.prompts[name])
    steps = {
        "evidence": {"quality_labels": "all"},
        "prompts": {name: f"{name}.j2" for name in CORRECTED},
    }
    with study.open("a") as file:
        YAML().dump(steps, file)


def without_coached_search(study, records):
    """As the changelog says, no setting keeps the replies of 0.1.0's `search`."""
    if any(PROTOCOL in record.details for record in records if record.method == "search"):
        return records
    study.write_text(study.read_text().replace("  - {method: search, mode: native}\n", ""))
    return [record for record in records if record.method != "search"]


def test_the_cache_serves_the_live_searches(release):
    web = Web(load_study(Path("stored.yaml")).search, Path("data/cache"), cached_only=True)
    assert asyncio.run(web.search("sign")).pages


@pytest.mark.usefixtures("tesseract_on_path")
def test_the_cache_serves_every_request_of_its_study(release, server):
    study = Path("stored.yaml")
    study.write_text(study.read_text().replace(WITHHELD, server.url))
    keep_requests(study)
    records = without_coached_search(study, list(Run.open(RESULTS).results()))
    shipped = YAML(typ="safe", pure=True).load(ROOT / "config.yaml")
    plan = Plan(load_study(study), Config.parse(shipped | {"shards": 1, "gpus": 0}, study))
    attempts, verdicts = asyncio.run(replay(plan))
    assert [seen.text for seen in server.requests] == []
    assert {a.key: [step.reply for step in a.steps] for a in attempts} == {
        record.key: [step.reply for step in record.steps] for record in records
    }
    assert {v.key: v.reply for v in verdicts if v.reply} == {
        record.key: record.verdict for record in records if record.verdict
    }


def test_a_figure_and_every_latex_table_are_made_from_the_stored_tables(release):
    assert finished_runs(["reports/stored/figures/partition.pdf"]) == ["stored"]
    outcome = Outcome(RESULTS, IMAGES)
    draw("partition", outcome, ["partition.svg"])
    assert "Unsolved" in Path("partition.svg").read_text()
    for topic in outcome.manifest.topics:
        write_latex(topic, outcome, Path("latex"))
    assert "sketchpad" in Path("latex/matrix.tex").read_text()


@pytest.mark.slow
def test_every_figure_is_drawn_from_the_stored_tables(release):
    outcome = Outcome(RESULTS, IMAGES)
    with styled():
        for name in (
            name for topic in outcome.manifest.topics for name in all_topics()[topic].figures
        ):
            assert compose(name, outcome).get_children()[1:]


def test_a_table_that_older_results_lack_is_computed_and_the_folder_is_left_alone(release):
    stored, file = Outcome(RESULTS)["searches"], RESULTS / "tables" / "searches.csv"
    file.unlink()
    assert finished_runs(["reports/stored/tables/searches.tex"]) == ["stored"]
    assert len(stored) > 0
    assert Outcome(RESULTS)["searches"][stored.columns].equals(stored)
    assert not file.exists()


def test_compare_pairs_it_with_the_same_results_as_we_write_them(release):
    again = Path(shutil.copytree(RESULTS, "results/again"))
    write_lines(again / "records.jsonl", Run.open(RESULTS).results())
    printed = compare_runs([RESULTS, again], None)
    assert "The set-ups are the same." in printed
    assert "No item flipped." in printed


def test_the_copy_that_an_upgrade_keeps_is_redrawn_and_compared(release):
    earlier.keep("stored", [str(RESULTS / "records.jsonl")])
    write_lines(RESULTS / "records.jsonl", list(Run.open(RESULTS).results())[::-1])
    earlier.settle("stored")
    assert finished_runs(["reports/stored.earlier-1/figures/partition.pdf"]) == ["stored.earlier-1"]
    assert "No item flipped." in compare_runs([Path("results/stored.earlier-1"), RESULTS], None)


def test_the_first_release_s_tags_and_fallbacks_keep_their_meaning(tmp_path):
    outcome = Outcome(unpack("0.1.0", "folder", tmp_path) / RESULTS)
    cautions = " ".join(all_topics()["traces"].load().cautions(outcome))
    assert "like those of vst 0.1.0" in cautions
    assert "rates may be too low" in all_topics()["refinement"].load().cautions(outcome)[0]


def test_its_traces_are_exported_with_their_images(release):
    traces = list(export_traces(RESULTS, None, False, None, None, None, None))
    assert len(traces) == 6 * 2  # items and perturbations
    assert all("data:image/png" in json.dumps(trace) for trace in traces)


def test_its_bundle_verifies(release):
    findings = verify(STORED / release / "bundle.zip", bundle_fingerprint(), trust_code=True)
    assert findings.differences == []
    printed = findings.summary()
    assert printed.endswith("Everything agrees.") == ("Checked the page" in printed)
    if release == "0.1.0":
        (note,) = [note for note in findings.notes if "replaced" in note]
        assert "blind.csv (verdict), tables/label_errors.csv (all of it) and tables/subsets" in note
    methods = 9 if release == "0.1.0" else 10
    assert f"Checked {6 * 2 * (methods + 4)} grades" in printed  # items, perturbations, 4 placebos
