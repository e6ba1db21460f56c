"""Find where a reply names an option, by its letter or by its text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vst.grading.reading.plain import Plain, whole_words
from vst.records import LETTERS

_LABEL = r"(?i:(?:the[ ])?(?:option|choice|letter)[ :]{1,3}|选项[ ]?)"
_LETTER = re.compile(
    rf"""(?P<label>{_LABEL})? (?P<opening>[(\["'<][ ]?)?
    (?<![A-Za-z0-9\\])(?P<letter>[A-Za-z])
    (?![A-Za-z0-9À-ɏ]|'[a-z]|[-_^+*°]\w|\.[A-Za-z]\.|/[A-Za-z]{{2}}|[ ]?[=+^])
    (?P<closing>[ ]?[)\]"'>])?""",
    re.VERBOSE,
)
_WORD_FOLLOWS = re.compile(r"[ ]+\"?\w", re.ASCII)
# After these words, `A` is no article and `I` no pronoun.
_SAID_OF_A_LETTER = re.compile(
    r"[ ]+(?:is|seems|looks|appears|fits|matches|shows|has|best(?=[ ]\w+s\b)|because|since|as"
    r"|and|or|but|with|based|given|for|which)\b"
)
_GAP = re.compile(r"[ .:,)\-]{0,6}[(\"']?")
_ARTICLE = re.compile(r"(?:the|an?)[ ]+", re.IGNORECASE)
_NUMBER_AND_UNIT = re.compile(r"(-?\d+(?:\.\d+)?)[ ]?[^\d,]{1,12}")
_BARE_NUMBER = re.compile(r"(-?\d++(?:\.\d++)?)\.?[ ]*+(?=\n|$)")
_LINE_ENDS = ("", ".", "。", "\n", ".\n")


class Mention(NamedTuple):
    letter: str | None  # None where the words fit several options, or a letter is no option's
    start: int
    end: int
    by_text: bool = False


class Commitment(NamedTuple):
    letter: str | None  # None for a commitment to no single option
    start: int
    end: int
    rule: str


class Options:
    """The options of one item, as they may occur in one reply."""

    def __init__(self, options: Sequence[str], reply: Plain) -> None:
        self._reply = reply
        self.text = reply.text.rstrip()
        self._texts = {
            letter: Plain(option).text.strip().rstrip(".。")
            for letter, option in zip(LETTERS, options, strict=False)
        }
        # Compiling a pattern is the dearest step, and most texts are nowhere in the reply.
        squeezed = _squeeze(reply.text)
        self._patterns = {
            letter: whole_words(text, re.IGNORECASE)
            for letter, text in self._texts.items()
            if text and _squeeze(text) in squeezed
        }

    def at(self, start: int) -> Mention | None:
        """Read the option that is named from this position on. A letter wins over a text."""
        by_letter = self._letter_at(start)
        by_text = self._text_at(start)
        if by_letter and by_text:
            lone_capital = by_letter.letter and by_text.end <= by_letter.end
            return by_letter if lone_capital else by_text
        if by_letter or by_text:
            return by_letter or by_text
        if article := _ARTICLE.match(self.text, start):
            return self._text_at(article.end())
        return self._number_at(start)

    def within(self, start: int, end: int) -> list[Mention]:
        """List what names an option in running prose, where a bare capital may be anything."""
        text = self.text
        starts = {
            match.start()
            for pattern in self._patterns.values()
            for match in pattern.finditer(text, start, end)
            if not re.fullmatch("[a-zAI]", match[0])
        }
        for match in _LETTER.finditer(text, start, end):
            if self._is_marked(match) and match["letter"] in self._texts:
                starts.add(match.start())
        mentions: list[Mention] = []
        for position in sorted(starts):
            is_new = not mentions or position >= mentions[-1].end
            if is_new and (mention := self.at(position)):
                mentions.append(mention)
        return mentions

    def _is_marked(self, match: re.Match[str]) -> bool:
        before = self.text[max(match.start() - 1, 0) : match.start()]
        if before.isascii() and before.isalnum():  # as in P(A)
            return False
        position = match.start("letter")
        if match["label"] or match["closing"] == ")" or self._reply.is_bold(position):
            return True
        own_text = self._text_after(match.end())
        return own_text is not None and own_text.letter == match["letter"]

    def _letter_at(self, start: int) -> Mention | None:
        text = self.text
        match = _LETTER.match(text, start)
        if match is None:
            return None
        letter = match["letter"].upper()
        echo = self._text_after(match.end())
        own_text = self._patterns.get(letter)
        if echo and own_text and (echo.letter == letter or own_text.match(text, echo.start)):
            return Mention(letter, start, echo.end)
        if self._is_a_word(match):
            return None
        # `B. spleen`, where the spleen is C, names two options.
        if echo and echo.end - echo.start > 1 and text[echo.end : echo.end + 2] in _LINE_ENDS:
            return Mention(None, start, echo.end)
        return Mention(letter if letter in self._texts else None, start, match.end())

    def _is_a_word(self, match: re.Match[str]) -> bool:
        text, letter = self.text, match["letter"]
        if match["label"] or match["closing"] or self._reply.is_set_off(match.start("letter")):
            return False
        if letter in "AI" or letter.islower():
            is_followed = _WORD_FOLLOWS.match(text, match.end())
            return bool(is_followed) and not _SAID_OF_A_LETTER.match(text, match.end())
        return False

    def _text_after(self, position: int) -> Mention | None:
        gap = _GAP.match(self.text, position)
        assert gap
        # The gap may have taken a minus sign or a bracket that belongs to the text.
        starts = range(position, gap.end() + 1)
        return next(filter(None, map(self._text_at, starts)), None)

    def _text_at(self, start: int) -> Mention | None:
        """Take the longest text that fits: `dark red` is not `dark`."""
        text = self.text
        ends = {
            letter: match.end()
            for letter, pattern in self._patterns.items()
            if (match := pattern.match(text, start))
        }
        if not ends:
            return None
        end = max(ends.values())
        fitting = [letter for letter in ends if ends[letter] == end]
        if len(fitting) > 1:  # such as the genotypes Aa and AA
            fitting = [letter for letter in fitting if self._texts[letter] == text[start:end]]
        return Mention(fitting[0] if len(fitting) == 1 else None, start, end, by_text=True)

    def _number_at(self, start: int) -> Mention | None:
        """Read `20` as the option `20 m`."""
        number = _BARE_NUMBER.match(self.text, start)
        if number is None:
            return None
        fitting = [
            letter
            for letter, text in self._texts.items()
            if (option := _NUMBER_AND_UNIT.fullmatch(text)) and float(option[1]) == float(number[1])
        ]
        return Mention(fitting[0], start, number.end(), True) if len(fitting) == 1 else None


def _squeeze(text: str) -> str:
    return "".join(text.lower().split())
