from pathlib import Path

import pytest

from vst.errors import UserError
from vst.pipeline.config import open_study
from vst.study import load_study

MODELS = """
models:
  reasoner: {engine: vllm, name: a/reasoner}
  vlm: {engine: transformers, name: ./weights}
  large: {engine: openai, name: large, base_url: "http://127.0.0.1:8000/v1/"}
"""
BENCHMARKS = "benchmarks: {calibration: {size: 7}}\n"


@pytest.fixture
def write(tmp_path):
    def written(text, **how):
        file = tmp_path / "mine.yaml"
        file.write_text(text, **how)
        return file

    return written


def test_a_study_has_the_stated_defaults_and_paths_beside_itself(write, tmp_path):
    study = load_study(write(MODELS + "benchmarks: {own: {file: own.csv}, calibration: }"))
    assert (study.name, study.seed, study.placebo, study.ocr) == ("mine", 0, True, "paddle")
    assert [m.name for m in study.methods] == ["P0", "T0", "T1", "V1", "V2", "Full", "D1"]
    assert study.benchmarks["own"].file == tmp_path / "own.csv"
    assert Path(study.models["vlm"].name) == tmp_path / "weights"
    assert list(study.used_models) == ["reasoner", "vlm"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_study_saved_on_windows_reads_the_same(write, encoding):
    text = MODELS + BENCHMARKS + "note: café"
    assert load_study(write(text, encoding=encoding, newline="\r\n")).note == "café"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("metods: [P0]", "unknown key 'metods'; did you mean 'methods'"),
        ("methods: [P0, full]", "did you mean 'Full'"),
        ("methods: [{method: D1, vml: large}]", "did you mean 'vlm'"),
        ("methods: [{method: D1, vlm: huge}]", "D1 needs a model named 'huge'"),
        ("methods: [{method: T0, vlm: large}]", "T0 has no role 'vlm'"),
        ("methods: [D1, {method: D1, vlm: large}]", "give it a `label`"),
        ("methods: [P0, {method: T0, reasoner: large}]", "must share one reasoner"),
        ("methods: [{method: D1, label: V1}]", "is taken"),
        ("methods: []", "methods: list at least one"),
        ("name: ../elsewhere", "cannot name a folder"),
        ("ocr: teseract", "did you mean 'tesseract'"),
        ("prompts: {v2: gone.j2}", "prompts.v2: cannot use"),
        ("seed: 1\nseed: 2", "duplicate key"),
        ("seed: [", "not valid YAML"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(write, text, message):
    with pytest.raises(UserError, match=message):
        load_study(write(MODELS + BENCHMARKS + text))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("{engine: vllm, name: a, max_token: 5}", "models.x: unknown key 'max_token'"),
        ("{engine: openai, name: a}", "needs a base_url"),
        ("{engine: openai, name: a, base_url: 'localhost:8000'}", "whole address"),
        ("{engine: openai, name: a, base_url: 'http://me:pw@localhost'}", "use api_key_env"),
        ("{engine: vllm, name: a, base_url: 'http://localhost'}", "is for the engine openai"),
        ("{engine: openai, name: large, base_url: 'http://localhost:1'}", "its own `revision`"),
    ],
)
def test_a_mistake_in_a_model_is_named(write, model, message):
    with pytest.raises(UserError, match=message):
        load_study(write(f"{MODELS}  x: {model}\n{BENCHMARKS}"))


def test_a_key_written_in_the_study_is_not_echoed(write):
    model = "{engine: openai, name: a, base_url: 'http://localhost', api_key_env: sk-secret}"
    with pytest.raises(UserError, match="not the key") as failure:
        load_study(write(f"{MODELS}  x: {model}\n{BENCHMARKS}"))
    assert "sk-secret" not in str(failure.value)


def test_a_judged_grader_needs_a_judge(write):
    with pytest.raises(UserError, match="the grader mia needs a model named 'judge'"):
        load_study(write(MODELS + "benchmarks: {mia_bench: {}}"))


def test_use_and_limit_fill_a_role_and_name_the_run(write):
    methods = "methods: [{method: V1, vlm: reasoner}, {method: D1, label: own, vlm: vlm}]"
    study = open_study(str(write(MODELS + BENCHMARKS + methods)), "vlm=large", 5)
    assert study.name == "mine-large-5"
    assert [study.models[m.models["vlm"]].engine for m in study.methods] == [
        "openai",
        "transformers",
    ]


@pytest.mark.parametrize(
    ("methods", "use", "name"),
    [
        ("V1", "vlm=large", "mine-large"),
        ("V1", "reasoner=large", "mine-reasoner-large"),
        ("V1", "vlm=reasoner-large", "mine-vlm-reasoner-large"),
        ("V1", "reasoner=large,vlm=vlm", "mine-reasoner-large-vlm"),
        ("P0", "reasoner=large", "mine-large"),
    ],
)
def test_each_use_of_a_model_has_a_name_of_its_own(write, methods, use, name):
    alike = "  reasoner-large: {engine: vllm, name: a/b}\n"
    file = write(f"{MODELS}{alike}{BENCHMARKS}methods: [{methods}]")
    assert open_study(str(file), use).name == name


@pytest.mark.parametrize("name", ["a <x> b", "<results>", "a{x}", "a\\0", "a\\r", "é" * 101])
@pytest.mark.parametrize(
    "study",
    [
        MODELS + BENCHMARKS + 'name: "%s"',
        MODELS + 'benchmarks: {"%s": {builtin: chartqa}}',
        MODELS + '  "%s": {engine: vllm, name: a/b}\n' + BENCHMARKS,
        MODELS + BENCHMARKS + 'methods: [{method: D1, label: "%s"}]',
    ],
    ids=["study", "benchmark", "model", "label"],
)
def test_a_name_that_cannot_be_part_of_a_path_is_refused(write, study, name):
    with pytest.raises(UserError, match=r"name a folder|for a variable"):
        load_study(write(study % name))


@pytest.mark.parametrize(
    ("use", "message"),
    [("vlm=larg", "did you mean 'large'"), ("vml=large", "unknown role"), ("large", "ROLE=MODEL")],
)
def test_a_wrong_use_is_named(write, use, message):
    with pytest.raises(UserError, match=message):
        open_study(str(write(MODELS + BENCHMARKS)), use)


def test_a_template_with_an_unknown_value_is_refused_before_any_job(write, tmp_path):
    (tmp_path / "own.j2").write_text("{{ evidense }} {{ letters[0] }}")
    with pytest.raises(UserError, match="unknown value 'evidense'; did you mean 'evidence'"):
        load_study(write(MODELS + BENCHMARKS + "prompts: {reasoner: own.j2}"))


def test_the_paper_s_references_stand_beside_the_same_full_and_d1_of_its_study():
    paper, references = open_study("paper"), open_study("paper-references")
    assert {"Full", "D1"} <= {method.name for method in references.methods}
    for key in ("seed", "benchmarks", "ocr", "languages", "evidence", "world_knowledge"):
        assert getattr(references, key) == getattr(paper, key)
    assert {key: references.models[key] for key in paper.models} == paper.models
