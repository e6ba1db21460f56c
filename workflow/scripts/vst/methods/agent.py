"""The agent loop: ask for a call, carry it out, and tell the model how that went."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vst.errors import unknown
from vst.records import Reply, Step
from vst.replies.calls import Call, read_call
from vst.replies.thinking import split


class Result(NamedTuple):
    feedback: str
    wasted: bool = False
    ends: bool = False


@dataclass(frozen=True)
class Action:
    name: str
    purpose: str
    needs: tuple[str, ...]
    perform: Callable[[Call, int], Awaitable[Result]]  # takes the call and the step's number


async def act(
    ask: Callable[[int, str | None], Awaitable[Reply]],
    actions: Sequence[Action],
    steps: list[Step],
    limit: int,
) -> None:
    """Take up to `limit` steps.

    `ask` takes the step's number and the last feedback, and appends its model call to `steps`,
    where we add what came of it.
    """
    by_name = {action.name: action for action in actions}
    feedback = None
    for number in range(1, limit + 1):
        _, answer, cut = split(await ask(number, feedback))
        place = len(steps) - 1
        call = read_call(answer, by_name) or _named_by_purpose(answer, actions)
        result = _refusal(call, by_name, cut)
        if call and not result:
            result = await by_name[call.tool].perform(call, number)
        assert result
        feedback = result.feedback
        steps[place] = steps[place].model_copy(
            update={
                "tool": call.tool if call and call.tool in by_name else None,
                "arguments": call.arguments if call else {},
                "feedback": feedback,
                "wasted": result.wasted,
            }
        )
        if result.ends:
            return


def _named_by_purpose(answer: str, actions: Sequence[Action]) -> Call | None:
    """A small model may copy a tool's description in place of its name."""
    said = answer.strip(" .").lower()
    return next((Call(action.name, {}) for action in actions if action.purpose == said), None)


def _refusal(call: Call | None, actions: dict[str, Action], cut: bool) -> Result | None:
    if call is None:
        fault = "your reply was too long" if cut else "your reply held no tool call"
    elif call.tool not in actions:
        fault = unknown("tool", call.tool[:40], actions)
    elif missing := [need for need in actions[call.tool].needs if not call.arguments.get(need)]:
        fault = f"{call.tool} needs {' and '.join(missing)}"
    else:
        return None
    return Result(f"nothing was done: {fault}", wasted=True)
