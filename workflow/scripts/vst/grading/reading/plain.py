"""Text without its Markdown, LaTeX and typography."""

import re
from bisect import bisect_left

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ASCII_FOR = {
    "-": "−–—",
    "'": "‘’",
    '"': "“”「」",
    "[": "【",
    "]": "】",
    " ": "\u00a0\u2009\u202f\u3000\t\r",
}
_TYPOGRAPHY = {ord(mark): plain for plain, marks in _ASCII_FOR.items() for mark in marks}

_MARKUP = re.compile(
    r"""
    \\(?:text(?:bf|it|rm|sf|tt)?|math(?:bf|rm|it|sf)|boldsymbol|bf|underline|displaystyle
        |left|right|q?quad)(?![a-z])
    | \\[()\[\],;:!] | \\(?=[ %$&{}])
    | ```[a-z]*+(?=\n) | [`$}\u200b\ufeff] | (?<!\\boxed)(?<!\\fbox)\{
    | \*\*++ | (?<![\w)])\*++ | \*(?![\w(]) | (?<!\w)_++ | _(?!\w) | __(?!\w)
    | </?(?:b|i|u|p|em|strong)>
    | (?<=\d)(?<!\d{4}),(?=\d{3}(?!\d))
    | (?<=[ ])[ ]++ | (?<=\n)\s++
    """,
    re.VERBOSE,
)
_FRACTION = re.compile(r"\\[dt]?frac\{(-?[\w.]++)\}\{([\w.]++)\}")


def _slashed(fraction: re.Match[str]) -> str:
    return f"{fraction[1]}/{fraction[2]}".rjust(len(fraction[0]), "}")


def narrow(text: str) -> str:
    """Put ASCII in place of full-width and typographic characters, one for one.

    NFKC would do more than that: it turns 10² into 102.
    """
    return text.translate(_FULL_WIDTH).translate(_TYPOGRAPHY)


def whole_words(text: str, flags: int = 0) -> re.Pattern[str]:
    """Match a text however it is spaced, but never as a part of a longer word or number."""
    body = r"[ ]{0,3}".join(map(re.escape, re.findall(r"[A-Za-z]+|[\d.]+|\S", text)))
    before = after = ""
    if text[0].isdigit():
        before = r"(?<![A-Za-z0-9.\-/^])"
    elif text[0].isascii():
        before = "(?<![A-Za-z0-9À-ɏ])"
    if text[-1].isdigit():
        zeros = "0*+" if re.search(r"\.\d+$", text) else r"(?:\.0++)?"
        after = rf"{zeros}(?![0-9²³]|[.,/^:]\d|[ ]?[-+*×=][ ]?\d)"
    elif text[-1].isalpha() and text[-1].isascii():
        after = "(?![A-Za-z0-9À-ɏ]|'t)"
    return re.compile(before + body + after, flags)


class Plain:
    """A reply's bare words, which remember where in the reply they stood."""

    def __init__(self, reply: str) -> None:
        # `\frac{1}{2}` becomes `1/2`, padded with markup so that no position moves.
        narrowed = _FRACTION.sub(_slashed, narrow(reply))
        self._reply = reply
        self._origins: list[int] = []
        kept_from = 0
        for markup in _MARKUP.finditer(narrowed):
            self._origins.extend(range(kept_from, markup.start()))
            kept_from = markup.end()
        self._origins.extend(range(kept_from, len(reply)))
        self.text = "".join(narrowed[origin] for origin in self._origins)

    def quote(self, start: int, end: int) -> str:
        """Give the reply's own words for `text[start:end]`."""
        origins = self._origins[start:end]
        return self._reply[origins[0] : origins[-1] + 1].strip() if origins else ""

    def is_set_off(self, position: int) -> bool:
        """Say whether markup closes right after this character, as in `**A** because`."""
        return self._reply.startswith(("*", "}", "$", "`", "\\)"), self._origins[position] + 1)

    def is_bold(self, position: int) -> bool:
        """Say whether this character alone is in bold."""
        origin = self._origins[position]
        return self._reply.endswith("**", 0, origin) and self._reply.startswith("**", origin + 1)

    def closing_brace(self, position: int, reach: int) -> int:
        """Give where the group ends that opens at this position, or else `reach` further on."""
        opening = self._origins[position]
        depth = 0
        for origin in range(opening, min(opening + reach, len(self._reply))):
            depth += {"{": 1, "}": -1}.get(self._reply[origin], 0)
            if depth == 0:
                return bisect_left(self._origins, origin)
        return position + reach
