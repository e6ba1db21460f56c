from pathlib import Path
from typing import TYPE_CHECKING

from vst.datasets.subset import Selection
from vst.images.store import ImageStore
from vst.jobs import job_settings
from vst.papers.vision_stripping.export import Cut, export
from vst.records import Description, Item, Reference

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job_settings(snakemake) as settings:
    selections = [Selection.model_validate(each["selection"]) for each in settings["benchmarks"]]
    export(
        Cut.read_lines(snakemake.input.cuts),
        {selection.name: selection.settings for selection in selections},
        ImageStore(Path(settings["images"])),
        Path(snakemake.output.folder),
        list(Item.read_lines(*snakemake.input.chosen)),
        Reference.read_lines(*snakemake.input.references),
        Description.read_lines(*snakemake.input.descriptions),
    )
