"""The graders. Each is a module that is a `Grader` or a `JudgedGrader`, and a line in a table."""

from importlib import import_module
from typing import Protocol, cast

from vst.records import Grade, Reference, Reply
from vst.replies.thinking import split

GRADERS = {
    "choice": "vst.grading.choice",
    "relaxed": "vst.grading.relaxed",
    "exact": "vst.grading.exact",
}

# These need the verdict of a `judge` model. The prompt of each is the template of its name.
JUDGED_GRADERS: dict[str, str] = {}


class Grader(Protocol):
    def grade(self, reference: Reference, answer: str) -> Grade:
        """Grade an answer, from which any thinking is already gone."""


class JudgedGrader(Protocol):
    SHOWS_IMAGES: bool

    def read_verdict(self, reference: Reference, verdict: str) -> Grade | None:
        """Give the grade that a judge's words state, or None if they state no valid one."""


def judged_grader(name: str) -> JudgedGrader:
    return cast(JudgedGrader, import_module(JUDGED_GRADERS[name]))


def grade_reply(reference: Reference, reply: Reply) -> Grade:
    """Grade a reply with its reference's grader, which is one that needs no judge."""
    _, answer, cut = split(reply)
    grader = cast(Grader, import_module(GRADERS[reference.grader]))
    grade = grader.grade(reference, answer)
    if not cut:
        return grade
    # An unfinished reply may only be musing. The official rules read it all the same.
    return Grade(
        status="abstained" if reply.finish_reason == "content_filter" else "truncated",
        score=0.0,
        official_parsed=grade.official_parsed,
        official_score=grade.official_score,
    )
