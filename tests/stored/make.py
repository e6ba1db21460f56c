"""Write this version's frozen set, through the real workflow. See docs/reference/formats.md.

PYTHONPATH=tests .venv/bin/python tests/stored/make.py
"""

import argparse
import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from PIL import Image, ImageDraw

from support.refiner import refiner
from support.searcher import answer
from support.server import completion, scripted, tool_call
from support.sketcher import sketcher, tagger
from support.web import searxng, service
from support.workflow import REPOSITORY, command
from vst import __version__

ADDRESS = re.compile(rb"http://127\.0\.0\.1:\d+")
WITHHELD = b"http://withheld.invalid"
WORDS = {"HARBOUR": "A", "STATION": "B"}
STUDY = """\
models:
  reasoner: {{engine: openai, name: reasoner, base_url: "{models}", temperature: 0.6}}
  vlm: &vlm {{engine: openai, name: vlm, base_url: "{models}"}}
  actor: *vlm
  critic: {{engine: openai, name: critic, base_url: "{models}"}}
  judge: {{engine: openai, name: judge, base_url: "{models}"}}
benchmarks:
  chosen: {{file: chosen.jsonl}}
  judged: {{file: open.jsonl, grader: judge, metrics: [exact_match, rouge_l]}}
  own: {{file: open.jsonl, grader: strict.py}}
methods:
  - P0
  - T0
  - V1
  - V2
  - Full
  - D1
  - Oracle
  - {{method: search, mode: native}}
  - {{method: sketchpad, tools: [zoom, display]}}
  - refine
perturbations: [base, grayscale]
ocr: tesseract
search: {{backend: searxng, base_url: "{web}"}}
"""
GRADER = '''\
"""Only the very word counts."""

from vst import Grade


def grade(reference, answer):
    word = answer.strip()
    return Grade(status="ok", parsed=word, score=float(word in reference.answers))
'''


def write_inputs(folder):
    chosen, opened = [], []
    for word, letter in WORDS.items():
        # The agents enlarge only what is blank, which keeps the set small.
        image = Image.new("RGB", (360, 200), "white")
        ImageDraw.Draw(image).text((40, 10), word, "navy", font_size=48)
        image.save(folder / f"{letter}.png")
        row = {"id": f"00{len(chosen)}", "image": f"{letter}.png", "category": "signs"}
        row["description"] = f"A white sign that reads {word}, in blue."
        question = "What colour is the sign's word, and which word is it?"
        chosen.append(row | {"question": question, "options": [*WORDS], "answer": letter})
        opened.append(row | {"question": "Which word is on the sign?", "answer": word})
    for name, rows in {"chosen.jsonl": chosen, "open.jsonl": opened}.items():
        (folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "strict.py").write_text(GRADER)


def models(seen):
    for script in (sketcher, tagger, refiner):
        if reply := script(seen):
            return reply
    text = seen.text
    if seen.body["model"] == "judge":
        return "Verdict: correct" if text.count("HARBOUR") > 1 else "Verdict: incorrect"
    if seen.body["model"] == "reasoner":
        read = [word for word in WORDS if text.count(word) > ("What colour" in text)]
        if not read:
            return completion("Let me think", "length")
        return f"<think>It is in the evidence.</think>{read[0]}"
    if seen.body.get("tools"):
        return answer("HARBOUR") if seen.messages[3:] else tool_call("search", image_text="sign")
    if "Tools:" in text and "white paint" in text:
        return json.dumps({"tool": "terminate", "text": "It reads STATION."})
    if "Tools:" in text:
        return json.dumps({"tool": "look", "box": [0, 120, 200, 200]})
    if "a crop" in text:
        return "white paint"
    if "Write a caption" in text:
        return "A sign, «blå»,\twith one word.\u2028It is plain."
    return "The answer is HARBOUR." if "visible facts" in text else "HARBOUR"


def working_files(folder):
    """Logs and data/studies are derived, and name this machine."""
    patterns = ["*.*", "data/cache/**/*", "data/images/**/*", "results/**/*"]
    files = [file for pattern in patterns for file in folder.glob(pattern) if file.is_file()]
    return {
        file.relative_to(folder).as_posix(): ADDRESS.sub(WITHHELD, file.read_bytes())
        for file in files
        if "logs" not in file.relative_to(folder).parts
    }


def bundled_files(bundle):
    """The figures, megabytes that verify knows by their checksums alone, are left out."""
    with ZipFile(bundle) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if "/figures/" not in name}
    sums = files["SHA256SUMS"].splitlines(keepends=True)
    return files | {"SHA256SUMS": b"".join(line for line in sums if b"/figures/" not in line)}


def write_zip(file, files, private):
    with ZipFile(file, "w") as archive:
        for name, content in sorted(files.items()):
            assert not any(str(text).encode() in content for text in private), name
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=9)


def make(target):
    with TemporaryDirectory() as temporary, scripted(models) as server, service(searxng) as web:
        folder = Path(temporary)
        write_inputs(folder)
        (folder / "stored.yaml").write_text(STUDY.format(models=server.url, web=web.url))
        bundle = "reports/stored/bundle-with-images.zip"
        command("vst", "run", "stored.yaml", bundle, cwd=folder)
        private = (folder, REPOSITORY, Path.home() / ".cache", "127.0.0.1")
        target.mkdir(exist_ok=True)
        write_zip(target / "folder.zip", working_files(folder), private)
        write_zip(target / "bundle.zip", bundled_files(folder / bundle), private)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--replace", action="store_true", help="if this version is not released")
    replace, target = parser.parse_args().replace, Path(__file__).with_name(__version__)
    if target.exists() and not replace:
        parser.error(f"{target} is frozen. Raise vst's version, or see --help.")
    make(target)
