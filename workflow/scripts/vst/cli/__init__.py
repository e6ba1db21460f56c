"""The `vst` command."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from vst import __version__
from vst.errors import UserError, explained
from vst.paper import papers

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Limit = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Try N items of each benchmark, as the run NAME-N."),
]
Use = Annotated[
    list[str] | None,
    typer.Option(metavar="ROLE=MODEL", help="Fill a role with another model, as a run of its own."),
]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The file's encoding if it is not Unicode, such as cp1252."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=NAME", help="Read an item's field from this column. Repeatable."),
]
AnswerIndex = Annotated[
    int | None,
    typer.Option(min=0, max=1, metavar="N", help="Each key is an option's number, counted from N."),
]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of an xlsx item file.")]
RUN_FILE = "[MODEL=]FILE"


class Drop(StrEnum):
    blind = "blind"
    ocr = "ocr"
    caption = "caption"


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"vst {__version__}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """How much vision does a multimodal benchmark need?"""


# The commands import what they need themselves, so that each starts quickly.


@app.command()
def init() -> None:
    """Write a commented study and a sample item file into the current folder."""
    from vst.cli.init import NEXT_STEPS, write_sample

    write_sample(Path())
    print(NEXT_STEPS)


@app.command(context_settings={"ignore_unknown_options": True})
def run(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY] [SNAKEMAKE'S OPTIONS AND TARGETS]")
    ] = None,
    limit: Limit = None,
    use: Use = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Show Snakemake's own log, in place of the bar.")
    ] = False,
) -> None:
    """Run a study on all cores, and write its results under the current folder."""
    from vst.cli.run import run_snakemake

    run_snakemake(arguments or [], limit, ",".join(use or ()), verbose)


@app.command()
def check(
    study: str,
    limit: Limit = None,
    use: Use = None,
    cache: Annotated[Path | None, typer.Option(help="The cache, if not data/cache.")] = None,
    servers: Annotated[
        bool,
        typer.Option("--servers", help="Prove each server's set-up with a few requests."),
    ] = False,
) -> None:
    """Validate a study and its files, and count its calls and tokens. No model is loaded."""
    from vst.cli.check import check_study

    print(check_study(study, limit, ",".join(use or ()), cache, servers))


@app.command()
def items(
    file: Path,
    grader: Annotated[
        str | None, typer.Option(help="Also read the fields that this grader needs.")
    ] = None,
    image_folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where relative image paths start.")
    ] = None,
    column: Columns = None,
    answer_index: AnswerIndex = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    skip_text_only: Annotated[
        bool, typer.Option("--skip-text-only", help="Leave out the items that have no image.")
    ] = False,
) -> None:
    """Print an item file as vst reads it, one JSON object a line."""
    from vst.cli.items import read_items

    for item in read_items(
        file,
        grader,
        column or [],
        image_folder=image_folder,
        answer_index=answer_index,
        encoding=encoding,
        sheet=sheet,
        skip_text_only=skip_text_only,
    ):
        print(json.dumps(item))


@app.command()
def grade(
    file: Path,
    grader: Annotated[
        list[str] | None,
        typer.Option(
            help="A name, or a plugin (.py file). Default: the row's grader, else choice with "
            "options, else rounded. Repeat it for each plugin that graded a run's records."
        ),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Grade the `response` of each item in a file, one JSON object a line."""
    from vst.cli.grade import grade_file

    for line in grade_file(file, *grader or (), encoding=encoding):
        print(json.dumps(line))


