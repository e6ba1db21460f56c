"""The manifest: what was run, with what, and where."""

import os
import platform
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import distributions
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from vst.errors import UserError
from vst.models.model import Price, refuse_other_weights
from vst.records import Box, Record, Reply, Result
from vst.settings import FileName
from vst.storage.files import files_of
from vst.storage.hashing import content_digest
from vst.storage.privacy import without_folders
from vst.storage.timings import Timings
from vst.storage.versions import RESULTS

MANIFEST = "manifest.json"

ToolUse = tuple[str, str, Box | None]  # an image's hash, the tool and its region


class Setup(Record):
    """The part that is known before any job runs."""

    study: dict[str, Any]  # plain data, so that a later release does not validate it again
    prompts: dict[str, str] = {}  # the templates in use
    own_files: dict[FileName, str] = {}  # the source code of the study's plugins
    limit: int | None
    code: dict[str, str | None]
    methods: dict[str, str] = {}  # each method's name, by its label
    descriptions: dict[str, str]  # of each method, by its label
    placebos: list[str] = []  # the labels of the methods that were also run on a placebo
    direct: list[str] = []  # the labels of the methods that answer without the reasoner
    perturbations: list[str] = ["base"]  # their names or labels
    topics: list[str] = ["profile"]
    unlabelled: list[str] = []  # labels that were left out, as the study has no judge
    requests_at_once: dict[str, int]  # for each model in use, over all shards


class ModelUse(Record):
    name: str
    engine: str
    revision: str | None
    served: list[str]  # what the server said that it ran
    devices: list[str]
    seeded: bool = Field(True, exclude_if=bool)  # False if the server refused a seed
    recompressed: int = Field(0, exclude_if=lambda images: not images)  # images sent with loss
    packages: dict[str, str]


