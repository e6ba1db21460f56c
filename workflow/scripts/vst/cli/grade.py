"""`vst grade`: grade replies from anywhere."""

from collections.abc import Iterator
from pathlib import Path

from vst.benchmarks import responses
from vst.errors import UserError, unknown
from vst.grading import GRADERS, JUDGED_GRADERS, adopt, grade_reply
from vst.grading.own import read_grader
from vst.own import is_own
from vst.records import Reply


def grade_file(file: Path, grader: str | None) -> Iterator[dict[str, object]]:
    if grader and is_own(grader):
        own = read_grader(Path(grader))
        adopt([own])
        grader = own.name
    elif grader:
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
    if grader not in GRADERS and not is_own(grader):
        raise UserError(unknown("grader", grader, GRADERS))
