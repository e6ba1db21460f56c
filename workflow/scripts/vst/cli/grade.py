"""`vst grade`: grade a file of replies from anywhere, or a run's records again."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from vst.datasets import responses
from vst.datasets.columns import BadFile
from vst.datasets.entries import CommandOptions
from vst.datasets.formats.text import lines
from vst.errors import UserError, unknown
from vst.grading import adopt, all_graders, grade_attempt, grade_reply, judged_graders
from vst.grading.plugin import read_grader
from vst.grading.results import stored_reply
from vst.plugins import is_plugin
from vst.records import Condition, Reference, Reply, Result
from vst.results.manifest import refuse_newer_results
from vst.wording import count, listing

RECORD_FIELDS = {"benchmark", "method", "image_hash", "grader", "status", "response"}

NO_DETAILS = "no_answer_details"
REMEDY = (
    "For the run's original grades, use `vst verify` on its bundle, or run the study again, which "
    "takes the replies from the cache."
)


def grade_file(
    file: Path, *graders: str | None, encoding: str | None = None
) -> Iterator[dict[str, object]]:
    """`graders` are those that `--grader` names. No other plugin is run."""
    named = _adopted([grader for grader in graders if grader])
    if not _is_records(file, encoding):
        yield from _grade_responses(file, _at_most_one(named), encoding)
        return
    records = _read_records(file, encoding)
    used = {record.grader for record in records}
    # Naming a plugin that graded some of the records allows it to run, and replaces nothing.
    replacement = _at_most_one([name for name in named if not (is_plugin(name) and name in used)])
    if replacement and used != {replacement}:
        _refuse_judged([replacement])
    _check_graders([replacement] if replacement else used, named)
    yield from _grade_records(records, replacement)


def _grade_responses(
    file: Path, grader: str | None, encoding: str | None
) -> Iterator[dict[str, object]]:
    named = [grader] if grader else []
    _refuse_judged(named)
    rows = responses.read(file, grader, encoding)
    used = {row.reference.grader for row in rows}
    _refuse_judged(used)
    _check_graders(used, named)
    for reference, text, finish_reason in rows:
        if finish_reason:
            grade = grade_attempt(reference, Reply(content=text, finish_reason=finish_reason), None)
        else:
            grade = grade_reply(reference, Reply(content=text))
        yield {"id": reference.id, **grade.model_dump(mode="json")}


def _adopted(graders: list[str]) -> list[str]:
    """Allow the plugins among `graders` to run, and return each grader's name as rows have it."""
    _check_graders(graders, graders)
    files = {grader: read_grader(Path(grader)) for grader in graders if is_plugin(grader)}
    adopt(files.values())
    return [files[grader].name if grader in files else grader for grader in dict.fromkeys(graders)]


def _at_most_one(graders: list[str]) -> str | None:
    if len(graders) > 1:
        raise UserError(
            f"Only one grader can replace those of the rows, not {' and '.join(graders)}. "
            "Repeat --grader only for the plugins that graded a run's records."
        )
    return graders[0] if graders else None


def _check_graders(graders: Iterable[str], named: list[str]) -> None:
    for grader in sorted(graders):
        if is_plugin(grader) and grader not in named:
            raise UserError(
                f"The grader {grader} is a file of code, which runs only if you name it. "
                f"If you trust it, add --grader with the path of {grader}."
            )
        if not is_plugin(grader) and grader not in all_graders():
            raise UserError(unknown("grader", grader, all_graders()))


def _refuse_judged(graders: Iterable[str]) -> None:
    if judged := sorted(set(judged_graders()) & set(graders)):
        raise UserError(
            f"The grader {judged[0]} needs a judge model, so it works only in a study, "
            "and on the records that it graded there."
        )


def _is_records(file: Path, encoding: str | None) -> bool:
    """Return False for an unreadable file too. The reader of other files explains the error."""
    with suppress(OSError, BadFile, ValueError, RecursionError):
        first = json.loads(next(filter(str.strip, lines(file, encoding)), ""))
        return isinstance(first, dict) and first.keys() >= RECORD_FIELDS
    return False


def _read_records(file: Path, encoding: str | None) -> list[Result]:
    refuse_newer_results(file.parent)
    try:
        numbered = enumerate(lines(file, encoding), start=1)
        records = (_record(line, f"{file}, line {at}") for at, line in numbered if line.strip())
        return [record for record in records if record.is_asked]
    except BadFile as error:
        raise error.as_user_error(file, CommandOptions(encoding=encoding)) from None


def _grade_records(records: Sequence[Result], grader: str | None) -> Iterator[dict[str, object]]:
    """With a `grader`, it replaces that of every record."""
    references = [_reference(record, grader or record.grader) for record in records]
    lacking = [_lacks_details(*pair) for pair in zip(records, references, strict=True)]
    if affected := [each.grader for each, lacks in zip(references, lacking, strict=True) if lacks]:
        _warn_or_refuse_without_details(affected)
    for record, reference, lacks in zip(records, references, lacking, strict=True):
        grade = grade_attempt(reference, stored_reply(record), record.verdict)
        if lacks:
            grade = grade.model_copy(update={"flags": (*grade.flags, NO_DETAILS)})
        place = record.model_dump(include=set(Condition.model_fields))
        yield {**place, "grader": reference.grader, **grade.model_dump(mode="json")}


def _record(line: str, place: str) -> Result:
    try:
        record = Result.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
        raise UserError(
            f"{place}, is not a record as a run writes it ({cause}). Use the run's "
            "records.jsonl, or whole lines of it. If a later vst wrote it, upgrade vst."
        ) from None
    # These take most of the memory, and no grade depends on them.
    unused = {"steps": (), "nodes": (), "remarks": (), "evidence": "", "thinking": ""}
    return record.model_copy(update=unused)


def _reference(record: Result, grader: str) -> Reference:
    if grader in all_graders() and all_graders()[grader].needs_options and not record.options:
        raise UserError(
            f"{record.benchmark}, item {record.id}: it has no options, which the grader {grader} "
            "needs."
        )
    shared = (Reference.model_fields.keys() & Result.model_fields.keys()) - {"grader", "details"}
    return Reference(
        **{field: getattr(record, field) for field in shared},
        grader=grader,
        answers=record.answer,
        details=record.answer_details or {},
    )


def _use_of_details(grader: str) -> str | None:
    return "optional" if is_plugin(grader) else all_graders()[grader].answer_details


def _lacks_details(record: Result, reference: Reference) -> bool:
    return record.answer_details is None and _use_of_details(reference.grader) is not None


def _warn_or_refuse_without_details(graders: list[str]) -> None:
    lack = "Records from vst 0.1.0 lack `answer_details`"
    if needing := sorted({name for name in graders if _use_of_details(name) == "required"}):
        raise UserError(f"{lack}, without which {listing(needing)} cannot grade. {REMEDY}")
    print(
        f"Warning: {lack}, which {listing(sorted(set(graders)))} may read. So a grade may differ "
        f"from the run's in {count(len(graders), 'line')} with the flag {NO_DETAILS}. {REMEDY}",
        file=sys.stderr,
    )
