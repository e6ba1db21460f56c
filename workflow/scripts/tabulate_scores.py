from typing import TYPE_CHECKING

from vst.analysis.matrix import matrix
from vst.analysis.ocrbench_v2 import ocrbench_v2
from vst.analysis.tokens import tokens
from vst.analysis.tool_use import tool_use
from vst.job import logged
from vst.records import Result
from vst.tables import read_table, write_table

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake):
    scores = read_table(snakemake.input.scores)
    write_table(matrix(scores), snakemake.output.matrix)
    write_table(ocrbench_v2(scores), snakemake.output.ocrbench_v2)
    write_table(tokens(scores), snakemake.output.tokens)
    write_table(tool_use(Result.read_lines(snakemake.input.records)), snakemake.output.tool_use)
