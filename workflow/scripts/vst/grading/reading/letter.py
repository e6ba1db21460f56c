"""Read which option a reply chooses."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vst.grading.reading import Reading, phrases
from vst.grading.reading.options import Mention, Options
from vst.grading.reading.plain import Plain

# How far around a mention its context is read. The bound keeps the work linear.
CONTEXT = 160

_PADDING = re.compile(r"(?:[\s:\"'#>•]|-[ ]|\[(?=\[)|\\boxed\{|<answer>){0,20}")
_LINE = re.compile(r"[^\n]++")
_ENDS_LINE = re.compile(r"[ .!。\"')\]]{0,6}(?:\n|$)")
_ENDS_CLAUSE = re.compile(r"[ \"')\]]{0,4}(?:[.,;:!。\n<(-]|$|because|since|as[ ])")
_ALTERNATIVE = re.compile(
    r"[ ]?[,(]?[ ]?(?:(?:or|and|and/or)(?:[ ](?:maybe|possibly|perhaps))?[ ]|或者?|和|[/&、,])[ ]?"
)
_IS_RIGHT = re.compile(
    r"[ ]{0,2}(?:(?:is|seems|would[ ]be|must[ ]be)[ ](?:to[ ]be[ ])?(?:the[ ]|my[ ])?"
    r"(?:only[ ]|most[ ])?(?:correct|right\b(?![ -](?!answer|one|choice|option)\w)|answer|best"
    r"|closest)|项?是?正确)",
    re.IGNORECASE,
)
_IS_WRONG = re.compile(
    r"[ :,(\-]{0,4}(?:\?|(?:is|are|was|seems|looks|would[ ]be)[ ]"
    r"(?:\w+ly[ ]|also[ ])?(?:not|too|wrong|incorrect|false|unlikely|ruled|excluded|tempting)\b"
    r"|(?:isn't|doesn't|does[ ]not|cannot|can't|can[ ]be[ ](?:ruled|excluded|eliminated))"
    r"|(?:incorrect|wrong)\b|项?(?:错误|不正确|不对|不符))",
    re.IGNORECASE,
)
_DOUBTED = re.compile(
    r"\b(?:not|no|never|neither|nor|nothing|than|unlike|except|without|instead[ ]of|if|whether"
    r"|rul\w+[ ]out|eliminat\w+|exclud\w+|either|maybe|perhaps|possibly|might|may|could)\b"
    r"|n't|不是|不选|排除|并非",
    re.IGNORECASE | re.ASCII,
)
_CLAUSE_BREAK = re.compile(r",[ ]?(?:but|so|it)\b|\bbut\b|而是")
_CAPITAL = re.compile(r"(?<![A-Za-z0-9])(?:(?:[Oo]ption|[Cc]hoice)[ ])?\(?[A-Z](?![A-Za-z0-9])")


class _Commitment(NamedTuple):
    letter: str | None
    start: int
    end: int
    rule: str


def read_letter(options: Sequence[str], answer: str) -> Reading | None:
    """Give the reply's last commitment, or None if it makes none."""
    reply = Plain(answer)
    found = _Reader(options, reply).read()
    if found is None:
        return None
    return Reading(found.letter, found.rule, reply.quote(found.start, found.end))


