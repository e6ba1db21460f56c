# The Vision-Stripping Test. docs/architecture.md follows an item through these rules.

import sys
from pathlib import Path

snakefile = Path(workflow.snakefile)
sys.path.insert(0, str(snakefile.parent / "workflow" / "scripts"))

from vst.launch import command
from vst.launch.fingerprint import fingerprint
from vst.launch.marks import marked_for_report
from vst.launch.outputs import figures, latex, tables
from vst.launch.plan import IMAGES
from vst.launch.prepare import environments, later_environments, ocr_weights, own_weights
from vst.launch.start import finish, start
from vst.topics import TOPIC_OF_FIGURE, TOPICS


configfile: snakefile.with_name("config.yaml")


is_module = not workflow.modifier.is_main_snakefile()
has_default_target = workflow.default_target is not None  # in a user's Snakefile
launch = start(workflow, snakefile, config, is_module)
machine, plan, slices = launch
redrawn = plan is None

if not is_module:

    report: "workflow/report/workflow.rst"


wildcard_constraints:
    study="[^/]+",
    benchmark="[^/]+",
    label="[^/]+",
    shard=r"\d+",


include: "workflow/rules/figures.smk"


if not redrawn:
    from vst.launch.slices import plain

    include: "workflow/rules/data.smk"
    include: "workflow/rules/models.smk"
    include: "workflow/rules/prepare.smk"
    include: "workflow/rules/methods.smk"
    include: "workflow/rules/grading.smk"
    include: "workflow/rules/metrics.smk"
    include: "workflow/rules/analysis.smk"
    include: "workflow/rules/report.smk"

    rule all:
        default_target: not has_default_target
        input:
            f"{plan.reports}/index.html",
            exhibits,
            marked_for_report(plan),


finish(workflow, launch, is_module)
