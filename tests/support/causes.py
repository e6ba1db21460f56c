"""A benchmark in which the causes of the unsolved items are planted. Every key is A."""

import json
import re

from PIL import Image

# Each item's cause, or None if every method solves it. The last has no description.
CAUSES = [*[None] * 6, "evidence", "evidence", "beyond_text", "suspect_key", *["unexplained"] * 2]
QUESTION = re.compile(r"Why is case (\d+) hard")
TRUTH = "The whole truth"
LONG = " and so on" * 300  # far beyond the budget for evidence


def write_benchmark(folder):
    Image.new("RGB", (300, 100), "white").save(folder / "blank.png")
    rows = [
        {"id": f"c{number}", "image": "blank.png", "question": f"Why is case {number} hard?"}
        | {"options": ["w", "x", "y", "z"], "answer": "A", "caption": f"{TRUTH} of {number}{LONG}."}
        for number in range(len(CAUSES))
    ]
    del rows[-1]["caption"]
    (folder / "causes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def models(seen):
    """Return None for a request that asks for no answer to one of these items."""
    asked = QUESTION.search(seen.text)
    is_vlm = seen.body["model"] == "vlm"
    if not asked or (is_vlm and re.search("visible facts|Tools:", seen.text)):
        return None
    match CAUSES[int(asked[1])]:
        case None:
            return "A"
        case "evidence" if f"{TRUTH} of {asked[1]}{LONG}." in seen.text:
            return "A"
        case "beyond_text" if is_vlm:
            return "A"
        case "suspect_key":
            return "D"
    return "B" if is_vlm else "C"
