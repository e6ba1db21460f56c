"""Run one method over the items of a shard."""

from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from vst.errors import NoReply
from vst.methods import METHODS
from vst.methods.context import Context
from vst.methods.settings import MethodJob, ToolJob
from vst.methods.toolbox import Toolbox
from vst.models.client import Client
from vst.models.job import settle
from vst.records import Attempt, Item
from vst.work import for_each


async def run_method(job: MethodJob, items: Sequence[Item], threads: int) -> list[Attempt]:
    own = [item for item in items if item.in_shard(job.shard, job.shards)]
    toolbox = Toolbox(job.tools, threads) if job.tools else None
    async with Client(job.model) if job.model else nullcontext() as client:
        # More items than requests, so that the server stays full while some items use tools.
        at_once = (client.workers if client else 0) + (threads if toolbox else 0)
        attempts = await for_each(
            job.label, own, lambda item: _attempt(Context(item, job, client, toolbox)), at_once
        )
    if job.model:
        settle([attempt.error for attempt in attempts], job.model.allow_errors)
    return attempts


async def read_images(job: ToolJob, items: Sequence[Item], threads: int) -> str:
    """Read each image by OCR before any path asks, and say which engine did."""
    toolbox = Toolbox(job, threads)
    pictures = {picture.hash: picture for item in items for picture in item.images}
    await for_each("OCR", list(pictures.values()), toolbox.read, threads)
    return toolbox.engine.identity


async def _attempt(context: Context) -> Attempt:
    method = import_module(str(METHODS[context.job.method].module))
    reply, error = None, None
    try:
        reply = await method.run(context)
    except NoReply as fault:
        error = str(fault)
    done = {
        "evidence": context.view(),
        "nodes": context.graph.nodes,
        "steps": tuple(context.steps),
        "reply": reply,
        "error": error,
    }
    return Attempt.of(context.item, context.job.label).model_copy(update=done)
