"""A benchmark whose partition is planted, and the scripted models that bring it about.

An item's question names its clue. The reasoner answers rightly only if the clue is in its evidence,
and each clue can be had from one path first. Images are told apart by their width.
"""

import json
import re

from PIL import Image, ImageDraw

OPTIONS = ["None", "NA", "null", "007"]
SECRET = "zanzibar"  # the reference of an open question, which no request may hold
CREDENTIAL = "open-sesame"  # the VLM needs it, and no result may hold it

# id, the first path to solve it, its image's width, its clue, its key
ITEMS = [
    ("001", "P0", 401, "common-knowledge", "A"),
    ("002", "T0", 402, "HARBOUR", "B"),
    ("003", "T0", 403, "STATION", "C"),
    ("004", "T1", 404, "circle", "D"),
    ("005", "V1", 405, "caption-405", "A"),
    ("006", "V1", 405, "caption-405", "B"),
    ("007", "V2", 407, "facts-407", "C"),
    ("008", "V2", 408, "facts-408", "D"),
    ("009", "Full", 409, "crop-109", "A"),
    ("010", "Unsolved", 410, "nowhere", SECRET),
]
QUESTION = re.compile(r"What does item (\d+) <b>show</b>")


def write_benchmark(folder):
    rows = []
    for id, path, width, clue, key in ITEMS:
        image = Image.new("RGB", (width, 200), "white")
        if path == "T0":
            ImageDraw.Draw(image).text((40, 70), clue, "black", font_size=48)
        if path == "T1":
            for left in (30, 160, 290):
                ImageDraw.Draw(image).ellipse((left, 60, left + 80, 140), "red")
        image.save(folder / f"{width}.png")
        question = f"What does item {id} <b>show</b>?"
        row = {"id": id, "image": f"{width}.png", "question": question, "answer": key}
        rows.append(row | ({} if key == SECRET else {"options": OPTIONS}))
    (folder / "items.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_study(folder, url, more="", benchmarks=""):
    (folder / "planted.yaml").write_text(f"""
models:
  reasoner: {{engine: openai, name: reasoner, base_url: "{url}", temperature: 0.6, retries: 0}}
  vlm: {{engine: openai, name: vlm, base_url: "{url}", extra_body: {{api_key: {CREDENTIAL}}}}}
  large: {{engine: openai, name: large, base_url: "{url}"}}
benchmarks:
  planted: {{file: items.jsonl}}
{benchmarks}ocr: tesseract
{more}
""")


def purpose(seen):
    if seen.body["model"] == "reasoner":
        return "reasoner"
    marks = {"Write a caption": "V1", "visible facts": "V2", "Tools:": "Full", "a crop": "look"}
    return next((name for mark, name in marks.items() if mark in seen.text), "D1")


def models(seen):
    asked = QUESTION.search(seen.text)
    _, path, _, clue, key = ITEMS[int(asked[1]) - 1] if asked else [None] * 5
    width = seen.images[0].width if seen.images else None
    match purpose(seen):
        case "reasoner":
            if path == "P0" or clue in seen.text:
                return f"<think>Answer: A. No.</think>Answer: {key}"
            return "Answer: B" if key == "A" else "Answer: A"
        case "V1":
            return f"caption-{width}"
        case "V2":
            return f"facts-{width}" + (
                " and more" if "Say more" in seen.text and width == 407 else ""
            )
        case "Full" if "crop-" in seen.text:
            return '{"tool": "terminate", "text": "I looked closely."}'
        case "Full":
            return json.dumps({"tool": "look", "box": [0, 0, width - 300, 100]})
        case "look":
            return f"crop-{width}"
    return key if seen.body["model"] == "large" else "A"
