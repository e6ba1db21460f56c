"""A scripted sketchpad agent and a scripted tagger. Each gives None for another's request."""

import json
import re

# What an agent thinks after a tool's result, and the tags that a careful tagger gives it.
ACCEPTS = "That is all I need."
CHECKS = "That seems to be it, but I will check."
CONFIRMS = "The check bears it out."
REPLANS = "It is not there, so I will try again."
GIVES_UP = "It gave me nothing, so I will guess."
RAMBLES = "Who can say."
TAGS = {
    ACCEPTS: "3:AY,4:N",
    CHECKS: "3:AY,4:Y",
    CONFIRMS: "",
    REPLANS: "3:ER",
    GIVES_UP: "3:EN",
    RAMBLES: "4:N",
}


def calls(thought, tool, **arguments):
    return f"THOUGHT: {thought}\nACTION: {json.dumps({'tool': tool, **arguments})}"


def answers(thought, answer):
    return f"THOUGHT: {thought}\nANSWER: {answer}"


def turn(seen):
    return sum(message["role"] == "assistant" for message in seen.messages)


def sketcher(seen):
    """Answer A on `scenes`: a colour after checking by zoom, and a position without checking.

    It first calls `detect` if that is offered, and else `display`, which loads no model.
    """
    if "You have tools that give you new pictures" not in seen.text:
        return None
    first = {"tool": "display"}
    if "\ndetect(" in seen.text:
        first = {"tool": "detect", "objects": re.findall(r"Question: .*? the (\w+)", seen.text)}
    plan = [calls("I will look.", **first), answers(ACCEPTS, "A")]
    if "What colour" in seen.text:
        plan[1:] = [calls(CHECKS, "zoom", box=[0.4, 0.4, 0.6, 0.6]), answers(CONFIRMS, "A")]
    return plan[turn(seen)]


def tagger(seen):
    if not seen.text.startswith("You tag the trace"):
        return None
    tools = re.findall(r"^ACTION \d+ \(tool (\w)\)", seen.text, re.MULTILINE)
    thoughts = re.findall(r"^THOUGHT [1-9]\d*: (.*)", seen.text, re.MULTILINE)
    if "Tag this one thought" in seen.text:
        return TAGS[thoughts[-1]] or "UNCHANGED"
    tags = []
    for tool, thought in zip(tools, thoughts, strict=True):
        verifies = tags and tags[-1].endswith("4:Y")
        tags += [f"6:{tool}" if verifies else f"1:Y,2:{tool}", TAGS[thought]]
    tags += ["1:N"] * (tags[-1] == "3:ER")
    return f"I judged each thought.\n{','.join(filter(None, tags))}"
