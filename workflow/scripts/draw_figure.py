from snakemake.iocontainers import snakemake

from vst.job import logged
from vst.report.figures import draw
from vst.tables import read_table

with logged(snakemake):
    draw(snakemake.wildcards.figure, read_table(snakemake.input.table), snakemake.output)
