"""What the Snakefile makes of a machine, read from dry runs."""

import os
import re

import pytest

from support.workflow import command


def dry_run(folder, memory, *arguments):
    program = folder / "nvidia-smi"
    cards = "".join(f"echo '{n}, GPU-{n}, Card, {mib}'\n" for n, mib in enumerate(memory))
    program.write_text(f"#!/bin/sh\n{cards}")
    program.chmod(0o755)
    env = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    plain = ["--dry-run", "--workflow-profile", "none"]
    return command("vst", "run", *plain, *arguments, cwd=folder, env=env)


def jobs(printed, rule):
    return re.findall(rf"^rule {rule}:\n(?:    .*\n)+", printed, re.MULTILINE)


@pytest.fixture(autouse=True)
def all_devices_visible(monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


def test_with_a_small_gpu_the_demo_runs_and_asks_for_none(tmp_path):
    done = dry_run(tmp_path, [8000], "--cores", 16, "--resources", "gpu=2")
    assert done.stderr.count("Study: demo") == 1
    assert len(jobs(done.stdout, "ask_reasoner")) == 1
    assert not any("gpu=" in job for job in jobs(done.stdout, r"\w+"))


def test_with_two_large_gpus_the_paper_runs_in_two_shards_and_only_model_jobs_take_one(tmp_path):
    done = dry_run(tmp_path, [24000, 24000], "--cores", 16, "--resources", "gpu=2")
    assert "Study: paper" in done.stderr
    assert ["gpu=1" in job for job in jobs(done.stdout, "ask_reasoner")] == [True, True]
    on_gpu = [job for job in jobs(done.stdout, "extract_evidence") if "gpu=1" in job]
    assert {re.search(r"label=(\w+)", job)[1] for job in on_gpu} == {"V1", "V2", "Full"}
