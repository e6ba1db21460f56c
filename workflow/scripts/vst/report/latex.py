"""A topic's tables as booktabs floats, to \\input in a paper of one column or two."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from textwrap import wrap

import pandas as pd

from vst.report.display import Display
from vst.results.outcome import Outcome
from vst.results.topics import Topic, all_topics

Row = list[str]

# In characters and lines of \footnotesize: what a page of 6.5 by 9 inches holds, less a caption.
PAGE_WIDTH = 112
PAGE_LINES = 62
COLUMN_GAP = 2
NARROWEST_WRAPPED = 20
EM_PER_CHARACTER = 0.52
FLOATS_WAITING = 2  # of one table; LaTeX fails when about fifty floats wait for a page


def write_latex(topic: str | Topic, outcome: Outcome, folder: Path) -> None:
    topic = all_topics()[topic] if isinstance(topic, str) else topic
    displays = topic.load().displays
    folder.mkdir(parents=True, exist_ok=True)
    # One paper may hold the same table of two runs.
    study = outcome.manifest.study["name"] if outcome.manifest else None
    for name in topic.tables:
        display = displays[name].of(outcome)
        if study:
            display = display._replace(caption=f"{display.caption} Study: {study}.")
        source = latex_table(latex_label(study or "vst", name), display, display.cells(outcome))
        (folder / f"{name}.tex").write_text(source, encoding="utf-8")


def latex_label(*names: str) -> str:
    """Write characters that LaTeX refuses in hexadecimal, so that different names stay apart."""
    return "tab:" + re.sub(
        r"[^\w.-]", lambda odd: f"+{ord(odd[0]):X}", "-".join(names), flags=re.ASCII
    )


def latex_table(label: str, display: Display, cells: pd.DataFrame) -> str:
    """A table that is longer than a page continues in further floats."""
    headings = [str(heading) for heading in cells.columns]
    rows = [[str(cell) for cell in row] for row in cells.to_numpy(dtype=object)]
    bodies = [escape(display.if_empty)]
    if rows:
        widths = _widths(headings, rows)
        bodies = [_tabular(display, headings, page, widths) for page in _pages(rows, widths)]
    title = escape(display.title)
    lines = []
    for part, body in enumerate(bodies):
        if part >= FLOATS_WAITING:
            lines.append(r"\clearpage")
        caption = f"\\caption[{{{title}}}]{{{title}. {escape(display.caption)}}}"
        opening = [caption, f"\\label{{{label}}}"]
        if part:
            opening = [f"Table~\\ref{{{label}}}, continued.\\par"]
        lines += [r"\begin{table*}[tp]", r"\centering", *opening]
        lines += [r"\medskip\footnotesize", body, r"\end{table*}"]
    source = "\n".join(lines)
    definition = [FOREIGN_DEFINITION] if FOREIGN in source else []
    return "\n".join([r"% Needs \usepackage{booktabs,graphicx}.", *definition, source, ""])


def _widths(headings: Row, rows: list[Row]) -> list[int]:
    """Start from each column's longest cell, then narrow the widest until the table fits."""
    widths = []
    for heading, cells in zip(headings, zip(*rows, strict=True), strict=True):
        longest_word = max(map(len, printed(heading).split()), default=0)
        widths.append(max(longest_word, *(len(printed(cell)) for cell in cells), 1))
    room = PAGE_WIDTH - COLUMN_GAP * (len(widths) - 1)
    limit = max(widths)
    while limit > NARROWEST_WRAPPED and sum(min(width, limit) for width in widths) > room:
        limit -= 1
    return [min(width, limit) for width in widths]


def _pages(rows: list[Row], widths: list[int]) -> Iterator[list[Row]]:
    """Keep the rows of a benchmark together, unless they alone are longer than a page."""
    page: list[Row] = []
    for _, same in groupby(rows, itemgetter(0)):
        group = list(same)
        if page and _height(group, widths) <= PAGE_LINES < _height(page + group, widths):
            yield page
            page = []
        for row in group:
            if page and _height([*page, row], widths) > PAGE_LINES:
                yield page
                page = []
            page.append(row)
    yield page


def _height(rows: list[Row], widths: list[int]) -> float:
    height = 0.0
    for above, row in zip([None, *(row[0] for row in rows)], rows, strict=False):
        shown = ["" if above == row[0] else row[0], *row[1:]]
        lines = max(map(_line_count, shown, widths))
        height += lines + 0.4 * (lines > 1 or above != row[0])
    return height


@cache
def _line_count(cell: str, width: int) -> int:
    return max(1, len(wrap(printed(cell), width)))


