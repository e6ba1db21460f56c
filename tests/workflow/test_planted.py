"""The whole workflow, with its conda environments, against scripted models."""

import json
import os
import re
import shutil
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from support import causes, planted
from support.planted import ITEMS, QUESTION, purpose
from support.server import Raw, scripted
from support.workflow import REPOSITORY, command, table, trace_imports, unwatched_imports
from vst.bundle.layout import checksum
from vst.bundle.verify import verify
from vst.errors import UserError
from vst.pipeline.fingerprint import bundle_fingerprint
from vst.records import CHAIN, Result
from vst.results.manifest import Manifest
from vst.study import load_study

# Every rule runs, but for one figure alone. The README's study, in tests/docs, draws them all.
MADE = ("summary.txt", "figures/partition.pdf", "tables/matrix.tex")
RUN = ("vst", "run", "planted.yaml", *(f"reports/planted/{name}" for name in MADE))


def script(seen):
    if causes.QUESTION.search(seen.text):
        return causes.models(seen) or '{"tool": "terminate", "text": "It is blank."}'
    return planted.models(seen)


def of_planted(requests):
    """Leave out the requests about the second benchmark, `causes`."""
    return [
        seen
        for seen in requests
        if not causes.QUESTION.search(seen.text) and 300 not in [i.width for i in seen.images]
    ]


def planted_rows(file):
    return table(file).query("benchmark == 'planted'")


@pytest.fixture(scope="module")
def models():
    with scripted(script) as server:
        yield server


@pytest.fixture(scope="module")
def first(tmp_path_factory, models):
    """A run from a folder of the user's own, after one in which the server failed three times."""
    folder = tmp_path_factory.mktemp("my study")
    planted.write_benchmark(folder)
    causes.write_benchmark(folder)
    second = "  causes: {file: causes.jsonl, columns: {description: caption}}\n"
    planted.write_study(folder, models.url, f"methods: {[*CHAIN, 'D1', 'Oracle']}", second)

    def fails(seen):
        return purpose(seen) == "reasoner" and "(none)" in seen.text and "item 010" in seen.text

    models.script = lambda seen: Raw(500, "overheated") if fails(seen) else script(seen)
    failed = command(*RUN, cwd=folder, succeeds=False, env=trace_imports(folder))
    answered = [seen for seen in models.take_requests() if not fails(seen)]
    models.script = script
    done = command(*RUN, cwd=folder, env=trace_imports(folder))
    resent = models.take_requests()
    return SimpleNamespace(
        folder=folder,
        results=folder / "results" / "planted",
        failed=failed,
        done=done,
        resent=resent,
        requests=of_planted(answered + resent),
    )


@pytest.fixture(scope="module")
def records(first):
    with (first.results / "records.jsonl").open() as lines:
        return [record for record in map(json.loads, lines) if record["benchmark"] == "planted"]


@pytest.fixture
def copy(first, tmp_path):
    """The finished run, to change at will."""
    return shutil.copytree(first.folder, tmp_path / "copy", symlinks=True)


def sent(requests, to):
    return [seen for seen in requests if purpose(seen) == to]


def test_the_planted_partition_is_found(first):
    solved = planted_rows(first.results / "tables" / "first_success.csv")
    assert dict(zip(solved["id"], solved["method"], strict=True)) == {i[0]: i[1] for i in ITEMS}
    partition = planted_rows(first.results / "tables" / "partition.csv")
    assert list(partition["method"]) == [*CHAIN, "Unsolved"]
    assert list(partition["share"]) == [10, 20, 10, 20, 20, 10, 10]
    assert list(partition["placebo"].dropna()) == [0, 0, 0, 0, 0, 90]


