"""The numbers that a sentence mentions, and the formulas that stand in a number's place.

A number may be written in digits, as a fraction, or in English or Chinese words.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from string import ascii_lowercase

from text_to_num import text2num

from vst.answers.mentions import LEADS_TO, REACH, Found, Mention, Weight, choose
from vst.answers.numerals import NUMBER_WORDS, YEAR
from vst.answers.phrases import phrases
from vst.answers.sentences import Sentence
from vst.answers.text import content_words, plain

_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_SCALES = {
    **{"thousand": 3, "k": 3, "million": 6, "m": 6, "billion": 9, "bn": 9, "b": 9, "trillion": 12},
    **{"千": 3, "万": 4, "百万": 6, "千万": 7, "亿": 8, "万亿": 12},
}
_DIGITS = r"(?:\d{1,40}+(?:\.\d{1,40}+)?+|\.\d{1,40}+)"
_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_ENGLISH = rf"{_WORD}(?:(?:[- ]|(?<=hundred)~and~|~(?:thousand|million)~(?:and~)?){_WORD}){{0,9}}"
_CHINESE = r"""(?:[零〇一二两三四五六七八九十]|\d{1,9}[千万亿](?=\d))
    (?:[\d零〇一二两三四五六七八九十百万亿点]|千(?![克米瓦])){0,20}(?<!点)"""
NUMBER = phrases(
    rf"""
    [€£¥₹]? (?P<minus>-~?|minus~|negative~|[负負]的?~?|零下)? [€£¥₹]? (?P<of_hundred>百分之)?
    (?:(?P<whole>\d{{1,40}}+|{_ENGLISH}|{_CHINESE})
        (?:~?(?=\\frac)|[ -](?=\d\d?/\d)|又|~and~(?=\d+/|\\frac|\w+[- ](?:{"|".join(_PARTS)}))))?
    (?: \\frac\{{(?P<top>-?{_DIGITS})\}}\{{(?P<bottom>-?{_DIGITS})\}}
      | (?P<top2>{_DIGITS})~?/~?(?P<bottom2>{_DIGITS})
      | (?P<bottom3>\d{{1,9}}|{_CHINESE})分之(?P<top3>\d{{1,9}}|{_CHINESE})
      | (?:(?P<top4>a|{_ENGLISH})[- ]|(?=half(?:~an?~|\.?$)))(?P<bottom4>{"|".join(_PARTS)})s?\b
      | (?P<top5>{_CHINESE}|{_ENGLISH}|\d{{1,3}}(?:~\d{{3}}\b)+|{_DIGITS}(?:e[+-]?\d{{1,3}}(?!\d))?)
        (?:~?[×x*·]~?10\^\(?(?P<power>-?\d{{1,3}})\)?)? )
    (?: ~?(?P<percent>%|percent\b|per~cent\b) | (?P<dozen>~dozen)
      | (?P<scale>~?(?:thousand|[mb]illion|trillion|bn|(?-i:k))\b|(?-i:[MB])\b
            |~?(?:[百千]?万亿?|亿|千(?![克米瓦]))) )?
    """
)


@dataclass(frozen=True)
class Number:
    """`value` is as written: 62 for `62%`, and 3 for `3 million`. A formula has none."""

    amount: Decimal | str  # what makes two numbers equal: 0.62, 3000000, or the formula
    value: Decimal | None = field(compare=False)
    text: str = field(compare=False)
    is_percent: bool = field(default=False, compare=False)
    scale: int = field(default=0, compare=False)  # the power of ten of a word such as `million`
    following: str = field(default="", compare=False)  # the next word, which may be a unit
    unrounded: "Number | None" = field(default=None, compare=False)  # the 1/3 of `1/3 ≈ 0.33`

    @property
    def is_year(self) -> bool:
        return bool(YEAR.fullmatch(self.text))

    def __str__(self) -> str:
        return self.text


def number_of(match: re.Match[str]) -> Number | None:
    """Return None for a division by zero, and for words that make no number, as `two three`."""
    fields = {name.rstrip("2345"): text.lower() for name, text in match.groupdict().items() if text}
    try:
        share = _value(fields.get("top", "1")) / _value(fields.get("bottom", "1"))
        value = (_value(fields.get("whole", "0")) + share).scaleb(int(fields.get("power", 0)))
    except (ArithmeticError, ValueError):
        return None
    value *= (-1 if "minus" in fields else 1) * (12 if "dozen" in fields else 1)
    is_percent = "percent" in fields or "of_hundred" in fields
    scale = _SCALES.get(fields.get("scale", "").strip(), 0)
    return Number(value.scaleb(scale - 2 * is_percent), value, match[0], is_percent, scale)


def _value(written: str) -> Decimal:
    if not written.isascii():
        from cn2an import cn2an  # it takes 0.3 s to import

        return Decimal(str(cn2an(written, "smart")))
    if written[0].isalpha():
        return Decimal(1 if written == "a" else _PARTS.get(written) or text2num(written, "en"))
    return Decimal(written.replace(" ", ""))


# Of the words, only a single letter and those of `NUMBER` can start a number or a formula.
_START = re.compile(
    r"(?<![A-Za-z\d.^_])(?<![A-Za-z]-)(?:[€£¥₹\d.π√\\(]|(?<![%)°])(?<![\d%)°] )-"
    r"|[A-Za-z](?![A-Za-z])"
    r"|(?=(?i:zer|one|tw[eo]|thr|thir|fou|fi[fv]|six|sev|eig|nin|ten|ele|fort|hun|minus|neg|half)).)"
    r"|[一-鿿]"
)
_TERM = r"\d*\.?\d++|[π√]|\\(?:frac|sin|cos|tan|log|ln)|(?<![A-Za-z])[a-z]{1,2}(?![A-Za-z'])"
_FORMULA = re.compile(
    rf"-?(?:{_TERM}|[(){{}}^_]|°?[ ]?[-+*/×·÷±x][ ]?(?=[-({{]|(?![a-z]{{2}})(?:{_TERM}))"
    r"|[ ](?=[π√}]|\\[fsctl]|[xyz]\b)|(?<=[π√{snɡg])[ ](?=\d)|(?<=\))!|:(?=\d))++"
)
# A letter that touches a number is a variable, except `m`, `g` and those of time where it is asked.
_ASKS_FOR_TIME = phrases(r"\b(?:time|long|hours?|seconds?|days?|lit(?:er|re)s?)\b")
_UNIT = re.compile(r"(?!ab|xy)[a-z]{1,2}(?:\^\d)?(?:/[a-z]{1,2}(?:\^\d)?)?")
_NO_VALUE_AFTER = phrases(
    r"(?:st|nd|rd|th)\b|\.\d|(?<=^\d{4}):|\+(?!~?\d)|~or~(?:more|less|fewer)|[- ]decimal"
    r"|[角边共些样定般直]"
)
_NO_VALUE_BEFORE = phrases(r"\b(?:line|row|column|page|image|figure|table|step|case|type)~$")
_POINTS_BACK = phrases(r"""\b(?:the|these|those|all|by)~$|"$""")
# Elsewhere, `one` is a pronoun.
_ONE_COUNTS = phrases(
    r"""\b(?:only|just|exactly)~_ | ^_(?:\W*$|[,.]|~(?!moment)\w+\W*$|~\w+~(?:is|has|was)~(?!to))
    | (?:\b(?:is|was|be|has|have|see|shows|count|about)|[:=])~_(?!~of)"""
)
_NONE = phrases(r"\bthere~(?:is|are|were)~no\b|^(?:\w+,~)?(?:none\b|no~(?=\w))|^没有")


