"""Whether a phrase gives just the amount of a reference, however either is written."""

import re
from decimal import Decimal

from vst.grading.reading.numbers import Number, as_number, only_number
from vst.grading.reading.phrase import fold

# These change an amount, and are not read with its number.
_ALTERS = re.compile(r"\d(?:[MBT]\b|\+(?! ?\d)| ?[¼-¾⅐-⅞]|1⁄)|(?i:\b(?:up to|dozen|and a half)\b)")
_CURRENCIES = set("$€£¥₹")


def same_amount(phrase: str, accepted: str, question: str) -> bool:
    wanted = as_number(fold(accepted))
    given = wanted and only_number(phrase, question, wanted.is_year)
    if not (wanted and given) or _ALTERS.search(phrase):
        return False
    signs = [_CURRENCIES.intersection(text) for text in (phrase, accepted)]
    if all(signs) and signs[0] != signs[1]:
        return False
    if given.is_percent and wanted.is_percent:
        return given.value == wanted.value
    return bool(_amounts(given) & _amounts(wanted))


def _amounts(number: Number) -> set[Decimal]:
    """A spreadsheet saves 19% as 0.19, and a reply may drop the sign."""
    return number.meanings if number.is_percent else {number.value.scaleb(number.scale)}
