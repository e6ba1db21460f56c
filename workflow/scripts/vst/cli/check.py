"""`vst check`: find a study's errors and estimate its cost, before any model loads."""

import os
import sys
from collections.abc import Mapping, Sequence
from glob import escape
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from vst import datasets
from vst.cli.costs import cost_lines
from vst.cli.dry_run import dry_run
from vst.cli.forecast import Subset, forecast
from vst.cli.probes import probe_servers
from vst.datasets.descriptions import check_descriptions
from vst.datasets.inspection import discard
from vst.datasets.subset import Selection, choose, download
from vst.errors import UserError
from vst.methods.settings import Extent
from vst.models.devices import visible_gpus
from vst.models.spending import Terms
from vst.paper import papers
from vst.pipeline.config import ROOT, Config, open_study
from vst.pipeline.job_settings import JobSettings
from vst.pipeline.plan import Plan
from vst.pipeline.weights import check_weights
from vst.records import BASE, Description, Item, Reference
from vst.study import Study

SERVERS_NOT_ASKED = "Its servers were not contacted: --servers sends each a few requests."


class Checked(NamedTuple):
    """What is known of a benchmark before a run."""

    line: str  # to print
    subset: Subset | None  # None if not even its size is known
    references: Sequence[Reference] = ()


def check_study(
    name: str, limit: int | None, use: str, cache: Path | None = None, servers: bool = False
) -> str:
    study = open_study(name, use, limit).on("cuda" if visible_gpus() else "cpu")
    plan = Plan(study, _config(limit, cache))
    terms = Terms.of(study.budget, study.used_models)
    checked = _check_files(plan)
    _warn_of_missing_keys(study)
    about_servers = _check_servers(plan, servers)
    subsets = {benchmark: found.subset for benchmark, found in checked.items() if found.subset}
    items = [item for subset in subsets.values() for item in subset.items]
    references = [reference for found in checked.values() for reference in found.references]
    descriptions = [each for subset in subsets.values() for each in subset.descriptions or ()]
    if plan.descriptions(*plan.methods):
        _check_descriptions(study, subsets, descriptions)
    cached = dry_run(JobSettings(plan), *_perturbed(plan, items, references), descriptions)
    return "\n".join(
        [
            f"The study {study.name} is valid.",
            *about_servers,
            "Benchmarks:",
            *(f"  {benchmark}: {found.line}" for benchmark, found in checked.items()),
            *(cost_lines(study, terms, forecast(study, subsets, cached)) if subsets else ()),
        ]
    )


def _check_descriptions(
    study: Study, subsets: Mapping[str, Subset], descriptions: Sequence[Description]
) -> None:
    """Of the benchmarks that are not downloaded yet, only a user's own may have descriptions."""
    unread = [
        name
        for name, settings in study.benchmarks.items()
        if datasets.kind(name, settings) is datasets.HUB_ITEMS
        and (name not in subsets or subsets[name].descriptions is None)
    ]
    if descriptions or not unread:
        check_descriptions([name for name in study.benchmarks if name not in unread], descriptions)


def _check_servers(plan: Plan, is_asked: bool) -> list[str]:
    if all(model.is_local for model in plan.study.used_models.values()):
        return []
    if not is_asked:
        return [SERVERS_NOT_ASKED]
    check_weights(plan)
    return ["Its servers answer.", *probe_servers(plan)]


def _warn_of_missing_keys(study: Study) -> None:
    variables = {f"models.{key}": model.api_key_env for key, model in study.used_models.items()}
    for paper in papers():
        variables |= paper.key_variables(study)
    for key, variable in variables.items():
        if variable and not os.environ.get(variable):
            print(f"Warning: {key}: {variable} is not set.", file=sys.stderr)


def _config(limit: int | None, cache: Path | None) -> Config:
    shipped = YAML(typ="safe", pure=True).load(ROOT / "config.yaml")
    given = {"limit": limit, "shards": 1, "gpus": 0, "cache": cache or shipped["cache"]}
    return Config.parse(shipped | given, ROOT / "config.yaml")


def _check_files(plan: Plan) -> dict[str, Checked]:
    study = plan.study
    checked, problems = {}, []
    for name in study.benchmarks:
        selection = plan.selection(name)
        try:
            checked[name] = _check_benchmark(selection, Path(plan.data))
            for paper in papers():
                paper.check_benchmark(study, selection)
        except UserError as error:
            problems.append(str(error))
    for key, model in plan.models.items():
        if model.is_folder and not Path(model.name, "config.json").is_file():
            problems.append(
                f"models.{key}: there is no config.json in {model.name}. Check the path."
            )
    if problems:
        raise UserError("\n".join(problems))
    return checked


def _check_benchmark(selection: Selection, data: Path) -> Checked:
    settings = selection.settings
    if settings.path or not datasets.kind(selection.name, settings).is_on_hub:
        subset = choose(selection, download(selection), discard)
        census = subset.census
        line = f"{census.items} of {census.available} items, on {census.images} images"
        counted = Subset(_extent(subset.items), subset.items, subset.descriptions)
        return Checked(line, counted, subset.references)
    size = min(filter(None, (settings.size, selection.limit)), default=None)
    last_run = _largest_subset(data, selection.name)
    items = list(Item.read_lines(*last_run.glob("items.jsonl")))[:size]
    references = list(Reference.read_lines(*last_run.glob("references.jsonl")))
    is_whole = len(items) == size if size else data in last_run.parents
    if items and is_whole:
        line = f"{len(items)} items, counted as in the last run"
        return Checked(line, Subset(_extent(items), items, _described(last_run, items)), references)
    if size is None:
        return Checked("not downloaded, so give it a `size` to have its calls counted", None)
    line = f"{size} items; not downloaded, so counted as one image each"
    return Checked(line, Subset(Extent(size, size, size), items), references)


def _described(last_run: Path, items: Sequence[Item]) -> list[Description] | None:
    file, ids = last_run / "descriptions.jsonl", {item.id for item in items}
    return [d for d in Description.read_lines(file) if d.id in ids] if file.exists() else None


def _largest_subset(data: Path, benchmark: str) -> Path:
    """Return the folder of the largest subset in the study's last run and its --limit trials."""
    trials = data.parent.glob(f"{escape(data.name)}-[0-9]*")
    files = [run / "subsets" / benchmark / "items.jsonl" for run in (data, *trials)]
    return max(files, key=lambda file: file.stat().st_size if file.exists() else 0).parent


def _extent(items: Sequence[Item]) -> Extent:
    hashes = [picture.hash for item in items for picture in item.images]
    return Extent(len(items), len(hashes), len(set(hashes)))


def _perturbed(
    plan: Plan, items: list[Item], references: list[Reference]
) -> tuple[list[Item], list[Reference]]:
    """Add the perturbed items of the last run, because `vst check` makes no images."""
    wanted = set(plan.perturbations) - {BASE}
    chosen = {(item.benchmark, item.id) for item in items}
    earlier = Item.read_lines(*Path(plan.data).glob("items.jsonl"))
    varied = [i for i in earlier if i.perturbation in wanted and (i.benchmark, i.id) in chosen]
    moved = Reference.read_lines(*Path(plan.data).glob("references.jsonl"))
    return items * (BASE in plan.perturbations) + varied, [*moved, *references]
