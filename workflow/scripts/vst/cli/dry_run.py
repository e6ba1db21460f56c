"""Play a study against the cache alone, to learn which replies are paid for already."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple, TypeVar

from vst.errors import UserError
from vst.grading import all_graders
from vst.grading.results import grade_all
from vst.labels.judging import judge_shard
from vst.methods.reasoner import reason
from vst.methods.run import run_method
from vst.pipeline.job_settings import JobSettings
from vst.records import BASE, Attempt, Description, Item, Record, Reference, Reply, Result, Verdict

Job = TypeVar("Job", bound=Record)

# With these settings a cache miss ends only its attempt, and nothing is started or sent.
CACHE_ONLY = {"cached_only": True, "allow_errors": True}


class Caller(NamedTuple):
    """Calls are counted apart for each benchmark, method and model."""

    benchmark: str
    method: str
    model: str


class DryRun(NamedTuple):
    replies: dict[Caller, list[Reply]]
    finished: Counter[tuple[str, str]]  # by benchmark and method, the fully cached attempts
    judged: Counter[Caller]  # the cached verdicts and remarks
    items: Sequence[Item]
    gathered: Sequence[Attempt]  # the methods' own attempts, with an error if not cached
    results: Sequence[Result]  # only if the study has rounds, which go by the scores


def dry_run(
    jobs: JobSettings,
    items: Sequence[Item],
    references: Sequence[Reference],
    descriptions: Sequence[Description] = (),
) -> DryRun:
    logging.disable(logging.WARNING)  # cache misses are expected
    try:
        return asyncio.run(_dry_run(jobs, items, references, descriptions))
    finally:
        logging.disable(logging.NOTSET)


async def _dry_run(
    jobs: JobSettings,
    items: Sequence[Item],
    references: Sequence[Reference],
    descriptions: Sequence[Description],
) -> DryRun:
    study = jobs.study
    attempts: list[Attempt] = []
    for method in study.methods:
        if method.spec.load:
            attempts += await _method_attempts(jobs, method.name, items)
    finished = Counter((a.benchmark, a.method) for a in attempts if not a.error)
    calls = list(_method_calls(jobs, items, attempts))
    gathered = attempts
    attempts = [a for a in gathered if jobs.plan.methods[a.method].spec.kind == "direct"]
    # Each round is played on all items, as what it would ask may depend on replies to come.
    for key, name in product(jobs.plan.reasoners, jobs.plan.every_round):
        reasoning = _from_cache(jobs.reasoner_job(key, "0", name))
        reasoned = await reason(reasoning, items, gathered, None, descriptions)
        calls += [(Caller(a.benchmark, a.method, key), a.reply) for a in reasoned if a.reply]
        attempts += reasoned
    judged: Counter[Caller] = Counter()
    verdicts: list[Verdict] = []
    answered = [attempt for attempt in attempts if attempt.reply]
    originals = sorted(items, key=lambda item: item.perturbation == BASE)
    for key in study.judge_models:
        job = _from_cache(jobs.judge_job(key))
        given, remarks = await judge_shard(job, originals, items, references, answered)
        verdicts += given
        judged.update(Caller(v.benchmark, v.method, key) for v in given if not v.error)
        judged.update(Caller(r.benchmark, r.method, key) for r in remarks if not r.error)
        calls += [(Caller(v.benchmark, v.method, key), v.reply) for v in given if v.reply]
        calls += [(Caller(r.benchmark, r.method, key), x) for r in remarks for x in r.replies]
    replies = defaultdict(list)
    for caller, reply in calls:
        replies[caller].append(reply)
    results: list[Result] = []
    if jobs.plan.rounds:
        known = {each.place for each in references if each.grader in all_graders()}  # no plugin
        graded = [item for item in items if item.place in known]
        results += grade_all(graded, references, attempts, verdicts, list(jobs.plan.methods))
    return DryRun(replies, finished, judged, items, gathered, results)


async def _method_attempts(jobs: JobSettings, label: str, items: Sequence[Item]) -> list[Attempt]:
    job = jobs.method_job(label, "0")
    # A plugin is not run, because it might spend money in ways that we cannot switch off.
    if not job.file:
        # If a file that only a run makes is missing, such as a stored image, nothing is cached.
        with suppress(UserError, FileNotFoundError):
            return await run_method(_from_cache(job), items, threads=1)
    return [
        Attempt.of(item, label).model_copy(update={"repeat": repeat, "error": "not cached"})
        for item in items
        for repeat in range(job.repeats)
    ]


def _method_calls(
    jobs: JobSettings, items: Sequence[Item], attempts: Sequence[Attempt]
) -> Iterator[tuple[Caller, Reply]]:
    """Yield the methods' calls. One that does not see the question asks once for each image."""
    item_at = {item.place: item for item in items}
    seen = set()
    for attempt in attempts:
        for place, step in enumerate(attempt.steps):
            caller = Caller(attempt.benchmark, attempt.method, step.model)
            if not jobs.plan.methods[attempt.method].spec.sees_question:
                image = caller, item_at[attempt.place].images[place].hash
                if image in seen:
                    continue
                seen.add(image)
            yield caller, step.reply


def _from_cache(job: Job) -> Job:
    """Return the job with `CACHE_ONLY` set at every depth."""

    def changed(value: Any) -> Any:
        if isinstance(value, Record):
            fields = {key: CACHE_ONLY.get(key) or changed(part) for key, part in value}
            return value.model_copy(update=fields)
        if isinstance(value, dict):
            return {key: changed(part) for key, part in value.items()}
        return value

    return changed(job)
