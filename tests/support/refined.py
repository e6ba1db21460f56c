"""Run a study of refinement through the library, from the methods to the tables."""

import asyncio
from pathlib import Path

from vst.grading.results import grade_all
from vst.labels.judging import judge_shard
from vst.labels.results import label_all
from vst.labels.settings import JudgeJob
from vst.records import write_lines
from vst.results.manifest import Setup, describe_run
from vst.results.outcome import Outcome
from vst.results.run import Run, write_tables
from vst.storage.tables import score_table, write_table
from vst.study import Study

TOPICS = ("refinement", "metrics")


def run_study(bench, items, references, methods, metrics=None, judged=False, models=None):
    """Return the `Outcome`. `models` are names on the wire, besides actor, critic and judge."""
    models = {name: name for name in ("actor", "critic", "judge")} | (models or {})
    sources = {
        i.benchmark: {} if i.benchmark == "schematics" else {"file": "items.csv"} for i in items
    }
    address = {"engine": "openai", "base_url": bench.server.url}
    given = {
        "name": "refined",
        "models": {key: address | {"name": name} for key, name in models.items()},
        "benchmarks": {name: source | {"metrics": metrics} for name, source in sources.items()},
        "methods": methods,
    }
    study = Study.parse(given, Path("study.yaml"))
    jobs = {
        key: bench.model_job(name=name, allow_errors=True).model_copy(update={"label": key})
        for key, name in models.items()
    }
    attempts = []
    for entry in study.methods:
        roles = {role: jobs[name] for role, name in entry.models.items()}
        job = {"label": entry.name, "options": entry.options, "models": roles}
        attempts += bench.run(entry.method, items, allow_errors=True, **job)
    names = {entry.name: entry.method for entry in study.methods}
    verdicts, remarks = [], []
    if judged:
        job = JudgeJob(seed=0, prompts=bench.prompts, model=jobs["judge"], methods=names)
        verdicts, remarks = asyncio.run(judge_shard(job, items, items, references, attempts))
    graded = grade_all(items, references, attempts, verdicts, list(names))
    by_place = {reference.place: reference for reference in references}
    return _tabulate(bench, study, list(label_all(graded, by_place, remarks, names, study.labels)))


def _tabulate(bench, study, results):
    folder = bench.folder / "results"
    folder.mkdir()
    write_lines(folder / "records.jsonl", results)
    write_table(score_table(results), folder / "items.csv")
    setup = Setup(
        study=study.model_dump(mode="json"),
        limit=None,
        code={},
        descriptions={},
        requests_at_once=dict.fromkeys(study.models, 1),
    )
    describe_run(setup, [], {}, None, results).save(folder / "manifest.json")
    for topic in TOPICS:
        write_tables(topic, Run.open(folder), folder / "tables")
    return Outcome(folder, bench.store.folder)
