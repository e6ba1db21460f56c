from pathlib import Path
from typing import TYPE_CHECKING

from vst.job import logged
from vst.manifest import Manifest
from vst.records import Result
from vst.report.cautions import cautions
from vst.report.page import page
from vst.report.summary import summary
from vst.tables import read_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    manifest = Manifest.load(snakemake.input.manifest)
    tables = {Path(file).stem: read_table(file) for file in snakemake.input.tables}
    doubts = cautions(manifest, tables, Result.read_lines(snakemake.input.records))
    html = page(manifest, tables, doubts, Result.read_lines(snakemake.input.records))
    Path(snakemake.output.page).write_text(html, encoding="utf-8")
    Path(snakemake.output.summary).write_text(summary(manifest, tables, doubts), encoding="utf-8")
