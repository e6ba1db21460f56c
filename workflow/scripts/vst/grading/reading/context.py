"""What the words around a mention of an option say of it."""

import re

from vst.grading.reading.options import Mention

# How far around a mention its context is read. The bound keeps the work linear.
REACH = 160

_PADDING = re.compile(r"(?:[\s:\"'#>•]|-[ ]|\[(?=[\[\"'])|\\boxed\{|<answer>){0,20}")
_ENDS_LINE = re.compile(r"[ .!。\"')\]]{0,6}(?:\n|$)")
_ENDS_CLAUSE = re.compile(r"[ \"')\]]{0,4}(?:[.,;:!。\n<(-]|$|because|since|as |rather |over )")
_IS_RIGHT = re.compile(
    r"[ ]{0,2}(?:(?:is|seems|would be|must be) (?:to be )?(?:the |my )?(?:only |most )?"
    r"(?:correct|right\b(?![ -](?!answer|one|choice|option)\w)|answer|best|better|closest)"
    r"|(?:fits|matches) (?:best|better)|best (?:fits|matches|describes)"
    r"|[-:(]{1,2}[ ]?correct\b|✓|✔|✅"
    r"|项?是?正确)",
    re.IGNORECASE,
)
_IS_WRONG = re.compile(
    r"[ .:,(\"\-]{0,4}(?:\?|(?:is|are|was|seems|looks|would be) (?:\w+ly |also |much |far )?"
    r"(?:not|too|wrong|incorrect|false|unlikely|less likely|ruled|excluded|tempting)\b"
    r"|(?:isn't|doesn't|does not|cannot be\b(?! det)|can't be|can be (?:ruled|excluded|elimin))"
    r"|(?:incorrect|wrong)\b|✗|❌|项?(?:错误|不正确|不对|不符))",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\b(?:not|no|never|neither|nor|nothing|than|unlike|except|without|instead of|if|whether"
    r"|rul\w+ out|eliminat\w+|exclud\w+|either|maybe|perhaps|possibly|might|may|could|cannot"
    r"|next to|beside|behind|near)\b|n't|不是|不选|排除|并非",
    re.IGNORECASE | re.ASCII,
)
_SMALL_WORD = re.compile(r"yes|no|none|one|all|both|true|false|right", re.IGNORECASE)
_INTRODUCTION = re.compile(
    r"(?:^|[^A-Za-z ]|\b(?:an?|the|its|is|are|was|were|be|as|of|to|in|on|at|by|for|with|like|but"
    r"|and|or|has|have|\w+ly|about|says?|see|shows?|depicts?|represents?|indicates?|suggests?)"
    r")[ ]*$",
    re.IGNORECASE,
)
_ARTICLE_AND_ADJECTIVE = re.compile(r"\b(?:an?|the) \w+ $", re.IGNORECASE)
_STEP_NUMBER = re.compile(r"^\d++[.)] ", re.MULTILINE)
_CLAUSE_BREAK = re.compile(r"[.!?;]\s|[\n。]|,[ ]?so\b|\bbut\b|[而,]是")


def after_padding(text: str, position: int) -> int:
    padding = _PADDING.match(text, position)
    return padding.end() if padding else position


def ends_line(text: str, mention: Mention) -> bool:
    return bool(_ENDS_LINE.match(text, mention.end))


def ends_clause(text: str, mention: Mention) -> bool:
    return bool(_ENDS_CLAUSE.match(text, mention.end))


def is_in_passing(text: str, mention: Mention) -> bool:
    """A word that is an option's text by chance, as in `no door` or `the clues lead on`."""
    words = text[mention.start : mention.end]
    if not mention.by_text or not (words.isascii() and words.isalpha()):
        return False
    if _SMALL_WORD.fullmatch(words) and not ends_clause(text, mention):
        return True
    before = text[max(mention.start - 30, 0) : mention.start]
    is_described = _ARTICLE_AND_ADJECTIVE.search(before) and ends_clause(text, mention)
    return not (is_described or _INTRODUCTION.search(before))


def numbers_a_step(text: str, mention: Mention) -> bool:
    """`1. Count the rows`."""
    return bool(_STEP_NUMBER.match(text, mention.start))


def is_endorsed(text: str, mention: Mention) -> bool:
    """`B is correct`."""
    return bool(_IS_RIGHT.match(text, mention.end)) and not is_doubted(text, mention)


def is_rejected(text: str, mention: Mention) -> bool:
    """`B is too large`."""
    return bool(_IS_WRONG.match(text, mention.end))


def is_doubted(text: str, mention: Mention) -> bool:
    """`It is not B`, `If it were B`."""
    before = text[max(mention.start - REACH, 0) : mention.start]
    return bool(_DOUBT.search(_CLAUSE_BREAK.split(before)[-1]))
