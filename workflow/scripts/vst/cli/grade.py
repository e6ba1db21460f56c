"""`vst grade`: grade replies from anywhere."""

from collections.abc import Iterator
from pathlib import Path

from vst.benchmarks import responses
from vst.errors import UserError, unknown
from vst.grading import GRADERS, JUDGED_GRADERS, grade_reply
from vst.records import Reply


def grade_file(file: Path, grader: str | None) -> Iterator[dict[str, object]]:
    if grader:
        _check(grader)
    rows = responses.read(file, grader)
    for name in {reference.grader for reference, _ in rows}:
        _check(name)
    for reference, response in rows:
        grade = grade_reply(reference, Reply(content=response))
        yield {"id": reference.id, **grade.model_dump(mode="json")}


def _check(grader: str) -> None:
    if grader in JUDGED_GRADERS:
        raise UserError(f"The grader {grader} needs a judge model, so it works only in a study.")
    if grader not in GRADERS:
        raise UserError(unknown("grader", grader, GRADERS))
