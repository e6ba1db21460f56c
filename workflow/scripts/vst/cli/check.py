"""`vst check`: find a study's faults and count its calls, before any model loads."""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from vst import benchmarks
from vst.benchmarks.subset import Selection, choose, discard, download
from vst.errors import UserError
from vst.grading import JUDGED_GRADERS
from vst.launch.config import open_study
from vst.methods import METHODS
from vst.methods.settings import Extent
from vst.study import JUDGE, Study


class Checked(NamedTuple):
    line: str
    extent: Extent | None


def check_study(name: str, limit: int | None, use: str) -> str:
    study = open_study(name, use, limit)
    checked, faults = {}, []
    for benchmark, settings in study.benchmarks.items():
        selection = Selection(name=benchmark, settings=settings, seed=study.seed, limit=limit)
        try:
            checked[benchmark] = _check_benchmark(selection)
        except UserError as fault:
            faults.append(str(fault))
    for key, model in study.used_models.items():
        if model.is_folder and not Path(model.name, "config.json").is_file():
            faults.append(f"models.{key}: there is no config.json in {model.name}. Check the path.")
    if faults:
        raise UserError("\n".join(faults))
    for key, model in study.used_models.items():
        if model.api_key_env and not os.environ.get(model.api_key_env):
            print(f"Warning: models.{key}: {model.api_key_env} is not set.", file=sys.stderr)
    extents = {benchmark: found.extent for benchmark, found in checked.items() if found.extent}
    least, most = count_calls(study, extents)
    return "\n".join(
        [
            f"The study {study.name} is valid.",
            "Benchmarks:",
            *(f"  {benchmark}: {found.line}" for benchmark, found in checked.items()),
            f"Model calls, cached or not: {_span(least.total(), most.total())}",
            *(
                f"  {key} ({model.name}): {_span(least[key], most[key])}"
                for key, model in study.used_models.items()
            ),
        ]
    )


def count_calls(study: Study, extents: dict[str, Extent]) -> tuple[Counter[str], Counter[str]]:
    """Give the least and the most calls to each model. Only an agent's are not fixed."""
    least: Counter[str] = Counter()
    most: Counter[str] = Counter()
    for benchmark, extent in extents.items():
        judged = benchmarks.named_grader(benchmark, study.benchmarks[benchmark]) in JUDGED_GRADERS
        for settings in study.methods:
            method = METHODS[settings.method]
            runs = 1 + (study.placebo and method.kind == "path" and method.module is not None)
            answers = runs * extent.items
            calls = {"reasoner": (answers, answers), "vlm": method.calls(extent, study.evidence)}
            spans = [(key, calls[role]) for role, key in settings.models.items()]
            for key, (low, high) in [*spans, *[(JUDGE, (answers, answers))] * judged]:
                least[key] += low * len(study.perturbations)
                most[key] += high * len(study.perturbations)
    return least, most


def _check_benchmark(selection: Selection) -> Checked:
    if not _is_on_hub(selection):
        subset = choose(selection, download(selection), discard)
        census = subset.census
        shown = sum(len(item.images) for item in subset.items)
        line = f"{census.items} of {census.available} items, on {census.images} images"
        return Checked(line, Extent(census.items, shown, census.images))
    size = min(filter(None, (selection.settings.size, selection.limit)), default=None)
    if size is None:
        return Checked("not downloaded, and with no `size` not counted", None)
    return Checked(
        f"{size} items; not downloaded, so counted as one image each", Extent(*[size] * 3)
    )


def _is_on_hub(selection: Selection) -> bool:
    settings = selection.settings
    generated = (settings.builtin or selection.name) == "calibration"
    return not (generated or settings.file or settings.path)


def _span(least: int, most: int) -> str:
    return f"{least:,}" if least == most else f"{least:,} to {most:,}"
