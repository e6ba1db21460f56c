from typing import TYPE_CHECKING

from vst.job import logged
from vst.report.figures import draw
from vst.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    draw(snakemake.wildcards.figure, read_table(snakemake.input.table), snakemake.output)
