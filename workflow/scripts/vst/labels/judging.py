"""The judge's job for a shard: the verdicts that graders need, and the labellers' questions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, cast

from vst.answers.thinking import split
from vst.errors import NoReply
from vst.grading import judged_grader, judged_graders, read_verdict
from vst.labels import Case, Consulting, all_labellers, label_settings
from vst.labels.settings import JudgeJob
from vst.methods.rotation import item_in, rotated, rotation
from vst.models.client import Client, ask_each
from vst.models.job import raise_if_failed
from vst.models.request import Request
from vst.prompts import render
from vst.records import Attempt, Condition, Item, Picture, Reference, Remark, Reply, Verdict
from vst.storage.hashing import seed_for

TRIES = 3
UNREADABLE = (
    f"judge: no valid score in {TRIES} tries. Use a stronger judge, or raise its max_tokens."
)
# A judge that cannot score more of the items than this, and more than one, is not fit for them.
UNREADABLE_SHARE = 0.05


class Inquiry:
    """The judge's replies about one attempt, for one purpose: a verdict, or a labeller's name."""

    def __init__(self, client: Client, job: JudgeJob, case: Case, purpose: str) -> None:
        self.client = client
        self.job = job
        self.case = case
        self.purpose = purpose
        self.replies: list[Reply] = []

    async def ask(
        self,
        template: str,
        values: dict[str, object],
        images: Sequence[Picture] = (),
        usable: Callable[[Reply], bool] = lambda reply: True,
    ) -> Reply:
        item = self.case.item
        seed = seed_for(
            self.job.seed, item.benchmark, item.seed_id, self.purpose, len(self.replies)
        )
        request = Request(render(self.job.prompts, template, **values), seed, tuple(images))
        self.replies.append(await self.client.ask(request, usable))
        return self.replies[-1]

    @property
    def condition(self) -> dict[str, Any]:
        return self.case.attempt.model_dump(include=set(Condition.model_fields))


async def judge_shard(
    job: JudgeJob,
    originals: Iterable[Item],
    items: Iterable[Item],
    references: Iterable[Reference],
    attempts: Iterable[Attempt],
) -> tuple[list[Verdict], list[Remark]]:
    """For a verdict the judge sees the image from `originals`, whatever the method saw."""
    images_of = {(item.benchmark, item.id): item.images for item in originals}
    cases = _cases(job, items, references, attempts)
    async with Client(job.model) as client:
        judged = [] if job.only_further else cases
        graded = [case for case in judged if _needs_verdict(case)]
        labelled = [
            (Inquiry(client, job, case, name), name) for case in judged for name in _labellers(case)
        ]
        labelled += _further_inquiries(client, job, cases)

        async def verdict(case: Case) -> Verdict:
            images = images_of[case.item.benchmark, case.item.id]
            return await _verdict(Inquiry(client, job, case, "judge"), images)

        async def remark(task: tuple[Inquiry, str]) -> Remark:
            return await _remark(*task)

        verdicts = await ask_each("judge", graded, verdict, [client], client.workers)
        remarks = await ask_each("labels", labelled, remark, [client], client.workers)
    done: list[Verdict | Remark] = [*verdicts, *remarks]
    left_out = [case.attempt for case in cases if case.attempt.not_asked]
    raise_if_failed(done, job.model.allow_errors or _few_are_unreadable(done, left_out))
    return verdicts, remarks


def _few_are_unreadable(done: Sequence[Verdict | Remark], left_out: Sequence[Attempt]) -> bool:
    """Whether the only errors are a few unreadable verdicts, which no rerun may ever change.

    The items that a round left out count too, or one verdict would be many in a late round.
    """
    if not {record.error for record in done} <= {None, UNREADABLE}:
        return False
    items = {(record.benchmark, record.id) for record in done}
    judged = {benchmark for benchmark, _ in items}
    items |= {(each.benchmark, each.id) for each in left_out if each.benchmark in judged}
    lost = {(record.benchmark, record.id) for record in done if record.error}
    return lost < items and len(lost) <= max(1, UNREADABLE_SHARE * len(items))


def _cases(
    job: JudgeJob,
    items: Iterable[Item],
    references: Iterable[Reference],
    attempts: Iterable[Attempt],
) -> list[Case]:
    item_at = {item.place: item for item in items}
    reference_at = {reference.place: reference for reference in references}
    settings = label_settings(job.study)
    cases = []
    for attempt in attempts:
        item, method = item_at[attempt.place], job.methods.get(attempt.method, "")
        reference = rotated(reference_at[attempt.place], rotation(item, attempt.repeat))
        cases.append(Case(item_in(attempt.repeat, item), reference, attempt, method, settings))
    return cases


def _answer(case: Case) -> str:
    return split(case.attempt.reply).answer if case.attempt.reply else ""


def _needs_verdict(case: Case) -> bool:
    return case.reference.grader in judged_graders() and bool(_answer(case))


def _labellers(case: Case) -> list[str]:
    if case.attempt.error or case.attempt.placebo or case.attempt.not_asked:
        return []
    return [name for name, labeller in all_labellers().items() if case.method in labeller.judged]


def _further_inquiries(
    client: Client, job: JudgeJob, cases: Sequence[Case]
) -> Iterator[tuple[Inquiry, str]]:
    """Yield the inquiries of each further judge that uses this job's model, with its name."""
    for name, labeller in all_labellers().items():
        for further in labeller.further(label_settings(job.study)):
            if further.model != job.model.label:
                continue
            own = job.model_copy(update={"prompts": {**job.prompts, **further.prompts}})
            for case in cases:
                keys = case.attempt.model_dump(include=set(Condition.model_fields))
                if name in _labellers(case) and further.fitting(**keys):
                    as_its_own = case._replace(settings=further.settings)
                    yield Inquiry(client, own, as_its_own, name), further.name


async def _verdict(inquiry: Inquiry, images: Sequence[Picture]) -> Verdict:
    try:
        reply = await _until_valid(inquiry, images)
    except NoReply as no_reply:
        return Verdict(**inquiry.condition, error=f"judge: {no_reply}")
    return Verdict(**inquiry.condition, reply=reply, error=None if reply else UNREADABLE)


async def _until_valid(inquiry: Inquiry, images: Sequence[Picture]) -> Reply | None:
    """Ask until the judge states a valid score.

    An invalid reply is cached unless it is the last try. A rerun thus repeats only that try, and
    may then succeed.
    """
    reference, answer = inquiry.case.reference, _answer(inquiry.case)
    prompt = render(inquiry.job.prompts, reference.grader, reference=reference, answer=answer)
    shown = images if judged_grader(reference.grader).SHOWS_IMAGES else ()

    def is_kept(reply: Reply) -> bool:
        return len(inquiry.replies) < TRIES - 1 or bool(read_verdict(reference, reply))

    for tried in range(TRIES):
        # A greedy judge would say the same again to the same words.
        reply = await inquiry.ask("judge_again", {"prompt": prompt, "tried": tried}, shown, is_kept)
        if read_verdict(reference, reply):
            return reply
    return None


async def _remark(inquiry: Inquiry, name: str) -> Remark:
    labeller = cast(Consulting, all_labellers()[inquiry.purpose].load())
    error = None
    try:
        await labeller.consult(inquiry.case, inquiry.ask)
    except NoReply as no_reply:
        error = f"judge: {no_reply}"
    return Remark(
        **inquiry.condition,
        labeller=name,
        further_model=None if name == inquiry.purpose else inquiry.job.model.label,
        replies=tuple(inquiry.replies),
        error=error,
    )