class Numbers:
    """Finds a number. `wants_year` prefers years to other numbers."""

    texts = ()

    def __init__(self, question: str = "", wants_year: bool = False, unit: str = "") -> None:
        self._question = re.sub(r"\S+ decimal place", "", plain(question)[-1000:])
        self._wants_year = wants_year
        self._is_of_money = "$" in question and "\\" not in question
        letters = re.findall(r"(?<![\w'/])(?<!\d )[a-z](?![\w'.)/])", self._question)
        units = "mghsdl" if _ASKS_FOR_TIME.search(question) else "mg"
        self._variables = ({*ascii_lowercase} - {*units} | {*letters}) - {unit}
        self._asked = list(self.scan(self._question))

    def find(self, sentence: Sentence, announced: bool) -> Found | None:
        # OCR takes a dollar sign for an S, and a model that reads the OCR copies it.
        text = re.sub(r"\bS(?=\d)", "", sentence.text) if self._is_of_money else sentence.text
        values = [self._weighed(n, text) for n in self.scan(text) if self._is_a_value(n, text)]
        values = [one for one in values if one.value.is_year and self._wants_year] or values
        return choose(sentence.saying(text), values, announced) or self._zero(text)

    def scan(self, text: str) -> Iterator[Mention]:
        position, last = 0, None
        while start := _START.search(text, position):
            at, position = start.span()
            if text.startswith("- ", at) and at and not LEADS_TO.search(text[:at][-REACH:]):
                continue  # a dash, as in `Total - 6`
            match = NUMBER.match(text, at)
            formula = self._formula(text, at, match.end() if match else at)
            if number := Number(formula, None, formula) if formula else match and number_of(match):
                position = at + len(number.text)
                is_rounded = text[:at].rstrip().endswith("≈") and "." in number.text
                following = "".join(re.findall(r"^ ?(?!in \w)([^\W\d]+)", text[position:][:20]))
                last = replace(number, following=following, unrounded=last if is_rounded else None)
                yield Mention(last, at, position)

    def _formula(self, text: str, start: int, number_end: int) -> str:
        """Return the formula that starts here, if it is more than the number that does."""
        run = _FORMULA.match(text, start)
        formula = run[0].rstrip("( ") if run else ""
        formula = formula[: len(formula) - max(formula.count(")") - formula.count("("), 0)]
        rest = formula[number_end - start :]
        if number_end == start:  # words and a number in brackets are none
            is_formula = re.search(r"[π√!\\]|[-+*/^] ?\(?\d|\d ?[-+*/^]", rest.replace("(-", "", 1))
            return formula if is_formula and not re.match("[a-z]{2}", formula) else ""
        is_unit = _UNIT.fullmatch(rest) and (rest[1:2].isalpha() or rest[0] not in self._variables)
        return "" if not rest or is_unit or re.fullmatch(r"-[\d.]+|\(.*", rest) else formula

    def _is_a_value(self, one: Mention, text: str) -> bool:
        before, after = one.before(text), text[one.end :]
        if _NO_VALUE_AFTER.match(text, one.end) or (
            _NO_VALUE_BEFORE.search(before) and after.strip(". ")
        ):
            return False
        if one.value.text.lower() == "one" and not _ONE_COUNTS.search(f"{before}_{after}"):
            return False
        if one.value.text[0].isalpha() and _POINTS_BACK.search(before):
            return False
        # The `4` of `the 4 bars` is the question's, unless the question offers it as a choice.
        return not any(
            one.value == asked.value
            and _context(one, text) == _context(asked, self._question) != ""
            and " or " not in self._question[max(asked.start - 8, 0) : asked.end + 12]
            for asked in self._asked
        )

    def _weighed(self, one: Mention, text: str) -> Mention:
        written, before = one.value.text, one.before(text)
        if (
            re.fullmatch("[一二两三四五六七八九十]", written)
            and before
            and not LEADS_TO.search(before)
        ):
            return one._replace(weight=Weight.BY_CHANCE)  # a part of many Chinese words
        is_date = one.value.is_year and re.search(r"(?i)\b(?:in|for|of|year|by|since) $", before)
        is_asked = any(one.value == asked.value for asked in self._asked)
        is_faint = is_date or is_asked or written[0].isalpha()
        return one._replace(weight=Weight.FAINT) if is_faint else one

    def _zero(self, text: str) -> Found | None:
        """`There are no red bars` answers `How many red bars are there?`."""
        none = _NONE.search(text)
        if not none or not re.search(r"(?i)\bhow many\b|多少|几", self._question):
            return None
        words = content_words(text[none.end() :])
        is_asked = 3 * len(words & content_words(self._question)) >= 2 * len(words)
        return Found(Number(Decimal(0), Decimal(0), "0"), "mention") if is_asked else None


def _context(number: Mention, text: str) -> str:
    """Return the word before a number, with its subject if it is `is` or `=`."""
    words = re.search(r"(?i)\w+,? ?(?:is|are|=|has|of|and)? ?$", text[: number.start][-30:])
    return re.sub(r"(?<=\w\w)e?s $| ", "", words[0].lower()) if words else ""
