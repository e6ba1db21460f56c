"""What every rule's script needs: its log, its slice of the study, and a way to fail clearly."""

import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

from vst.errors import UserError

# Starts the last entry of a failed job's log, which the workflow repeats when it ends.
FAILURE_MARK = "FAILED: "
# The variable that names a pipe which closes when Snakemake dies.
LIFELINE = "VST_LIFELINE"


class Named(list[Any]):
    """A rule's files or values, by position and, as attributes, by name."""


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    """Send all to the rule's log, and warnings and progress to the terminal too."""
    gc.freeze()
    gc.enable()
    if lifeline := os.environ.pop(LIFELINE, None):
        Thread(target=_end_with_snakemake, args=(int(lifeline),), daemon=True).start()
    file = logging.FileHandler(snakemake.log[0], mode="w", encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    terminal.addFilter(lambda record: record.levelno < logging.ERROR)
    log = logging.getLogger("vst")
    log.setLevel(logging.INFO)
    log.handlers = [file, terminal]
    log.propagate = False
    try:
        yield
    except (UserError, OSError) as error:
        log.error("%s%s", FAILURE_MARK, error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(1)
    except Exception:
        log.exception("%sThis is a fault in vst itself. Please report it.", FAILURE_MARK)
        sys.exit(1)


def _end_with_snakemake(lifeline: int) -> None:
    """An orphan would hold its GPU, and keep the next run waiting. The cache has all its work."""
    os.read(lifeline, 1)
    os._exit(1)


def failure(log: Path) -> str:
    """Give the cause that a failed job wrote in its log, if it got that far."""
    text = log.read_text(encoding="utf-8", errors="replace") if log.is_file() else ""
    _, mark, cause = text.rpartition(FAILURE_MARK)
    return cause.strip() if mark else ""
