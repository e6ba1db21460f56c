"""Run one method over the items of a shard."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from typing import Any

from pydantic import JsonValue, TypeAdapter

from vst.errors import NoReply
from vst.jobs import for_each
from vst.methods import Equipped, Method
from vst.methods.context import Context, Kit
from vst.methods.entry import spec_of
from vst.methods.rotation import item_in
from vst.methods.settings import MethodJob, ToolJob
from vst.methods.toolbox import Toolbox
from vst.models.client import ask_each, open_clients
from vst.models.job import raise_if_failed
from vst.plugins import Plugin
from vst.records import Attempt, Condition, Item, Reply

DETAILS = TypeAdapter(dict[str, JsonValue])


async def run_method(
    job: MethodJob, items: Sequence[Item], threads: int, only: Iterable[Condition] | None = None
) -> list[Attempt]:
    method = spec_of(job.method, job.file)
    assert method.load
    runner = method.load()
    run = partial(_run_plugin, job.file, method) if job.file else runner.run
    in_shard = [item for item in items if item.in_shard(job.shard, job.shards)]
    repeated = [item_in(repeat, item) for repeat in range(job.repeats) for item in in_shard]
    if only is not None:
        needed = {(each.place, each.repeat if method.sees_question else 0) for each in only}
        repeated = [item for item in repeated if (item.place, item.repeat) in needed]
    toolbox = Toolbox(job.tools, items, threads) if job.tools else None
    equipping: AbstractAsyncContextManager[Any] = nullcontext()
    if isinstance(runner, Equipped) and not job.file:
        equipping = runner.equip(job, threads)
    async with open_clients(job.models) as clients, equipping as equipment:
        kit = Kit(job, method.options.model_validate(job.options), clients, toolbox, equipment)
        # Replies come in bursts, and a burst of tool calls keeps many items from the server.
        workers = sum(client.workers for client in set(clients.values()))
        at_once = workers * (2 if toolbox else 1) + threads
        attempts = await ask_each(
            job.label,
            repeated,
            lambda item: _attempt(run, Context(item, kit)),
            clients.values(),
            at_once,
        )
    raise_if_failed(attempts, job.allow_errors)
    return attempts


async def read_images(job: ToolJob, items: Sequence[Item], threads: int) -> str:
    """Put each image's OCR result in the cache, and return the name of the engine."""
    toolbox = Toolbox(job, items, threads)
    pictures = {picture.hash: picture for item in items for picture in item.images}
    await for_each("OCR", list(pictures.values()), toolbox.read, threads)
    return toolbox.identity


async def _run_plugin(file: Plugin, method: Method, context: Context) -> Reply | None:
    with file.blamed(f"on {context.item.benchmark}, item {context.item.id}"):
        try:
            reply = await file.module().run(context)
        finally:
            if context.error:
                raise context.error
        if method.kind == "direct" and not isinstance(reply, Reply):
            raise TypeError(f"`run` must return a vst.Reply, not {reply!r}")
        if method.kind == "path" and reply is not None:
            raise TypeError("a path's `run` must return nothing, since the reasoner answers")
        DETAILS.validate_python(context.details)
    return reply


async def _attempt(run: Callable[[Context], Awaitable[Reply | None]], context: Context) -> Attempt:
    reply, error = None, None
    try:
        reply = await run(context)
    except NoReply as no_reply:
        error = str(no_reply)
    done = {
        "evidence": context.view(),
        "nodes": context.graph.nodes,
        "steps": tuple(context.steps),
        "details": context.details,
        "reply": reply,
        "error": error,
    }
    return Attempt.of(context.item, context.job.label).model_copy(update=done)
