"""The GPUs in sight, and leases on them: Snakemake counts GPUs but does not assign them."""

import asyncio
import fcntl
import logging
import os
import shutil
import subprocess
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from vst.errors import UserError
from vst.hashing import digest

log = logging.getLogger(__name__)

# On the node itself, and not under TMPDIR, which can differ from job to job.
LOCKS = Path("/tmp") / f"vst-devices-{os.getuid()}"


class Gpu(NamedTuple):
    id: str  # as CUDA_VISIBLE_DEVICES names it
    name: str = "GPU"
    memory_mib: int = 0


class Lease(NamedTuple):
    ids: tuple[str, ...]
    name: str
    locks: tuple[int, ...]  # file descriptors; the lease lasts while any process holds them


def visible_gpus() -> list[Gpu]:
    installed = _installed_gpus()
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    if listed is None:
        return [gpu for name, gpu in installed.items() if name == gpu.id]
    names = [name.strip() for name in listed.split(",")]
    return [
        installed.get(name, Gpu(name))._replace(id=name)
        for name in names
        if name.isdigit() or name.startswith(("GPU-", "MIG-"))
    ]


@asynccontextmanager
async def lease(count: int) -> AsyncIterator[Lease]:
    """Wait until `count` GPUs are free at once, and hold them."""
    if count == 0:
        yield Lease((), "the CPU", ())
        return
    gpus = visible_gpus()
    if len(gpus) < count:
        raise UserError(
            f"it needs {count} NVIDIA GPU(s), and {len(gpus)} are visible. Run where there are "
            "enough, or use the engine openai, or transformers with `device: cpu`."
        )
    announced = False
    while True:
        with ExitStack() as files:
            held = _lock_free_gpus(gpus, count, files)
            if len(held) == count:
                name = ", ".join(gpu.name for gpu in held)
                yield Lease(tuple(gpu.id for gpu in held), name, tuple(held.values()))
                return
        if not announced:
            log.warning("Waiting for %d GPU(s) that another job holds", count)
            announced = True
        await asyncio.sleep(0.5)


def _lock_free_gpus(gpus: list[Gpu], count: int, files: ExitStack) -> dict[Gpu, int]:
    LOCKS.mkdir(mode=0o700, exist_ok=True)
    held: dict[Gpu, int] = {}
    for gpu in gpus:
        # SLURM may call each job's device 0, and keeps its jobs apart by itself.
        name = digest(os.environ.get("SLURM_JOB_ID"), gpu.id)[:16]
        file = files.enter_context((LOCKS / name).open("a"))
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held[gpu] = file.fileno()
        if len(held) == count:
            break
    return held


def _installed_gpus() -> dict[str, Gpu]:
    """List each GPU under both its index and its UUID."""
    if not shutil.which("nvidia-smi"):
        return {}
    query = ["--query-gpu=index,uuid,name,memory.total", "--format=csv,noheader,nounits"]
    listing = subprocess.run(["nvidia-smi", *query], capture_output=True, text=True, check=False)
    gpus = {}
    for line in listing.stdout.splitlines() if listing.returncode == 0 else ():
        index, uuid, name, memory = (cell.strip() for cell in line.split(","))
        gpus[index] = gpus[uuid] = Gpu(index, name, int(memory) if memory.isdigit() else 0)
    return gpus
