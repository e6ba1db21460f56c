"""Draw a figure by its name, and save it."""

import logging
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.text import Text

from vst.errors import UserError, unknown
from vst.report.figures import style, text
from vst.report.figures.canvas import note
from vst.results.outcome import Outcome
from vst.results.topics import Topic, all_topics, topic_of_figure

# Without dates, the same tables give the same bytes.
METADATA: dict[str, dict[str, None]] = {
    ".pdf": {"CreationDate": None},
    ".svg": {"Date": None},
    ".png": {},
}


def draw(
    name: str, outcome: Outcome, files: Iterable[str | Path], topic: Topic | None = None
) -> None:
    """Without `topic`, the figure is looked up among those of the papers."""
    with styled():
        save(compose(name, outcome, topic), files)


def save(figure: Figure, files: Iterable[str | Path]) -> None:
    for file in map(Path, files):
        file.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(file, metadata=METADATA[file.suffix])


@contextmanager
def styled() -> Iterator[None]:
    """Apply our style, whatever a user's matplotlibrc says."""
    settings = style.RC | {"font.family": text.font_families()}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        # `compose` warns of these once, and adds a note to the figure.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        # It would log that a fallback font has no bold face, for every figure.
        logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
        yield


def compose(name: str, outcome: Outcome, topic: Topic | None = None) -> Figure:
    if topic is None and name not in topic_of_figure():
        raise UserError(unknown("figure", name, topic_of_figure()))
    topic = topic or all_topics()[topic_of_figure()[name]]
    return laid_out(name, topic.load().plots[name].draw(outcome))


def laid_out(name: str, figure: Figure) -> Figure:
    """Fix the figure's layout, so that every format shows the same."""
    _warn_of_missing_glyphs(name, figure)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    # An id in an SVG file hashes a position to its last bit, which the layout's solver may vary.
    for axes in figure.axes:
        left, bottom, width, height = axes.get_position(original=True).bounds
        axes.set_position((round(left, 5), round(bottom, 5), round(width, 5), round(height, 5)))
    return figure


def _warn_of_missing_glyphs(name: str, figure: Figure) -> None:
    missing = text.undrawable("".join(each.get_text() for each in figure.findobj(Text)))
    if not missing:
        return
    note(figure, "Boxes stand for characters that no installed font has. The tables hold the text.")
    print(
        f"Warning: the figure '{name}' shows boxes for {''.join(sorted(missing)[:20])}. For "
        f"Chinese, Japanese or Korean, install the font {text.FALLBACK_FONTS[0]} (Debian: "
        f"fonts-wqy-microhei), delete {matplotlib.get_cachedir()}, and draw it again.",
        file=sys.stderr,
    )
