"""Flag evidence in which the VLM answers the question, since that turns a path into D1."""

import re
from collections.abc import Iterator, Sequence

from vst.answers.text import fold
from vst.records import LETTERS, ORACLE, Label, Reference, Reply, Result
from vst.tools import CAPTION, LOOK, SUMMARY

# The nodes whose words are those of a model that has seen the question.
WRITTEN_BY_VLM = (CAPTION, LOOK, SUMMARY)

IS = r"(?: is| (?:would|must|should) be|:)"
ASIDE = (
    r" (?:for|to|of|in this|here|among|from|based|given|according"
    r"|(?:that|which) (?:match|fit)\w*)\b"
)
OPTION = r"(?:correct|right|best|closest|most likely) (?:option|choice)"
DECLARES = re.compile(
    rf"(?<!no )(?<!no correct )\banswer(?: to (?:the|this|your) question)?{IS}"
    rf"|(?<!no )\b{OPTION}(?:{ASIDE}[^.:?\n]{{0,60}}?)?(?:{IS}| (?:seems|appears) to be)"
    rf"|\b(?:is|be) the (?:(?:correct |right |best )?answer|{OPTION})\b"
    r"|\\boxed\{|答案(?:是|为|:|：)|故选",
    re.IGNORECASE,
)
# What follows those words where they withhold an answer, or are a printed blank or question.
NO_ANSWER = re.compile(
    r"(?<!answer)(?<!option)(?<!choice)[\s:]*+(?:not\b|unclear|unknown|cannot|$|__|\.\.\.|…)"
    r"|[\s:]*+[(（\[]\s*+[)）\]]|[^.!。\n]{0,100}[?？]",
    re.IGNORECASE,
)
WEIGHS = r"correct|incorrect|wrong|match|fit|support|consistent|rule[sd]? out|eliminat|correspond"


def label(
    result: Result,
    method: str,
    replies: Sequence[Reply] | None,
    settings: object,
    reference: Reference,
) -> Iterator[Label]:
    # A node that the view left out has told the reasoner nothing.
    shown = [
        node.claim
        for node in result.nodes
        if node.tool in WRITTEN_BY_VLM and node.claim[:40] in result.evidence
    ]
    if method == ORACLE:
        shown = [result.evidence]
    found = [find_leak(claim, result.options, result.question) for claim in shown]
    if method == ORACLE and fold(result.evidence) in map(fold, result.answer):
        found.append(result.evidence)
    if reference.details.get("select_all"):
        found += [find_several(claim, result.options) for claim in shown]
    words = next(filter(None, found), None)
    yield Label(kind="leak", by="rule", values=("leak",) if words else (), reason=words or "")


def find_several(evidence: str, options: Sequence[str]) -> str | None:
    """Return the words in which `evidence` picks several options of a select-all item."""
    letter = rf"\(?[A-{LETTERS[len(options) - 1]}]\)?"
    several = rf"{letter}(?:(?:, ?|,? and | & ){letter})+(?!\w)"
    found = re.search(
        rf"\A(?:{several}|(?:{letter}){{2,}})\.?\Z"
        rf"|\b(?i:answers|(?:correct|right) (?:options|choices))(?: are:?|:) {several}"
        rf"|\b(?i:options|choices) {several}[^.\n]{{0,60}}(?:{WEIGHS})"
        rf"|(?<!\w){several} are (?:both |all |the )?(?:correct|true|answers)\b",
        evidence.replace("*", "").strip(),
    )
    return found[0] if found else None


def find_leak(evidence: str, options: Sequence[str], question: str = "") -> str | None:
    """Return the words in which `evidence` declares an answer, or singles out an option."""
    text = evidence.replace("*", "").strip()
    for declared in DECLARES.finditer(text):
        words = text[declared.start() :].partition("\n")[0][:120]
        lead_in = re.split(r"[.:;'\"\n]", text[: declared.start()])[-1]
        is_quoted = f"{lead_in}{words}".strip(" .'\"") in question
        if not is_quoted and not NO_ANSWER.match(text, declared.end()):
            return words
    if not options:
        return None
    letter = f"[A-{LETTERS[len(options) - 1]}]"
    bare = text.rstrip(".").casefold() in {option.rstrip(".").casefold() for option in options}
    if bare or re.fullmatch(rf"\(?{letter}[.)]?", text):
        return text
    option = rf"\b(?i:option|choice) \(?({letter})\b"
    weighed = rf"{option}[^.\n]{{0,60}}(?:{WEIGHS})|(?:{WEIGHS})[^.\n]{{0,60}}{option}"
    praised = rf"\b{letter}\)? is (?:the )?(?:correct|right answer|best|answer)\b"
    concluded = rf"\b(?i:so|thus|hence|therefore),? \(?{letter}\)?\.?$"
    if argued := re.search(f"{weighed}|{praised}|{concluded}", text):
        return argued[0]
    # To go through several options is to describe or transcribe them.
    named = {found[1]: found[0] for found in re.finditer(option, text)}
    for mark, words in zip(LETTERS, options, strict=False):
        printed = f"(?i:{re.escape(words)})"
        if found := re.search(
            rf"(?<!\w)(?:\(?{mark}[.):]\s*{printed}(?!\w)|{printed} \({mark}\))", text
        ):
            named[mark] = found[0]
    return next(iter(named.values())) if len(named) == 1 else None
