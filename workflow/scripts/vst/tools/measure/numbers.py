"""Parse and format numbers as charts print them."""

import math
import re
from dataclasses import dataclass

NUMBER = re.compile(
    r"""
    (?P<sign>[-−–—~]\s?)? (?P<currency>[$€£¥]\s?)? (?P<late_sign>[-−–])? \+?
    (?P<digits> [1-9]\d{0,2} (?:[ ,]\d{3})+ (?:\.\d+)? | \d+ (?:[.,]\d+)? | \.\d+ )
    (?P<unit> \s?[%€°] (?: \D* | \s?\(.* ) | \s?[^\W\d_] \D* | \s\(.* )?
    """,
    re.VERBOSE,
)
YEAR = re.compile(r"(19|20)\d\d")
MULTIPLES = {
    "k": 1e3, "K": 1e3, "thousand": 1e3,
    "M": 1e6, "mn": 1e6, "million": 1e6,
    "B": 1e9, "bn": 1e9, "billion": 1e9,
    "trillion": 1e12,
}  # fmt: skip


@dataclass(frozen=True)
class Number:
    text: str
    value: float  # with any multiple, such as "k", applied
    precision: float  # what the last printed digit is worth
    currency: str
    unit: str  # what follows the number and its multiple
    multiple: str = ""  # a key of `MULTIPLES`


def parse_number(text: str) -> Number | None:
    """Read a label that is one number, with or without a unit."""
    text = re.sub(r"(?<=\d) ?\. ?(?=\d)", ".", text.strip(" |_'‘’\"“”:;").rstrip(" .,-—"))
    if re.fullmatch(r"[$€£¥]?[Oo]%?", text):
        text = re.sub("[Oo]", "0", text)
    text = re.sub(r"(?<=\d)i(?=%?$)", "1", text)
    match = NUMBER.fullmatch(text)
    if not match or re.match(r"0\d", match["digits"]) or len(match["digits"]) > 24:
        return None
    digits = match["digits"]
    if re.match(r"[1-9]\d{0,2}([ ,]\d{3})+(\.|$)", digits):
        digits = re.sub("[ ,]", "", digits)
    digits = digits.replace(",", ".")
    unit = match["unit"] or ""
    first, _, rest = unit.strip().partition(" ")
    multiple = MULTIPLES.get(first, 1)
    if first in MULTIPLES:
        unit = f" {rest}".rstrip()
    sign = -1 if match["sign"] or match["late_sign"] else 1
    return Number(
        text=re.sub(r"^[−–—~]\s?", "-", text),
        value=sign * float(digits) * multiple,
        precision=10 ** -len(digits.partition(".")[2]) * multiple,
        currency=(match["currency"] or "").strip(),
        unit=unit,
        multiple=first if first in MULTIPLES else "",
    )


def with_point_restored(text: str) -> list[Number]:
    """Return the numbers that `text` could be if OCR lost or mistook its decimal point."""
    match = re.fullmatch(r"(\D*)(\d[\d ,:]*\d)(\D.*)?", text.strip())
    if not match or re.match(r"\.\d", match[3] or "") or YEAR.fullmatch(text):
        return []
    digits = re.sub(r"\D", "", match[2])
    texts = [
        f"{match[1]}{digits[:place]}.{digits[place:]}{match[3] or ''}"
        for place in range(1, len(digits))
    ]
    return [number for number in map(parse_number, texts) if number]


def rounded(value: float, resolution: float) -> str:
    """Format a measured value with no more digits than its resolution justifies."""
    decimals = -math.floor(math.log10(resolution) + 0.3)
    # Adding zero turns -0.0 into 0.0.
    return f"{round(value, decimals) + 0.0:.{max(0, decimals)}f}"