def test_the_planted_causes_are_found(first):
    found = table(first.results / "tables" / "unsolved_items.csv").query("benchmark == 'causes'")
    expected = {f"c{number}": cause for number, cause in enumerate(causes.CAUSES) if cause}
    assert dict(zip(found["id"], found["cause"], strict=True)) == expected
    rows = table(first.results / "tables" / "unsolved.csv").query("benchmark == 'causes'")
    assert list(rows["items"]) == [2, 1, 1, 2]
    assert "a true description (Oracle) solves 2" in " ".join(first.done.stdout.split())
    assert "Oracle skips planted, where no item has a description" in first.failed.stderr


def test_the_matrix_and_the_tokens_follow_from_the_calls(first):
    matrix = planted_rows(first.results / "tables" / "matrix.csv").set_index("method")
    assert dict(matrix["score"][["P0", "T0", "V1", "D1"]]) == {
        "P0": 10,
        "T0": 30,
        "V1": 30,
        "D1": 30,
    }
    tokens = planted_rows(first.results / "tables" / "tokens.csv")
    # Each call counts 100 in. Full makes three to the VLM, and all paths one to the reasoner.
    assert list(tokens["input_tokens"]) == [100, 100, 100, 200, 200, 400, 100]
    assert list(tokens["ratio_to_d1"]) == [1, 1, 1, 2, 2, 4, 1]


def test_a_server_error_fails_the_run_plainly_and_only_the_missing_reply_is_asked_again(first):
    assert "planted item 010: HTTP 500: overheated" in first.failed.stderr
    assert "CalledProcessError" not in first.failed.stderr
    assert [QUESTION.search(seen.text)[1] for seen in sent(first.resent, "reasoner")] == ["010"]
    answered = [json.dumps(seen.body) for seen in first.requests]
    assert len(answered) == len(set(answered))


def test_the_reasoner_gets_no_image_and_differs_between_paths_in_its_evidence_alone(first, records):
    requests = sent(first.requests, "reasoner")
    assert not any(seen.images for seen in requests)
    settings = {json.dumps(seen.body | {"messages": 0, "seed": 0}) for seen in requests}
    assert len(settings) == 1
    for id, *_ in ITEMS:
        evidence = {r["evidence"] or "(none)" for r in records if r["id"] == id}
        prompts = [seen.text for seen in requests if f"item {id}" in seen.text]
        frames = {p.replace(max((e for e in evidence if e in p), key=len), "") for p in prompts}
        assert len(frames) == 1


def test_no_request_holds_a_reference(first):
    assert not any(planted.SECRET in seen.text for seen in first.requests)
    blind = [seen.text for seen in sent(first.requests, "reasoner") if "(none)" in seen.text]
    assert len({QUESTION.sub("", text) for text in blind if "Options" in text}) == 1


def test_v1_sees_the_image_alone_and_only_once(first):
    requests = sent(first.requests, "V1")
    assert len({seen.text for seen in requests}) == 1
    assert not any("item" in seen.text or "007" in seen.text for seen in requests)
    assert sorted(seen.images[0].width for seen in requests) == sorted({i[2] for i in ITEMS})


def test_v2_sees_question_and_options_on_the_budget_of_v1(first):
    requests = sent(first.requests, "V2")
    assert sorted(QUESTION.search(seen.text)[1] for seen in requests) == [i[0] for i in ITEMS]
    assert sum("D. 007" in seen.text for seen in requests) == 9
    assert {seen.budget for seen in requests + sent(first.requests, "V1")} == {512}


def test_the_tool_paths_know_nothing_of_the_question_and_share_one_form(records):
    for path in ("T0", "T1"):
        real = {r["id"]: r for r in records if r["method"] == path and not r["placebo"]}
        assert real["005"]["evidence"] == real["006"]["evidence"]
        assert all(r["evidence"].startswith("Image 1:\n[") for r in real.values())
        assert {step["model"] for r in real.values() for step in r["steps"]} == {"reasoner"}
        assert max(len(r["nodes"]) for r in real.values()) <= (1 if path == "T0" else 3)


def test_the_reasoner_runs_once_an_item_and_path_after_all_acquisition(first, records):
    purposes = [purpose(seen) for seen in first.requests if purpose(seen) != "D1"]
    assert set(purposes[purposes.index("reasoner") :]) == {"reasoner"}
    for record in (r for r in records if r["method"] != "D1"):
        steps = [step["purpose"] for step in record["steps"]]
        assert steps.index("reasoner") == len(steps) - 1


