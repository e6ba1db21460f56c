"""The slice of the study that a shard's judge job gets."""

from vst.labels.labeller import LabelSettings
from vst.models.job import ModelJob
from vst.records import Record


class JudgeJob(Record):
    seed: int
    prompts: dict[str, str]
    model: ModelJob
    methods: dict[str, str] = {}  # the method behind each label of the study
    settings: LabelSettings = LabelSettings()
