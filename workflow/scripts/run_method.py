import asyncio

from snakemake.iocontainers import snakemake

from vst.job import logged
from vst.methods.run import run_method
from vst.methods.settings import MethodJob
from vst.records import Item, write_lines

with logged(snakemake):
    items = list(Item.read_lines(snakemake.input.perturbed))
    attempts = asyncio.run(run_method(MethodJob(**snakemake.params.job), items, snakemake.threads))
    write_lines(snakemake.output.attempts, attempts)
