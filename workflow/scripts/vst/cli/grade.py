"""`vst grade`: grade replies from anywhere."""

from collections.abc import Iterator
from pathlib import Path

from vst.benchmarks import responses
from vst.errors import UserError, unknown
from vst.grading import GRADERS, JUDGED_GRADERS, grade_reply
from vst.records import Reply


def grade_file(file: Path, grader: str | None) -> Iterator[dict[str, object]]:
    if grader in JUDGED_GRADERS:
        raise UserError(f"The grader {grader} needs a judge model, so it works only in a study.")
    if grader and grader not in GRADERS:
        raise UserError(unknown("grader", grader, GRADERS))
    for reference, response in responses.read(file, grader):
        grade = grade_reply(reference, Reply(content=response))
        yield {"id": reference.id, **grade.model_dump(mode="json")}
