"""Tesseract, run as a program, so that threads read images side by side."""

import csv
import os
import subprocess
from pathlib import Path

from PIL import Image

from vst.errors import UserError
from vst.hashing import content_digest
from vst.images.store import encode
from vst.tools.page import Word

LANGUAGES = {"en": "eng", "zh": "chi_sim"}


class Tesseract:
    def __init__(self, languages: tuple[str, ...]) -> None:
        self.languages = "+".join(LANGUAGES[language] for language in languages)
        version = _run(["--version"]).splitlines()[0]
        self.identity = f"{version} {self.languages} {content_digest([Path(__file__)])[:12]}"

    def read(self, image: Image.Image) -> list[Word]:
        table = _run(["-", "-", "-l", self.languages, "--psm", "11", "tsv"], encode(image))
        words = []
        for row in csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["text"] and row["text"].strip():
                left, top = int(row["left"]), int(row["top"])
                box = (left, top, left + int(row["width"]), top + int(row["height"]))
                words.append(Word(row["text"].strip(), box, float(row["conf"]) / 100))
        return words


def _run(arguments: list[str], image: bytes = b"") -> str:
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            input=image,
            capture_output=True,
            check=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout.decode()
    except (OSError, subprocess.CalledProcessError) as error:
        raise UserError(f"Tesseract does not work: {error}") from None
