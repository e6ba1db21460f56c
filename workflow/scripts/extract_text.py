import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from vst.jobs import job_settings
from vst.methods.run import read_images
from vst.methods.settings import ToolJob
from vst.records import Item

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job_settings(snakemake) as settings:
    items = list(Item.read_lines(snakemake.input.perturbed))
    cores = snakemake.threads + snakemake.resources.shared_cores
    engine = asyncio.run(read_images(ToolJob(**settings), items, cores))
    Path(snakemake.output.engine).write_text(engine, encoding="utf-8")
