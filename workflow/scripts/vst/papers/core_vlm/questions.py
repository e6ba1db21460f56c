"""The topic `questions`: what a set of schematic questions holds, and which words it uses."""

import re
from collections import Counter
from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from vst.papers.core_vlm import BENCHMARKS
from vst.records import BASE
from vst.report.contents import Contents, Plot
from vst.report.display import BENCHMARK, Display, cells_of, column, counts
from vst.report.figures import canvas, style
from vst.report.figures.panels import Parts
from vst.results.entries import built_in
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.stats.grouping import Row, parts, table_by
from vst.wording import MISSING, whole

TOTAL = "Total"
RARE = 5  # a word that is used at most so often
LISTED = 5  # words of each kind
WORD = re.compile(r"\b[^\W\d_]{2,}\b")  # so labels such as R1 and A are not words
FUNCTION_WORDS = frozenset(
    """about after all also an and any are as at be been before between both but by can could do
    does each for from has have how if in into is it its many may more much no not of on one only or
    other out so than that the their then there these they this those through to two until up was
    were what when where which while who why will with would yes""".split()  # noqa: SIM905
)
NO_QUESTIONS = "No schematic question was asked on its image as it is."

FIELDS = ["benchmark", "category", "skill", "question_type", "images", "answers", "words"]
COUNTS = ["images", "questions", "answers", "distinct_words", "rare_words"]


def _named(name: str | float) -> str:
    return str(name) if pd.notna(name) and name != "" else MISSING


CATEGORY = column("Category", "category", _named)


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    items, by = _items(run), ["benchmark"]
    return {
        "question_counts": table_by(items, by, _counts, [*by, "category", *COUNTS]),
        "question_types": table_by(
            items, by, _types, [*by, "category", "skill", "types", "questions"]
        ),
        "question_words": table_by(items, by, _words, [*by, "kind", "word", "uses", "category"]),
    }


def _items(run: Run) -> pd.DataFrame:
    """Return a row for each item, whether or not a method failed on it."""
    benchmarks, items = built_in(run.manifest, *BENCHMARKS), {}
    for result in run.results() if benchmarks else ():
        key = result.benchmark, result.category, result.id
        if result.benchmark in benchmarks and result.perturbation == BASE and key not in items:
            items[key] = {
                "benchmark": result.benchmark,
                "category": result.category,
                **{name: result.facets.get(name, "") for name in ("skill", "question_type")},
                "images": {image.hash for image in result.images},
                "answers": len(result.answer),
                "words": WORD.findall(" ".join([result.question, *result.answer]).lower()),
            }
    return pd.DataFrame([items[key] for key in sorted(items)], columns=FIELDS)


def _uses(items: pd.DataFrame) -> Counter[str]:
    return Counter(word for words in items["words"] for word in words)


def _counts(items: pd.DataFrame) -> Iterator[Row]:
    for key, part in [*parts(items, ["category"]), ({"category": TOTAL}, items)]:
        uses = _uses(part)
        yield key | {
            "images": len(set().union(*part["images"])),
            "questions": len(part),
            "answers": part["answers"].sum(),
            "distinct_words": len(uses),
            "rare_words": sum(times <= RARE for times in uses.values()),
        }


def _types(items: pd.DataFrame) -> Iterator[Row]:
    typed = items[items["question_type"] != ""].sort_values(["category", "skill"])
    for key, part in parts(typed, ["category", "skill"]):
        yield key | {"types": ", ".join(sorted(set(part["question_type"]))), "questions": len(part)}


def _words(items: pd.DataFrame) -> Iterator[Row]:
    uses = _uses(items)
    by_category = {key["category"]: _uses(part) for key, part in parts(items, ["category"])}
    ranked = sorted(uses, key=lambda word: (-uses[word], word))
    kinds = {"any": ranked, "content": [word for word in ranked if word not in FUNCTION_WORDS]}
    for kind, words in kinds.items():
        for word in words[:LISTED]:
            category = max(by_category, key=lambda name: by_category[name][word])
            yield {"kind": kind, "word": word, "uses": uses[word], "category": category}


def draw_counts(outcome: Outcome) -> Figure:
    table = outcome["question_counts"]
    table = table[table.duplicated("benchmark", keep="last")]  # without the totals
    table.index = pd.Index([name or "no category" for name in table["category"]])
    return _draw(canvas.subsets(table), "images", "Images")


def draw_words(outcome: Outcome) -> Figure:
    table = outcome["question_words"].set_index("word")
    table["kind"] = table["kind"].map({"any": "all words", "content": "content words"})
    return _draw(canvas.subsets(table, "kind"), "uses", "Uses in questions and answers")


def _draw(panels: Parts, value: str, label: str) -> Figure:
    if not panels:
        return canvas.empty(NO_QUESTIONS)
    height = max(canvas.rows_height(list(rows.index)) for rows in panels.values())
    figure, grid = canvas.panels(list(panels), height, columns=2, share=False)
    for axes, rows in zip(grid, panels.values(), strict=True):
        axes.barh(range(len(rows)), rows[value], 0.72, color=style.PLAIN)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        canvas.name_rows(axes, list(rows.index))
        canvas.side_column(axes, dict(enumerate(map(whole, rows[value]))))
    canvas.label_x(grid, label)
    return figure


DISPLAYS = {
    "question_counts": Display(
        "Images, questions and answers",
        f"Of the items that this run asked. A rare word is used at most {RARE} times in that "
        "row's questions and reference answers.",
        cells_of(
            "question_counts",
            BENCHMARK,
            CATEGORY,
            *counts(**{name: name.replace("_", " ").capitalize() for name in COUNTS}),
        ),
        words=2,
        if_empty=NO_QUESTIONS,
    ),
    "question_types": Display(
        "Question types by category and skill",
        "Of the items that this run asked.",
        cells_of(
            "question_types",
            BENCHMARK,
            CATEGORY,
            column("Skill", "skill", _named),
            column("Question types", "types", str),
            *counts(questions="Questions"),
        ),
        words=4,
        if_empty="The items have no question type.",
    ),
    "question_words": Display(
        "The most frequent words",
        "In the questions and their reference answers. Content words leave out English function "
        "words, such as “the”. The category is the one that uses the word most.",
        cells_of(
            "question_words",
            BENCHMARK,
            column("Kind", "kind", str),
            column("Word", "word", str),
            CATEGORY,
            *counts(uses="Uses"),
        ),
        words=4,
        if_empty=NO_QUESTIONS,
    ),
}
PLOTS = {
    "question_counts": Plot(draw_counts, "The images of each category."),
    "question_words": Plot(draw_words, "The most frequent words, with and without function words."),
}

CONTENTS = Contents(tabulate, DISPLAYS, PLOTS)
