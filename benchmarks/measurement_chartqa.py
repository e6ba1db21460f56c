"""Score the measurement tool on real charts: python benchmarks/measurement_chartqa.py --help

The charts are a random sample of ChartQA's test set, in proportion to its four sources. The tool's
text is scored, as a reasoner would get it. A value is right if its number is within 5% of the data
table's, and its category and its series are the table's.
"""

import argparse
import csv
import json
import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from rapidfuzz.distance import Levenshtein

from vst.images.decode import decode
from vst.methods.evidence import Graph
from vst.storage.cache import Cache
from vst.tools import measure
from vst.tools.engines import ENGINES, open_engine
from vst.tools.page import Arguments, Page

SAMPLES = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))
NUMBER = r"(-?)[$€£]?(-?(?:\d{1,3}(?:[ ,]\d{3})+|\d+)(?:\.\d+)?)"
# A table and its chart may differ in whether they count in millions or billions.
UNITS = (1, 1e6, 1e9, 1e12, 1e-6, 1e-9, 1e-12)
COLUMNS = {
    "charts": "Charts",
    "ok charts": "`ok`",
    "incomplete": "`ok`, but a value is missing",
    "table": "Values in the tables",
    "found": "Found",
    "ok": "Values marked `ok`",
    "ok right": "Right",
    "between": "Years that the table omits",
}


def source(name):
    if "_col_" in name:
        return "Statista"
    return "OECD" if name.startswith("OECD") else "OWID" if len(name) > 10 else "Pew"


def number(sign, digits):
    return float(sign + re.sub("[ ,]", "", digits).lstrip("-" if sign else ""))


def read_table(path):
    """Return each value by its row and column. The only column of a table needs no name."""
    head, *rows = csv.reader(path.read_text("utf-8").splitlines())
    return {
        (row[0], column if head[2:] else ""): number(*match.groups())
        for row in rows
        for column, cell in zip(head[1:], row[1:], strict=False)
        if (match := re.match(NUMBER, cell))
    }


def read_text(text):
    """Yield each value of the text with its whole name."""
    columns = []
    for line in text.splitlines()[1:]:
        name, _, cells = line.rpartition(": ")
        if name.startswith("Columns ("):
            columns = [f", {column}" for column in cells.split(" | ")]
        elif name not in ("", "Highest", "Lowest"):
            for column, cell in zip(columns or [""], cells.split(" | "), strict=False):
                if match := re.match(f"(?:about |~)?{NUMBER}", cell):
                    yield name + column, number(*match.groups())


def likeness(given, true):
    """A slip of one letter in 15 leaves a name recognisable, but a slip of one digit does not."""
    given, true = (
        re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name).lower())
        for name in (given, true)
    )
    same_digits = re.sub(r"\D", "", given) == re.sub(r"\D", "", true)
    slips = Levenshtein.distance(given, true)
    return 100 - slips if same_digits and slips <= (len(true) + 11) // 15 else 0


def find_cell(name, table):
    """Return the cell that a name such as "2019, Spain" stands for, in either order."""
    splits = [(name[: comma.start()], name[comma.end() :]) for comma in re.finditer(", ", name)]
    splits += [(name, ""), *(split[::-1] for split in splits)]
    # A chart of one line may name it, and its table then has one row or column.
    rows, columns = ({cell[side] for cell in table} for side in (0, 1))

    def fit(cell):
        return max(
            min(
                100 if len(rows) == 1 and not row else likeness(row, cell[0]),
                100 if len(columns) == 1 and not column else likeness(column, cell[1]),
            )
            for row, column in splits
        )

    best = max(table, key=fit, default=None)
    return best if best and fit(best) else None


def is_between(name, table):
    """Return whether a name is of a year that lies between the table's, so cannot be checked."""
    year = re.match(r"\d{4}\b", name)
    years = [part for cell in table for part in cell if re.fullmatch(r"\d{4}", part)]
    if not year or year[0] in years or not min(years, default="9") < year[0] < max(years):
        return False
    return any(find_cell(other + name[4:], table) for other in years)


def score(finding, table):
    """Return the counts for one chart, and the values that are wrong."""
    is_ok = Graph(10**6).add("measure", 1, finding).quality == "ok"
    right, wrong, between = set(), [], 0
    for name, value in read_text(finding.text):
        cell = find_cell(name, table)
        if cell is None and is_between(name, table):
            between += 1
        elif cell not in (None, *right) and any(
            abs(value / unit - table[cell]) <= 0.05 * abs(table[cell]) for unit in UNITS
        ):
            right.add(cell)
        else:
            wrong.append(f"{name}: {value:g} (table: {table.get(cell)})")
    counts = Counter(charts=1, table=len(table), found=len(right))
    if is_ok:
        counts.update({"ok charts": 1, "ok": len(right) + len(wrong), "ok right": len(right)})
        counts.update(incomplete=len(right) + len(wrong) < len(table), between=between)
    return counts, wrong


def print_table(by_source):
    print(f"| Source | {' | '.join(COLUMNS.values())} |\n|---|{'--:|' * len(COLUMNS)}")
    for name, counts in [*by_source.items(), ("All", sum(by_source.values(), Counter()))]:
        cells = {key: str(int(counts[key])) for key in COLUMNS}
        for part, whole in (("found", "table"), ("ok right", "ok")):
            cells[part] += f" ({counts[part] / counts[whole]:.1%})" if counts[whole] else ""
        print(f"| {name} | {' | '.join(cells.values())} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="ChartQA's `test`, with `png` and `tables`")
    parser.add_argument("--engine", choices=ENGINES, default="tesseract")
    parser.add_argument("--sample", choices=SAMPLES, default="held-out")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the OCR results")
    parser.add_argument("--errors", action="store_true", help="list the wrong values")
    options = parser.parse_args()
    engine = open_engine(options.engine)
    by_source = defaultdict(Counter)
    with TemporaryDirectory() as folder:
        cache = Cache(options.cache or Path(folder))
        for name in SAMPLES[options.sample]:
            image = decode((options.folder / "png" / f"{name}.png").read_bytes())
            finding = measure.run(Page(image, engine, cache), Arguments())
            counts, wrong = score(finding, read_table(options.folder / "tables" / f"{name}.csv"))
            by_source[source(name)] += counts
            if options.errors and (wrong or counts["found"] < counts["table"]):
                print(f"{name} {finding.doubts}: {counts['found']} of {counts['table']}", *wrong)
    print_table(by_source)


if __name__ == "__main__":
    main()
