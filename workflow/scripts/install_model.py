from snakemake.iocontainers import snakemake

from vst.job import logged
from vst.models.install import install

with logged(snakemake):
    install(**snakemake.params.weights).save(snakemake.output.installation)
