import json

import pytest

from vst.grading import grade_reply
from vst.records import Reference, Reply


@pytest.fixture(scope="session")
def graded():
    """Give a function that grades a reply's text against an accepted answer, or several."""

    def grade(grader, accepted, response, **fields):
        answers = [accepted] if isinstance(accepted, str) else accepted
        reference = Reference(benchmark="trial", id="7", grader=grader, answers=answers, **fields)
        return grade_reply(reference, Reply(content=response))

    return grade


@pytest.fixture(scope="session")
def vectors(shared):
    """Give a function from a name to the rows that an official grader has scored."""

    def rows(name):
        with (shared / "graders" / f"{name}.jsonl").open("rb") as lines:
            return [json.loads(line) for line in lines]

    return rows


@pytest.fixture(scope="session")
def totals(shared):
    return json.loads((shared / "graders" / "totals.json").read_bytes())
