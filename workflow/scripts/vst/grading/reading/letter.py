"""Read which option a reply chooses: from an announcement, its layout, or else its prose."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vst.grading.reading import Reading, context, phrases
from vst.grading.reading.options import Commitment, Mention, Options
from vst.grading.reading.plain import Plain
from vst.grading.reading.prose import choice_at, concluded, endorsed, favoured

_LINE = re.compile(r"[^\n]++")
_LABEL = re.compile(r"(?:Option )?(?:\([A-Z]\)|[A-Z][.):])(?!\w\.)")
_ENTRY = re.compile(r"^\(?([A-Z])[.):] [^\n]*+", re.MULTILINE)
_BRACKETED = re.compile(r"\b[A-Z]\)")


class _Line(NamedTuple):
    words: str
    mention: Mention | None  # the option that it starts with


def read_letter(options: Sequence[str], answer: str) -> Reading:
    """Give the reply's last commitment."""
    reply = Plain(answer)
    found = _read(Options(options, reply))
    if found is None:
        return Reading()
    return Reading(found.letter, found.rule, reply.quote(found.start, found.end))


def _read(options: Options) -> Commitment | None:
    text = options.text
    prose_from = 0
    for cue in reversed(list(phrases.CUE.finditer(text))):
        start = context.after_padding(text, cue.end())
        if phrases.is_supposed(cue):
            continue
        said = text[start : start + context.REACH].partition("\n")[0]
        refuses = phrases.withholds(said.partition(". ")[0])
        mention = choice_at(options, start)
        # `No idea` is not the option `No`.
        if mention and not (refuses and context.is_in_passing(text, mention)):
            if context.is_rejected(text, mention) or _heads_a_list(options, cue, mention):
                continue
            firm = Commitment(mention.letter, cue.start(), mention.end, "cue")
            return firm if phrases.JSON_KEY.search(cue[0]) else _revised(options, firm)
        if phrases.EXPLAINS.match(said):
            continue
        if refuses or _is_binding(text, cue):
            nothing = Commitment(None, cue.start(), start + len(said), "cue")
            return _unannounced(options, start, start) or nothing
        # After `The answer is 42`, an option that was named on the way there is not the choice.
        prose_from = max(prose_from, start)
    return _unannounced(options, 0, prose_from)


def _is_binding(text: str, cue: re.Match[str]) -> bool:
    """`Final answer` and an `Answer:` line overrule what came before, even if they name nothing."""
    opens_line = text[max(cue.start() - 1, 0) : cue.start()] in ("", "\n")
    return cue[0].lower().startswith("final") or (opens_line and cue[0].lower() == "answer:")


def _unannounced(options: Options, start: int, prose_from: int) -> Commitment | None:
    lines = [
        _Line(line[0], choice_at(options, context.after_padding(options.text, line.start())))
        for line in _LINE.finditer(options.text, start)
    ]
    firm = _closing(options.text, lines) or _opening(options.text, lines)
    firm = firm or endorsed(options, start)
    if firm:
        return _revised(options, firm)
    return favoured(options, max(prose_from, _end_of_review(options.text, start)))


def _end_of_review(text: str, start: int) -> int:
    """In a walk through the options, a line to each, being named is no sign of being chosen."""
    entries = list(_ENTRY.finditer(text, start))
    return entries[-1].end() if [entry[1] for entry in entries[:3]] == [*"ABC"] else 0


def _closing(text: str, lines: list[_Line]) -> Commitment | None:
    """A last line such as `B` or `B. kidney`, unless it ends a list of the options."""
    mention = lines[-1].mention if lines else None
    if mention is None or context.is_rejected(text, mention):
        return None
    if mention.by_text and len(lines) > 1 and lines[-1].words.startswith(("-", "•")):
        return None
    has_label = _is_label(text, mention)
    if not context.ends_line(text, mention) and not (has_label and len(lines) > 1):
        return None
    if len(lines) > 1 and _ends_a_list(text, lines[:-1], mention):
        return None
    rule = "option_text" if mention.by_text else "letter"
    return Commitment(mention.letter, mention.start, mention.end, rule)


def _ends_a_list(text: str, earlier: list[_Line], mention: Mention) -> bool:
    previous = earlier[-1].mention
    if previous and previous.letter != mention.letter and _is_entry(text, previous):
        return _is_label(text, previous) == _is_label(text, mention)
    if not _is_label(text, mention) or earlier[-1].words.rstrip().endswith(":"):
        return False
    listed = {other.letter for _, other in earlier if other and _is_label(text, other)}
    return bool(listed) and mention.letter not in listed


def _opening(text: str, lines: list[_Line]) -> Commitment | None:
    """`C, because ...` or `Yes, there is ...`, unless it starts a list of the options."""
    mention = lines[0].mention if lines else None
    if (
        mention is None
        or context.is_rejected(text, mention)
        or context.numbers_a_step(text, mention)
    ):
        return None
    # As in `(B) the organ on the left`.
    is_only_label = _is_label(text, mention) and not _BRACKETED.search(text, mention.end)
    if not context.ends_clause(text, mention) and not is_only_label:
        return None
    if len(lines) > 1 and _starts_a_list(text, mention, lines[1:]):
        return None
    return Commitment(mention.letter, mention.start, mention.end, "opening")


def _starts_a_list(text: str, mention: Mention, later: list[_Line]) -> bool:
    following = later[0].mention
    if following and following.letter != mention.letter and context.ends_line(text, following):
        return True
    if context.ends_line(text, mention) and later[0].words.rstrip().endswith(":"):
        return False
    listed = {other.letter for _, other in later if other and _is_entry(text, other)}
    return mention.letter == "A" and _is_label(text, mention) and bool(listed) and "A" not in listed


def _is_label(text: str, mention: Mention) -> bool:
    return not mention.by_text and bool(_LABEL.match(text, mention.start))


def _is_entry(text: str, mention: Mention) -> bool:
    """Say whether a line that starts with this mention may be one of a list of options."""
    return _is_label(text, mention) or context.ends_line(text, mention)


def _heads_a_list(options: Options, cue: re.Match[str], mention: Mention) -> bool:
    """`Answer choices:` or the like, with one option on each of the next lines."""
    text = options.text
    line_end = text.find("\n", mention.end, mention.end + context.REACH)
    if line_end < 0 or "\n" not in text[cue.start() : mention.start]:
        return False
    other = options.at(context.after_padding(text, line_end))
    if other is None or other.letter == mention.letter or context.is_rejected(text, other):
        return False
    return _is_entry(text, other)


def _revised(options: Options, firm: Commitment) -> Commitment:
    """Let looser words overrule a firm answer only where the reply has second thoughts."""
    text = options.text
    doubt = phrases.SECOND_THOUGHT.search(text, firm.end)
    if doubt is None:
        return firm
    later = concluded(options, doubt.start(), len(text)) or endorsed(options, doubt.start())
    settled = favoured(options, doubt.start())
    later = later or (settled if settled and settled.rule == "conclusion" else None)
    last_line = text.rfind("\n") + 1
    if last_line > doubt.start() and (mention := choice_at(options, last_line)):
        alone = Commitment(mention.letter, mention.start, mention.end, "letter")
        later = alone if context.ends_line(text, mention) else later
    if later:
        return later._replace(rule="second_thought")
    if retraction := phrases.RETRACTION.search(text, firm.end):
        nothing = Commitment(None, *retraction.span(), "retracted")
        return favoured(options, retraction.end()) or nothing
    return firm
