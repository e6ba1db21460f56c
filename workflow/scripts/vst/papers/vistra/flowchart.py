"""VisTRA's flowchart: its tags, which may follow which, and the behaviours that they show.

A tag is STATE:ANSWER, as in `3:AY`. `prompts/tag_rules.j2` explains each state in words.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

# A trace's tags fit the flowchart, do not fit it, or are missing because no judge replied.
VALID, INVALID, UNTAGGED = "valid", "invalid", "untagged"

# Detection, sliding window, zoom, segmentation (masks), display (view) and any other tool.
TOOL_TAGS = ("D", "S", "Z", "M", "V", "O")

USES_TOOL, TOOL, READING, VERIFIES, UNPUBLISHED, CHECKING_TOOL, GRADE = range(1, 8)

ANSWERS = {
    USES_TOOL: ("Y", "N"),
    TOOL: TOOL_TAGS,
    # What the model has found; then whether it acknowledges an output of the tool, or re-plans.
    READING: tuple(found + then for found in "EPA" for then in "YNR"),
    VERIFIES: ("Y", "N"),
    CHECKING_TOOL: TOOL_TAGS,
    GRADE: ("T", "F"),
}

WRITTEN = re.compile(r"(?<![\w.])([0-9]) ?: ?([A-Z]{1,2})\b")


class Tag(NamedTuple):
    state: int
    answer: str

    def __str__(self) -> str:
        return f"{self.state}:{self.answer}"

    @property
    def exists(self) -> bool:
        """The paper's text does not give state 5's tags, so any will do."""
        return self.state == UNPUBLISHED or self.answer in ANSWERS.get(self.state, ())

    @property
    def names_tool(self) -> bool:
        return self.state in (TOOL, CHECKING_TOOL)


class Departure(NamedTuple):
    """Where a sequence leaves the flowchart."""

    position: int  # of the first tag that does not fit, from 1; past the last if one is missing
    reason: str


def following(tag: Tag | None) -> tuple[int, ...]:
    """Return the states that may come after a tag, or at the start."""
    match tag:
        case None:
            return (USES_TOOL,)
        case (1, "Y"):
            return (TOOL,)
        case (1 | 4, "N"):
            return (GRADE,)
        case (2, _):
            return (READING,)
        case (3, answer):
            return ({"Y": VERIFIES, "N": GRADE, "R": USES_TOOL}[answer[-1]],)
        case (4, "Y"):
            return (UNPUBLISHED, CHECKING_TOOL)
        case (5, _):
            return (CHECKING_TOOL,)
        case (6, _):
            return (USES_TOOL, READING, CHECKING_TOOL, GRADE)
    return ()


def departure(tags: Sequence[Tag]) -> Departure | None:
    """Return the first place where the tags leave the flowchart, or None if they are valid."""
    last = None
    for position, tag in enumerate(tags, start=1):
        if not tag.exists:
            known = ANSWERS.get(tag.state)
            hint = f"state {tag.state} takes {_either(known)}" if known else "states are 1 to 7"
            return Departure(position, f"{tag} is no tag; {hint}")
        if tag.state not in following(last):
            return Departure(position, f"{tag} cannot come here; {_expected(last)}")
        last = tag
    if following(last):
        return Departure(len(tags) + 1, f"the sequence ends too early; {_expected(last)}")
    return None


def read_sequence(line: str) -> tuple[list[Tag], Departure | None]:
    """Read a line that holds tags and nothing else, and check it."""
    words = re.sub(r"\s*:\s*", ":", line.upper())
    tags: list[Tag] = []
    for word in filter(None, re.split(r"[\s,;\"']+", words)):
        if not (found := WRITTEN.fullmatch(word)):
            not_a_tag = Departure(
                len(tags) + 1, f"{word[:20]!r} is no tag; write STATE:TAG, as 3:AY"
            )
            earlier = departure(tags)
            return tags, earlier if earlier and earlier.position <= len(tags) else not_a_tag
        tags.append(Tag(int(found[1]), found[2]))
    return tags, departure(tags)


def tags_in(text: str) -> list[Tag]:
    return [Tag(int(state), answer) for state, answer in WRITTEN.findall(text)]


def written(tags: Sequence[Tag]) -> str:
    return ",".join(map(str, tags))


def walk(tags: Sequence[Tag]) -> list[Tag]:
    """Return the tags that a tagger decides. State 5 is never needed, and 7 is the grade."""
    return [tag for tag in tags if tag.state not in (UNPUBLISHED, GRADE)]


def _expected(last: Tag | None) -> str:
    if last is None:
        return "a sequence starts with state 1"
    states = [str(state) for state in following(last) if state != UNPUBLISHED]
    return f"{last} leads to state {_either(states)}" if states else f"{last} ends a sequence"


def _either(words: Sequence[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} or {last}" if first else last


Acceptance = Literal["direct", "verified"]
Course = Literal["straight", "replanning", "cyclic"]

ACCEPTANCES: tuple[Acceptance, ...] = get_args(Acceptance)
COURSES: tuple[Course, ...] = get_args(Course)

ACCEPTS = Tag(READING, "AY")
CHECKS = Tag(VERIFIES, "Y")


def sees_no_output(tag: Tag) -> bool:
    return tag.state == READING and tag.answer.endswith("N")


def acceptance(tags: Sequence[Tag]) -> Acceptance:
    """By the paper's definition, a trace with no tool is direct too."""
    return "verified" if (ACCEPTS, CHECKS) in pairwise(tags) else "direct"


def course(tags: Sequence[Tag]) -> Course:
    return course_of([tag.answer for tag in tags if tag.state == TOOL])


def course_of(tools: Sequence[str]) -> Course:
    if len(set(tools)) < len(tools):
        return "cyclic"
    return "replanning" if len(tools) > 1 else "straight"


def is_correct(tags: Sequence[Tag]) -> bool:
    return tags[-1] == Tag(GRADE, "T")
