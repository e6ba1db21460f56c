"""The study: which benchmarks, perturbations, methods and models, checked as a whole."""

from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from vst import datasets
from vst.datasets.entries import BenchmarkSettings
from vst.errors import UserError, unknown
from vst.grading import all_graders, judged_graders
from vst.grading.plugin import read_grader
from vst.labels import FurtherJudge, all_labellers
from vst.methods.entry import MethodOrName
from vst.methods.schedule import Schedule, StopRepeats
from vst.methods.settings import Budgets
from vst.models.model import Model
from vst.models.spending import Budget
from vst.paper import paper_keys, papers
from vst.perturbations import PerturbationOrName
from vst.plugins import Plugin, is_plugin
from vst.prompts import all_prompts, read_with_included
from vst.records import BASE, CHAIN, JUDGE, MACRO, ORACLE
from vst.settings import LocalPath, Name, Settings, beside_source, one_of
from vst.tools.engines import ENGINES
from vst.tools.plugin import read_tool
from vst.yaml_files import load_yaml

Benchmark = Annotated[BenchmarkSettings, BeforeValidator(lambda b: {} if b is None else b)]


if TYPE_CHECKING:
    PaperKeys = Settings  # the core may not read them
else:
    PaperKeys = paper_keys()


class Study(PaperKeys):
    name: Name
    """The name of the study's folders in `results/` and `reports/`. Default: the file's stem."""
    note: str = ""
    """A text to show at the top of the report."""
    seed: int = 0
    """The random seed for subsets, generated benchmarks, perturbations and every request."""
    models: dict[Name, Model] = {}
    """The models, each under a name that you choose. You need only those that the methods and
    graders use."""
    benchmarks: dict[Name, Benchmark] = Field(min_length=1)
    """The benchmarks, by name."""
    methods: list[MethodOrName] = Field(default=[*CHAIN, "D1"], validate_default=True, min_length=1)
    """The ways in which each item is answered."""
    perturbations: list[PerturbationOrName] = Field(
        default=["base"], validate_default=True, min_length=1
    )
    """The variants of each image that every method runs on."""
    chain: Literal["all", "until_solved"] = "all"
    """With `until_solved`, a path and its placebo are asked only about the items that no earlier
    path solved, and Oracle only about the unsolved. The partition and the net shares stay the same,
    but those methods get no score."""
    world_knowledge: bool = True
    """Tell the reasoner, on every path, to use
    [what it knows](method.md#what-the-reasoner-is-told). With `false` it may use only the
    evidence, the question and the options, as in the paper. A `reasoner` template of your own
    gets this as a value."""
    placebo: bool = True
    """Run each path again with another item's evidence, to measure how much it solves by luck. This
    adds only calls to the reasoner."""
    repeats: PositiveInt = 1
    """How many times each item is asked, each time with a new seed and rotated options. More tries
    help to tell the items that need no image from lucky guesses."""
    stop_repeats: StopRepeats | None = None
    """Spend the repeats only on the verdicts, and only on the items whose verdict they can still
    change. The scores and the partition are then those of `repeats: 1`."""
    base_llm: str | None = None
    """The label of a P0 method whose reasoner is the LLM that the VLM was built on. Leakage is the
    score of D0 minus the score of that method."""
    ocr: Annotated[str, one_of("OCR engine", ENGINES)] = "paddle"
    """The OCR engine that the tools of T0, T1 and Full use."""
    languages: tuple[Literal["en", "zh"], ...] = Field(default=("en",), min_length=1)
    """The languages that the OCR engine reads: English, Chinese or both."""
    tools: tuple[LocalPath, ...] = ()
    """Tool plugins (`.py` files), which T1 and Full use in addition to the built-in tools."""
    evidence: Budgets = Budgets()
    """The limits on the evidence that the paths collect."""
    prompts: dict[Annotated[str, one_of("prompt", all_prompts())], LocalPath] = {}
    """Jinja2 templates that replace built-in prompts, as in `{v2: my-v2.j2}`."""
    allow_errors: bool = False
    """Continue when an item gets no reply, and leave that item out of every method's score.
    Otherwise the job saves its other replies and then fails. The next run asks again."""
    budget: Budget | None = Field(None, exclude=True)  # no result depends on it
    """The most that one run may [newly spend](running.md#cost), as in `{usd: 5}` or
    `{tokens: 2000000}`. Default: no limit."""

    @field_validator("benchmarks")
    @classmethod
    def _check_benchmarks(cls, given: dict[str, BenchmarkSettings], info: ValidationInfo) -> Any:
        graders = all_graders()
        for name, settings in given.items():
            try:
                if name == MACRO:
                    raise ValueError("this name is taken by the average over benchmarks")
                datasets.check(name, settings)
                if settings.grader and is_plugin(settings.grader):
                    file = beside_source(Path(settings.grader), info)
                    given[name] = settings.model_copy(update={"grader": str(file)})
                elif settings.grader and settings.grader not in graders:
                    raise ValueError(unknown("grader", settings.grader, graders))
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        return given

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        _refuse_repeated("methods", [method.name for method in self.methods])
        _refuse_repeated("perturbations", [variant.name for variant in self.perturbations])
        self._check_roles()
        self._check_chain()
        self._check_stop_repeats()
        self._check_same_names()
        self._check_base_llm()
        self._check_plugins()
        return self

    def _check_roles(self) -> None:
        wanted = {model: m.name for m in self.methods for model in m.models.values()}
        if self.judged_graders:
            wanted[JUDGE] = f"the grader {self.judged_graders[0]}"
        for further in self.further_judges:
            wanted |= dict.fromkeys([further.model, JUDGE], further.name)
        for model, user in wanted.items():
            if model not in self.models:
                raise ValueError(
                    f"models: {user} needs a model named '{model}'. Add it; "
                    f"the study has: {', '.join(self.models) or 'none'}"
                )

    def _check_chain(self) -> None:
        chain = [method for method in self.methods if method.name in (*CHAIN, ORACLE)]
        for role in sorted({role for method in chain for role in method.models}):
            if len({method.models[role] for method in chain if role in method.models}) > 1:
                raise ValueError(
                    f"methods: the paths must share one {role}, or their scores cannot be "
                    "compared. Give the other one a `label`, which takes it out of the chain"
                )

    def _check_stop_repeats(self) -> None:
        if not self.stop_repeats:
            return
        schedule, least = self.schedule, self.stop_repeats.at_least
        has_base = any(variant.name == BASE for variant in self.perturbations)
        if self.repeats == 1 or not schedule.stoppable or not has_base:
            raise ValueError(
                "stop_repeats: it needs `repeats` of 2 or more, P0 or another path whose evidence "
                "is made without the question, and base among the `perturbations`. Add what is "
                "missing, or remove it"
            )
        if least > (most := max(map(schedule.tries, schedule.kinds.values()))):
            raise ValueError(
                f"stop_repeats: at_least is {least}, but an item has at most {most} tries with one "
                "kind of evidence. Lower it, or raise `repeats`"
            )

    def _check_base_llm(self) -> None:
        blind = [m.name for m in self.methods if m.method in ("P0", "P0-silent")]
        if self.base_llm and self.base_llm not in blind:
            raise ValueError(f"base_llm: {unknown('label of a P0', self.base_llm, blind)}")

    def _check_same_names(self) -> None:
        addresses: dict[object, str | None] = {}
        for key, model in self.models.items():
            identity = (model.engine, model.name, model.revision)
            if addresses.setdefault(identity, model.base_url) != model.base_url:
                raise ValueError(
                    f"models.{key}: two servers offer '{model.name}', and would share cached "
                    "replies. Give each its own `revision`"
                )

    def _check_plugins(self) -> None:
        paths: dict[str, Path] = {}
        for file in self.plugins:
            if not paths.setdefault(file.name, file.path).samefile(file.path):
                raise ValueError(f"two files are named {file.name}; rename one, as results use it")
        if self.tools and not any(method.spec.chooses_tools for method in self.methods):
            raise ValueError("tools: none of the methods would use them; add T1 or Full")

    @property
    def schedule(self) -> Schedule:
        keys = self.model_dump(include={"chain", "repeats", "stop_repeats"})
        return Schedule.of(keys, {method.name: method.method for method in self.methods})

    @cached_property
    def tool_plugins(self) -> tuple[Plugin, ...]:
        return tuple(map(read_tool, dict.fromkeys(self.tools)))

    @cached_property
    def grader_plugins(self) -> tuple[Plugin, ...]:
        named = dict.fromkeys(settings.grader or "" for settings in self.benchmarks.values())
        return tuple(read_grader(Path(name)) for name in named if is_plugin(name))

    @property
    def plugins(self) -> list[Plugin]:
        methods = [method.file for method in self.methods if method.file]
        return [*methods, *self.tool_plugins, *self.grader_plugins]

    @property
    def judged_graders(self) -> list[str]:
        named = {datasets.named_grader(*benchmark) for benchmark in self.benchmarks.items()}
        return [grader for grader in judged_graders() if grader in named]

    @property
    def judged_labels(self) -> list[str]:
        """The labellers that want a judge for one of the methods, whether or not there is one."""
        methods = {method.method for method in self.methods}
        return [name for name, labeller in all_labellers().items() if methods & {*labeller.judged}]

    @property
    def further_judges(self) -> list[FurtherJudge]:
        return [each for name in self.judged_labels for each in all_labellers()[name].further(self)]

    @property
    def judge_models(self) -> list[str]:
        """The keys of the judge and of further judges' models."""
        further = [each.model for each in self.further_judges]
        return list(dict.fromkeys([JUDGE, *further])) if self.uses_judge else []

    @property
    def uses_judge(self) -> bool:
        return JUDGE in self.models and bool(self.judged_graders or self.judged_labels)

    @property
    def used_models(self) -> dict[str, Model]:
        keys = [key for method in self.methods for key in method.models.values()]
        return {key: self.models[key] for key in [*keys, *self.judge_models]}

    @property
    def metrics(self) -> frozenset[str]:
        return frozenset(name for b in self.benchmarks.values() for name in b.metrics or ())

    @property
    def further_weights(self) -> dict[str, Model]:
        """The auxiliary models to download, such as a detector."""
        weights = {
            f"{method.name} {name}": model
            for method in self.methods
            for name, model in method.spec.weights(method).items()
        }
        for paper in papers():
            weights |= paper.weights(self)
        return weights

    def on(self, device: str) -> Self:
        """Return a copy in which `transformers` models without a device use this one."""
        undecided = {
            key: model.model_copy(update={"device": device})
            for key, model in self.models.items()
            if model.engine == "transformers" and model.device is None
        }
        return self.model_copy(update={"models": self.models | undecided})

    def using(self, role: str, key: str) -> Self:
        """Return a renamed copy in which the model `key` fills `role`."""
        roles = {role for method in self.methods for role in method.models}
        roles |= {JUDGE} if self.judged_graders or self.judged_labels else set()
        if role not in roles:
            raise UserError(f"--use: {unknown('role', role, sorted(roles))}")
        if key not in self.models:
            raise UserError(f"--use: {unknown('model', key, self.models)}")
        # The name leaves out one role alone, so that two uses of a model never share a folder.
        is_usual = role == "vlm" or roles - {JUDGE} == {role}
        is_clear = key not in {f"{other}-{model}" for other in roles for model in self.models}
        ending = key if is_usual and is_clear else f"{role}-{key}"
        update: dict[str, Any] = {"name": f"{self.name}-{ending}"}
        if role == JUDGE:
            update["models"] = self.models | {JUDGE: self.models[key]}
        else:
            update["methods"] = [method.using(role, key) for method in self.methods]
        return self.model_copy(update=update)


def _refuse_repeated(key: str, names: list[str]) -> None:
    counts = Counter(name.lower() for name in names)  # they name files, also on macOS
    for name in names:
        if counts[name.lower()] > 1:
            raise ValueError(f"{key}: '{name}' is there twice; remove one, or give it a `label`")


def load_study(file: Path) -> Study:
    values = load_yaml(file)
    if not isinstance(values, dict):
        raise UserError(f"{file} is not a study: it needs the keys `models` and `benchmarks`.")
    study = Study.parse({"name": file.stem} | values, file)
    read_with_included(study.prompts, study.prompts)
    return study
