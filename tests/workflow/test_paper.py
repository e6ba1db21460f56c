"""The paper's whole graph, with a stand-in for the hub and scripted models in place of vLLM."""

import json

import pytest
from ruamel.yaml import YAML

from support.hub import serve_benchmarks
from support.server import scripted
from support.workflow import REPOSITORY, command, table, trace_imports, unwatched_imports
from vst.records import CHAIN

BENCHMARKS = ["mmmu", "mmmu_pro_standard", "mmmu_pro_vision", "mia_bench", "chartqa", "ocrbench_v2"]
VLLM_KEYS = ("context", "server_args")


def models(seen):
    if seen.body["model"] == "Qwen/Qwen2.5-VL-7B-Instruct":
        return "score of component 1: 7/10, total score: 7/10."
    return '{"tool": "ocr"}' if "Tools:" in seen.text else "Answer: A"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    with serve_benchmarks(folder / "hub") as hub, scripted(models) as server:
        study = YAML(typ="safe").load(REPOSITORY / "studies" / "paper.yaml")
        for key, model in study["models"].items():
            kept = {name: value for name, value in model.items() if name not in VLLM_KEYS}
            study["models"][key] = kept | {"engine": "openai", "base_url": server.url}
        for benchmark in study["benchmarks"].values():
            benchmark.pop("revision", None)  # the stand-in has its own commits
        YAML().dump(study | {"ocr": "tesseract"}, folder / "paper.yaml")
        targets = [f"results/paper/tables/{name}.csv" for name in ("matrix", "published_vst")]
        env = hub.environment | trace_imports(folder)
        command("vst", "run", "paper.yaml", *targets, cwd=folder, env=env)
    return folder, hub, server.requests


def test_every_benchmark_gets_every_path_with_no_error(run):
    folder, _, _ = run
    matrix = table(folder / "results/paper/tables/matrix.csv")
    cells = list(zip(matrix["benchmark"], matrix["method"], strict=True))
    assert cells == [(benchmark, method) for benchmark in BENCHMARKS for method in (*CHAIN, "D1")]
    assert (matrix["n"] > 0).all()
    assert (matrix["error"] == 0).all()
    assert set(matrix.loc[matrix["benchmark"] == "mia_bench", "score"]) == {70}


def test_the_manifest_has_each_data_set_s_commit_and_allows_the_comparison(run):
    folder, hub, _ = run
    manifest = json.loads((folder / "results/paper/manifest.json").read_text())
    assert manifest["benchmarks"]["chartqa"]["revision"] == hub.commit("HuggingFaceM4/ChartQA")
    assert "published_vst" in manifest["topics"]
    assert manifest["models"]["judge"]["name"] == "Qwen/Qwen2.5-VL-7B-Instruct"
    compared = table(folder / "results/paper/tables/published_vst.csv")
    assert set(BENCHMARKS) <= set(compared["benchmark"])


def test_each_job_s_fingerprint_covers_all_that_it_imports(run):
    folder, _, _ = run
    assert unwatched_imports(folder) == {}


def test_the_reasoner_thinks_with_qwen_s_sampling_and_the_judge_sees_the_image(run):
    _, _, requests = run
    reasoner = [seen for seen in requests if seen.body["model"] == "Qwen/Qwen3-8B"]
    assert not any(seen.images for seen in reasoner)
    assert {(s.body["temperature"], s.body["top_k"], s.budget) for s in reasoner} == {
        (0.6, 20, 16384)
    }
    assert all("Work only from this message" in seen.text for seen in reasoner)
    assert reasoner[0].body["chat_template_kwargs"] == {"enable_thinking": True}
    judged = [seen for seen in requests if seen.body["model"].endswith("7B-Instruct")]
    assert {len(seen.images) for seen in judged} == {1}
