"""Notice when a user's code reads a file that it has not declared, whose change reruns nothing.

Python tells of each `open`. What a compiled library opens by itself goes unseen.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType
from typing import Any

LIBRARY = f"{Path(__file__).parent}{os.sep}"

_declared: dict[str, tuple[Path, ...]] = {}  # by the path of the code
found: dict[str, Path] = {}  # likewise


def watch(code: Path, reads: Iterable[Path]) -> None:
    if not _declared:
        sys.addaudithook(_note)
    _declared[str(code)] = tuple(path.resolve() for path in (code, *reads))
    found.pop(str(code), None)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int) or arguments[2] & (os.O_WRONLY | os.O_RDWR):
        return
    if not (code := _opener(sys._getframe(1))):
        return
    file, folder = Path(os.fsdecode(arguments[0])).resolve(), Path(code).parent.resolve()
    if any(map(file.is_relative_to, (*_declared[code], Path(sys.prefix).resolve()))):
        return
    # Hidden folders hold libraries' caches and settings.
    is_beside = file.is_relative_to(folder) and "/." not in f"/{file.relative_to(folder)}"
    if is_beside and file.is_file():
        found.setdefault(code, file)


def _opener(frame: FrameType | None) -> str | None:
    """Name the user's code that opens the file, unless an import or vst itself does so for it."""
    while frame:
        name = frame.f_code.co_filename
        if name in _declared:
            return name
        if name.startswith((LIBRARY, "<frozen importlib")):
            return None
        frame = frame.f_back
    return None