class Cost(Record):
    """What a benchmark's replies cost when they were first made, even if now from the cache."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0  # the requests' durations divided by the number sent at once
    # Of OCR and tools. Only in a trial, and only if they were timed.
    tool_seconds: float | None = Field(None, exclude_if=lambda seconds: seconds is None)
    usd: float = Field(0.0, exclude_if=lambda usd: not usd)  # of the models that have a price


class Manifest(Setup):
    format: int = RESULTS.version  # of the whole folder
    benchmarks: dict[str, dict[str, Any]]
    models: dict[str, ModelUse]
    weights: dict[str, str] = {}  # the revisions of models that answer nothing, such as a detector
    own_reads: dict[FileName, str] = {}  # a hash of the data that each of `own_files` reads
    ocr: str | None
    costs: dict[str, Cost]
    packages: dict[str, str]
    hardware: dict[str, str | int | None]

    @classmethod
    def load(cls, file: str | Path) -> Self:
        try:
            return cls.model_validate(RESULTS.read(Path(file)))
        except ValueError:
            raise UserError(
                f"{file} is damaged, or is not a vst manifest. Restore it, or run its study again."
            ) from None


def refuse_newer_results(folder: Path) -> None:
    RESULTS.refuse_newer(folder / MANIFEST)


def describe_run(
    setup: Setup,
    censuses: Iterable[dict[str, Any]],
    installations: dict[str, dict[str, Any]],
    ocr: str | None,
    results: Iterable[Result],
    reads: Mapping[str, Iterable[str]] = {},
    cache: Path | None = None,
) -> Manifest:
    served, devices = defaultdict(set), defaultdict(set)
    costs: dict[str, Cost] = defaultdict(Cost)
    counted: set[object] = set()
    unseeded = set()
    recompressed: dict[str, set[str]] = defaultdict(set)
    given = setup.study["models"]
    prices = {key: Price(**model["price"]) for key, model in given.items() if model.get("price")}
    tool_calls: dict[str, set[ToolUse]] = defaultdict(set)
    for result in results:
        if setup.limit and ocr:
            tool_calls[result.benchmark].update(_tool_calls(result))
        for key, reply in _calls(result, counted):
            if key not in setup.requests_at_once:
                continue  # an imported trace's model, which this run never asked
            served[key].add(reply.served)
            devices[key].add(reply.device)
            if not reply.seeded:
                unseeded.add(key)
            recompressed[key].update(sent.hash for sent in reply.images_sent if sent.recompressed)
            so_far = costs[result.benchmark]
            tokens = reply.input_tokens or 0, reply.output_tokens or 0
            costs[result.benchmark] = Cost(
                calls=so_far.calls + 1,
                input_tokens=so_far.input_tokens + tokens[0],
                output_tokens=so_far.output_tokens + tokens[1],
                seconds=round(so_far.seconds + reply.seconds / setup.requests_at_once[key], 6),
                usd=round(so_far.usd + (prices[key].of(*tokens) if key in prices else 0), 12),
            )
    if cache:
        for name, calls in tool_calls.items():
            seconds = _tool_seconds(calls, Timings(cache, setup.study["ocr"]))
            costs[name] = costs[name].model_copy(update={"tool_seconds": seconds})
    models = {}
    for key in setup.requests_at_once:
        model, installed = setup.study["models"][key], installations.get(key, {})
        if model["engine"] == "openai":
            _refuse_pooled(key, served[key], model.get("same_weights"))
        models[key] = ModelUse(
            name=model["name"],
            engine=model["engine"],
            revision=installed.get("revision", model["revision"]),
            served=sorted(without_folders(name) for name in served[key] if name),
            devices=sorted(filter(None, devices[key])),
            seeded=key not in unseeded,
            recompressed=len(recompressed[key]),
            packages=installed.get("packages", {}),
        )
    return Manifest(
        **setup.model_dump(exclude={"code"}),
        code=setup.code | {"commit": _commit()},
        benchmarks={census["name"]: census for census in censuses},
        models=models,
        weights={
            key: found["revision"] for key, found in installations.items() if key not in models
        },
        own_reads={
            name: content_digest(files_of(map(Path, named))) for name, named in reads.items()
        },
        ocr=ocr,
        costs=costs,
        packages=_packages(),
        hardware={
            "system": f"{platform.system()} {platform.machine()}",
            "cores": os.cpu_count(),
            "memory_mib": os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2**20,
        },
    )


def _refuse_pooled(key: str, served: set[str], same: list[str] | None) -> None:
    """Each job has compared its own replies. Those of two jobs meet only here."""
    names = sorted(filter(None, served))
    # The manifest's study holds only the last part of each path.
    accepted = [name for name in names if without_folders(name) in (same or ())]
    try:
        for first, second in pairwise(names):
            refuse_other_weights(first, second, accepted)
    except UserError as error:
        raise UserError(f"Model '{key}': {error}") from None


def _calls(result: Result, counted: set[object]) -> Iterator[tuple[str, Reply]]:
    """Yield each model's replies, but a shared reply only once, as it was paid for once.

    Questions share a caption, perturbations share P0, and methods may share a first answer.
    """
    images = tuple(picture.hash for picture in result.images)
    for place, step in enumerate(result.steps):
        asked = None if step.purpose == "v1" else (result.benchmark, result.id, result.repeat)
        given = (result.method, result.evidence) if step.purpose == "reasoner" else images
        # A placebo has no steps before the reasoner's, but may have the same evidence.
        turn = None if step.purpose == "reasoner" else place
        call = hash((asked, given, turn, step.purpose, step.model, step.reply))
        if call not in counted:
            counted.add(call)
            yield step.model, step.reply
    # Methods that give the same answer share its verdict.
    if (
        result.verdict
        and (call := hash((result.place, result.response, result.verdict))) not in counted
    ):
        counted.add(call)
        yield "judge", result.verdict
    for remark in result.remarks:
        yield from ((remark.further_model or "judge", reply) for reply in remark.replies)


def _tool_calls(result: Result) -> Iterator[ToolUse]:
    """Every image is read by OCR once, and the router may have looked at it."""
    for picture in result.images:
        yield from ((picture.hash, tool, None) for tool in ("ocr", "route"))
        for node in result.nodes:
            if node.image == picture.number and node.tool != "ocr":
                yield picture.hash, node.tool, node.bbox


def _tool_seconds(calls: set[ToolUse], timings: Timings) -> float | None:
    """Return None if an earlier release did the OCR, as it kept no times."""
    times = [(tool, timings.seconds(image, tool)) for image, tool, _ in calls]
    return None if ("ocr", None) in times else round(sum(seconds or 0 for _, seconds in times), 3)


def _packages() -> dict[str, str]:
    versions = {package.name: package.version for package in distributions()}
    return {"python": platform.python_version(), **dict(sorted(versions.items()))}


def _commit() -> str | None:
    """This is not a param of the rule, because then any edit of the code would rerun it."""
    checkout = Path(__file__).parents[3]
    if not (checkout / ".git").exists() or not shutil.which("git"):
        return None
    describe = ["git", "-C", str(checkout), "describe", "--always", "--dirty", "--abbrev=40"]
    found = subprocess.run(describe, capture_output=True, text=True, check=False)
    return found.stdout.strip() or None
