from pathlib import Path
from typing import TYPE_CHECKING

from vst.datasets.entries import Source
from vst.datasets.subset import Selection, choose
from vst.images.store import ImageStore
from vst.jobs import job_settings
from vst.records import write_lines

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job_settings(snakemake) as settings:
    subset = choose(
        Selection(**settings["selection"]),
        Source.load(snakemake.input.source),
        ImageStore(Path(settings["images"])).add,
    )
    subset.numbering.remember()
    write_lines(snakemake.output.chosen, subset.items)
    write_lines(snakemake.output.references, subset.references)
    write_lines(snakemake.output.ready_made, subset.ready_made)
    write_lines(snakemake.output.descriptions, subset.descriptions)
    subset.census.save(snakemake.output.census)