class _Reader:
    def __init__(self, options: Sequence[str], reply: Plain) -> None:
        self.text = reply.text.rstrip()
        self.options = Options(options, reply)

    def read(self) -> _Commitment | None:
        firm = _last([*self.announced(), *self.endorsed()]) or self.alone() or self.opening()
        if firm:
            return self.revised(firm)
        return self.in_prose(0)

    def announced(self) -> Iterator[_Commitment]:
        """`Answer: B`, `\\boxed{15}`, `I choose the spleen`."""
        for cue in phrases.CUE.finditer(self.text):
            if self.is_supposed(cue.start()):
                continue
            start = self.skip_padding(cue.end())
            mention = self.choice_at(start)
            said = self.text[start : start + CONTEXT].partition("\n")[0]
            if mention and not self.is_rejected(mention) and not self.heads_a_list(mention):
                yield _Commitment(mention.letter, cue.start(), mention.end, "cue")
            elif not mention and _withholds(said):
                yield _Commitment(None, cue.start(), start + len(said), "cue")
            elif not mention and said and cue[0].lower().startswith("final"):
                nothing = _Commitment(None, cue.start(), start + len(said), "cue")
                yield self.in_sentence(start, start + len(said)) or nothing

    def endorsed(self) -> Iterator[_Commitment]:
        """`B is correct`. Said of several options in turn, it is a review and not a choice."""
        found = []
        resume = 0
        for capital in _CAPITAL.finditer(self.text):
            mention = self.choice_at(capital.start()) if capital.start() >= resume else None
            if mention is None:
                continue
            resume = mention.end
            verdict = _IS_RIGHT.match(self.text, mention.end)
            if verdict and not self.is_doubted(mention) and not mention.by_text:
                found.append(_Commitment(mention.letter, mention.start, verdict.end(), "endorsed"))
        if len({commitment.letter for commitment in found}) == 1:
            yield found[-1]

    def alone(self) -> _Commitment | None:
        """A first or last line that holds an option and no more."""
        lines = list(_LINE.finditer(self.text))
        for line in lines[-1:] + lines[:1]:
            mention = self.choice_at(self.skip_padding(line.start()))
            if mention and _ENDS_LINE.match(self.text, mention.end) and not self.lists(mention):
                rule = "option_text" if mention.by_text else "letter"
                return _Commitment(mention.letter, mention.start, mention.end, rule)
        return None

    def opening(self) -> _Commitment | None:
        """`C, because ...`, `Yes, there is ...`."""
        mention = self.choice_at(self.skip_padding(0))
        if mention is None or self.is_rejected(mention) or self.lists(mention):
            return None
        if not _ENDS_CLAUSE.match(self.text, mention.end):
            return None
        is_numbering = self.text[mention.start : mention.end].isdigit()
        if mention.by_text and is_numbering and self.text.startswith(". ", mention.end):
            return None
        return _Commitment(mention.letter, mention.start, mention.end, "opening")

    def revised(self, firm: _Commitment) -> _Commitment:
        """Let looser words overrule a firm answer only where the reply has second thoughts."""
        doubt = phrases.SECOND_THOUGHT.search(self.text, firm.end)
        if doubt is None:
            return firm
        if later := _last(list(self.concluded(doubt.start(), len(self.text)))):
            return later._replace(rule="second_thought")
        if retraction := phrases.RETRACTION.search(self.text, firm.end):
            nothing = _Commitment(None, *retraction.span(), "retracted")
            return self.in_prose(retraction.end()) or nothing
        return firm

    def concluded(self, start: int, end: int) -> Iterator[_Commitment]:
        """`It is C.`, `That leaves (B).`"""
        for words in phrases.CONCLUSION.finditer(self.text, start, end):
            mention = self.choice_at(self.skip_padding(words.end()))
            if mention is None or self.is_supposed(words.start()) or self.is_rejected(mention):
                continue
            if _ENDS_CLAUSE.match(self.text, mention.end):
                yield _Commitment(mention.letter, words.start(), mention.end, "conclusion")

    def in_prose(self, start: int) -> _Commitment | None:
        """Take the closing sentence's option, or else the only one that any sentence favours."""
        sentences = [match.span() for match in phrases.SENTENCE.finditer(self.text, start)]
        found: list[_Commitment] = []
        for sentence in sentences:
            if phrases.REFUSAL.search(self.text, *sentence):
                found.clear()
            elif commitment := self.in_sentence(*sentence):
                found.append(commitment)
        if not found:
            return None
        if found[-1].rule == "conclusion" and found[-1].start >= sentences[-1][0]:
            return found[-1]
        return found[-1] if len({commitment.letter for commitment in found}) == 1 else None

    def in_sentence(self, start: int, end: int) -> _Commitment | None:
        if conclusion := _last(list(self.concluded(start, end))):
            return conclusion
        favoured = [
            mention
            for mention in self.options.within(start, end)
            if not self.is_doubted(mention) and not self.is_rejected(mention)
        ]
        if not favoured:
            return None
        last = favoured[-1]
        is_single = all(mention.letter == last.letter for mention in favoured)
        return _Commitment(last.letter if is_single else None, last.start, last.end, "mention")

    def choice_at(self, start: int) -> Mention | None:
        """Read an option; `B or C` is read as a choice of none."""
        first = self.options.at(start)
        joint = first and _ALTERNATIVE.match(self.text, first.end)
        second = joint and self.options.at(joint.end())
        if first and second and second.letter != first.letter and not self.is_rejected(second):
            return Mention(None, start, second.end)
        return first

    def lists(self, mention: Mention) -> bool:
        """Say whether the reply goes through the options, and this line is one of them."""
        letters = {
            other.letter
            for line in _LINE.finditer(self.text)
            if (other := self.options.at(self.skip_padding(line.start())))
        }
        return len(letters - {None}) > 1

    def heads_a_list(self, mention: Mention) -> bool:
        return False

    def skip_padding(self, position: int) -> int:
        padding = _PADDING.match(self.text, position)
        return padding.end() if padding else position

    def before(self, position: int) -> str:
        """Give the clause that leads up to this position."""
        words = self.text[max(position - CONTEXT, 0) : position]
        sentence = re.split(r"[.!?;]\s|[\n。]", words)[-1]
        return _CLAUSE_BREAK.split(sentence)[-1]

    def is_supposed(self, position: int) -> bool:
        return bool(phrases.SUPPOSITION.search(self.text, max(position - 40, 0), position))

    def is_doubted(self, mention: Mention) -> bool:
        return bool(_DOUBTED.search(self.before(mention.start)))

    def is_rejected(self, mention: Mention) -> bool:
        return bool(_IS_WRONG.match(self.text, mention.end))


def _withholds(said: str) -> bool:
    sentence = re.split(r"[.,;]\s", said)[0].strip(" .")
    is_hedge = sentence.lower().startswith("either ")
    return is_hedge or bool(phrases.REFUSAL.search(sentence) or phrases.BLANK.fullmatch(sentence))


def _last(commitments: Sequence[_Commitment]) -> _Commitment | None:
    return max(commitments, key=lambda commitment: commitment.start, default=None)
