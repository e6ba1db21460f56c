"""Take a study of traces through the library, as the workflow does, with a stand-in detector."""

import asyncio
from base64 import b64encode

import numpy as np
from PIL import Image, ImageDraw

from vst.datasets import subset
from vst.grading.results import grade_all
from vst.images.store import encode
from vst.labels import label_keys, label_settings
from vst.labels.judging import judge_shard
from vst.labels.results import label_all
from vst.labels.settings import JudgeJob
from vst.models.model import Installation
from vst.papers.vistra import experts
from vst.records import write_lines
from vst.results.manifest import Setup, describe_run
from vst.results.outcome import Outcome
from vst.results.run import Run, write_tables
from vst.storage.privacy import without_folders
from vst.storage.tables import score_table, write_table
from vst.study import Study

SIZE = (900, 600)
RED, ORANGE = (255, 0, 0), (255, 160, 0)
SMALL, LARGE, DECOY = (700, 450, 712, 462), (700, 450, 760, 510), (100, 100, 160, 160)


def field(target, decoy=None, shade=0):
    """A red target, and perhaps an orange decoy, on grey."""
    image = Image.new("RGB", SIZE, (200, 200, 200 + shade))
    for box, colour in ((target, RED), (decoy, ORANGE)):
        if box:
            image.paste(colour, box)
    return image


def detect(image, objects):
    """Take all that is red or orange for the first object, unless it is too small to see."""
    marks = []
    for colour, confidence in ((RED, 0.9), (ORANGE, 0.5)):
        box = Image.fromarray((np.asarray(image) == colour).all(axis=2)).getbbox()
        if box and box[2] - box[0] > 0.02 * image.width:
            marks.append({"name": objects[0], "box": box, "confidence": confidence})
    return marks


def segment(image):
    """Return the left half and a square on the right, at half the image's size."""
    masks = Image.new("L", (image.width // 2, image.height // 2))
    masks.paste(1, (0, 0, masks.width // 2, masks.height))
    ImageDraw.Draw(masks).rectangle((350, 225, 379, 254), 2)
    return b64encode(encode(masks)).decode()


def stand_in_experts(monkeypatch):
    """Return the list of the kinds that have been loaded."""
    loaded = []

    def load(kind, *arguments):
        loaded.append(kind)
        return {"detector": detect, "segmenter": segment}[kind]

    monkeypatch.setattr(experts, "load", load)
    return loaded


def installations(folder, revision="1"):
    record = folder / f"installation-{revision}.json"
    fields = {"prefix": folder, "weights": folder, "sees_images": True, "packages": {}}
    Installation(revision=revision, **fields).save(record)
    return {"detector": record, "segmenter": record}


def items_of(bench, study):
    items, references = [], []
    for name, settings in study.benchmarks.items():
        selection = subset.Selection(name=name, settings=settings, seed=0)
        chosen = subset.choose(selection, subset.download(selection), bench.store.add)
        items += chosen.items
        references += chosen.references
    return items, references


def run_study(bench, topics=("traces",), given=None, made=(), **keys):
    """Return the `Outcome` and the results.

    `given` is items and references, in place of loading them. `made` is attempts, likewise.
    """
    model = {"engine": "openai", "name": "scripted", "base_url": bench.server.url}
    keys = {"name": "study", "models": {"vlm": model, "judge": model}} | keys
    study = Study.parse(keys, bench.folder / "study.yaml")
    items, references = given or items_of(bench, study)
    methods = {method.name: method.method for method in study.methods}
    attempts, remarks = list(made), []
    for method in () if made else study.methods:
        job = {"label": method.name, "options": method.options, "allow_errors": study.allow_errors}
        agent = {"name": study.models[method.models["vlm"]].name} if method.models else None
        attempts += bench.run(
            method.method, items, agent, installations=installations(bench.folder), **job
        )
    keys_read = label_keys(study.model_dump(mode="json"))
    for key in study.judge_models:
        judge = bench.model_job(None, study.allow_errors, retries=0, name=study.models[key].name)
        job = JudgeJob(
            seed=0,
            prompts=bench.prompts,
            model=judge.model_copy(update={"label": key}),
            methods=methods,
            study=keys_read,
            only_further=key != "judge",
        )
        remarks += asyncio.run(judge_shard(job, items, items, references, attempts))[1]
    graded = grade_all(items, references, attempts, [], list(methods))
    by_place = {reference.place: reference for reference in references}
    results = list(label_all(graded, by_place, remarks, methods, label_settings(keys_read)))
    folder = bench.folder / "results"
    _save(folder, study, results, topics)
    return Outcome(folder, bench.store.folder), results


def _save(folder, study, results, topics):
    folder.mkdir(exist_ok=True)
    write_lines(folder / "records.jsonl", results)
    write_table(score_table(results), folder / "items.csv")
    setup = Setup(
        study=without_folders(study.model_dump()),
        limit=None,
        code={"vst": "0", "snakemake": "9"},
        descriptions={method.name: method.spec.description for method in study.methods},
        direct=[method.name for method in study.methods],
        topics=list(topics),
        requests_at_once=dict.fromkeys(study.judge_models, 1),
    )
    count = len({result.id for result in results})
    counts = dict.fromkeys(("available", "planned", "items", "images"), count)
    source = {"origin": "made up", "revision": "1", "graders": ["choice"]}
    censuses = [{"name": name, **source, **counts} for name in study.benchmarks]
    describe_run(setup, censuses, {}, None, results).save(folder / "manifest.json")
    for topic in topics:
        write_tables(topic, Run.open(folder), folder / "tables")
