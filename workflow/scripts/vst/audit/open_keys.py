"""Which keys of other open questions would accept an answer.

The graders cannot do this: they compare one pair at a time, some ask a judge, and the environment
that makes tables lacks their libraries. So this is a plain copy of the built-in graders' rules.
`decoys` uses it only where it gives the grader's own marks.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from itertools import accumulate
from operator import truediv
from typing import NamedTuple

from vst.answers.numerals import NUMBER_WORDS, TOLERANCE, YEAR
from vst.answers.text import fold
from vst.audit.questions import Question

MOST_DECIMALS = 10
YES_OR_NO = "yes or no"

_NUMBER = re.compile(
    r"[€£¥₹]?(?P<top>-?(?:\d{1,15}(?:\.\d{1,12})?|\.\d{1,12}))(?:/(?P<bottom>[1-9]\d{0,9}))?"
    r" ?(?P<percent>%|percent)?(?:°| ?[a-z]{1,3}(?:\^[23])?| [mb]illion| thousand)?"
)
_VERDICTS = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}


class Answer(NamedTuple):
    text: str
    value: Decimal | None = None
    decimals: int | None = None  # as written, if it has a decimal point
    is_percent: bool = False

    @property
    def meaning(self) -> Hashable:
        """Equal for two answers that say the same."""
        return self.text if self.value is None else self.value


class Key(NamedTuple):
    accepted: tuple[Answer, ...]
    precision: int | None

    @classmethod
    def of(cls, question: Question) -> "Key":
        return cls(tuple(dict.fromkeys(map(read_answer, question.answers))), question.precision)

    @property
    def kind(self) -> str:
        first = self.accepted[0]
        if first.value is None:
            return YES_OR_NO if first.text in _VERDICTS else "word"
        return "year" if YEAR.fullmatch(first.text) else "number"


@lru_cache(maxsize=2**16)
def read_answer(written: str) -> Answer:
    text = written.casefold() if written.isascii() and written.isalnum() else fold(written)
    text = str(NUMBER_WORDS.get(text, text))
    if not (number := _NUMBER.fullmatch(text)):
        return Answer(_VERDICTS.get(text, text))
    value = Decimal(number["top"]) / Decimal(number["bottom"] or 1)
    decimals = len(number["top"].partition(".")[2]) or None
    return Answer(text, value, decimals, bool(number["percent"]))


class Pool:
    """The keys of some items, of one kind and grader.

    The different keys are sorted, so that those within a tolerance are one range of places. The
    work for an item then does not grow with the pool.
    """

    def __init__(self, keys: Sequence[Key], grader: str) -> None:
        counts = Counter(keys)
        self.size = len(keys)
        self._keys = sorted(counts, key=lambda key: key.accepted[0].value or 0)
        self._values = [key.accepted[0].value or 0 for key in self._keys]
        self._is_relaxed = grader == "relaxed" and keys[0].kind == "number"
        self._rounds = grader not in ("relaxed", "equal", "exact")
        self._accepting: dict[Answer, list[range]] = {}
        self._places: dict[tuple[Hashable, int | None], list[int]] = defaultdict(list)
        for place, key in enumerate(self._keys):
            for form in self._forms(key):
                self._places[form].append(place)
        self._decimals = {decimals for _, decimals in self._places}
        self.place = {key: place for place, key in enumerate(self._keys)}

        # For each key, the number of items for which it is no decoy, as it accepts their own key.
        steps = [0] * (len(counts) + 1)
        for key, items in counts.items():
            for span in self.alike(key):
                steps[span.start] += items
                steps[span.stop] -= items
        alike = list(accumulate(steps[:-1]))
        self.most_alike = max(alike)
        sizes = [counts[key] for key in self._keys]
        self._items = [0, *accumulate(sizes)]
        others = [max(self.size - items, 1) for items in alike]
        self._weights = [0, *accumulate(map(truediv, sizes, others))]

    def accepting(self, answer: Answer) -> list[range]:
        """Return the places of the keys that accept an answer."""
        if answer not in self._accepting:
            self._accepting[answer] = _joined(self._spans(answer))
        return self._accepting[answer]

    def alike(self, key: Key) -> list[range]:
        """Return the places of the keys that accept this key as an answer."""
        return _joined(span for answer in key.accepted for span in self.accepting(answer))

    def items(self, span: range) -> int:
        """Count the items whose key is at these places."""
        return self._items[span.stop] - self._items[span.start]

    def mean_alike(self, span: range) -> float:
        """Return for how many items a key at these places is no decoy.

        It is the mean that gives these keys together the weight that they have one by one.
        """
        return self.size - self.items(span) / (self._weights[span.stop] - self._weights[span.start])

    def _forms(self, key: Key) -> Iterator[tuple[Hashable, int | None]]:
        for answer in key.accepted:
            decimals = answer.decimals if self._rounds else None
            decimals = decimals if key.precision is None else key.precision
            yield _at(decimals, answer.meaning), decimals

    def _spans(self, answer: Answer) -> Iterator[range]:
        meanings = [answer.meaning]
        # 19% may stand for 0.19, but 500% does not for 5.
        if answer.value is not None and answer.is_percent and answer.value % 100:
            meanings.append(answer.value / 100)
        for meaning in meanings:
            for decimals in self._decimals:
                for place in self._places.get((_at(decimals, meaning), decimals), ()):
                    yield range(place, place + 1)
            if self._is_relaxed and isinstance(meaning, Decimal):
                low, high = sorted([meaning / (1 + TOLERANCE), meaning / (1 - TOLERANCE)])
                yield range(bisect_left(self._values, low), bisect_right(self._values, high))


def _at(decimals: int | None, meaning: Hashable) -> Hashable:
    if decimals is None or abs(decimals) > MOST_DECIMALS or not isinstance(meaning, Decimal):
        return meaning
    return meaning.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)


def _joined(spans: Iterable[range]) -> list[range]:
    joined: list[range] = []
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        if joined and span.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(span.stop, joined[-1].stop))
        else:
            joined.append(span)
    return joined
