"""The lines of a text file, however it is encoded."""

from collections.abc import Iterator
from pathlib import Path

import chardet

from vst.benchmarks.columns import BadFile
from vst.files import require_file

# A short file says too little to tell all code pages apart. Others need the setting `encoding`.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030"),
)
SAMPLE_BYTES = 4_000_000


def lines(file: Path, encoding: str | None = None) -> Iterator[str]:
    encoding = encoding or _detect(file)
    if encoding is None:
        raise BadFile("is not text. Give it the ending of its format, such as .xlsx")
    try:
        with file.open(encoding=encoding) as text:
            # Files that were joined have a byte-order mark in the middle.
            yield from (line.removeprefix("\ufeff") for line in text)
    except (UnicodeError, LookupError) as error:
        raise BadFile(
            f"cannot be read as {encoding} ({error}). Save it as UTF-8", by_setting="set `encoding`"
        ) from None


def listed(file: Path) -> list[tuple[int, str]]:
    """Read a file with an entry on each line, and give each with its line's number."""
    require_file(file)
    try:
        return [(n, line.strip()) for n, line in enumerate(lines(file), start=1) if line.strip()]
    except BadFile as fault:
        raise fault.told(file, has_settings=False) from None


def _detect(file: Path) -> str | None:
    with file.open("rb") as stream:
        sample = stream.read(SAMPLE_BYTES)
    found = chardet.detect(sample, max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS)["encoding"]
    return "utf-8" if found == "ascii" else found  # the rest of the file may hold more
