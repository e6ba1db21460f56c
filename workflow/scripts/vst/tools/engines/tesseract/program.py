"""Run the `tesseract` program on pictures.

Starting it takes longer than reading most pictures, so its processes stay, and are sent one file
name after another. Each serves one thread at a time, so threads can read in parallel.
"""

import os
import subprocess
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO

import numpy as np
from PIL import Image

from vst.errors import UserError, unknown
from vst.tools.morphology import Raster
from vst.tools.page import Word

# Chinese comes first: Tesseract tries the next language only on words that it doubts.
LANGUAGES = {"zh": "chi_sim", "en": "eng"}
REMEDY = "Delete the tesseract environment, so that Snakemake creates it again."

# Tesseract marks the start of a page's rows but not their end, so a blank page follows the last.
BLANK = np.full((32, 32), 255, np.uint8)
PAGE_ROW, WORD_ROW = "1", "5"  # the column `level`


class Mode(IntEnum):
    LINE = 7
    SPARSE = 11  # the only one that also tries light text on a dark ground
    RAW_LINE = 13


class Program:
    def __init__(self, languages: tuple[str, ...]) -> None:
        for language in set(languages) - set(LANGUAGES):
            raise UserError(unknown("OCR language", language, LANGUAGES))
        wanted = [name for code, name in LANGUAGES.items() if code in languages]
        # Given several languages, Tesseract goes on without one that it lacks.
        if missing := set(wanted) - set(Process("--list-langs").output()):
            raise UserError(f"Tesseract lacks the language {', '.join(sorted(missing))}. {REMEDY}")
        self.languages = "+".join(wanted)
        self.version = Process("--version").output()[0]
        self._idle: dict[Mode, list[Process]] = {mode: [] for mode in Mode}

    def read(self, pages: Sequence[Raster], mode: Mode) -> list[list[Word]]:
        """Return the words of each page."""
        if not pages:
            return []
        with self._process(mode) as process:
            return [process.turn_to(page) for page in (*pages, BLANK)][1:]

    @contextmanager
    def _process(self, mode: Mode) -> Iterator["Process"]:
        """Lend a process. After an error it is not used again."""
        try:
            process = self._idle[mode].pop()
        except IndexError:
            process = Process(
                *("-", "-", "-l", self.languages, "--psm", str(mode)),
                *("-c", "stream_filelist=1", "-c", "tessedit_create_tsv=1"),
                *("-c", f"invert_threshold={0.7 * (mode == Mode.SPARSE)}"),
            )
        yield process
        self._idle[mode].append(process)


class Process:
    def __init__(self, *arguments: str) -> None:
        self._messages = TemporaryFile()  # noqa: SIM115 - `_end` closes it
        try:
            self._process = subprocess.Popen(
                ["tesseract", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._messages,
                env=os.environ | {"OMP_THREAD_LIMIT": "1"},
                encoding="utf-8",
            )
        except OSError as error:
            self._messages.close()
            raise UserError(f"Tesseract does not start: {error}. {REMEDY}") from None
        weakref.finalize(self, _end, self._process, self._messages)

    def output(self) -> list[str]:
        """Wait for the end, and return the lines that it printed."""
        printed, _ = self._process.communicate()
        if self._process.returncode:
            raise self._failure()
        return printed.splitlines()

    def turn_to(self, page: Raster) -> list[Word]:
        """Have this page read, and return the words of the page before it."""
        assert self._process.stdin
        assert self._process.stdout
        words: list[Word] = []
        with NamedTemporaryFile(suffix=".tif") as file:
            Image.fromarray(page).save(file, "TIFF", dpi=(300, 300))
            file.flush()
            with suppress(BrokenPipeError):  # it has ended, and its status says why
                print(file.name, file=self._process.stdin, flush=True)
            for row in self._process.stdout:
                level, *cells = row.split("\t")
                if level == PAGE_ROW:
                    return words
                if level == WORD_ROW and (text := cells[-1].strip()):
                    left, top, width, height = map(int, cells[-6:-2])
                    box = (left, top, left + width, top + height)
                    words.append(Word(text, box, float(cells[-2]) / 100))
        raise self._failure()

    def _failure(self) -> UserError:
        status = self._process.wait()
        self._messages.seek(0)
        complaint = self._messages.read().decode(errors="replace").strip()[-300:]
        return UserError(f"Tesseract failed with status {status}: {complaint}\n{REMEDY}")


def _end(process: subprocess.Popen[str], messages: IO[bytes]) -> None:
    with suppress(BrokenPipeError), process, messages:
        process.kill()
