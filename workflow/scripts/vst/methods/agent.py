"""The agent loop: ask for a call, carry it out, and tell the model how that went."""

import math
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import JsonValue
from pydantic_core import from_json

from vst.answers.thinking import split
from vst.answers.tool_calls import NUMBER, Call, read_call
from vst.errors import ContextFull, unknown
from vst.images.frame import Frame
from vst.methods.context import Context
from vst.models.request import Turn
from vst.records import Box, Mark, Picture, Reply, Step, ToolCall

ONE_CALL = "\nOnly your first call was carried out. Make one call at a time."


class Observation(NamedTuple):
    feedback: str
    wasted: bool = False
    ends: bool = False
    pictures: tuple[Picture, ...] = ()
    marks: tuple[Mark, ...] = ()
    details: dict[str, JsonValue] | None = None


@dataclass(frozen=True)
class Action:
    name: str
    purpose: str
    needs: tuple[str, ...]
    perform: Callable[[Call, int], Awaitable[Observation]]  # takes the call and the step's number
    parameters: dict[str, JsonValue] | None = None  # a JSON schema, for native tool calling
    accepts: tuple[str, ...] = ()  # the arguments that it can also do without

    @property
    def function(self) -> dict[str, JsonValue]:
        return {"name": self.name, "description": self.purpose, "parameters": self.parameters}


async def act(
    ask: Callable[[int, str | None], Awaitable[Reply]],
    actions: Sequence[Action],
    steps: list[Step],
    limit: int,
    is_answer: Callable[[str], bool] = lambda text: False,
    call_part: Callable[[str], str] = lambda text: text,
) -> Reply | None:
    """Take up to `limit` steps, and return the first reply that `is_answer`, if any.

    `ask` takes the step's number and the last feedback, and appends its model call to `steps`,
    where we add what came of it. `call_part` picks the part of a reply in which a call counts.
    """
    by_name = {action.name: action for action in actions}
    feedback = None
    for number in range(1, limit + 1):
        reply = await ask(number, feedback)
        _, text, cut = split(reply)
        if not reply.calls and is_answer(text):
            return reply
        place = len(steps) - 1
        call = _native(reply.calls[0]) if reply.calls else _written(call_part(text), actions)
        result = await _perform(call, by_name, number, cut)
        feedback = result.feedback + (ONE_CALL if len(reply.calls) > 1 else "")
        noted = with_call(steps[place], call, result._replace(feedback=feedback))
        is_known = call and call.tool in by_name
        steps[place] = noted if is_known else noted.model_copy(update={"tool": None})
        if result.ends:
            break
    return None


def with_call(step: Step, call: Call | None, result: Observation) -> Step:
    """Add to a model's step the call that it made, and what came of that."""
    return step.model_copy(
        update={
            "tool": call.tool if call else None,
            "arguments": call.arguments if call else {},
            "feedback": result.feedback,
            "wasted": result.wasted,
            "pictures": result.pictures,
            "marks": result.marks,
            "details": result.details or {},
        }
    )


def _native(call: ToolCall) -> Call | None:
    try:
        arguments = from_json(call.arguments or "{}", allow_inf_nan=False)
    except ValueError:
        return None
    return Call(call.name, arguments) if isinstance(arguments, dict) else None


def _written(text: str, actions: Sequence[Action]) -> Call | None:
    """A small model may copy a tool's description in place of its name."""
    said = text.strip(" .").lower()
    described = (Call(action.name, {}) for action in actions if action.purpose == said)
    return read_call(text, [action.name for action in actions]) or next(described, None)


async def _perform(
    call: Call | None, actions: dict[str, Action], step: int, cut: bool
) -> Observation:
    """Carry out a call, or tell the model why that is not possible."""
    if call is None:
        problem = "your reply was too long" if cut else "your reply held no tool call"
    elif call.tool not in actions:
        problem = unknown("tool", call.tool[:40], actions)
    elif missing := [need for need in actions[call.tool].needs if not call.arguments.get(need)]:
        problem = f"{call.tool} needs {' and '.join(missing)}"
    else:
        return await actions[call.tool].perform(call, step)
    return Observation(f"nothing was done: {problem}", wasted=True)


