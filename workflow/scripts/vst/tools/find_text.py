"""Text grounding: where a phrase is printed."""

from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from vst.images.boxes import covered
from vst.tools.blocks import stacks
from vst.tools.finding import Arguments, Finding
from vst.tools.layout import Layout
from vst.tools.lines import merged, spell_row
from vst.tools.page import Page, Word

LEAST_LIKENESS = 80
MOST_MATCHES = 4


@dataclass(frozen=True)
class Match:
    printed: Word
    likeness: float  # from 0 to 100
    context: str


def run(page: Page, arguments: Arguments) -> Finding:
    assert arguments.text
    layout = page.derived(Layout)
    best: list[Match] = []
    for match in sorted(_matches(layout, _bare(arguments.text)), key=lambda match: -match.likeness):
        apart = all(covered(other.printed.box, match.printed.box) == 0 for other in best)
        if apart and (not best or match.likeness > best[0].likeness - 5):
            best.append(match)
    if not best:
        return Finding(text=f'"{arguments.text}" was not found in the text.', doubts=("no_match",))
    lines = [_describe(match, layout) for match in best[:MOST_MATCHES]]
    if len(best) > MOST_MATCHES:
        lines.append(f"It is printed {len(best)} times in all.")
    return Finding(
        text="\n".join(lines),
        box=layout.levelled.original(best[0].printed.box),
        confidence=best[0].likeness / 100 * best[0].printed.confidence,
        doubts=("inexact_match",) if best[0].likeness < 100 else (),
    )


def _bare(text: str) -> str:
    """Leave out case, spaces and outer punctuation, which OCR and a model's query both vary."""
    return "".join(text.casefold().split()).strip(".,:;\"'()：，。")


def _matches(layout: Layout, wanted: str) -> Iterator[Match]:
    """Compare every run of words, along a line or down a block, with the phrase."""
    for phrases in [*layout.lines, *stacks(layout.phrases)] if wanted else []:
        words = [(word, phrase) for phrase in phrases for word in layout.words_of[phrase]]
        for start, (_, phrase) in enumerate(words):
            for end in range(start + 1, len(words) + 1):
                printed = merged([word for word, _ in words[start:end]])
                text = _bare(printed.text)
                # Chinese has no spaces, so one word may hold a whole sentence.
                inside = end == start + 1 and wanted in text and not wanted.isascii()
                likeness = 100.0 if inside else fuzz.ratio(wanted, text)
                if likeness >= LEAST_LIKENESS:
                    line = next(line for line in layout.lines if phrase in line)
                    yield Match(printed, likeness, spell_row(line))
                if len(text) > 1.5 * len(wanted):
                    break


def _describe(match: Match, layout: Layout) -> str:
    box = list(layout.levelled.original(match.printed.box))
    where = f'"{match.printed.text}" is at {box} ({layout.place(match.printed.box)})'
    return (
        where if match.context in match.printed.text else f"{where}, in the line: {match.context}"
    )
