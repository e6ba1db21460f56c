import json
from pathlib import Path

from snakemake.iocontainers import snakemake

from vst.job import logged
from vst.manifest import Setup, describe_run
from vst.records import Result

with logged(snakemake):
    installations = snakemake.params.installations
    manifest = describe_run(
        Setup(**snakemake.params.setup),
        [json.loads(Path(file).read_bytes()) for file in snakemake.input.censuses],
        {key: json.loads(Path(file).read_bytes()) for key, file in installations.items()},
        Path(snakemake.input.ocr).read_text(encoding="utf-8") if snakemake.input.ocr else None,
        Result.read_lines(snakemake.input.records),
    )
    manifest.save(snakemake.output.manifest)
