"""Read the one number that a phrase gives."""

import re
from decimal import Decimal
from typing import NamedTuple

_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SPELLED = {
    **{word: value for value, word in enumerate(_WORDS)},
    **{word: 10 * ten for ten, word in enumerate(_TENS, start=2)},
    **{
        f"{word}{joint}{_WORDS[unit]}": 10 * ten + unit
        for ten, word in enumerate(_TENS, start=2)
        for unit in range(1, 10)
        for joint in "- "
    },
}

_SCALES = {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9, "bn": 9, "trillion": 12}

_DIGITS = r"(?:\d{1,40}+(?:\.\d{1,40}+)?+|\.\d{1,40}+)"
_NUMBER = re.compile(
    rf"""(?<![A-Za-z\d.^_\\√])(?<![A-Za-z^]-)
    (?: (?P<minus>(?<![\d%)])-[€£¥]?|minus[ ]|negative[ ])?
        (?P<digits>{_DIGITS}(?:e[+-]?\d{{1,3}}(?!\d))?)(?!\d|\.\d|st\b|nd\b|rd\b|th\b)
        (?:/(?P<divisor>{_DIGITS}))?
        (?:[ ]?(?:\\times|[×x*])[ ]?10\^(?P<power>-?\d{{1,3}}))?+
        (?![ ]?(?:\\?(?:sqrt|pi\b)|[√π²³]|\^[-(]?\d))
      | (?<!the[ ])(?<!this[ ])(?<!that[ ])(?<!which[ ])(?<!no[ ])
        (?P<word>{"|".join(sorted(_SPELLED, key=len, reverse=True))})\b
        (?!-|[ ](?:of|half|thirds?|quarters?|fifths?|tenths?)\b) )
    (?:[ ]?(?P<percent>%|percent\b|per[ ]cent\b)|[ ]?(?P<scale>{"|".join(_SCALES)})\b)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_ASIDE = re.compile(r"\([^()]*+\)")
_REASON = re.compile(r"\b(?:because|since|which|compared|whereas|out of)\b|, (?:as|not) ", re.I)
_EQUALS = re.compile(r"=|≈|\\approx")
_COPULA = re.compile(r"\b(?:is|are|was|were|be|equals|has|had|have)\b", re.IGNORECASE)
_HEDGE = re.compile(r"\b(?:or|not|either)\b|n't", re.IGNORECASE)
# A bound, or the number of a part of the page, is no value.
_NO_VALUE = re.compile(
    r"(?:\b(?:than|at least|at most|under|over|below|above) |[<>≤≥][ ]?)-?\d++(?:\.\d++)?"
    r"|\b(?:line|row|column|page|image|figure|step) \d++(?!$)",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r"\(or\b")
_DATED = re.compile(r"\b(?:in|for|of|during|year|by)[ ](?:1[89]|20)\d\d\b", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"^(-?\d++),(\d\d?[ ]?%?)$")
_AFFIX = re.compile(r"[ €£¥~≈+°.]*")


class Number(NamedTuple):
    value: Decimal
    text: str
    is_percent: bool = False
    scale: int = 0  # the power of ten that a word such as `million` stands for

    @property
    def meanings(self) -> set[Decimal]:
        """A label may give 62% as 62 or 0.62, and 3 million as 3 or 3000000."""
        if self.scale == _SCALES["hundred"]:  # no axis is labelled in hundreds
            return {self.value * 100}
        return {self.value, self.value.scaleb(-2 if self.is_percent else self.scale)}

    @property
    def is_year(self) -> bool:
        return bool(re.fullmatch(r"(?:1[89]|20)\d\d", self.text))


def numbers_in(phrase: str) -> list[Number]:
    return [number for match in _NUMBER.finditer(phrase) if (number := _number(match))]


def as_number(text: str) -> Number | None:
    """Read a text that is a number in digits and no more. `2005/06`, `65+` and `007` are names."""
    text = _DECIMAL_COMMA.sub(r"\1.\2", text)
    match = _NUMBER.search(text)
    if match is None or match["word"] or re.search(r"(?<![\d.])0\d|\d{4}/|\d\+", text):
        return None
    rest = text[: match.start()] + text[match.end() :]
    return _number(match) if _AFFIX.fullmatch(rest) else None


def only_number(phrase: str, question: str = "", wants_year: bool = False) -> Number | None:
    """Give the number that a phrase offers as its answer, or None if it offers none or several."""
    if _ALTERNATIVE.search(phrase):
        return None
    phrase = _NO_VALUE.sub("", phrase)
    phrase = _cut_to(_ASIDE.sub("", phrase), phrase)
    phrase = _cut_to(_REASON.split(phrase)[0], phrase)
    if _HEDGE.search(phrase):
        return None
    asked = {number.value for number in numbers_in(question)}
    copulas = _COPULA.split(phrase)
    equations = _EQUALS.split(phrase)
    is_one_sum = not re.search(r"\band\b|[,;]\s", "=".join(equations[1:]))
    # From the whole phrase to ever narrower parts of it, until one number is left.
    candidates = [
        numbers_in(phrase),
        [number for number in numbers_in(phrase) if wants_year and number.is_year],
        numbers_in(equations[-1]) if is_one_sum else [],
        numbers_in(_DATED.sub("", phrase)),
        numbers_in(copulas[1]) if len(copulas) == 2 else [],
        [number for number in numbers_in(phrase) if number.value not in asked and len(copulas) > 1],
    ]
    for numbers in candidates:
        if len({number.value for number in numbers}) == 1:
            return numbers[-1]
    return None


def _cut_to(part: str, phrase: str) -> str:
    return part if numbers_in(part) else phrase


def _number(match: re.Match[str]) -> Number | None:
    value = Decimal(_SPELLED[match["word"].lower()] if match["word"] else match["digits"])
    divisor = Decimal(match["divisor"] or 1)
    if not divisor:
        return None
    value = value.scaleb(int(match["power"] or 0)) / divisor
    return Number(
        value=-value if match["minus"] else value,
        text=match[0],
        is_percent=bool(match["percent"]),
        scale=_SCALES[match["scale"].lower()] if match["scale"] else 0,
    )
