"""Charts that print no value: a length or an angle must be measured."""

from collections.abc import Callable
from functools import partial
from random import Random

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from PIL import Image

from vst.datasets.generated import COLOURS, FONTS, font_file
from vst.papers.vision_stripping.benchmarks.calibration.puzzle import (
    CITIES,
    GOODS,
    NAMES,
    OPTIONS,
    Puzzle,
    shuffled,
)

TOPICS = (("Units sold", GOODS), ("Visitors per day", CITIES), ("Points scored", NAMES))
TICKS = 5

Values = dict[str, int]
Plot = Callable[[Axes, Values, Random], None]


def bar_value(rng: Random) -> Puzzle:
    title, labels = rng.choice(TOPICS)
    return _value(rng, title, rng.sample(labels, TICKS), _columns)


def longest_bar(rng: Random) -> Puzzle:
    title, labels = rng.choice(TOPICS)
    step, values = _between_ticks(rng, rng.sample(labels, OPTIONS))
    extreme, pick = rng.choice((("highest", max), ("lowest", min)))
    answer = pick(values, key=values.__getitem__)
    options = [answer, *shuffled(rng, [label for label in values if label != answer])]
    plot = rng.choice((_columns, _rows))
    return _puzzle(f"Which has the {extreme} value?", options, title, values, step, plot)


def line_value(rng: Random) -> Puzzle:
    first = rng.randint(2001, 2019)
    return _value(rng, rng.choice(TOPICS)[0], [str(first + year) for year in range(TICKS)], _line)


def pie_share(rng: Random) -> Puzzle:
    title, labels = rng.choice(TOPICS)
    shares = [base + rng.randint(-1, 1) for base in (7, 19, 31)]
    shares = rng.sample([*shares, 100 - sum(shares)], OPTIONS)
    values = dict(zip(rng.sample(labels, OPTIONS), shares, strict=True))
    asked = shuffled(rng, list(values))
    options = [f"{values[label]}%" for label in asked]
    return _puzzle(f"About what is the share of {asked[0]}?", options, title, values, None, _pie)


def row_value(rng: Random) -> Puzzle:
    title, labels = rng.choice(TOPICS)
    return _value(rng, title, rng.sample(labels, TICKS), _rows)


def _value(rng: Random, title: str, labels: list[str], plot: Plot) -> Puzzle:
    step, values = _between_ticks(rng, labels)
    asked = rng.sample(labels, OPTIONS)
    options = [str(values[label]) for label in asked]
    return _puzzle(f"About what is the value for {asked[0]}?", options, title, values, step, plot)


def _puzzle(
    question: str, options: list[str], title: str, values: Values, step: int | None, plot: Plot
) -> Puzzle:
    kind = "pie" if plot is _pie else "line" if plot is _line else "bar"
    unit = "%" if plot is _pie else ""
    listed = ", ".join(f"{label} {value}{unit}" for label, value in values.items())
    shown = f'A {kind} chart with the title "{title}". Its values are: {listed}.'
    return Puzzle(question, options, partial(_chart, title, values, step, plot), shown)


def _between_ticks(rng: Random, labels: list[str]) -> tuple[int, Values]:
    """Return the ticks' step, and values that lie in different intervals, and on no tick."""
    step = rng.choice((10, 20, 50, 100, 200))
    intervals = rng.sample(range(TICKS), len(labels))
    values = [step * (10 * interval + rng.randint(4, 6)) // 10 for interval in intervals]
    return step, dict(zip(labels, values, strict=True))


def _chart(title: str, values: Values, step: int | None, plot: Plot, rng: Random) -> Image.Image:
    font = FontProperties(fname=font_file(rng.choice(FONTS)), size=rng.randint(12, 13))
    # A user's matplotlibrc must not change the benchmark.
    with matplotlib.style.context("default"):
        figure = Figure((rng.uniform(5.8, 6.4), rng.uniform(4.4, 5.1)), dpi=100, layout="tight")
        canvas = FigureCanvasAgg(figure)
        axes = figure.add_subplot(title=title, axisbelow=True)
        plot(axes, values, rng)
        if step:
            axis = axes.xaxis if plot is _rows else axes.yaxis
            axis.set_ticks(range(0, step * TICKS + 1, step))
            axis.grid(color="#dddddd")
            axes.spines[["top", "right"]].set_visible(rng.random() < 0.3)
        for text in figure.findobj(Text):
            text.set_fontproperties(font)
        axes.title.set_fontsize(17)
        canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _columns(axes: Axes, values: Values, rng: Random) -> None:
    axes.bar(list(values), list(values.values()), rng.uniform(0.5, 0.75), color=_colour(rng))


def _rows(axes: Axes, values: Values, rng: Random) -> None:
    axes.barh(list(values), list(values.values()), rng.uniform(0.5, 0.75), color=_colour(rng))


def _line(axes: Axes, values: Values, rng: Random) -> None:
    axes.plot(list(values), list(values.values()), marker="o", linewidth=2.5, color=_colour(rng))


def _pie(axes: Axes, values: Values, rng: Random) -> None:
    colours = rng.sample(list(COLOURS.values()), len(values))
    axes.pie(list(values.values()), colors=colours, startangle=rng.randrange(360))
    axes.legend(list(values), loc="center left", bbox_to_anchor=(0.97, 0.5), frameon=False)


def _colour(rng: Random) -> str:
    return rng.choice([code for name, code in COLOURS.items() if name != "yellow"])


MEASUREMENT = (bar_value, longest_bar, line_value, pie_share, row_value)
