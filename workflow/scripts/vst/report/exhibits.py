"""All figures and LaTeX tables of a report."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Thread

from vst.report.figures.draw import draw
from vst.report.latex import write_latex
from vst.results.outcome import Outcome
from vst.results.topics import FIGURE_FORMATS, Topics, by_name


def write_exhibits(outcome: Outcome, topics: Topics, folder: Path, cores: int = 1) -> None:
    for part in ("figures", "tables"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    tasks: list[Callable[[], None]] = []
    for topic in by_name(topics).values():
        topic.load()  # once, for all processes
        tasks.append(partial(write_latex, topic, outcome, folder / "tables"))
        for name in topic.figures:
            files = [folder / "figures" / f"{name}{end}" for end in FIGURE_FORMATS]
            tasks.append(partial(draw, name, outcome, files, topic))
    if cores == 1:
        for task in tasks:
            task()
        return
    # A new interpreter would take longer to import matplotlib than to draw.
    with ProcessPoolExecutor(cores, get_context("fork"), _begin, (tasks,)) as pool:
        list(pool.map(_do, range(len(tasks))))


_tasks: list[Callable[[], None]] = []  # of a worker; they cannot be pickled


def _begin(tasks: list[Callable[[], None]]) -> None:
    _tasks.extend(tasks)
    Thread(target=_end_with_parent, daemon=True).start()


def _do(number: int) -> None:
    _tasks[number]()


def _end_with_parent() -> None:
    """A worker whose job was killed would wait for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
