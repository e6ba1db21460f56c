"""Count a study's model calls, and estimate the tokens that are still to be paid for."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from vst import datasets
from vst.cli.chances import Chances, Share
from vst.cli.dry_run import Caller, DryRun
from vst.grading import judged_graders
from vst.labels import all_labellers
from vst.methods import Span
from vst.methods.entry import MethodSettings
from vst.methods.settings import Extent
from vst.models.meter import PIXELS_PER_TOKEN
from vst.models.model import Model
from vst.models.request import frame
from vst.records import JUDGE, ORACLE, Description, Item, Reply
from vst.study import Study

CHARACTERS_PER_TOKEN = 4
INSTRUCTION_TOKENS = 80
# For a benchmark that is not downloaded yet.
USUAL_QUESTION_TOKENS = 80
USUAL_IMAGE_TOKENS = 800
# The usual length of a reply. The paper's reasoner, which thinks, wrote about 2,600 tokens an item.
THINKING_TOKENS, DESCRIPTION_TOKENS, ANSWER_TOKENS = 2600, 200, 50


class Subset(NamedTuple):
    """A benchmark's size, and its items if they are downloaded."""

    extent: Extent
    items: Sequence[Item] = ()
    descriptions: Sequence[Description] | None = None  # None if they are not known

    def asked_by(self, method: MethodSettings) -> Extent:
        if method.method != ORACLE or self.descriptions is None:
            return self.extent
        return self.extent._replace(items=len(self.descriptions))


class Forecast(NamedTuple):
    """The calls of one method to one model, on one benchmark."""

    method: str
    model: str
    least: int
    most: int
    cached: int
    # What is expected beyond the cache.
    calls: float
    input_tokens: float
    output_tokens: float
    is_guess: bool  # for lack of cached replies that are like these


def forecast(study: Study, subsets: Mapping[str, Subset], cached: DryRun) -> list[Forecast]:
    forecasts: list[Forecast] = []
    for benchmark, subset in subsets.items():
        items = [item for item in cached.items if item.benchmark == benchmark]
        results = [result for result in cached.results if result.benchmark == benchmark]
        graded = len({result.place for result in results})
        chances = Chances(study, results, subset.extent.items * len(study.perturbations) - graded)
        for method in study.methods:
            own = [
                a for a in cached.gathered if (a.benchmark, a.method) == (benchmark, method.name)
            ]
            share = chances.share(method, items, own) if study.schedule.rounds else Share()
            forecasts += _forecasts(study, benchmark, method, subset, cached, share)
    return forecasts


def _forecasts(
    study: Study,
    benchmark: str,
    method: MethodSettings,
    subset: Subset,
    cached: DryRun,
    share: Share,
) -> Iterator[Forecast]:
    schedule = study.schedule
    attempts = subset.extent.items * len(study.perturbations) * schedule.repeats_of(method.name)
    done = cached.finished[benchmark, method.name] / attempts
    for key, (least, most) in _calls(study, benchmark, method, subset).items():
        replies = cached.replies.get(Caller(benchmark, method.name, key), ())
        left = _calls_left(least, most, len(replies), done)
        if key not in method.models.values():
            # A label may take any number of calls, so count the finished cases instead.
            left = max(0, most - cached.judged[Caller(benchmark, method.name, key)])
        left *= share.answers if key in (JUDGE, method.models.get("reasoner")) else share.evidence
        if method.name in schedule.chain[1:]:
            least = 0
        elif method.name in schedule.stoppable and key == method.models["reasoner"]:
            least = min(least, subset.extent.items)
        if counted := _counted(replies):
            tokens_in = fmean(reply.input_tokens or 0 for reply in counted)
            tokens_out = fmean(reply.output_tokens or 0 for reply in counted)
        else:
            tokens_in = _guess_input(study, method, key, subset)
            tokens_out = _guess_output(study, method, key, cached)
        yield Forecast(
            method=method.name,
            model=key,
            least=least,
            most=most,
            cached=min(len(replies), most),
            calls=left,
            input_tokens=left * tokens_in,
            output_tokens=left * tokens_out,
            is_guess=bool(left) and not counted,
        )


def _counted(replies: Sequence[Reply]) -> list[Reply]:
    return [reply for reply in replies if reply.input_tokens and reply.output_tokens is not None]


