import asyncio
from typing import TYPE_CHECKING

from vst.jobs import job_settings
from vst.methods.reasoner import reason
from vst.methods.settings import ReasonerJob
from vst.records import Attempt, Description, Item, write_lines

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job_settings(snakemake) as settings:
    items = list(Item.read_lines(snakemake.input.perturbed))
    evidence = Attempt.read_lines(*snakemake.input.evidence)
    descriptions = Description.read_lines(*snakemake.input.descriptions)
    attempts = asyncio.run(reason(ReasonerJob(**settings), items, evidence, None, descriptions))
    write_lines(snakemake.output.attempts, attempts)
