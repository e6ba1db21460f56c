from typing import TYPE_CHECKING

from vst.benchmarks.subset import Selection, download
from vst.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    download(Selection(**snakemake.params.selection)).save(snakemake.output.source)
