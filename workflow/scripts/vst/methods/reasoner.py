"""The reasoner answers each item from a path's evidence, in one call without an image.

For the placebo it gets the path's evidence about another item, the donor. That shows what luck
alone would score.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, product

from vst.errors import NoReply
from vst.methods import Method
from vst.methods.donors import find_donor, subsets
from vst.methods.entry import spec_of
from vst.methods.rotation import item_in
from vst.methods.settings import ReasonerJob
from vst.models.client import Client, ask_each
from vst.models.job import raise_if_failed
from vst.models.request import Request
from vst.prompts import render
from vst.records import (
    NOT_REPEATED,
    ORACLE,
    SKIPPED,
    Attempt,
    Condition,
    Description,
    Evidence,
    Item,
    Step,
)
from vst.storage.hashing import seed_for

Task = tuple[Item, Attempt]
Specs = dict[str, Method]  # by label


async def reason(
    job: ReasonerJob,
    items: Sequence[Item],
    extracted: Iterable[Attempt],
    only: Iterable[Condition] | None = None,
    descriptions: Iterable[Description] = (),
) -> list[Attempt]:
    """Answer the shard's items on every path. `extracted` covers all shards, for the donors.

    With `only`, the other attempts and their placebos are returned as not asked. Oracle has no
    attempt at an item that is not in `descriptions`, since that would be a blind one.
    """
    specs = {label: spec_of(path, job.files.get(label)) for label, path in job.paths.items()}
    open_keys = None if only is None else {each.key for each in only}
    described = {(each.benchmark, each.id): Evidence(summary=each.text) for each in descriptions}
    planned = list(_tasks(job, specs, items, extracted, open_keys, described))
    tasks = [(item, attempt) for item, attempt in planned if not attempt.not_asked]
    async with Client(job.model) as client:
        attempts = await ask_each(
            "reasoner",
            tasks,
            lambda task: _answer(client, job, specs, *task),
            [client],
            client.workers,
        )
    raise_if_failed(attempts, job.model.allow_errors)
    return attempts + [attempt for _, attempt in planned if attempt.not_asked]


async def _answer(
    client: Client, job: ReasonerJob, specs: Specs, item: Item, attempt: Attempt
) -> Attempt:
    if attempt.error:
        return attempt
    path = job.paths[attempt.method]
    template = specs[attempt.method].reasoner_prompt
    values = {"evidence": attempt.evidence.text, "world_knowledge": job.world_knowledge}
    request = Request(
        prompt=render(job.prompts, template, item=item, **values),
        seed=seed_for(job.seed, item.benchmark, item.seed_id, path, attempt.repeat),
        max_tokens=item.max_tokens,
    )
    try:
        reply = await client.ask(request)
    except NoReply as error:
        return attempt.model_copy(update={"error": str(error)})
    step = Step(purpose="reasoner", model=client.label, reply=reply)
    return attempt.model_copy(update={"reply": reply, "steps": (*attempt.steps, step)})


def _tasks(
    job: ReasonerJob,
    specs: Specs,
    items: Sequence[Item],
    extracted: Iterable[Attempt],
    open_keys: set[tuple[object, ...]] | None,
    described: dict[tuple[str, str], Evidence],
) -> Iterator[Task]:
    gathered = {attempt.key: attempt for attempt in extracted}
    repeats = range(job.first_repeat, job.repeats)
    for subset in subsets(items):
        for index, item in enumerate(subset):
            if not item.in_shard(job.shard, job.shards):
                continue
            donor = find_donor(subset, index) if job.placebo else None
            description = described.get((item.benchmark, item.id))
            for repeat, (label, spec) in product(repeats, specs.items()):
                shown = item_in(repeat, item)
                blank = Attempt.of(shown, label)
                is_oracle = job.paths[label] == ORACLE
                if is_oracle and not description:
                    continue
                if open_keys is not None and blank.key not in open_keys:
                    yield from ((shown, each) for each in _not_asked(job, spec, blank, gathered))
                    continue
                if spec.load is None:
                    known = {"evidence": description} if is_oracle else {}
                    yield shown, blank.model_copy(update=known)
                    continue
                made_in = repeat if spec.sees_question else 0
                attempt = gathered[_key(item, label, made_in)]
                yield shown, attempt.model_copy(update={"repeat": repeat})
                if job.placebo:
                    given = gathered[_key(donor, label, made_in)] if donor else None
                    yield shown, _placebo(blank, item, given)


def _not_asked(
    job: ReasonerJob, spec: Method, blank: Attempt, gathered: dict[tuple[object, ...], Attempt]
) -> Iterator[Attempt]:
    """If the item's evidence was made as a donor's, its calls are kept, since they were paid."""
    blank = blank.model_copy(update={"not_asked": NOT_REPEATED if job.first_repeat else SKIPPED})
    yield blank.model_copy(update={"steps": gathered.get(blank.key, blank).steps})
    if job.placebo and spec.has_evidence:
        yield blank.model_copy(update={"placebo": True})


def _key(item: Item, label: str, repeat: int) -> tuple[object, ...]:
    return Attempt.of(item, label).model_copy(update={"repeat": repeat}).key


def _placebo(blank: Attempt, item: Item, given: Attempt | None) -> Attempt:
    """With no donor, or one whose evidence was lost to an error, the placebo is blank."""
    if given is None or given.error:
        return blank.model_copy(update={"placebo": True})
    evidence = relabelled(given.evidence, item)
    return blank.model_copy(update={"placebo": True, "evidence": evidence, "donor": given.id})


def relabelled(evidence: Evidence, item: Item) -> Evidence:
    """Put a donor's evidence under the numbers of the item's attempt images."""
    numbers = [picture.number for picture in item.images]
    blocks = dict(zip(numbers, cycle(evidence.images.values()), strict=False))
    return Evidence(images=blocks, summary=evidence.summary)
