from snakemake.iocontainers import snakemake

from vst.benchmarks.subset import Selection, download
from vst.job import logged

with logged(snakemake):
    download(Selection(**snakemake.params.selection)).save(snakemake.output.source)