def _tabular(display: Display, headings: Row, rows: list[Row], widths: list[int]) -> str:
    sides = ["l" if words else "r" for words in display.in_words(headings)]
    lines = [
        r"\setlength{\tabcolsep}{4pt}",
        r"\sbox0{\begin{tabular}{@{}" + "".join(sides) + "@{}}",
        r"\toprule",
        _line(list(map(_heading, headings, widths, sides))),
        r"\midrule",
    ]
    grouped = display.words > 1 and len({row[0] for row in rows}) < len(rows)
    for above, row in zip([None, *rows], rows, strict=False):
        same_group = grouped and above is not None and above[0] == row[0]
        if grouped and above is not None and not same_group:
            lines.append(r"\addlinespace")
        shown = ["" if same_group else row[0], *row[1:]]
        lines.append(_line(list(map(_cell, shown, widths))))
    lines += [
        r"\bottomrule",
        r"\end{tabular}}",
        r"\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi",
        r"\ifdim\ht0>0.42\textheight\sbox0{\resizebox*{!}{0.84\textheight}{\usebox0}}\fi",
        r"\usebox0",
    ]
    return "\n".join(lines)


def _line(cells: Row) -> str:
    line = " & ".join(cells)
    # At the start of a line, LaTeX would take these for options of the command before.
    guard = "{}" if line.startswith(("[", "*", "(")) else ""
    return f"{guard}{line} \\\\"


def _heading(heading: str, width: int, side: str) -> str:
    lines = wrap(heading, max(width, 9, len(heading) // 3))
    if len(lines) < 2:
        return escape(heading)
    stacked = " ".join(_line([escape(line)]) for line in lines)
    return f"\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\\end{{tabular}}"


def _cell(cell: str, width: int) -> str:
    if len(printed(cell)) <= width:
        return escape(cell)
    text = escape(cell, breakable=True)
    return (
        f"\\parbox[t]{{{width * EM_PER_CHARACTER:.1f}em}}{{\\raggedright {text}\\strut\\smallskip}}"
    )


# The rest turns any text into LaTeX that prints it, under pdflatex and with no package.

SIGNS = {
    **{sign: f"\\{sign}" for sign in "#%&_{}"},
    "$": r"{\char36}",  # \$ may come from a bitmap font, which publishers refuse
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    '"': r"\texttt{\char34}",
    **{"–": "--", "—": "---", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "…": r"\ldots{}"},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}"},
    **{"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"},
    **{"£": r"\pounds{}", "€": r"\texteuro{}", "¥": r"\textyen{}", "§": r"\S{}", "†": r"\dag{}"},
    **{"−": "$-$", "±": r"$\pm$", "×": r"$\times$", "÷": r"$\div$", "·": r"$\cdot$"},
    **{"≤": r"$\leq$", "≥": r"$\geq$", "≈": r"$\approx$", "≠": r"$\neq$", "∞": r"$\infty$"},
    **{"→": r"$\rightarrow$", "←": r"$\leftarrow$", "↑": r"$\uparrow$", "↓": r"$\downarrow$"},
    **{"°": r"$^\circ$", "²": "$^2$", "³": "$^3$", "µ": r"$\mu$", "λ": r"$\lambda$"},
    **{"Δ": r"$\Delta$", "Σ": r"$\Sigma$", "Ω": r"$\Omega$"},
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$"
        for letter in "αβγδεζηθικμνξπρστυφχψω"
    },
}
# Combining marks, and the commands that put them on a letter.
ACCENTS = {
    **{"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u"},
    **{"\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c"},
}
# Pairs that a font would join into another sign.
LIGATURE = re.compile(r"[-–—]{2}|''|,,")
CODE_POINTS_SHOWN = 8

FOREIGN = r"\vstunicode"
FOREIGN_DEFINITION = (
    "% Text in other scripts prints as code points. If your document has fonts for it, put\n"
    "% \\newcommand{\\vstunicode}[2]{#1} in its preamble.\n"
    "\\providecommand{\\vstunicode}[2]{#2}"
)


def escape(text: str, breakable: bool = False) -> str:
    """With `breakable`, a line may also end inside a long word, such as an id or an address."""
    parts = []
    for known, run in _runs(text):
        if known:
            parts.extend(_characters(run, breakable))
        else:
            kept = "".join(each for each in run if each.isprintable())
            parts.append(f"{FOREIGN}{{{kept}}}{{{_code_points(run)}}}")
    return "".join(parts)


def printed(text: str) -> str:
    """Return the text as pdflatex will show it, to judge its width by."""
    return "".join(run if known else _code_points(run) for known, run in _runs(text))


def _runs(text: str) -> list[tuple[bool, str]]:
    line = " ".join(unicodedata.normalize("NFC", text).split())
    runs = groupby(line, lambda character: _command(character) is not None)
    return [(known, "".join(run)) for known, run in runs]


def _characters(run: str, breakable: bool) -> list[str]:
    parts, unbroken = [], 0
    for place, character in enumerate(run):
        parts.append(_command(character) or "")
        unbroken = 0 if character in " _/-" else unbroken + 1
        if LIGATURE.match(run, place):
            parts.append("{}")
        if breakable and (character in "_/" or unbroken >= 18):
            parts.append(r"\allowbreak{}")
    return parts


def _command(character: str) -> str | None:
    if character in SIGNS:
        return SIGNS[character]
    if character.isascii():
        return character if character.isprintable() else None
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    return None


def _code_points(run: str) -> str:
    points = " ".join(f"U+{ord(each):04X}" for each in run[:CODE_POINTS_SHOWN])
    more = len(run) - CODE_POINTS_SHOWN
    return f"[{points} and {more} more]" if more > 0 else f"[{points}]"
