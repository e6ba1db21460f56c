"""Part a reply's thinking from its answer. Everything that reads a reply goes through here."""

import re
from typing import NamedTuple

from vst.records import Reply

OPENING = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
CLOSING = re.compile(r"</think(?:ing)?>", re.IGNORECASE)

# OpenAI's reasons for a reply that ended by itself, and other servers' words for the first.
FINISHED = ("stop", "tool_calls", "eos", "eos_token", "stop_sequence", "end_turn")


class Parts(NamedTuple):
    thinking: str
    answer: str
    cut: bool  # the reply ended before the model had finished


def split(reply: Reply) -> Parts:
    """Take all up to the last closing tag as thinking: some templates open the tag themselves."""
    *thoughts, rest = CLOSING.split(reply.content)
    answer, *unclosed = OPENING.split(rest)
    if unclosed:
        thoughts.append(rest)
        answer = ""
    thoughts = [reply.reasoning, *(OPENING.sub("", thought) for thought in thoughts)]
    return Parts(
        thinking="\n".join(filter(None, map(str.strip, thoughts))),
        answer=answer.strip(),
        cut=bool(unclosed) or reply.finish_reason not in FINISHED,
    )
