"""Read the option that running prose settles on, where nothing announces it."""

import re

from vst.grading.reading import context, phrases
from vst.grading.reading.options import Commitment, Mention, Options

_SENTENCE = re.compile(r"(?:[^.!?;\n。]|[.!?](?=[^\s.!?])|(?<=\b[A-Z])\.(?= [^A-Z]))++[.!?]?")
_OR = re.compile(
    r"[ ]?[,(]?[ ]?(?:(?:or|and/or)(?: (?:maybe|possibly|perhaps))?[ ]|或者?[ ]?|/[ ]?)", re.I
)
_AND = re.compile(r",?[ ]?(?:and[ ]|[和&、,][ ]?)|(?<=\))[ ]?(?=\([A-Z]\))|[ ](?=[A-Z]\b)")
_LIST_GOES_ON = re.compile(r" (?:and|or|are|both)\b| [A-Z]\b|都")
_CAPITAL = re.compile(r"(?<![A-Za-z0-9])(?:(?:[Oo]ption|[Cc]hoice) )?\(?[A-Z](?![A-Za-z0-9])")
_COPULA = re.compile(
    r"\b(?:is|be):?[ ]|[是为]|(?<=[a-z]{2})[:,][ ](?=[A-Z]\.?$)|(?<=\.)[ ](?=[A-Z]\.?$)"
)
_DIGITS = re.compile(r"\d++(?:\.\d++)?")


def choice_at(options: Options, start: int) -> Mention | None:
    """Read an option. `B or C` and `B, C` are a choice of none."""
    text = options.text
    first = options.at(start)
    if first is None:
        return None
    for joint in (_OR, _AND):
        between = joint.match(text, first.end)
        second = options.at(between.end()) if between else None
        if second is None or second.letter == first.letter or context.is_rejected(text, second):
            continue
        if (
            joint is _OR
            or context.ends_clause(text, second)
            or _LIST_GOES_ON.match(text, second.end)
        ):
            return Mention(None, start, second.end)
    return first


def endorsed(options: Options, start: int) -> Commitment | None:
    """`B is correct`. Said of several options in turn, it is a review and not a choice."""
    found = []
    resume = start
    for capital in _CAPITAL.finditer(options.text, start):
        mention = choice_at(options, capital.start()) if capital.start() >= resume else None
        if mention is None:
            continue
        resume = mention.end
        if not mention.by_text and context.is_endorsed(options.text, mention):
            found.append(Commitment(mention.letter, mention.start, mention.end, "endorsed"))
    return _agreed(found)


def concluded(options: Options, start: int, end: int) -> Commitment | None:
    """The last of `It is C.`, `That leaves (B).` and the like."""
    text = options.text
    for words in reversed(list(phrases.CONCLUSION.finditer(text, start, end))):
        mention = choice_at(options, context.after_padding(text, words.end()))
        if mention is None or phrases.is_supposed(words):
            continue
        if context.ends_clause(text, mention) and not context.is_rejected(text, mention):
            return Commitment(mention.letter, words.start(), mention.end, "conclusion")
    return None


def favoured(options: Options, start: int) -> Commitment | None:
    """Take the closing sentence's conclusion, the first one's, or the only option in favour."""
    text = options.text
    sentences = [match.span() for match in _SENTENCE.finditer(text, start) if match[0].strip()]
    found: dict[int, Commitment] = {}
    for index, (begin, end) in enumerate(sentences):
        if phrases.withholds(text[begin:end]):
            found = {index: option} if (option := _refusing_option(options, begin, end)) else {}
        elif commitment := _in_sentence(options, begin, end, index in (0, len(sentences) - 1)):
            found[index] = commitment
    closing, first = found.get(len(sentences) - 1), found.get(0)
    if closing and closing.rule == "conclusion":
        return closing
    conclusions = [each for each in found.values() if each.rule == "conclusion"]
    if first and first.rule == "conclusion" and _agreed(conclusions):
        return first
    return _agreed(list(found.values()))


def _refusing_option(options: Options, start: int, end: int) -> Commitment | None:
    """`It cannot be determined` is a choice where an option says the same."""
    for mention in options.within(start, end):
        if mention.by_text and phrases.withholds(options.text[mention.start : mention.end]):
            return Commitment(mention.letter, mention.start, mention.end, "mention")
    return None


def _in_sentence(options: Options, start: int, end: int, is_outer: bool) -> Commitment | None:
    """In the middle of a reply, an option's text is the subject at hand and not a choice."""
    text = options.text
    if "?" in text[end - 1 : end]:
        return None
    conclusion = concluded(options, start, end)
    if conclusion is None and is_outer:
        conclusion = _stated(options, start, end)
    if conclusion:
        return conclusion
    has_one_number = len(_DIGITS.findall(text, start, end)) == 1
    mentions = [
        mention
        for mention in options.within(start, end)
        if not context.is_doubted(text, mention)
        and not context.is_rejected(text, mention)
        and (not mention.by_text or (is_outer and _stands_out(text, mention, has_one_number)))
    ]
    if not mentions:
        return None
    last = choice_at(options, mentions[-1].start) or mentions[-1]
    is_single = all(mention.letter == last.letter for mention in mentions)
    return Commitment(last.letter if is_single else None, last.start, last.end, "mention")


def _stated(options: Options, start: int, end: int) -> Commitment | None:
    """`The organ is (B)`, or `The most likely diagnosis is gout`."""
    text = options.text
    is_verdict = "most likely" in text[start:end]
    found = []
    for copula in _COPULA.finditer(text, start, end):
        mention = choice_at(options, copula.end())
        if mention is None or (mention.by_text and not is_verdict):
            continue
        if context.ends_clause(text, mention) and not context.is_doubted(text, mention):
            found.append(Commitment(mention.letter, copula.start(), mention.end, "conclusion"))
    return _agreed(found)


def _stands_out(text: str, mention: Mention, has_one_number: bool) -> bool:
    """Of several numbers in a sentence, only one that it ends on can be the choice."""
    words = text[mention.start : mention.end]
    if context.numbers_a_step(text, mention):
        return False
    if _DIGITS.fullmatch(words) and not has_one_number:
        return context.ends_line(text, mention)
    return not context.is_in_passing(text, mention)


def _agreed(commitments: list[Commitment]) -> Commitment | None:
    return commitments[-1] if len({each.letter for each in commitments}) == 1 else None
