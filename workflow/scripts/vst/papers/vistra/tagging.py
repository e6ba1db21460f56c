"""Have the judge tag an agent's trace against the flowchart, and label its behaviours.

`consult` asks the judge. `label` reads its replies later, when the trace has been graded.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import JsonValue

from vst.answers.thinking import split
from vst.errors import UserError
from vst.labels import Ask, Case
from vst.papers.vistra.detections import Detection, detections
from vst.papers.vistra.flowchart import (
    CHECKING_TOOL,
    GRADE,
    READING,
    TOOL,
    USES_TOOL,
    Tag,
    acceptance,
    course,
    course_of,
    departure,
    following,
    tags_in,
    walk,
    written,
)
from vst.papers.vistra.settings import (
    TAGGED_METHODS,
    TRACE_KEYS,
    ReferenceTags,
    StudyKeys,
)
from vst.papers.vistra.turns import Use, thoughts_in, uses_of
from vst.records import LETTERS, SOLVED, Condition, Label, Reference, Reply, Result
from vst.tools import SUMMARY

# Of each thought, action and observation, so that ten turns fit a small context.
MOST_CHARACTERS = 1200

UNCHANGED = "UNCHANGED"
SEARCHES, STOPS = Tag(USES_TOOL, "Y"), Tag(USES_TOOL, "N")
FOUND = {"A": "all targets", "P": "some targets", "E": "no target"}


class Tagging(NamedTuple):
    tags: list[Tag]
    error: str | None = None  # why they are invalid
    corrected: int = 0  # the tools that the tagger misnamed


async def consult(case: Case, ask: Ask) -> None:
    """The tagger gets the words of the trace and the targets' names: no answer key, no grade."""
    uses = [_shortened(use) for use in uses_of(case.attempt.steps)]
    if not uses:
        return
    options = (
        f"({letter}) {text}" for letter, text in zip(LETTERS, case.item.options, strict=False)
    )
    values: dict[str, object] = {
        "question": " ".join([_cut(case.item.question), *options]),
        "targets": [target.name for target in case.reference.targets],
    }
    if case.settings.labels.tagging == "batch":
        opening = _cut(thoughts_in(case.attempt.steps[: uses[0].step]))
        await ask("tag_trace", values | {"opening": opening, "uses": uses})
        return
    replies: list[Reply] = []
    for done, next_use in enumerate([*uses[1:], None], start=1):
        tags, error, _ = read_incremental(uses, replies)
        if error:
            return
        step = {
            "uses": uses[:done],
            "tags": written(tags),
            "next_use": next_use,
            "choices": choices(tags[-1], goes_on=next_use is not None),
        }
        replies.append(await ask("tag_step", values | step))


def label(
    result: Result,
    method: str,
    replies: Sequence[Reply] | None,
    settings: StudyKeys,
    reference: Reference,
) -> Iterator[Label]:
    if method not in TAGGED_METHODS:
        # The flowchart does not have these agents' tools, so each tool counts by its name.
        tools = _tools_run(result)
        reason = ", ".join(tools) or "no tool"
        yield Label(
            kind="course",
            by="rule",
            values=(course_of(tools),),
            reason=reason,
            details={"tools": len(tools)},
        )
        return
    uses = uses_of(result.steps)
    valid: list[Tag] = []
    if replies is not None:
        tagging = read_tagging(result, replies, settings.labels.tagging)
        valid = [] if tagging.error else tagging.tags
        yield _tags_label(tagging, uses, reference_for(result, settings.labels.reference_tags))
    if valid:
        yield Label(kind="acceptance", by="judge" if uses else "rule", values=(acceptance(valid),))
        yield Label(kind="course", by="judge" if uses else "rule", values=(course(valid),))
    for detection in detections(uses, result.targets, valid):
        yield _detection_label(detection)


def reference_for(trace: Condition, references: Sequence[ReferenceTags]) -> str | None:
    found = {each.tags for each in references if each.key["id"] == trace.id and each.is_of(trace)}
    if len(found) > 1:
        raise UserError(
            f"labels.reference_tags gives the item {trace.id} of {trace.benchmark} different tags "
            f"for {trace.method}. Remove one row, or tell them apart by {', '.join(TRACE_KEYS)}."
        )
    return next(iter(found), None)


def _tools_run(result: Result) -> list[str]:
    """A call that was refused or failed is no use of a tool. One that found nothing is."""
    found = [node.tool for node in result.nodes if node.tool != SUMMARY and not node.failed]
    return found + [step.tool for step in result.steps if step.tool == "search" and step.details]


def read_tagging(result: Result, replies: Sequence[Reply], mode: str) -> Tagging:
    uses = uses_of(result.steps)
    grade = Tag(GRADE, "T" if (result.score or 0) >= SOLVED else "F")
    if not uses:
        return Tagging([STOPS, grade])
    if mode == "batch":
        return read_batch(uses, replies[0], grade)
    return read_incremental(uses, replies, grade)


def _tags_label(tagging: Tagging, uses: Sequence[Use], reference: str | None) -> Label:
    details: dict[str, JsonValue] = {"tags": written(tagging.tags)}
    if tagging.error:
        details["fault"] = tagging.error
    else:
        details |= _by_step(tagging.tags, uses)
    if tagging.corrected:
        details["tools_corrected"] = tagging.corrected
    if reference:
        details["reference"] = reference
    return Label(
        kind="tags",
        by="judge" if uses else "rule",
        values=() if tagging.error else ("valid",),
        reason=tagging.error or written(tagging.tags),
        valid=not tagging.error,
        details=details,
    )


