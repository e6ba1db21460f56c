from typing import TYPE_CHECKING

from vst.analysis.partition import categories, first_successes, partition
from vst.job import logged
from vst.tables import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    scores = read_table(snakemake.input.scores)
    write_table(partition(scores), snakemake.output.partition)
    write_table(first_successes(scores), snakemake.output.first_success)
    write_table(categories(scores), snakemake.output.categories)
