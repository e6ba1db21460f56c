"""Score the measurement tool on generated images: python benchmarks/measurement.py --help

The tool's text is scored, as a reasoner would get it. A value counts only beside its own name.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from measurement_images import KINDS, LOOKS, draw
from rapidfuzz import fuzz, process

from vst.storage.cache import Cache
from vst.tools import measure
from vst.tools.engines import ENGINES, open_engine
from vst.tools.page import Arguments, Page

VALUE = re.compile(r"^(.+): (about )?\$?(-?\d+(?:\.\d+)?)(k?)", re.MULTILINE)
SHAPE = re.compile(r"^(.+): .*\(x \d+%", re.MULTILINE)


def score(kind, truth, text):
    """Count the true values that the text gets right, gets wrong and leaves out."""
    if kind == "shapes":
        found = Counter(SHAPE.findall(text))
        right = (found & Counter(truth)).total()
        wrong = min(found.total(), sum(truth.values())) - right
        return Counter(right=right, wrong=wrong, missing=sum(truth.values()) - right - wrong)
    given = {}
    for name, about, number, thousands in VALUE.findall(text):
        # A slip of one letter leaves a name recognisable, but not a year.
        match = process.extractOne(name, list(truth), scorer=fuzz.ratio, score_cutoff=80)
        if match and re.findall(r"\d+", name) == re.findall(r"\d+", match[0]):
            given.setdefault(match[0], (float(number) * (1000 if thousands else 1), bool(about)))
    counts = Counter(missing=len(truth) - len(given))
    for name, (value, is_measured) in given.items():
        allowed = 1.5 if kind == "pies" else 0.05 * abs(truth[name])
        if kind == "printed values" and is_measured:
            counts["missing"] += 1
        elif kind == "printed values":
            counts["right" if value == truth[name] else "wrong"] += 1
        else:
            counts["right" if abs(value - truth[name]) <= allowed else "wrong"] += 1
    return counts


def row(name, counts):
    shares = [f"{counts[key] / counts.total():.1%}" for key in ("right", "wrong", "missing")]
    return f"| {name} | {counts.total()} | {' | '.join(shares)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", choices=ENGINES, default="tesseract")
    parser.add_argument("--look", choices=LOOKS, default="held-out")
    parser.add_argument("--images", type=int, default=10, help="of each kind")
    parser.add_argument("--kind", choices=KINDS, action="append", help="default: all")
    parser.add_argument("--errors", type=Path, help="a folder for the images that were misread")
    options = parser.parse_args()
    engine = open_engine(options.engine)
    print("| Kind | Values | Right | Wrong | Missing |\n|---|--:|--:|--:|--:|")
    unprinted_bars = Counter()
    with TemporaryDirectory() as folder:
        for kind in options.kind or KINDS:
            counts = Counter()
            for seed in range(options.images):
                sample = draw(kind, options.look, seed)
                page = Page(sample.image, engine, Cache(Path(folder)))
                text = measure.run(page, Arguments()).text
                scored = score(kind, sample.values, text)
                counts += scored
                if options.errors and scored["right"] < scored.total():
                    options.errors.mkdir(parents=True, exist_ok=True)
                    file = options.errors / f"{kind.replace(' ', '-')}-{seed}.png"
                    sample.image.save(file)
                    file.with_suffix(".txt").write_text(f"{sample.values}\n{text}\n", "utf-8")
            print(row(kind, counts), flush=True)
            if kind.endswith("bars"):
                unprinted_bars += counts
    if unprinted_bars:
        print(row("all bars with no printed value", unprinted_bars))


if __name__ == "__main__":
    main()
