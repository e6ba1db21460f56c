"""Notice when a user's code reads a file that it has not declared, whose change reruns nothing.

Python tells of each `open`. What a compiled library, or a thread with none of that code, opens
goes unseen.
"""

import os
import sys
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from types import FrameType
from typing import Any

LIBRARY = f"{Path(__file__).parent}{os.sep}"

_declared: dict[str, tuple[Path, ...]] = {}  # by the path of the code
found: dict[str, Path] = {}  # likewise


def watch(code: Path, reads: Iterable[Path]) -> None:
    if not _declared:
        sys.addaudithook(_note)
    allowed = (code, *reads, *map(Path, (LIBRARY, sys.prefix, sys.base_prefix)))
    _declared[str(code)] = tuple(form for path in allowed for form in _forms(path))
    found.pop(str(code), None)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int) or arguments[2] & (os.O_WRONLY | os.O_RDWR):
        return
    if not (code := _opener(sys._getframe(1))):
        return
    file = Path(os.fsdecode(arguments[0]))
    if file.parent.name == "__pycache__" and file.suffix == ".pyc":
        file = file.parent.with_name(f"{file.name.partition('.')[0]}.py")
    if not file.is_file() or _within(file, _declared[code]):
        return
    # Hidden folders hold libraries' caches and settings.
    names = _within(file, _forms(Path(code).parent))
    if any(not any(part.startswith(".") for part in name.parts[:-1]) for name in names):
        found.setdefault(code, file)


def _forms(path: Path) -> set[Path]:
    """A link counts where it lies, and where it leads."""
    return {Path(os.path.normpath(path.absolute())), path.resolve()}


def _within(file: Path, folders: Iterable[Path]) -> list[Path]:
    """Give the file's path from each of the folders that hold it."""
    pairs = product(_forms(file), folders)
    return [form.relative_to(folder) for form, folder in pairs if form.is_relative_to(folder)]


def _opener(frame: FrameType | None) -> str | None:
    """Name the user's code that opens the file, unless vst itself does so for it."""
    while frame:
        name = frame.f_code.co_filename
        if name in _declared:
            return name
        if name.startswith(LIBRARY):
            return None
        frame = frame.f_back
    return None
