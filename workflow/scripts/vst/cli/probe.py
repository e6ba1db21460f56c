"""`vst check --servers`: ask each running server one short question."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from vst.errors import NoReply, UserError
from vst.models.client import Client
from vst.models.job import ModelJob
from vst.models.model import Model
from vst.models.request import Request

QUESTION = Request("Say OK.", seed=0, max_tokens=16)


def probe(models: Mapping[str, Model]) -> None:
    """Raise with the faults of all. The study's cache is left out, or it would answer for them."""
    with TemporaryDirectory() as folder:
        faults = [asyncio.run(_fault(key, model, Path(folder))) for key, model in models.items()]
    if any(faults):
        raise UserError("\n".join(filter(None, faults)))


async def _fault(key: str, model: Model, folder: Path) -> str | None:
    once = model.model_copy(update={"retries": 0})
    async with Client(ModelJob(label=key, model=once, cache=folder, images=folder)) as client:
        try:
            await client.ask(QUESTION, usable=lambda reply: False)
        except NoReply as fault:
            return f"Model '{key}' ({model.name}): {fault}"
        except UserError as fault:
            return str(fault)
    return None
