"""Run a study round by round through the library, with the settings that its jobs would get."""

import asyncio

from ruamel.yaml import YAML

from vst.grading import adopt
from vst.grading.results import grade_all
from vst.labels import label_settings
from vst.labels.judging import judge_shard
from vst.labels.results import label_all
from vst.methods.donors import evidence_needed
from vst.methods.reasoner import reason
from vst.methods.run import run_method
from vst.pipeline.config import ROOT, Config
from vst.pipeline.job_settings import JobSettings
from vst.pipeline.plan import Plan
from vst.pipeline.spending import begin_ledger
from vst.records import BASE, write_lines
from vst.results.manifest import describe_run
from vst.results.run import Run
from vst.rounds import refuse_other_grades, still_open
from vst.storage.tables import score_table, write_table


def jobs_of(study, shards=1):
    """The cache and the images are below the working directory."""
    file = ROOT / "config.yaml"
    given = YAML(typ="safe").load(file) | {"shards": shards, "gpus": 0}
    return JobSettings(Plan(study, Config.parse(given, file)))


def play(jobs, items, references, gather=run_method, descriptions=()):
    """Return the results. `gather` stands in for `run_method`."""
    plan, shards = jobs.plan, list(map(str, jobs.plan.shards))
    begin_ledger(jobs.study)
    adopt(jobs.study.grader_plugins)
    originals = [item for item in items if item.perturbation == BASE]
    evidence, attempts, verdicts = {}, [], []

    def graded():
        return list(grade_all(items, references, attempts, verdicts, list(plan.methods)))

    for name in plan.every_round:
        only = still_open(plan.schedule, name, graded()) if name else None
        needed = evidence_needed(items, only, jobs.study.placebo) if name else None
        new = []
        for label in plan.labels(name):
            if plan.methods[label].spec.load and label not in evidence:
                parts = (gather(jobs.method_job(label, s), items, 1, needed) for s in shards)
                evidence[label] = [attempt for part in parts for attempt in asyncio.run(part)]
                new += evidence[label] * (plan.methods[label].spec.kind == "direct")
        extracted = [attempt for part in evidence.values() for attempt in part]
        for key in filter(lambda key: plan.paths(key, name), plan.reasoners):
            for shard in shards:
                job = jobs.reasoner_job(key, shard, name)
                new += asyncio.run(reason(job, items, extracted, only, descriptions))
        if jobs.study.uses_judge:
            judging = judge_shard(jobs.judge_job(), originals, items, references, new)
            verdicts += asyncio.run(judging)[0]
        attempts += new
    by_place = {reference.place: reference for reference in references}
    labelling = label_settings(jobs.label_keys)
    results = list(label_all(graded(), by_place, [], jobs.method_names, labelling))
    refuse_other_grades(plan.schedule, results)
    return results


def saved(jobs, results, folder):
    """Write a results folder, and return its `Run`."""
    folder.mkdir(parents=True)
    write_lines(folder / "records.jsonl", results)
    write_table(score_table(results), folder / "items.csv")
    sizes = {
        name: len({each.id for each in results if each.benchmark == name})
        for name in jobs.study.benchmarks
    }
    censuses = [
        {"name": name, "origin": "made up", "revision": "1", "graders": []}
        | dict.fromkeys(("available", "planned", "items", "images"), size)
        for name, size in sizes.items()
    ]
    describe_run(jobs.setup(), censuses, {}, None, results).save(folder / "manifest.json")
    return Run.open(folder)
