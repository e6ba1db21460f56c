"""The files of a run, and each job's own slice of the study.

A slice is plain JSON, as Snakemake sees changes in nothing else. It holds only what the job uses,
so that a change reruns only the jobs that it bears on.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from snakemake import __version__ as snakemake_version

from vst import __version__, prompts
from vst.benchmarks.subset import Selection, local_fingerprint
from vst.grading.judging import JudgeJob
from vst.hashing import digest, stat_digest
from vst.launch.config import ROOT, Config
from vst.launch.console import plain_errors
from vst.launch.fingerprint import part_fingerprint
from vst.manifest import Setup
from vst.methods import METHODS
from vst.methods.settings import MethodJob, ReasonerJob, ToolJob
from vst.models.job import ModelJob
from vst.models.model import Model
from vst.study import JUDGE, Study

IMAGES = Path("data/images")

Slice = dict[str, Any]


class Plan:
    def __init__(self, study: Study, config: Config) -> None:
        self.study = study
        self.config = config
        self.shards = range(int(config.shards))
        self.data = f"data/studies/{study.name}"
        self.results = f"results/{study.name}"
        self.methods = {method.name: method for method in study.methods}
        self.local_models = {
            self._installation_name(model): model
            for model in study.used_models.values()
            if model.is_local
        }
        self.local_state = cache(self._local_state)

    # Files

    def subsets(self, file: str) -> list[str]:
        return [f"{self.data}/subsets/{benchmark}/{file}" for benchmark in self.study.benchmarks]

    def installation(self, key: str | None) -> list[str]:
        model = self.model(key)
        if model is None or not model.is_local:
            return []
        return [f"data/models/{self._installation_name(model)}.json"]

    def installations(self) -> dict[str, str]:
        return {key: file for key in self.study.used_models for file in self.installation(key)}

    def ocr(self, *labels: str) -> list[str]:
        return [f"{self.data}/ocr.txt"] if any(map(self.uses_tools, labels)) else []

    def evidence(self, reasoner: str, shard: str) -> list[str]:
        """A placebo's donor may lie in any shard."""
        shards: Iterable[object] = self.shards if self.study.placebo else [shard]
        return [
            f"{self.results}/evidence/{label}/{shard}.jsonl"
            for label, path in self._paths(reasoner).items()
            if METHODS[path].module
            for shard in shards
        ]

    def attempts(self, shards: Iterable[object]) -> list[str]:
        folders = [
            f"reasoned/{models['reasoner']}" if "reasoner" in models else f"answers/{label}"
            for label, models in ((m.name, m.models) for m in self.study.methods)
        ]
        return [
            f"{self.results}/{f}/{shard}.jsonl" for shard in shards for f in sorted(set(folders))
        ]

    def verdicts(self) -> list[str]:
        shards = self.shards if self.study.judged_graders else ()
        return [f"{self.results}/verdicts/{shard}.jsonl" for shard in shards]

    # Who does what

    def model(self, key: str | None) -> Model | None:
        return self.study.models[key] if key else None

    def vlm(self, label: str) -> str | None:
        return self.methods[label].models.get("vlm")

    def uses_tools(self, label: str) -> bool:
        return METHODS[self.methods[label].method].uses_tools

    def method_environment(self, label: str) -> str:
        return _environment(self.study.ocr if self.uses_tools(label) else "core")

    def engine_environment(self, installation: str) -> str:
        return _environment(_engine(self.local_models[installation]))

    # Slices

    def selection(self, benchmark: str) -> Slice:
        settings = self.study.benchmarks[benchmark]
        selection = Selection(
            name=benchmark, settings=settings, seed=self.study.seed, limit=self.config.limit
        )
        return selection.model_dump(mode="json")

    def weights(self, installation: str) -> Slice:
        model = self.local_models[installation]
        files = Path(model.name).glob("*.*") if model.is_folder else ()
        weights = model.model_dump(include={"engine", "name", "revision"})
        return weights | {"folder_state": stat_digest(files)}

    def tool_job(self) -> ToolJob:
        return ToolJob(
            engine=self.study.ocr,
            languages=self.study.languages,
            code=part_fingerprint("tools"),
            cache=self.config.cache.expanduser(),
            images=IMAGES,
        )

    def method_job(self, label: str, shard: str) -> Slice:
        method, vlm = self.methods[label].method, self.vlm(label)
        job = MethodJob(
            method=method,
            label=label,
            budgets=self.study.evidence,
            prompts=self._prompts(METHODS[method].prompts),
            model=self._model_job(vlm) if vlm else None,
            tools=self.tool_job() if self.uses_tools(label) else None,
            **self._shard_job(shard),
        )
        return job.model_dump(mode="json")

    def reasoner_job(self, reasoner: str, shard: str) -> Slice:
        job = ReasonerJob(
            paths=self._paths(reasoner),
            placebo=self.study.placebo,
            prompts=self._prompts(["reasoner"]),
            model=self._model_job(reasoner),
            **self._shard_job(shard),
        )
        return job.model_dump(mode="json")

    def judge_job(self) -> Slice:
        job = JudgeJob(
            seed=self.study.seed,
            prompts=self._prompts([*self.study.judged_graders, "judge_again"]),
            model=self._model_job(JUDGE),
        )
        return job.model_dump(mode="json")

    def setup(self) -> Slice:
        setup = Setup(
            study=json.loads(json.dumps(self.study.model_dump(), default=os.path.relpath)),
            limit=self.config.limit,
            code={"vst": __version__, "commit": _commit(), "snakemake": snakemake_version},
            descriptions={name: METHODS[m.method].description for name, m in self.methods.items()},
            requests_at_once={
                key: model.requests_at_once * (len(self.shards) if model.gpus_needed else 1)
                for key, model in self.study.used_models.items()
            },
        )
        return setup.model_dump(mode="json")

    def _local_state(self, benchmark: str) -> str:
        with plain_errors():
            return local_fingerprint(Selection(**self.selection(benchmark)))

    def _paths(self, reasoner: str) -> dict[str, str]:
        methods = self.study.methods
        return {m.name: m.method for m in methods if m.models.get("reasoner") == reasoner}

    def _prompts(self, names: Iterable[str]) -> dict[str, str]:
        return prompts.read_with_included(names, self.study.prompts)

    def _shard_job(self, shard: str) -> Slice:
        return {
            "seed": self.study.seed,
            "shard": int(shard),
            "shards": len(self.shards),
        }

    def _model_job(self, key: str) -> ModelJob:
        return ModelJob(
            label=key,
            model=self.study.models[key],
            installation=next(map(Path, self.installation(key)), None),
            allow_errors=self.study.allow_errors,
            cache=self.config.cache.expanduser(),
            images=IMAGES,
        )

    @staticmethod
    def _installation_name(model: Model) -> str:
        readable = re.sub(r"[^\w.-]", "_", Path(model.name).name)
        return f"{readable}-{_engine(model)}-{digest(model.name, model.revision)[:8]}"


def _engine(model: Model) -> str:
    return f"{model.engine}-cuda" if model.device == "cuda" else model.engine


def _environment(name: str) -> str:
    return str(ROOT / "envs" / f"{name}.yaml")


@cache
def _commit() -> str | None:
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        return None
    describe = ["git", "-C", str(ROOT), "describe", "--always", "--dirty", "--abbrev=40"]
    return (
        subprocess.run(describe, capture_output=True, text=True, check=False).stdout.strip() or None
    )
