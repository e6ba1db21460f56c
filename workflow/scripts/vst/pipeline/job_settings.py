"""The part of the study that each job gets.

It holds only what the job uses, so that a change reruns only the jobs that it affects.
"""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from vst import __version__, prompts
from vst.datasets.subset import local_fingerprint
from vst.images.store import ImageStore
from vst.labels import all_labellers, label_keys
from vst.labels.settings import JudgeJob
from vst.methods.settings import MethodJob, ReasonerJob, ToolJob
from vst.models.job import ModelJob, Placement
from vst.perturbations.items import PerturbJob
from vst.pipeline.fingerprint import tools_fingerprint
from vst.pipeline.plan import IMAGES, Plan
from vst.pipeline.spending import LEDGERS
from vst.plugins import Plugin
from vst.records import JUDGE, Record
from vst.results.manifest import Setup
from vst.storage.credentials import without_credentials
from vst.storage.files import files_of
from vst.storage.hashing import change_digest, stat_digest
from vst.storage.privacy import without_folders


class JobSettings:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.study = plan.study
        self.cache = plan.config.cache.expanduser()
        self.method_names = {label: method.method for label, method in plan.methods.items()}
        # Here, and not when a rule asks, so that an error in a file is shown without a traceback.
        self._local_state = {
            name: local_fingerprint(plan.selection(name)) for name in self.study.benchmarks
        }
        self.label_keys = label_keys(self.study.model_dump(mode="json"))
        self._files_state = {label: files_state(method) for label, method in plan.methods.items()}

    def benchmark(self, name: str) -> dict[str, Any]:
        return {
            "selection": self.plan.selection(name),
            "local_files": self._local_state[name],
            "images": str(IMAGES),
        }

    def has_images_of(self, items: Path) -> bool:
        return ImageStore(IMAGES).has_images_of(items)

    def perturb_job(self) -> PerturbJob:
        study = self.study
        return PerturbJob(perturbations=study.perturbations, seed=study.seed, images=IMAGES)

    def weights(self, installation: str) -> dict[str, Any]:
        model = self.plan.local_models[installation]
        files = Path(model.name).glob("*.*") if model.is_folder else ()
        weights = model.model_dump(include={"engine", "name", "revision"})
        return weights | {"folder_state": stat_digest(files)}

    def tool_job(self, plugins: tuple[Plugin, ...] = ()) -> ToolJob:
        return ToolJob(
            engine=self.study.ocr,
            languages=self.study.languages,
            code=tools_fingerprint(),
            plugins=plugins,
            cache=self.cache,
            images=IMAGES,
        )

    def method_job(self, label: str, shard: str) -> MethodJob:
        plan, method = self.plan, self.plan.methods[label]
        placement, installed = plan.method_placement(label), plan.installations()
        return MethodJob(
            method=method.method,
            file=method.file,
            label=label,
            repeats=plan.schedule.repeats_of(label) if method.spec.sees_question else 1,
            in_round=bool(plan.needed(label)),
            budgets=self.study.evidence,
            options=method.options,
            prompts=self._prompts(method.spec.prompts),
            models={
                role: self._model_job(key, placement) for role, key in plan.asked(label).items()
            },
            cache=self.cache,
            images=IMAGES,
            allow_errors=self.study.allow_errors,
            tools=self.tool_job(plan.tool_plugins(label)) if method.spec.uses_tools else None,
            study=self.study.model_dump(mode="json", include=set(method.spec.study_keys)),
            subset_files={name: Path(file) for name, file in plan.subset_files(label).items()},
            installations={name: Path(installed[key]) for name, key in plan.loaded(label).items()},
            files_state=self._files_state[label],
            **self._shard_job(shard),
        )

    def reasoner_job(self, reasoner: str, shard: str, round: str = "") -> ReasonerJob:
        """Without `round`, the job has the paths and repeats that no round holds."""
        paths = self.plan.paths(reasoner, round)
        repeats = (
            self.plan.rounds[round].repeats if round else range(self.plan.schedule.full_repeats)
        )
        return ReasonerJob(
            paths={label: path.method for label, path in paths.items()},
            files={label: path.file for label, path in paths.items() if path.file},
            repeats=repeats.stop,
            first_repeat=repeats.start,
            placebo=self.study.placebo and not repeats.start,
            world_knowledge=self.study.world_knowledge,
            prompts=self._prompts(path.spec.reasoner_prompt for path in paths.values()),
            model=self._model_job(reasoner, self.plan.placement(reasoner)),
            **self._shard_job(shard),
        )

    def judge_job(self, key: str = JUDGE) -> JudgeJob:
        return JudgeJob(
            seed=self.study.seed,
            prompts=self._prompts(self._judge_prompts()),
            model=self._model_job(key, self.plan.placement(key)),
            only_further=key != JUDGE,
            methods=self.method_names,
            study=self.label_keys,
        )

    def grading(self) -> dict[str, Any]:
        return {
            "methods": self.method_names,
            "labels": self.label_keys,
            "graders": self.study.grader_plugins,
            "schedule": self.plan.schedule,
        }

    def round_grading(self) -> dict[str, Any]:
        return {
            "graders": self.study.grader_plugins,
            "schedule": self.plan.schedule,
            "placebo": self.study.placebo,
        }

    def manifest(self) -> dict[str, Any]:
        reads = {plugin.name: plugin.needs.reads for plugin in self.study.plugins}
        return {
            "setup": self.setup(),
            "cache": str(self.cache),
            "installations": self.plan.installations(),
            "reads": {name: [*map(str, paths)] for name, paths in reads.items() if paths},
        }

    def setup(self) -> Setup:
        methods = self.plan.methods
        return Setup(
            study=without_credentials(without_folders(self.study.model_dump())),
            prompts=self._prompts(self._prompts_in_use()),
            own_files={file.name: file.text for file in self.study.plugins},
            methods=self.method_names,
            placebos=[
                label for label, m in methods.items() if self.study.placebo and m.spec.has_evidence
            ],
            limit=self.plan.config.limit,
            code={"vst": __version__, "snakemake": version("snakemake")},
            descriptions={label: method.spec.description for label, method in methods.items()},
            direct=[label for label, method in methods.items() if method.spec.kind == "direct"],
            perturbations=self.plan.perturbations,
            topics=self.plan.topics,
            unlabelled=[] if self.study.uses_judge else self.study.judged_labels,
            requests_at_once={
                key: model.requests_at_once * (len(self.plan.shards) if model.gpus_needed else 1)
                for key, model in self.study.used_models.items()
            },
        )

    def _judge_prompts(self) -> list[str]:
        labelling = [p for name in self.study.judged_labels for p in all_labellers()[name].prompts]
        return [*self.study.judged_graders, "judge_again", *labelling]

    def _prompts_in_use(self) -> list[str]:
        specs = [method.spec for method in self.study.methods]
        return [
            *(prompt for spec in specs for prompt in spec.prompts),
            *(spec.reasoner_prompt for spec in specs if spec.kind == "path"),
            *(self._judge_prompts() if self.study.uses_judge else ()),
        ]

    def _prompts(self, names: Iterable[str]) -> dict[str, str]:
        return prompts.read_with_included(names, self.study.prompts)

    def _shard_job(self, shard: str) -> dict[str, Any]:
        return {"seed": self.study.seed, "shard": int(shard), "shards": len(self.plan.shards)}

    def _model_job(self, key: str, placement: Placement) -> ModelJob:
        return ModelJob(
            label=key,
            # A price is in the ledger, so that a new one reruns no job that asks a model.
            model=self.study.models[key].model_copy(update={"price": None}),
            ledger=LEDGERS / self.study.name,
            gpus=placement.gpus if len(placement.seats) > 1 else 0,
            installation=next(map(Path, self.plan.installed(key)), None),
            allow_errors=self.study.allow_errors,
            cache=self.cache,
            images=IMAGES,
        )


def files_state(settings: Record) -> str:
    """Hash the size and time of the files that these settings name."""
    return change_digest(files_of(value for _, value in settings if isinstance(value, Path)))
