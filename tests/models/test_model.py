from pathlib import Path

import pytest

from vst.errors import UserError
from vst.models.model import Model

MODEL = {"engine": "vllm", "name": "any"}


@pytest.mark.parametrize("key", ["temperature", "top_p", "top_k", "chat_template_kwargs"])
def test_extra_body_cannot_override_a_key_that_the_report_shows(key):
    with pytest.raises(UserError, match=f"may not set {key}; use the key {key}"):
        Model.parse(MODEL | {"extra_body": {key: 1}}, Path("study.yaml"))


def test_extra_body_cannot_replace_an_agents_tools():
    with pytest.raises(UserError, match="may not set tools"):
        Model.parse(MODEL | {"extra_body": {"tools": []}}, Path("study.yaml"))