def test_every_path_runs_on_the_identical_subset_with_text_as_typed(first):
    items = planted_rows(first.results / "items.csv")
    conditions = items.groupby(["method", "placebo"])["id"].agg(sorted)
    assert len(conditions) == 7 + 5
    assert all(ids == [i[0] for i in ITEMS] for ids in conditions)
    assert list(items.columns) == [
        *["benchmark", "id", "category", "image_hash", "perturbation", "method", "placebo"],
        *["repeat", "status", "parsed", "score", "official_score", "input_tokens", "output_tokens"],
        "leak",
    ]


def test_the_manifest_says_what_ran(first):
    text = (first.results / "manifest.json").read_text()
    manifest = json.loads(text)
    assert manifest["format"] == 2
    assert manifest["models"]["vlm"]["served"] == ["scripted"]
    assert manifest["ocr"].startswith("tesseract 5")
    assert manifest["benchmarks"]["planted"]["images"] == 9
    assert "pandas" in manifest["packages"]
    assert str(first.folder) not in text


def test_a_credential_reaches_the_server_and_no_result_report_or_log(first, unpacked):
    assert sent(first.requests, "V1")[0].body["api_key"] == planted.CREDENTIAL
    folders = [
        unpacked,
        *(first.folder / name for name in ("results", "reports", ".snakemake/log")),
    ]
    for file in (file for folder in folders for file in folder.rglob("*") if file.is_file()):
        assert planted.CREDENTIAL.encode() not in file.read_bytes(), file


def test_the_run_ends_with_the_partition_and_a_report_that_keeps_text_as_text(first):
    report = first.folder / "reports" / "planted" / "index.html"
    shares = re.findall(r"^[\w ]+ \(\w+\) +(\d+\.\d) ", first.done.stdout, re.MULTILINE)
    assert shares[:6] == ["10.0", "20.0", "10.0", "20.0", "20.0", "10.0"]
    assert f"{report}\n" in first.done.stdout
    page = report.read_text()
    assert "<b>show</b>" not in page
    assert "too small for conclusions" in page
    assert re.findall(r"never called a tool with success in ([\w ]+)", page) == ["causes"]


def test_a_run_says_little_and_puts_no_escape_code_in_a_file(first):
    for run in (first.failed, first.done):
        said = run.stderr + run.stdout
        assert len(said.splitlines()) < 60
        assert "\x1b" not in said
        assert "localrule" not in said
    assert re.findall(r"(\w+): done", first.done.stderr) == [
        "reason",
        "grade",
        "partition",
        "report",
    ]
    assert first.failed.stderr.endswith("reasoner-0.log)\n")


def test_check_counts_the_calls_that_the_run_made(first, records, models):
    printed = command("vst", "check", "planted.yaml", cwd=first.folder).stdout
    made = sum(record["input_tokens"] for record in records if not record["placebo"]) // 100
    assert "10 of 10 items, on 9 images" in printed
    # Six paths and five placebos on 10 and 12 items, and Oracle on 11.
    assert "reasoner (reasoner): 253, of which 253 are cached" in printed
    # V1 9, V2 10, D1 10 and Full 10 to 60. The records count V1's shared caption twice.
    # `causes` adds one caption and 12 calls for each of the others, or up to 72 for Full.
    assert f"vlm (vlm): 76 to 186, of which {made - 60 - 1 + 37} are cached" in printed
    assert "reasoner: 0 in, 0 out" in printed
    assert models.take_requests() == []


def test_each_job_s_fingerprint_covers_all_that_it_imports(first):
    assert unwatched_imports(first.folder) == {}


