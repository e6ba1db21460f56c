"""Each YAML block is a valid study or config.yaml, once what it leaves out is filled in."""

import pytest
from ruamel.yaml import YAML

from support.examples import write_examples
from support.manual import PAGES, blocks, tokens
from support.workflow import REPOSITORY
from vst.pipeline.config import Config
from vst.study import Study

MODEL = {"engine": "openai", "name": "any", "base_url": "http://127.0.0.1:8000/v1"}
REST_OF_A_STUDY = {
    "name": "example",
    "models": dict.fromkeys(["reasoner", "vlm", "large", "base", "judge"], MODEL),
    "benchmarks": {"calibration": {}},
}
BLOCKS = [
    pytest.param(block, id=f"{page.name}-{number}")
    for page in PAGES
    for number, block in enumerate(blocks(tokens(page), "yaml"), 1)
]


@pytest.mark.parametrize("block", BLOCKS)
def test_a_yaml_block_is_valid(block, tmp_path):
    load = YAML(typ="safe").load
    given = load(block)
    if given.keys() <= Config.model_fields.keys():
        Config.parse(load(REPOSITORY / "config.yaml") | given, tmp_path / "config.yaml")
    else:
        write_examples(tmp_path)
        (tmp_path / "checked.csv").write_text("id,tags\n1,1:N\n")
        (tmp_path / "draft-1.j2").write_text("{{ question }}")
        Study.parse(REST_OF_A_STUDY | given, tmp_path / "example.yaml")
