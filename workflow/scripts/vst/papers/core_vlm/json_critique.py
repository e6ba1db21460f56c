"""Find a critique that is written as a JSON object, as loosely as models write one.

A JSON library will not do: quotes, commas and the last brace may be wrong or missing, the reply may
be cut off, a key may come twice, and a correction of `2.50` must stay as it was typed.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

Fields = dict[str, list[str]]  # all that is stated as `verdict`, `score`, `reason` or `correction`

# Keys, in lower case and without spaces or underscores. `confidence` is left out on purpose: it may
# be the critic's confidence in its rejection.
KEYS = {
    "verdict": re.compile(r"(?:final|overall)?(?:verdict|decision|judge?ment)"),
    "score": re.compile(r"(?:final|overall|correctness)?(?:score|rating)"),
    "reason": re.compile(r"reason(?:s|ing)?|explanation|justification|rationale|feedback|critique"),
    "correction": re.compile(r"correction|(?:correct|corrected|right|revised|suggested)answer"),
    "scale": re.compile(r"scale|outof|max(?:imum)?(?:score)?"),
}
IS_RIGHT = re.compile(r"(?:is)?(?:correct|accept|accepted)")  # keys that hold true or false
VAGUE = ("result", "status", "evaluation", "assessment")  # verdicts only if they hold one
TRUTHS = {"true": "accept", "yes": "accept", "false": "reject", "no": "reject"}
VERDICTS = {
    **dict.fromkeys(("accept", "accepted", "correct"), "accept"),
    **dict.fromkeys(("reject", "rejected", "incorrect", "wrong"), "reject"),
}

OPENING = re.compile(r"""\{(?=\s*+["']?\w[\w -]{0,40}+["']?[ ]?:)""")
NAMES_A_RULING = re.compile(r"""(?:verdict|score)["'][ ]?:""", re.IGNORECASE)
SPACE = re.compile(r"(?:[\s,]++|//[^\n]*+)*+")
# A quotation mark ends a text only before a delimiter, as models forget to escape those within.
# A comma is none if prose goes on after it.
SCALAR = re.compile(
    r"""(?P<quote>["'])(?P<quoted>(?:\\.|[^\\])*?)(?P=quote)"""
    r"""(?=[ \t]*+(?:,(?![ ][a-z][\w ]*+[^:\w ])|[:}\]\r\n]|//))"""
    r"""|(?P<bare>[^\s"'`{}\[\]:,](?:(?![ ]//)[^\n{}\[\]:,])*+)(?=.)""",
    re.DOTALL,
)
# The backslash of a LaTeX command such as `\frac` or `\times`, which JSON would take for an escape.
LATEX = re.compile(r"(?<!\\)\\(?=[bfrt][a-z]|n(?:e[gq]?|u|ot|abla)\b)")
PLACEHOLDER = re.compile(r"\.\.\.|…|<[^<>]*>")  # small models repeat a prompt's example
COLON = re.compile(r"[ \t]*+:\s*+")
DEEPEST = 8


class Broken(Exception):
    """The text stops being an object."""


class Value(NamedTuple):
    text: str | None  # None for `null`
    members: tuple[tuple[str, "Value"], ...] = ()  # of an object, or of the objects in a list


class Found(NamedTuple):
    start: int
    end: int
    fields: Fields


def json_critiques(text: str, cut: bool) -> Iterator[Found]:
    """Yield each object with a verdict or a score. Raise `Broken` if one cannot be read."""
    reader = Reader(text if cut else f"{text}\n")
    while opening := OPENING.search(text, reader.place):
        reader.place = opening.start()
        members: list[tuple[str, Value]] = []
        try:
            for member in reader.members(0):
                members.append(member)  # one by one, to keep those before a cut
        except Broken:
            if cut and not SCALAR.match(text, reader.place) and "}" not in text[reader.place :]:
                reader.place = len(text)
            elif NAMES_A_RULING.search(text, opening.start()):
                raise
            else:
                return
        is_quoted = text[text.rfind("\n", 0, opening.start()) + 1] == ">"
        fields = _fields(members)
        is_form = any(map(PLACEHOLDER.fullmatch, fields.get("reason", ())))
        if fields and not (is_quoted or is_form):
            yield Found(opening.start(), reader.place, fields)


class Reader:
    def __init__(self, text: str) -> None:
        self.text, self.place = text, 0

    def members(self, depth: int) -> Iterator[tuple[str, Value]]:
        """Read an object. The outermost may end without its brace, at a fence or the text's end."""
        self.place += 1
        while (mark := self._next()) != "}":
            if not depth and mark in ("", "`"):
                return
            key = self._scalar().text or ""
            self._take(COLON)
            yield re.sub(r"[\W_]", "", key.lower()), self._value(depth + 1)
        self.place += 1

    def _value(self, depth: int) -> Value:
        start, mark = self.place, self.text[self.place : self.place + 1]
        if depth > DEEPEST:
            raise Broken
        if mark == "{":
            members = tuple(self.members(depth))
            return Value(self.text[start : self.place], members)
        if mark != "[":
            return self._scalar()
        self.place += 1
        parts = []
        while self._next() != "]":
            parts.append(self._value(depth + 1))
        self.place += 1
        members = tuple(member for part in parts for member in part.members)
        return Value(", ".join(part.text for part in parts if part.text), members)

    def _scalar(self) -> Value:
        found = self._take(SCALAR)
        if found["bare"]:
            bare = found["bare"].strip()
            return Value(None if bare in ("null", "None") else bare)
        text = re.sub(r"""\\(["'])""", r"\1", found["quoted"])
        with suppress(ValueError):
            escaped = LATEX.sub(r"\\\\", found["quoted"])
            text = json.loads(f'"{escaped}"', strict=False)
        # Half of a surrogate pair makes text that no file can hold.
        return Value(text.encode(errors="replace").decode().strip())

    def _next(self) -> str:
        self._take(SPACE)
        return self.text[self.place : self.place + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self.text, self.place)
        if not found:
            raise Broken
        self.place = found.end()
        return found


def _fields(members: list[tuple[str, Value]]) -> Fields:
    """Read an object's own keys, or else those of the one object that it wraps.

    Objects further in are not read, as they may score only a part of the answer, or the correction.
    """
    fields = defaultdict(list)
    for key, (text, _) in members:
        if text is None:
            continue
        name = next((name for name, keys in KEYS.items() if keys.fullmatch(key)), None)
        if IS_RIGHT.fullmatch(key):
            fields["verdict"].append(TRUTHS.get(text.lower(), text))
        elif name == "verdict" or (key in VAGUE and text.lower() in VERDICTS):
            fields["verdict"].append(VERDICTS.get(text.lower(), text))
        elif name and (text or name == "score"):
            fields[name].append(text)
    if "verdict" in fields or "score" in fields:
        scale = "".join(f"/{each}" for each in fields.pop("scale", []))
        return {**fields, "score": [score + scale for score in fields["score"]]}
    if len(members) == 1 and "correction" not in fields:
        return _fields(list(members[0][1].members))
    return {}