@app.command()
def audit(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the report and the clean copy.")
    ],
    results: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[RESULTS_FOLDER]...", help="Folders that vst run wrote."),
    ] = None,
    items: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The benchmark's item file. It gives the answer keys, and is copied to "
            "DIR/clean without the dropped items.",
        ),
    ] = None,
    blind: Annotated[
        list[str] | None,
        typer.Option(metavar=RUN_FILE, help="A run in which the model got no image."),
    ] = None,
    ocr: Annotated[
        list[str] | None,
        typer.Option(
            metavar=RUN_FILE, help="A run in which the model got the image's text, and no image."
        ),
    ] = None,
    caption: Annotated[
        list[str] | None,
        typer.Option(
            metavar=RUN_FILE, help="A run in which the model got a caption, and no image."
        ),
    ] = None,
    sighted: Annotated[
        list[str] | None,
        typer.Option(metavar=RUN_FILE, help="A run in which the model got the image."),
    ] = None,
    drop: Annotated[
        Drop,
        typer.Option(
            help="Which items to drop: blind drops those solved with no image, ocr also those "
            "solved with the image's text, and caption also those solved with a caption."
        ),
    ] = Drop.blind,
    at_least: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="M",
            help="How many tries must be right for an item to count as solved. By default, the "
            "fewest at which at most a fifth of the solved items are luck, or else all.",
        ),
    ] = None,
    benchmark: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The benchmark's name in the report. If results folders hold several "
            "benchmarks, only this one is audited.",
        ),
    ] = None,
    grader: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Grade every reply with this built-in grader."),
    ] = None,
    use_marks: Annotated[
        bool,
        typer.Option(
            "--use-marks",
            help="Take the scores that the files already hold, such as a judge's, and grade no "
            "reply.",
        ),
    ] = False,
    column: Columns = None,
    answer_index: AnswerIndex = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Say which items need vision, and whether the ranking survives without the rest.

    Each FILE is one run of one model: a result file of VLMEvalKit, lmms-eval, Inspect or
    MathVista, or a table with the column `id` and either `response` or `score`. Repeat an option
    for each run. MODEL= names the model, and a model that is given twice has two tries. The audit
    needs no model, image or network.
    """
    from vst.audit.inputs.regrading import Grading
    from vst.audit.verdicts import DropRule
    from vst.cli.audit import Request, audit_runs
    from vst.cli.items import parse_columns

    files = {"blind": blind, "ocr": ocr, "caption": caption, "sighted": sighted}
    reading = {"answer_index": answer_index, "encoding": encoding, "sheet": sheet}
    request = Request(
        folders=results or [],
        files={evidence: given for evidence, given in files.items() if given},
        items=items,
        benchmark=benchmark,
        reading=reading | {"columns": parse_columns(column or []) or None},
        grading=Grading(grader, use_marks),
        rule=DropRule(drop.value, at_least),
    )
    print(audit_runs(request, out))


@app.command()
def profile(
    scores: Path,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write in.")],
    encoding: Encoding = None,
) -> None:
    """Make tables, figures and a report from per-item scores of any origin."""
    from vst.cli.profile import profile_scores

    print(profile_scores(scores, out, encoding))


@app.command()
def compare(
    results: Annotated[list[Path], typer.Argument(metavar="RESULTS RESULTS...")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write CSV, LaTeX and a figure.")
    ] = None,
) -> None:
    """Compare runs: settings, scores and partitions, and how far their items agree."""
    from vst.cli.compare import compare_runs

    print(compare_runs(results, out))


@app.command()
def verify(
    bundle: Path,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Redraw the report.")] = None,
    trust_code: Annotated[
        bool, typer.Option("--trust-code", help="Run the grader plugins in the bundle.")
    ] = False,
) -> None:
    """Check a bundle, regrade its replies and recompute its tables. Needs no model or network."""
    from vst.bundle.verify import verify as verify_bundle
    from vst.pipeline.fingerprint import bundle_fingerprint

    findings = verify_bundle(bundle, bundle_fingerprint(), out, trust_code)
    print(findings.summary())
    raise typer.Exit(1 if findings.differences else 0)


for paper in papers():
    paper.add_commands(app)


def _flush() -> None:
    """Python would do this as it ends, too late to explain a full disk."""
    try:
        sys.stdout.flush()
    except OSError:
        sys.stdout = None
        raise


def main() -> None:
    try:
        try:
            app()
        finally:
            _flush()
    except (UserError, OSError) as error:
        sys.exit(f"Error: {explained(error)}")