def _by_step(tags: Sequence[Tag], uses: Sequence[Use]) -> dict[str, JsonValue]:
    """Map each step to its tool's tag and the tags of the thought after it."""
    starts = [at for at, tag in enumerate(tags) if tag.names_tool]
    return {
        f"step {use.step}": written(tags[start:end])
        for use, start, end in zip(uses, starts, [*starts[1:], len(tags)], strict=False)
    }


def _detection_label(detection: Detection) -> Label:
    fate = "accepted" if detection.accepted else ""
    if detection.verified:
        fate = "rejected on verifying" if detection.rejected else "verified and kept"
    return Label(
        kind="detection",
        by="rule",
        values=(", ".join(filter(None, [detection.outcome, fate])),),
        reason=f"step {detection.step}",
        details=detection.model_dump(exclude_none=True),
    )


def _shortened(use: Use) -> Use:
    return use._replace(
        action=_cut(use.action), observation=_cut(use.observation), thought=_cut(use.thought)
    )


def _cut(text: str) -> str:
    """Keep both ends: a thought starts with what was seen, and ends with what is planned."""
    text, half = text.replace("<image>", "[image]"), MOST_CHARACTERS // 2
    return text if len(text) <= MOST_CHARACTERS else f"{text[:half]} [...] {text[-half:]}"


def read_batch(uses: Sequence[Use], reply: Reply, grade: Tag) -> Tagging:
    """The tagger says whether a tool searched or verified. The trace says which tool it was."""
    said, error = _tags_of(reply)
    if error:
        return Tagging([], error)
    if said and said[-1].state == GRADE:
        said.pop()
    places = [at for at, tag in enumerate(said) if tag.names_tool]
    if len(places) != len(uses):
        mismatch = f"it tags {len(places)} uses of a tool, and the trace has {len(uses)}"
        return Tagging([*said, grade], _flowchart_error([*said, grade]) or mismatch)
    tags = [*said, grade]
    for at, use in zip(places, uses, strict=True):
        tags[at] = said[at]._replace(answer=use.tag)
    return Tagging(tags, _flowchart_error(tags), sum(said[at] != tags[at] for at in places))


def read_incremental(
    uses: Sequence[Use], replies: Sequence[Reply], grade: Tag | None = None
) -> Tagging:
    """Return the tags up to the next thought that has no reply, or else up to the grade."""
    tags = [SEARCHES, Tag(TOOL, uses[0].tag)]
    for reply, next_use in zip(replies, [*uses[1:], None], strict=False):
        said, error = _tags_of(reply, UNCHANGED)
        if error:
            return Tagging(tags, error)
        if said[: len(tags)] == tags:  # it has gone on from the tags that it was shown
            said = said[len(tags) :]
        tags += [tag for tag in walk(said) if not tag.names_tool]
        tags += _implied_tags(tags[-1], next_use)
        if (left := departure(tags)) and left.position <= len(tags):
            return Tagging(tags, _flowchart_error(tags))
    return Tagging([*tags, grade], _flowchart_error([*tags, grade])) if grade else Tagging(tags)


def choices(last: Tag, goes_on: bool) -> dict[str, str]:
    """Return the tags that a thought can get, each with its meaning.

    `last` is the tag before the thought. `goes_on` says whether another tool call follows.
    """
    offered = {}
    if last.state == CHECKING_TOOL:
        offered[UNCHANGED] = f"it keeps its view, and {'verifies again' if goes_on else 'answers'}"
        if goes_on:
            offered[str(SEARCHES)] = "it starts another search, and does not say what it has found"
    then = ("4:Y", "verifies that") if goes_on else ("4:N", "answers")
    for found, words in FOUND.items():
        thinks = f"it thinks it has found {words}"
        offered[f"3:{found}Y,{then[0]}"] = f"{thinks}, takes up the tool's output, and {then[1]}"
        if not goes_on:
            offered[f"3:{found}N"] = f"{thinks}, takes no output from the tool, and answers"
        if goes_on or found != "A":
            plan = "searches anew" if goes_on else "plans anew, but uses no tool"
            offered[f"3:{found}R"] = f"{thinks}, and {plan}"
    return offered


def _implied_tags(last: Tag, next_use: Use | None) -> list[Tag]:
    """Return the tags that follow from the next tool call, or from the lack of one."""
    if next_use is None:
        return [STOPS] if following(last) == (USES_TOOL,) else []
    if CHECKING_TOOL in following(last):
        return [Tag(CHECKING_TOOL, next_use.tag)]
    return [*[SEARCHES] * (last != SEARCHES), Tag(TOOL, next_use.tag)]


def _tags_of(reply: Reply, no_tags: str | None = None) -> tuple[list[Tag], str | None]:
    """Read the last line that has tags, or the word `no_tags`. Remarks on a tag are skipped."""
    _, text, cut = split(reply)
    if cut:
        return [], "the tagger's reply was cut short; raise the judge's max_tokens"
    lines = [
        tags
        for line in text.splitlines()
        if (tags := tags_in(line)) or (no_tags and no_tags in line.upper())
    ]
    if not lines:
        return [], "the tagger's reply holds no tags"
    first_states = (USES_TOOL, READING) if no_tags else (USES_TOOL,)
    opening = [
        tags for tags in lines if not tags or (tags[0].state in first_states and tags[0].exists)
    ]
    return (opening or lines)[-1], None


def _flowchart_error(tags: Sequence[Tag]) -> str | None:
    left = departure(tags)
    return f"tag {left.position}: {left.reason}" if left else None
