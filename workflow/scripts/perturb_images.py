from pathlib import Path
from typing import TYPE_CHECKING

from vst.datasets.descriptions import check_descriptions
from vst.datasets.variants import ReadyMade
from vst.jobs import job_settings, usable_cores
from vst.perturbations.items import PerturbJob, perturb_all
from vst.records import Description, Item, Reference, write_lines

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job_settings(snakemake) as settings:
    given = snakemake.input
    if given.descriptions:  # here, as every job that asks a model waits for this one
        benchmarks = [Path(file).parent.name for file in given.descriptions]
        check_descriptions(benchmarks, list(Description.read_lines(*given.descriptions)))
    perturbed = []
    for chosen, references, ready_made in zip(
        given.chosen, given.references, given.ready_made, strict=True
    ):
        perturbed += perturb_all(
            PerturbJob(**settings),
            list(Item.read_lines(chosen)),
            Reference.read_lines(references),
            ReadyMade.read_lines(ready_made),
            usable_cores(snakemake.threads),
        )
    write_lines(snakemake.output.perturbed, (one.item for one in perturbed if one.item))
    write_lines(snakemake.output.references, (one.reference for one in perturbed if one.reference))
    write_lines(snakemake.output.variants, (one.variant for one in perturbed))
