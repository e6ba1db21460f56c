"""Read a critic's reply, in lines or in JSON: its verdict, score, reason and correction."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from vst.answers.cue import after_cue
from vst.answers.thinking import split
from vst.papers.core_vlm.json_critique import Broken, Fields, json_critiques
from vst.records import AnswerForm, Reply

# The answer forms for which the prompts ask for the cue "Answer:".
CUED_FORMS = ("letter", "letters", "short")

# A field starts a line, or follows punctuation or a verdict on the same line.
FIELD = re.compile(
    r"(?:^[-#*\d. \t]{0,8}+|(?:(?<=[.,;|])|(?<=accept)|(?<=reject))[ *]{1,8}+)"
    r"(verdict|score|reason|correction)\**+[ ]?[:：](?:\*\*)?",
    re.IGNORECASE | re.MULTILINE,
)
VERDICT = re.compile(r"(accept|reject)(?:ed)?", re.IGNORECASE)
SCORE = re.compile(
    r"(?P<value>\d{1,9}(?:\.\d{1,20})?|\.\d{1,20})"
    r"[ ]?(?:(?P<percent>%)|(?:/|out of)[ ]?(?P<scale>[1-9]\d{0,2}(?:\.0+)?))?"
)
UNDECIDED = 0.5  # a score that leans to neither verdict

# A ruling is a verdict, a score, or a judge's yes or no. A remark may follow it.
DECORATION = " \t\r*`\"'.,;|"
REMARK = re.compile(r"[(\[–—]|[ ]-|[-.,;:]\**[ ]|[ ](?=because\b|since\b)", re.IGNORECASE)
# A condition, an alternative, a range or a scale: after a ruling, each makes it uncertain.
HEDGE = re.compile(
    r"^\W*+(?:if|unless|or|(?:to|of|out of)[ ]\d+)\b|^[ ]*+/|\bscale\b"
    r"|[)\]]\W{0,3}(?:or\b|to[ ]\d|/)|[)\]][ ]?[-–—][ ]?\d"
    r"|^\W*+(?:yes|no|(?:accept|reject)(?:ed)?|\d(?:[-–\d.%/ ]|to)*+)[ *]*+(?:[()\]]|$)",
    re.IGNORECASE,
)

# The forms that a correction takes.
FENCE = re.compile(r"```\w*")
BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)])[ ]+")
NEXT_OPTION = re.compile(r"(?<=[^:`\s]),?[ ]*\n(?=\(?[A-Z](?:[.):]|,?[ ]*$))", re.MULTILINE)
NO_CORRECTION = re.compile(
    r"\(?(?:-?|n/a|not applicable|(?:none|not|no correction)(?: is)? (?:needed|required|necessary)"
    r"|no correction)\)?"
)


class Malformed(Exception):
    """The reply does not state exactly one score. The message says why."""


class Critique(NamedTuple):
    score: float
    reason: str
    correction: str  # empty where there is none
    accepts: bool | None  # None where there is no verdict

    def is_contradictory(self, threshold: float) -> bool:
        """Some critics score how sure they are of their verdict, and not the answer."""
        if self.accepts is None:
            return False
        if self.accepts:
            return self.score < UNDECIDED
        return self.score > UNDECIDED or self.score >= threshold


def read_critique(reply: Reply, form: AnswerForm) -> Critique:
    """Take the score or, without one, 1 for ACCEPT and 0 for REJECT."""
    _, text, cut = split(reply)
    fields = _all_fields(text, cut)
    verdicts = {_accepts(_first_ruling(each)) for each in fields["verdict"]}
    scores = {_score(_first_ruling(each)) for each in fields["score"]}
    if len(verdicts) > 1 or len(scores) > 1:
        raise Malformed("it gives several verdicts or scores")
    if cut and not scores:
        raise Malformed("it was cut short before a score")
    if not scores and not verdicts:
        raise Malformed("it has no verdict and no score")
    accepts = next(iter(verdicts), None)
    offered = fields["correction"][-1] if fields["correction"] and not accepts else ""
    return Critique(
        score=scores.pop() if scores else float(verdicts.pop()),
        reason=" ".join(fields["reason"]),
        correction=_read_correction(offered, form, rejects=accepts is False),
        accepts=accepts,
    )


def _all_fields(text: str, cut: bool) -> Fields:
    """Join the fields of any JSON objects with those of the lines around them."""
    objects, lines, place = [], "", 0
    try:
        for found in json_critiques(text, cut):
            if _fields(lines + text[place : found.start])["correction"]:
                break  # the right answer may itself be an object
            objects.append(found.fields)
            lines += text[place : found.start] + "\n"
            place = found.end
    except Broken:
        if not _fields(lines + text[place:].partition("{")[0])["correction"]:
            raise Malformed("its JSON is broken") from None
    lines += text[place:]
    if cut:
        lines = lines.rpartition("\n")[0]  # `0.` may be the start of `0.9`
    if not objects:
        return _fields(lines)
    fields = _fields(FENCE.sub("", lines))
    for name in fields:
        fields[name] = list(filter(None, fields[name]))  # `Verdict:` may be an object's heading
    is_ruled = fields["verdict"] or fields["score"]
    for stated in objects:
        # Beside a ruling in lines, an object with only a score may be a quoted answer.
        if "verdict" in stated or not is_ruled:
            for name, values in stated.items():
                fields[name] += values
    return fields


def _fields(text: str) -> Fields:
    opening, *pieces = FIELD.split(text)
    fields = defaultdict(list)
    for name, value in zip(pieces[::2], pieces[1::2], strict=True):
        if value.count("```") % 2:  # the last one closes a fence around the whole critique
            value = value.rpartition("```")[0]
        fields[name.lower()].append(value.strip())
    if VERDICT.fullmatch(bare := _first_ruling(after_cue(opening))):
        fields["verdict"].append(bare)
    return fields


def ruling(line: str) -> str:
    """Drop the remark after a ruling: `**yes** (R9 is absent)` is `yes`. `yes (or no)` stays."""
    line = line.rstrip(DECORATION).lstrip(" *`\"'")
    words, *remark = REMARK.split(line, maxsplit=1)
    return line if remark and HEDGE.search(remark[0]) else words.rstrip(DECORATION)


def _first_ruling(value: str) -> str:
    return ruling(value.strip().partition("\n")[0])


def _accepts(words: str) -> bool:
    verdict = VERDICT.fullmatch(words)
    if not verdict:
        raise Malformed("its verdict is neither ACCEPT nor REJECT")
    return verdict[1].lower() == "accept"


def _score(words: str) -> float:
    if number := SCORE.fullmatch(words):
        score = float(number["value"]) / float(100 if number["percent"] else number["scale"] or 1)
        if score <= 1:
            return score
    raise Malformed("its score is no number from 0 to 1")


def _read_correction(field: str, form: AnswerForm, rejects: bool) -> str:
    """Read the answer that the critic offers. `None` is an answer only if the critic rejects."""
    correction = after_cue(field)
    if form == "letters":
        correction = NEXT_OPTION.sub(", ", correction)
    if form in CUED_FORMS:
        correction = _first_line(correction)
    bare = correction.strip(DECORATION).lower()
    is_blank = bare.strip("()") == "none" and (form in ("letter", "letters") or not rejects)
    return "" if is_blank or NO_CORRECTION.fullmatch(bare) else correction


def _first_line(text: str) -> str:
    """Return the first line, or all the lines of a list, which together are one answer."""
    lines = [line.strip() for line in text.splitlines()]
    lines = [line for line in lines if line and not FENCE.fullmatch(line)]
    if len(lines) > 1 and lines[0].endswith(":"):
        del lines[0]
    listed = list(takewhile(BULLET.match, lines))
    if len(listed) > 1:  # `4. There are two on each side.` is not a list
        return ", ".join(BULLET.sub("", line, count=1) for line in listed)
    first = next(iter(lines), "")
    return first.removesuffix("**") if first.count("**") == 1 else first  # **Correction: 4**
