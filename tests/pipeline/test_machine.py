"""What the Snakefile makes of a machine, read from dry runs."""

import re
from collections import Counter

import pytest
from ruamel.yaml import YAML

from support.gpus import pretend_gpus
from support.workflow import REPOSITORY, command

TWO_CARDS = (24000, 24000)
LARGE = """
models:
  vlm: {engine: vllm, name: makers/large, gpus: 2}
benchmarks:
  chartqa: {}
methods: [D1]
"""


def start(folder, memory, *arguments, succeeds=True):
    env = pretend_gpus(folder, *memory)
    return command("vst", "run", *arguments, cwd=folder, env=env, succeeds=succeeds)


def jobs(done):
    """Each job of a dry run, with its rule, threads, wildcards and resources."""
    blocks = re.findall(r"^(?:local)?rule (\w+):\n((?:    .*\n)+)", done.stdout, re.MULTILINE)
    return [
        {"rule": rule, "threads": "1"}
        | dict(re.findall(r"(\w+)(?:=|(?<=threads): )([\w.-]+)", lines))
        for rule, lines in blocks
    ]


def on_gpu(done):
    return [job for job in jobs(done) if "gpu" in job]


def test_with_a_small_gpu_the_demo_runs_and_asks_for_none(tmp_path):
    done = start(tmp_path, [8000], "-n", "--cores", 16, "--resources", "gpu=2")
    assert done.stderr.count("Study: demo") == 1
    assert Counter(job["rule"] for job in jobs(done))["reason_from_evidence"] == 1
    cores = {job["rule"]: (job["threads"], job.get("shared_cores")) for job in jobs(done)}
    assert (cores["extract_text"], cores["report_exhibits"]) == (("15", "1"), ("5", "1"))
    assert on_gpu(done) == []


def test_on_two_large_gpus_the_paper_runs_in_two_shards_that_never_wait_for_a_core(tmp_path):
    done = start(tmp_path, TWO_CARDS, "-n", "--cores", 16, "--resources", "gpu=2")
    assert "Study: paper" in done.stderr
    assert {(job["gpu"], job["threads"]) for job in on_gpu(done)} == {("1", "4")}
    assert {job["shard"] for job in on_gpu(done)} == {"0", "1"}
    assert {job.get("label") for job in on_gpu(done)} == {"V1", "V2", "Full", "D1", None}
    # All other jobs draw their threads from the eight cores that two GPU jobs leave.
    others = [job for job in jobs(done) if "gpu" not in job and job["rule"] != "all"]
    assert all(job["spare_cores"] == job["threads"] for job in others)
    assert max(int(job["threads"]) for job in others) == 6


def test_a_shard_loads_six_models_however_many_perturbations_and_repeats_there_are(tmp_path):
    study = YAML(typ="safe").load(REPOSITORY / "studies" / "paper.yaml")
    study["benchmarks"]["calibration"] = {}
    study |= {"perturbations": ["base", "edges", "grayscale"], "repeats": 3}
    YAML().dump(study, tmp_path / "wide.yaml")
    done = start(tmp_path, [24000] * 3, "wide.yaml", "-n")
    assert Counter(job["shard"] for job in on_gpu(done)) == {"0": 6, "1": 6, "2": 6}


@pytest.mark.parametrize("target", ["all", "prepare"])
def test_an_old_driver_stops_a_run_before_any_environment_is_made(tmp_path, target):
    (tmp_path / "large.yaml").write_text(LARGE)
    env = pretend_gpus(tmp_path, *TWO_CARDS, driver="550.54.15")
    options = ["large.yaml", target, "--conda-prefix", "envs"]
    done = command("vst", "run", *options, cwd=tmp_path, env=env, succeeds=False)
    assert "makers/large cannot start: the NVIDIA driver 550 is too old" in done.stderr
    assert [*tmp_path.glob("envs/*"), *tmp_path.glob("data/*")] == []


def test_a_label_that_snakemake_would_split_is_refused_on_a_cluster(tmp_path):
    (tmp_path / "large.yaml").write_text(LARGE.replace("D1", "{method: D1, label: 'a, b'}"))
    done = start(tmp_path, [], "large.yaml", "-n", "--profile", "slurm", succeeds=False)
    assert "cannot pass the name a, b to a cluster job" in done.stderr


@pytest.mark.slow
def test_a_run_that_may_use_no_gpu_stops_before_it_fetches_a_model(tmp_path):
    done = start(tmp_path, TWO_CARDS, "paper", "--resources", "gpu=0", succeeds=False)
    assert re.search("(?s)--resources gpu=0 allows fewer.*Error: The model", done.stderr)
    assert not (tmp_path / "data").exists()


@pytest.mark.slow
def test_a_model_on_two_gpus_claims_both_with_their_cores(tmp_path):
    (tmp_path / "large.yaml").write_text(LARGE)
    done = start(tmp_path, TWO_CARDS, "large.yaml", "-n", "--cores", 16)
    assert [(job["gpu"], job["threads"]) for job in on_gpu(done)] == [("2", "8")]


@pytest.mark.slow
def test_the_slurm_profile_runs_the_paper_from_a_host_with_no_gpu(tmp_path):
    config = ["slurm_account=1234", "slurm_partition=cpu", "slurm_gpu_partition=cards"]
    done = start(tmp_path, [], "-n", "--profile", "slurm", "--cores", 64, "--config", *config)
    assert "Study: paper" in done.stderr
    assert "Warning" not in done.stderr
    asked = {(j["slurm_account"], j["slurm_partition"], j["threads"]) for j in on_gpu(done)}
    assert asked == {("1234", "cards", "8")}
    assert [j["slurm_partition"] for j in jobs(done) if j["rule"] == "extract_text"] == ["cpu"]
    assert "rule download_ocr:" in done.stdout


@pytest.mark.slow
def test_prepare_makes_the_environments_of_the_whole_study(tmp_path):
    def environments(target):
        listing = start(tmp_path, TWO_CARDS, target, "--list-conda-envs").stdout
        return set(re.findall(r"(\w+)\.yaml", listing))

    assert environments("prepare") == environments("all") >= {"paddle", "vllm"}
