"""The files of a run, and which models and environments its jobs use."""

import re
from collections.abc import Collection, Iterable
from itertools import takewhile
from pathlib import Path

from vst import datasets
from vst.datasets.subset import Selection
from vst.methods.entry import MethodSettings
from vst.models.job import Placement, place
from vst.models.model import Model
from vst.pipeline.config import Config
from vst.pipeline.environments import environment
from vst.pipeline.fingerprint import Function, functions_of, row_reading_functions
from vst.plugins import Plugin
from vst.records import BASE, ORACLE
from vst.results.manifest import refuse_newer_results
from vst.results.topics import Outline, all_topics, topics_of
from vst.storage.cache import refuse_newer_cache
from vst.storage.hashing import digest
from vst.study import Study

IMAGES = Path("data/images")


class Plan:
    def __init__(self, study: Study, config: Config) -> None:
        self.study = study
        self.config = config
        self.shards = range(int(config.shards))
        self.data = f"data/studies/{study.name}"
        self.results = f"results/{study.name}"
        self.reports = f"reports/{study.name}"
        # Here, before any job could replace what a newer version wrote.
        refuse_newer_cache(config.cache.expanduser())
        refuse_newer_results(Path(self.results))
        self.methods = {method.name: method for method in study.methods}
        self.schedule = study.schedule
        self.rounds = self.schedule.rounds
        self.perturbations = [variant.name for variant in study.perturbations]
        self.is_perturbed = self.perturbations != [BASE]
        self.outline = _outline(study)
        self.topics = topics_of(self.outline)
        self.models = study.used_models | study.further_weights
        self.local_models = {
            _installation_name(model): model for model in self.models.values() if model.is_local
        }

    # Files

    def subsets(self, file: str) -> list[str]:
        return [f"{self.data}/subsets/{benchmark}/{file}" for benchmark in self.study.benchmarks]

    def installations(self, keys: Iterable[str] | None = None) -> dict[str, str]:
        """Return the installation record of each local model among `keys`, or among all."""
        return {
            key: f"data/models/{_installation_name(self.models[key])}.json"
            for key in (self.models if keys is None else keys)
            if key in self.models and self.models[key].is_local
        }

    def installed(self, *keys: str) -> list[str]:
        return sorted(set(self.installations(keys).values()))

    def method_inputs(self, label: str) -> list[str]:
        return [
            *self.installed(*self.asked(label).values(), *self.loaded(label).values()),
            *self.ocr(label),
            *self.subset_files(label).values(),
        ]

    def subset_files(self, label: str) -> dict[str, str]:
        file = self.methods[label].spec.subset_file
        return dict(zip(self.study.benchmarks, self.subsets(file), strict=True)) if file else {}

    def predecessor(self, label: str, shard: str) -> list[str]:
        """Two jobs that ran at once would both pay for the requests that they share."""
        opening = self.methods[label].spec.opening
        earlier = takewhile(lambda other: other != label, self.methods)
        alike = [
            other for other in earlier if opening and self.methods[other].spec.opening == opening
        ]
        return [f"{self.results}/answers/{other}/{shard}.jsonl" for other in alike[-1:]]

    def ocr(self, *labels: str) -> list[str]:
        return [f"{self.data}/ocr.txt"] if any(map(self.uses_tools, labels)) else []

    def ocr_weights(self) -> list[str]:
        """Tesseract's weights come with its environment."""
        is_needed = self.study.ocr != "tesseract" and self.ocr(*self.methods)
        return [f"data/ocr/{self.study.ocr}.txt"] if is_needed else []

    def evidence(self, reasoner: str, shard: str, round: str = "") -> list[str]:
        """A placebo's donor may lie in any shard."""
        shards: Iterable[object] = self.shards if self.study.placebo else [shard]
        return [
            f"{self.results}/evidence/{label}/{shard}.jsonl"
            for label, path in self.paths(reasoner, round).items()
            if path.spec.has_evidence
            for shard in shards
        ]

    def descriptions(self, *labels: str) -> list[str]:
        is_needed = any(self.methods[label].method == ORACLE for label in labels)
        return self.subsets("descriptions.jsonl") if is_needed else []

    def needed(self, label: str) -> list[str]:
        """A path of a round gets a list of the evidence to make."""
        return (
            [f"{self.data}/rounds/{label}/needed.jsonl"] if label in self.schedule.chain[1:] else []
        )

    def attempts(
        self, shards: Iterable[object], rounds: Iterable[str] = ("",), labels: Collection[str] = ()
    ) -> list[str]:
        """Return the replies of these rounds, or just those files that hold one of the `labels`."""
        starts = {
            f"{self.results}/{self._folder(label)}/{_prefix(round)}"
            for round in rounds
            for label in self.labels(round)
            if label in labels or not labels
        }
        return [f"{start}{shard}.jsonl" for shard in shards for start in sorted(starts)]

    def _folder(self, label: str) -> str:
        method = self.methods[label]
        is_path = method.spec.kind == "path"
        return f"reasoned/{method.models['reasoner']}" if is_path else f"answers/{label}"

    def judged(self, folder: str, rounds: Iterable[str] = ("",)) -> list[str]:
        shards = self.shards if self.study.uses_judge else ()
        return [
            f"{self.results}/{folder}/{_prefix(round)}{shard}.jsonl"
            for round in rounds
            for shard in shards
        ]

    def remarks(self) -> list[str]:
        further = (f"remarks/{key}" for key in self.study.judge_models[1:])
        files = [file for folder in further for file in self.judged(folder)]
        return [*self.judged("remarks", self.every_round), *files]

    def read_by(self, *topics: str) -> list[str]:
        files = {file for topic in topics for file in all_topics()[topic].reads(self.outline)}
        return [f"{self.results}/{file}" for file in sorted(files)]

    # Who does what

    def asked(self, label: str) -> dict[str, str]:
        """The models that a method's own job asks, by role."""
        method = self.methods[label]
        return {role: method.models[role] for role in method.spec.asks}

    def loaded(self, label: str) -> dict[str, str]:
        """The models that a method loads itself, by its name for them."""
        method = self.methods[label]
        return {name: f"{label} {name}" for name in method.spec.weights(method)}

    @property
    def reasoners(self) -> list[str]:
        return sorted({m.models["reasoner"] for m in self.study.methods if m.spec.kind == "path"})

    @property
    def every_round(self) -> list[str]:
        """The rounds' names, after "" for all that is asked before them."""
        return ["", *self.rounds]

    def labels(self, round: str = "") -> list[str]:
        if round:
            return list(self.rounds[round].paths)
        return [label for label in self.methods if label not in self.schedule.chain[1:]]

    def deciding_rounds(self, round: str) -> list[str]:
        """Return the earlier rounds whose grades say what is open in this one."""
        deciding = set(self.schedule.deciding(round))
        earlier = self.every_round[: self.every_round.index(round)]
        return [name for name in earlier if deciding.intersection(self.labels(name))]

    def paths(self, reasoner: str, round: str = "") -> dict[str, MethodSettings]:
        methods = map(self.methods.__getitem__, self.labels(round))
        paths = [method for method in methods if method.spec.kind == "path"]
        return {path.name: path for path in paths if path.models["reasoner"] == reasoner}

    def placement(self, *keys: str) -> Placement:
        """Put the models that one job asks on the run's GPUs."""
        models = {key: self.models[key] for key in keys if key in self.models}
        return place(models, int(self.config.gpus))

    def method_placement(self, label: str) -> Placement:
        return self.placement(*self.asked(label).values())

    def uses_tools(self, label: str) -> bool:
        return self.methods[label].spec.uses_tools

    def computes(self, label: str) -> bool:
        """Whether the method's job uses the processor. T0 only reads `extract_text`'s work."""
        return self.methods[label].spec.chooses_tools or bool(self.loaded(label))

    def tool_plugins(self, label: str) -> tuple[Plugin, ...]:
        return self.study.tool_plugins if self.methods[label].spec.chooses_tools else ()

    def method_environment(self, label: str) -> str:
        method = self.methods[label]
        name = self.study.ocr if method.spec.uses_tools else method.spec.environment
        return environment(name, [*filter(None, [method.file]), *self.tool_plugins(label)])

    def grading_environment(self) -> str:
        return environment("grade", self.study.grader_plugins)

    def engine_environment(self, installation: str) -> str:
        return environment(_engine(self.local_models[installation]))

    def later_environments(self) -> dict[str, str]:
        """Return, by name, the environments of the jobs that come after `prepare`."""
        names = ["core", "plot", *([self.study.ocr] if self.ocr(*self.methods) else [])]
        files = [*map(environment, names), self.grading_environment()]
        files += map(self.method_environment, self.methods)
        return {Path(file).stem: file for file in sorted(files)}

    def benchmark_functions(self, benchmark: str) -> list[Function]:
        """Return the functions of papers' entries that load this benchmark."""
        kind = datasets.kind(benchmark, self.study.benchmarks[benchmark])
        return [*functions_of([kind]), *row_reading_functions()]

    def method_functions(self, label: str) -> list[Function]:
        return functions_of([self.methods[label].spec])

    def selection(self, benchmark: str) -> Selection:
        """Items name a plugin grader by its file name alone, so editing it changes no item."""
        settings = self.study.benchmarks[benchmark]
        grader = settings.grader and Path(settings.grader).name
        settings = settings.model_copy(update={"metrics": None, "grader": grader})
        return Selection(
            name=benchmark,
            settings=settings,
            seed=self.study.seed,
            limit=self.config.limit,
            cache=self.config.cache.expanduser(),
        )


def _prefix(round: str) -> str:
    return f"{round}-" if round else ""


def _outline(study: Study) -> Outline:
    built_in = {
        settings.builtin or name
        for name, settings in study.benchmarks.items()
        if datasets.kind(name, settings) in datasets.all_benchmarks().values()
    }
    return Outline(
        methods=frozenset(method.method for method in study.methods),
        perturbations=frozenset(variant.name for variant in study.perturbations),
        built_in=frozenset(built_in),
        metrics=study.metrics,
    )


def _installation_name(model: Model) -> str:
    readable = re.sub(r"[^\w.-]", "_", Path(model.name).name)
    return f"{readable}-{_engine(model)}-{digest(model.name, model.revision)[:8]}"


def _engine(model: Model) -> str:
    return f"{model.engine}-cuda" if model.device == "cuda" else model.engine