class BadTarget(Exception):
    """The model named an image or a box that does not exist. It gets the message as feedback."""


def find_frame(named: Any, frames: Sequence[Frame]) -> Frame:
    """Return the image that the model named by its number."""
    if len(frames) == 1:
        return frames[0]
    by_number = {str(frame.picture.number): frame for frame in frames}
    numbers = re.findall(r"\d+", str(named))
    if len(numbers) != 1 or numbers[0] not in by_number:
        raise BadTarget(f'"image" must be one of {", ".join(by_number)}')
    return by_number[numbers[0]]


def find_box(named: Any, frame: Frame, thousandths: bool) -> Box:
    """Convert a box that the model gave to the pixels of the stored image.

    The box may be in the pixels that the model saw, in fractions, or in thousandths.
    """
    if isinstance(named, dict):
        keys = ("x1", "y1", "x2", "y2") if "x1" in named else ("left", "top", "right", "bottom")
        named = [named.get(key) for key in keys]
    corners = [float(number) for number in re.findall(NUMBER, str(named))]
    if len(corners) != 4 or not all(math.isfinite(corner * 1e6) for corner in corners):
        raise BadTarget("a box is four numbers: left, top, right, bottom")
    full_scale = 1 if max(corners) <= 1 else 1000 if thousandths else None
    if full_scale:
        corners = [c * side / full_scale for c, side in zip(corners, frame.size * 2, strict=True)]
    left, top, right, bottom = frame.to_original(corners)
    if left == right or top == bottom:
        raise BadTarget("the box has no area inside the image")
    return left, top, right, bottom


LAST_WORD = "You can use no more tools. Give your answer now."
DROPPED = "(Its picture is no longer shown.)"
# Finish reasons that no server sends. Grading counts both as `truncated`.
OUT_OF_STEPS, OUT_OF_CONTEXT = "out_of_steps", "out_of_context"


async def converse(
    context: Context,
    template: str,
    values: dict[str, object],
    actions: Sequence[Action],
    limit: int,
    is_answer: Callable[[str], bool],
    *,
    system: str | None = None,
    call_part: Callable[[str], str] = lambda text: text,
    reminder: str = "",
    native: bool = False,
    max_images: int = 8,
) -> Reply:
    """Allow `limit` calls, and then one more reply, which must be the answer.

    A reply that is neither a call nor an answer gets the `reminder` of how to write them.
    """
    item = context.item

    async def ask(step: int, feedback: str | None) -> Reply:
        turns = turns_of(context.steps, max_images - len(item.images), reminder, step > limit)
        return await context.ask_from(
            template,
            values,
            item.images,
            item.max_tokens,
            system=system,
            turns=turns,
            tools=tuple(action.function for action in actions) if native else (),
        )

    try:
        if answer := await act(ask, actions, context.steps, limit, is_answer, call_part):
            return answer
        last = await ask(limit + 1, None)
    except ContextFull:
        if not context.steps:
            raise
        # Not an error: that would remove the item from the score, although the agent failed on it.
        return Reply(content="", finish_reason=OUT_OF_CONTEXT)
    if last.calls or not is_answer(split(last).answer):
        return Reply(content="", finish_reason=OUT_OF_STEPS)
    return last


def turns_of(steps: Sequence[Step], room: int, reminder: str, is_last: bool) -> tuple[Turn, ...]:
    """Return the conversation so far, with only the newest `room` pictures from the tools."""
    turns = []
    for step in reversed(steps):
        shown = step.pictures[: max(0, room)]
        room -= len(shown)
        feedback = str(step.feedback) + (f"\n{DROPPED}" if shown != step.pictures else "")
        if reminder and step.tool is None:
            feedback += f"\n{reminder}"
        call = step.reply.calls[0] if step.reply.calls else None
        turns.append(Turn(split(step.reply).answer, feedback, call, shown))
    if is_last:
        turns[0] = turns[0]._replace(feedback=f"{turns[0].feedback}\n\n{LAST_WORD}")
    return tuple(reversed(turns))
