from pathlib import Path
from typing import TYPE_CHECKING

from vst.jobs import job_settings, usable_cores
from vst.report.exhibits import write_exhibits
from vst.results.outcome import Outcome

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job_settings(snakemake) as settings:
    outcome = Outcome(Path(snakemake.input.manifest).parent, Path(settings["images"]))
    cores = usable_cores(snakemake.threads + snakemake.resources.shared_cores)
    write_exhibits(outcome, settings["topics"], Path(settings["folder"]), cores)
