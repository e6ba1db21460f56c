"""Text without its Markdown, LaTeX and typography."""

import re

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_TYPOGRAPHY = str.maketrans("−–‘’“”【】「」\u00a0\u2009\u202f\u3000\t\r", '--\'\'""[]""      ')

_MARKUP = re.compile(
    r"""
    \\(?:text(?:bf|it|rm|sf|tt)?|math(?:bf|rm|it|sf)|boldsymbol|bf|underline|displaystyle
        |left|right|q?quad)(?![a-z])
    | \\[()\[\],;:!] | \\(?=[ %$&{}])
    | ```[a-z]*+(?=\n) | [`$}\u200b\ufeff] | (?<!\\boxed)(?<!\\fbox)\{
    | \*\*++ | (?<![\w)])\*++ | \*(?![\w(]) | (?<!\w)_++ | _(?!\w) | __(?!\w)
    | </?(?:b|i|u|p|em|strong)>
    | (?<=\d),(?=\d{3}(?!\d))
    | (?<=[ ])[ ]++ | (?<=\n)\s++
    """,
    re.VERBOSE,
)


def narrow(text: str) -> str:
    """Put ASCII in place of full-width and typographic characters, one for one.

    NFKC would do more than that: it turns 10² into 102.
    """
    return text.translate(_FULL_WIDTH).translate(_TYPOGRAPHY)


class Plain:
    """A reply's bare words, which remember where in the reply they stood."""

    def __init__(self, reply: str) -> None:
        narrowed = narrow(reply)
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
