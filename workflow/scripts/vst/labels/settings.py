"""The settings of a shard's judge job."""

from pydantic import JsonValue

from vst.models.job import ModelJob
from vst.records import Record


class JudgeJob(Record):
    seed: int
    prompts: dict[str, str]
    model: ModelJob
    methods: dict[str, str] = {}  # the method behind each label of the study
    study: dict[str, JsonValue] = {}  # the keys that labellers read
    only_further: bool = False  # the model is not the study's judge, but that of further judges