def test_a_second_run_does_nothing_but_print_the_result(first):
    again = command(*RUN, cwd=first.folder)
    assert "Nothing to be done" in again.stderr
    assert [folder.name for folder in first.results.parent.iterdir()] == ["planted"]
    assert again.stdout.partition("Spent: 0 new")[0] == first.done.stdout.partition("Spent")[0]


@pytest.mark.slow
def test_snakemakes_own_report_holds_the_summary_and_the_page(first):
    command("vst", "run", "planted.yaml", cwd=first.folder)
    command("vst", "run", "planted.yaml", "--report", "r.zip", cwd=first.folder)
    with ZipFile(first.folder / "r.zip") as archive:
        assert "is the first to solve" in archive.read("r/report.html").decode()
        assert any(name.endswith("/browser/page.css") for name in archive.namelist())


@pytest.mark.slow
def test_deleted_results_come_back_from_the_cache_even_in_two_shards(first, copy, models):
    shutil.rmtree(copy / "results")
    command("vst", "run", "planted.yaml", "--config", "shards=2", cwd=copy)
    assert models.take_requests() == []
    for file in [first.results / "items.csv", first.results / "records.jsonl"]:
        assert (copy / file.relative_to(first.folder)).read_bytes() == file.read_bytes()


@pytest.mark.slow
def test_limit_and_use_run_under_their_own_name_and_share_the_cache(copy, models):
    planted.write_study(copy, models.url, "methods: [P0, D1]")
    results = "results/planted-large-2"
    options = ["--limit", 2, "--use", "vlm=large"]
    command("vst", "run", "planted.yaml", f"{results}/manifest.json", *options, cwd=copy)
    assert [seen.body["model"] for seen in models.take_requests()] == ["large"] * 2
    assert list(table(copy / results / "items.csv").query("method == 'D1'")["score"]) == [1, 1]
    manifest = Manifest.load(copy / results / "manifest.json")
    assert (manifest.limit, manifest.benchmarks["planted"]["planned"]) == (2, 10)
    assert manifest.costs["planted"].input_tokens == 2 * 2 * 100


def test_the_export_is_the_user_s_own_file_without_what_p0_solves(first):
    command("vst", "run", "planted.yaml", "reports/planted/needs_vision", cwd=first.folder)
    folder = first.folder / "reports" / "planted" / "needs_vision" / "planted"
    lines = (first.folder / "items.jsonl").read_text().splitlines()
    kept = [line for line, (_, path, *_) in zip(lines, ITEMS, strict=True) if path != "P0"]
    assert (folder / "clean" / "items.jsonl").read_text().splitlines() == kept
    assert "This removed 1 item and kept 9." in (folder / "methods.txt").read_text()


@pytest.fixture(scope="module")
def bundle(first):
    command("vst", "run", "planted.yaml", "reports/planted/bundle.zip", cwd=first.folder)
    return first.folder / "reports" / "planted" / "bundle.zip"


@pytest.fixture
def unpacked(bundle, tmp_path):
    shutil.unpack_archive(bundle, tmp_path / "bundle")
    return tmp_path / "bundle"


def verified(bundle):
    return verify(bundle, bundle_fingerprint()).differences


def edit(file, old, new):
    assert old in file.read_text()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode(), 1))


def test_a_reviewer_verifies_the_bundle_with_no_conda(first, bundle, tmp_path):
    nowhere = {"PATH": "", "VST_HOME": str(tmp_path / "no conda")}
    printed = command("vst", "verify", bundle, cwd=tmp_path, env=nowhere).stdout
    assert f"Checked {12 * (10 + 12) + 11} grades" in printed
    assert "Checked the page" in printed
    assert printed.endswith("Everything agrees.\n")
    with ZipFile(bundle) as archive:
        own = (first.folder / "reports/planted/figures/partition.pdf").read_bytes()
        assert archive.read("reports/planted/figures/partition.pdf") == own
        for name in archive.namelist():
            for private in (first.folder.parent, Path.home() / ".cache", REPOSITORY, "127.0.0.1"):
                assert str(private).encode() not in archive.read(name), name


