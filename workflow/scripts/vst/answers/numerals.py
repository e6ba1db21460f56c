"""What the graders and the audit's decoys must agree on about numbers.

The environment that makes tables lacks the graders' libraries, so this module imports none.
"""

import re
from decimal import Decimal

TOLERANCE = Decimal("0.05")  # of the grader `relaxed`
YEAR = re.compile(r"(?:1[89]|20)\d\d")

_BELOW_TWENTY = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred")
NUMBER_WORDS = dict(zip((*_BELOW_TWENTY, *_TENS), (*range(20), *range(20, 101, 10)), strict=True))
