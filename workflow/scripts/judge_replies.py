import asyncio
from typing import TYPE_CHECKING

from vst.grading.judging import JudgeJob, judge
from vst.job import logged
from vst.records import Attempt, Item, Reference, write_lines

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    judging = judge(
        JudgeJob(**snakemake.params.job),
        Item.read_lines(*snakemake.input.chosen),
        Reference.read_lines(*snakemake.input.references),
        Attempt.read_lines(*snakemake.input.attempts),
    )
    write_lines(snakemake.output.verdicts, asyncio.run(judging))