def _calls_left(least: int, most: int, cached: int, share_done: float) -> float:
    """An agent's number of calls varies, so estimate it from its finished attempts, if any."""
    expected = cached / share_done if share_done else (least + most) / 2
    return max(0, min(max(least, expected), most) - cached)


def _calls(study: Study, benchmark: str, method: MethodSettings, subset: Subset) -> dict[str, Span]:
    calls: dict[str, Span] = {}
    for key, (least, most) in _calls_by_stage(study, benchmark, method, subset):
        before = calls.get(key, (0, 0))
        calls[key] = before[0] + least, before[1] + most
    return calls


def _calls_by_stage(
    study: Study, benchmark: str, method: MethodSettings, subset: Subset
) -> Iterator[tuple[str, Span]]:
    spec, n = method.spec, subset.asked_by(method)
    # A method that never sees the image is asked once for all perturbations.
    variants = 1 if spec.load is None or method.method == "D0" else len(study.perturbations)
    repeats = study.schedule.repeats_of(method.name)
    rounds = variants * (repeats if spec.sees_question else 1)
    for role, (least, most) in spec.count_calls(n, study.evidence, method).items():
        yield method.models[role], (least * rounds, most * rounds)
    has_placebo = study.placebo and spec.has_evidence
    answers = n.items * variants * repeats
    replies = answers + n.items * variants * study.schedule.full_repeats * has_placebo
    if spec.kind == "path":
        yield method.models["reasoner"], (replies, replies)
    if datasets.named_grader(benchmark, study.benchmarks[benchmark]) in judged_graders():
        yield JUDGE, (replies, replies)
    for labeller in all_labellers().values():
        if study.uses_judge and method.method in labeller.judged:
            yield JUDGE, (answers, answers)
            keys = {"benchmark": benchmark, "method": method.name}
            ids = {item.id for item in subset.items}
            for further in labeller.further(study):
                asked = (
                    sum(further.fitting(id=id, **keys) for id in ids)
                    if ids
                    else further.fitting(**keys)
                )
                if asked:
                    yield further.model, (min(asked, answers), min(asked, answers))


def _guess_input(study: Study, method: MethodSettings, key: str, subset: Subset) -> float:
    """Return a call's input tokens, from the sizes of its parts."""
    items = subset.items
    texts = [len(item.question + "".join(item.options)) / CHARACTERS_PER_TOKEN for item in items]
    words = INSTRUCTION_TOKENS + fmean(texts or [USUAL_QUESTION_TOKENS])
    if key == method.models.get("reasoner"):
        if method.method == ORACLE:
            lengths = [len(each.text) / CHARACTERS_PER_TOKEN for each in subset.descriptions or ()]
            return words + fmean(lengths or [DESCRIPTION_TOKENS])
        if method.spec.uses_tools:
            return words + study.evidence.characters / CHARACTERS_PER_TOKEN / 2
        caption = min(DESCRIPTION_TOKENS, study.evidence.caption_tokens)
        return words + caption * method.spec.has_evidence
    if method.spec.evidence_kind == "blind" and key != JUDGE:
        return words
    images = [_image_tokens(study.models[key], item) for item in items]
    return words + fmean(images or [USUAL_IMAGE_TOKENS])


def _guess_output(study: Study, method: MethodSettings, key: str, cached: DryRun) -> float:
    """Go by the model's replies in this role elsewhere, or else by the usual length."""
    model = study.models[key]
    reasons = {other.name for other in study.methods if other.models.get("reasoner") == key}
    alike = reasons if method.name in reasons else {method.name}
    elsewhere = [
        reply.output_tokens or 0
        for caller, replies in cached.replies.items()
        if caller.model == key and caller.method in alike
        for reply in _counted(replies)
    ]
    if elsewhere:
        return fmean(elsewhere)
    thinks = model.thinking
    if thinks is None:
        thinks = bool(model.chat_template_kwargs.get("enable_thinking", method.name in reasons))
    limit, usual = model.max_tokens, ANSWER_TOKENS
    if method.spec.kind == "path" and method.name not in reasons and key != JUDGE:
        limit, usual = min(limit, study.evidence.caption_tokens), DESCRIPTION_TOKENS
    return min(limit, THINKING_TOKENS if thinks else usual)


def _image_tokens(model: Model, item: Item) -> float:
    sizes = [frame(model, picture).size for picture in item.images]
    return sum(width * height for width, height in sizes) / PIXELS_PER_TOKEN
