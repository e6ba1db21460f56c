"""Call the `tesseract` program. Each call is a process, so threads read images side by side."""

import csv
import os
import subprocess
from collections.abc import Sequence
from enum import IntEnum
from io import BytesIO

from PIL import Image

from vst.errors import UserError, unknown
from vst.tools.masks import Raster
from vst.tools.page import Word

# Chinese comes first: Tesseract tries the next language only on words that it doubts.
LANGUAGES = {"zh": "chi_sim", "en": "eng"}
REMEDY = "Delete the tesseract environment, so that Snakemake makes it afresh."


class Mode(IntEnum):
    LINE = 7
    SPARSE = 11
    RAW_LINE = 13


class Program:
    def __init__(self, languages: tuple[str, ...]) -> None:
        for language in set(languages) - set(LANGUAGES):
            raise UserError(unknown("OCR language", language, LANGUAGES))
        wanted = [name for code, name in LANGUAGES.items() if code in languages]
        # Given several languages, Tesseract goes on without one that it lacks.
        if missing := set(wanted) - set(_call(["--list-langs"]).splitlines()):
            raise UserError(f"Tesseract lacks the language {', '.join(sorted(missing))}. {REMEDY}")
        self.languages = "+".join(wanted)
        self.version = _call(["--version"]).splitlines()[0]

    def read(
        self, pages: Sequence[Raster], mode: Mode, any_polarity: bool = False
    ) -> list[list[Word]]:
        """Give the words of each page. They go as one TIFF, so that the model loads once."""
        if not pages:
            return []
        first, *others = map(Image.fromarray, pages)
        tiff = BytesIO()
        first.save(tiff, "TIFF", save_all=True, append_images=others, dpi=(300, 300))
        settings = ["-c", "tessedit_create_tsv=1", "-c", f"invert_threshold={0.7 * any_polarity}"]
        table = _call(
            ["-", "-", "-l", self.languages, "--psm", str(mode), *settings], tiff.getvalue()
        )
        words: list[list[Word]] = [[] for _ in pages]
        for row in csv.DictReader(table.split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE):
            if text := row["text"].strip():
                left, top = int(row["left"]), int(row["top"])
                box = (left, top, left + int(row["width"]), top + int(row["height"]))
                words[int(row["page_num"]) - 1].append(Word(text, box, float(row["conf"]) / 100))
        return words


def _call(arguments: list[str], image: bytes = b"") -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(
            ["tesseract", *arguments], input=image, capture_output=True, env=environment
        )
    except OSError as error:
        raise UserError(f"Tesseract does not start: {error}. {REMEDY}") from None
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()[-300:]
        raise UserError(f"Tesseract failed with status {done.returncode}: {complaint}\n{REMEDY}")
    return done.stdout.decode()
