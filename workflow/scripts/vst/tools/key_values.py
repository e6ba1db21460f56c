"""Key-value extraction: each label of a form or receipt with its value, then the other text."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from vst.tools.blocks import is_under
from vst.tools.finding import Arguments, Finding
from vst.tools.layout import OPTION, Layout, is_number
from vst.tools.lines import height, middle, spell
from vst.tools.page import Page, Word

# Not the colon of a time, a ratio or an address.
COLON = re.compile(r"(?<!\d):(?!//)|:(?![\d/])|：")
LONGEST_KEY = 45


@dataclass(frozen=True)
class Pair:
    key: str
    value: str
    phrases: tuple[Word, ...]
    is_marked: bool = True  # by a colon or a box, and not by its place alone


def run(page: Page, arguments: Arguments) -> Finding:
    layout = page.derived(Layout)
    pairs = page.derived(find_pairs)
    lines = [f"{pair.key}: {pair.value}" for pair in pairs]
    used = [phrase for pair in pairs for phrase in pair.phrases]
    return layout.finding(layout.with_the_rest(lines, used), *([] if pairs else ["no_pairs"]))


def find_pairs(page: Page) -> list[Pair]:
    """The surest signs claim their phrases first: a colon, then a box, then a place on a line."""
    form = _Form(page.derived(Layout))
    for claim in (
        form.claim_beside_colons,
        form.claim_under_colons,
        form.claim_stacks,
        form.claim_rows,
    ):
        claim()
    order = {phrase: n for n, phrase in enumerate(form.layout.phrases)}
    return sorted(form.pairs, key=lambda pair: order[pair.phrases[0]])


def _is_label(text: str) -> bool:
    if OPTION.match(text):
        return False
    return len(text) <= LONGEST_KEY and sum(map(str.isalpha, text)) >= max(2, len(text) / 3)


def _split(text: str) -> tuple[str, str] | None:
    """Part a phrase at its first colon, if a label stands before that."""
    key, *rest = COLON.split(text, maxsplit=1)
    return (key.strip(), rest[0].strip()) if rest and _is_label(key) else None


class _Form:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.pairs: list[Pair] = []
        self.keys = {phrase: parts for phrase in layout.phrases if (parts := _split(phrase.text))}
        self.free = set(layout.phrases) - set(self.keys)
        self.right = {left: right for line in layout.lines for left, right in pairwise(line)}
        self.left = {right: left for left, right in self.right.items()}

    def claim_beside_colons(self) -> None:
        for phrase, (key, value) in self.keys.items():
            if value:
                self._add(Pair(key, value, (phrase,)))
            elif beside := self._beside(phrase):
                self._add(Pair(key, beside.text, (phrase, beside)))
        self.pairs = [self._with_wraps(self._with_whole_key(pair)) for pair in self.pairs]

    def claim_under_colons(self) -> None:
        answered = {phrase for pair in self.pairs for phrase in pair.phrases}
        for phrase, (key, _) in self.keys.items():
            under = self._under(phrase, 2.6)
            # With more on its line, what is under a label is the first row of a list.
            if phrase not in answered and under and not self._starts_row(under):
                self._add(self._with_wraps(Pair(key, under.text, (phrase, under))))

    def claim_stacks(self) -> None:
        """Take a label and the one line under it, where rulings close the two in."""
        for phrase in self.layout.phrases:
            under = (
                self._under(phrase, 2.6) if phrase in self.free and _is_label(phrase.text) else None
            )
            if under and self._boxed(phrase, under) and not self._under(under, 1.9):
                self._add(Pair(phrase.text, under.text, (phrase, under)))

    def claim_rows(self) -> None:
        """Take lines that are labels and values in turn. Longer ones are rows of a table."""
        margins = [key.box[0] for key in self.keys]
        for line in self.layout.lines:
            free = [phrase for phrase in line if phrase in self.free]
            couples = list(zip(free[::2], free[1::2], strict=False))
            fits = all(
                _is_label(key.text) and self.right.get(key) == value for key, value in couples
            )
            numbered = all(re.search(r"\d", value.text) for _, value in couples)
            # On a form that has colons, a label without one at least stands in line with them.
            if free and len(margins) > 2:
                fits &= min(abs(free[0].box[0] - x) for x in margins) < self.layout.height
            if fits and (len(free) == 2 or (len(free) == 4 and numbered)):
                for key, value in couples:
                    self._add(Pair(key.text, value.text, (key, value), is_marked=False))

    def _add(self, pair: Pair) -> None:
        self.pairs.append(pair)
        self.free -= set(pair.phrases)

    def _beside(self, key: Word) -> Word | None:
        """Find the value to the right. Typed onto a printed form, it can sit off the line."""
        near = [
            other
            for other in self.layout.phrases
            if other.box[0] >= key.box[2]
            and abs(middle(other) - middle(key)) < 0.9 * max(height(other), height(key))
            and self.left.get(other) not in self.keys
        ]
        near += [self.right[key]] if key in self.right else []
        first = min(near, key=lambda other: other.box[0], default=None)
        return first if first in self.free else None

    def _with_whole_key(self, pair: Pair) -> Pair:
        """Add the first line of a label that wraps, if it stands alone and closer than a field."""
        key = pair.phrases[0]
        for above in self.layout.phrases:
            alone = above in self.free and above not in self.left and above not in self.right
            aligned = abs(above.box[0] - key.box[0]) < height(key) / 2
            if (
                alone
                and aligned
                and is_under(key, above, 1.55)
                and _is_label(above.text + pair.key)
            ):
                if any(is_under(above, other, 1.9) for other in self.layout.phrases):
                    break
                self.free.remove(above)
                return replace(pair, key=f"{above.text} {pair.key}", phrases=(above, *pair.phrases))
        return pair

    def _under(self, phrase: Word, spacing: float) -> Word | None:
        below = [other for other in self.free if is_under(other, phrase, spacing)]
        return min(below, key=lambda other: (middle(other), other.box[0]), default=None)

    def _starts_row(self, phrase: Word) -> bool:
        beside = self.right.get(phrase)
        return beside in self.free and not any(is_under(beside, other, 2.6) for other in self.keys)

    def _with_wraps(self, pair: Pair) -> Pair:
        """Add the further lines of a value, which start where it does and have no label."""
        last = pair.phrases[-1]
        while (under := self._under(last, 1.8)) and not is_number(pair.value):
            inline = last in self.keys
            aligned = abs(under.box[0] - last.box[0]) < height(last)
            runs_on = under.text[0].islower() if inline else aligned
            if not runs_on or under in self.left or self._starts_row(under):
                break
            value = spell([replace(last, text=pair.value), under])
            pair, last = replace(pair, value=value, phrases=(*pair.phrases, under)), under
            self.free.remove(under)
        return pair

    def _boxed(self, upper: Word, lower: Word) -> bool:
        left, top, right, bottom = upper.box
        # The search stops short of other print, whose edge would pass for a ruling.
        reach, margin = 3 * self.layout.height, 1 + self.layout.height / 10
        others = [p.box for p in self.layout.phrases if p.box[0] < right and left < p.box[2]]
        ceiling = max([top - reach, *(box[3] + margin for box in others if box[3] <= top)])
        base = lower.box[3]
        floor = min([base + reach, *(box[1] - margin for box in others if box[1] >= base)])
        return (
            self.layout.ruled_across(left, ceiling, right, top)
            and self.layout.ruled_across(left, base, right, floor)
            and self.layout.ruled_down(max(0, round(left - reach)), top, left - 1, base)
            and not self.layout.ruled_across(left, bottom + margin, right, lower.box[1] - margin)
        )