def test_a_run_warns_of_what_it_leaves_older_than_its_results(first, bundle):
    def warned():
        done = command("vst", "run", "planted.yaml", "results/planted/items.csv", cwd=first.folder)
        return re.findall(r"([\w.]+) is older than the results", done.stderr)

    assert warned() == []
    for file in (bundle, bundle.with_name("index.html")):
        os.utime(file, (0, 0))
    assert warned() == ["index.html", "bundle.zip"]


def test_a_bundle_holds_its_subset_and_a_valid_study_but_no_image(unpacked):
    assert sorted((unpacked / "subsets/planted.txt").read_text().split()) == [i[0] for i in ITEMS]
    assert load_study(unpacked / "study.json").models["reasoner"].temperature == 0.6
    pictures = [f for f in unpacked.rglob("*") if f.suffix in (".png", ".jpg", ".webp")]
    assert {file.parent.name for file in pictures} == {"figures"}
    assert "data:image" not in (unpacked / "reports/planted/figures/examples.svg").read_text()


def test_verify_names_an_altered_cell_even_if_its_checksum_was_corrected(unpacked):
    matrix = unpacked / "results/planted/tables/matrix.csv"
    before = checksum(matrix)
    edit(matrix, "planted,base,T0,10,9,30,", "planted,base,T0,10,9,35,")
    edit(unpacked / "SHA256SUMS", f"{before}  results", f"{checksum(matrix)}  results")
    first, *others = verified(unpacked)
    assert first == (
        "tables/matrix.csv, row 2 (planted, base, T0), score: "
        "the bundle has 35.0, and we compute 30.0"
    )
    assert "reports/planted/index.html: is not what the tables give" in others
    assert "reports/planted/tables/matrix.tex: is not what the tables give" in others


def test_verify_notices_a_table_that_was_left_out(unpacked):
    (unpacked / "results/planted/tables/leaks.csv").unlink()
    assert "tables/leaks.csv: is not in the bundle" in verified(unpacked)


def test_verify_notices_a_deleted_wrong_answer_and_a_doubled_right_one(unpacked):
    records = unpacked / "results/planted/records.jsonl"
    lines = {Result.model_validate_json(x).key: x for x in records.read_bytes().splitlines(True)}
    del lines["planted", "010", "base", "V1", False, 0]
    records.write_bytes(
        b"".join([*lines.values(), lines["planted", "001", "base", "P0", False, 0]])
    )
    found = verified(unpacked)
    assert "records.jsonl has (planted, 010, base, V1, repeat 0) 0 times, not 1" in found
    assert "records.jsonl has (planted, 001, base, P0, repeat 0) 2 times, not 1" in found


def test_verify_follows_an_altered_reply_into_its_grade_and_the_tables(unpacked):
    lines = (unpacked / "results/planted/records.jsonl").read_text().splitlines()
    records = [json.loads(line) for line in lines]
    solved = next(r for r in records if r["method"] == "P0" and r["id"] == "001")
    solved["response"] = "D"
    lines = [json.dumps(record) + "\n" for record in records]
    (unpacked / "results/planted/records.jsonl").write_text("".join(lines))
    found = "\n".join(verified(unpacked))
    assert "results/planted/records.jsonl: does not match its checksum" in found
    assert "(planted, 001, base, P0), score: the bundle has 1.0, and we compute 0.0" in found
    assert "tables/partition.csv, row 1 (planted, base, P0), share: the bundle has 10" in found


def test_a_broken_incomplete_or_newer_bundle_is_explained(bundle, unpacked, tmp_path):
    (tmp_path / "half.zip").write_bytes(bundle.read_bytes()[:5000])
    with pytest.raises(UserError, match="no whole zip file"):
        verified(tmp_path / "half.zip")
    (unpacked / "references.jsonl").unlink()
    assert "references.jsonl: is missing" in verified(unpacked)
    edit(unpacked / "bundle.json", '"format": 1', '"format": 2')
    with pytest.raises(UserError, match=r"format 2, .* Upgrade"):
        verified(unpacked)
