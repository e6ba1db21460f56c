"""This run's figures on V* Bench, beside those that Sugiyama, Koga and Nishijima published."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from vst.papers.vistra.flowchart import ACCEPTANCES, COURSES
from vst.papers.vistra.report import behaviours, courses
from vst.papers.vistra.report.rows import trace_rows
from vst.records import BASE
from vst.report.contents import Contents
from vst.report.display import ATTEMPTS, SYSTEM, Column, Display, cells_of, column
from vst.results.entries import built_in, methods_of
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.stats.grouping import BY_METHOD, Row, parts
from vst.wording import whole

PUBLISHED = Path(__file__).with_name("published.csv")
RATES = ["attempts", "accuracy", "direct_rate", "replanning_rate", "cyclic_rate"]
THEIR_ITEMS = 238
NOTES = (
    "The paper uses 238 items of V* Bench. The standard set has 191.",
    "Its re-planning rates differ from its counts: ft-gpt-4o has 39.8%, but 80 of 238 is 33.6%.",
    "The counts of gpt-4o sum to 226 of the 238 items, and its accuracy is that of the 226.",
    "Its models write Python, and GPT-4o tags their traces. Here the models call tools, and the "
    "prompts are ours.",
)


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    theirs = pd.read_csv(PUBLISHED).assign(source="published", attempts=THEIR_ITEMS)
    columns = list(dict.fromkeys(["source", "benchmark", "method", "model", *RATES, *theirs]))
    both = pd.DataFrame([*_ours(run), *theirs.to_dict("records")], columns=columns)
    return {"published_vistra": both, "published_vistra_notes": pd.DataFrame({"text": NOTES})}


def _ours(run: Run) -> Iterator[Row]:
    agents, traces = methods_of(run.manifest, "sketchpad"), trace_rows(run, "sketchpad")
    is_vstar = traces["benchmark"].isin(built_in(run.manifest, "vstar"))
    for key, part in parts(traces[is_vstar & traces["perturbation"].eq(BASE)], BY_METHOD):
        by_course = courses.table(part).set_index("course")
        accuracy = 100 * part.groupby("acceptance")["correct"].mean()
        yield {
            **key,
            "source": "this run",
            "model": agents[key["method"]].model_name("vlm"),
            **behaviours.table(part).iloc[0][RATES],
            **{f"{name}_accuracy": accuracy.get(name) for name in ACCEPTANCES},
            **{f"{c}_{n}": by_course[n][c] for c in COURSES for n in ("correct", "attempts")},
        }


def _correct_of(heading: str, course: str) -> Column:
    sources = (f"{course}_correct", f"{course}_attempts")
    return Column(heading, sources, lambda correct, n: f"{whole(correct)}/{whole(n)}")


DISPLAYS = {
    "published_vistra": Display(
        "This run on V* Bench, and the published figures",
        "Percentages, and correct answers over traces for each course. The published rows are "
        "those of Sugiyama, Koga and Nishijima, who give no intervals; this run's intervals are in "
        "the tables of tool-use traces. They are from the paper's Tables 2 to 4. Its text has "
        "other direct rates for ft-gpt-4o and gpt-4.5-preview (32.8 and 45.0), and its counts give "
        "ft-gpt-4o an accuracy of 85.7. Its agents run in Visual Sketchpad, whose prompt says to "
        "check each detection. Our default prompt does not, which can raise the direct rate.",
        cells_of(
            "published_vistra",
            *SYSTEM,
            ATTEMPTS,
            column("Accuracy", "accuracy"),
            column("Direct", "direct_rate"),
            column("Re-planning", "replanning_rate"),
            column("Cyclic", "cyclic_rate"),
            column("Accuracy if direct", "direct_accuracy"),
            column("If verified", "verified_accuracy"),
            _correct_of("Straight", "straight"),
            _correct_of("Cyclic", "cyclic"),
            _correct_of("Re-planning", "replanning"),
        ),
        words=2,
    ),
    "published_vistra_notes": Display(
        "Why the figures need not match",
        "Where the paper disagrees with itself, with the standard benchmark, or with this run.",
        cells_of("published_vistra_notes", column("Finding", "text", str)),
    ),
}


def cautions(outcome: Outcome) -> list[str]:
    ours = outcome["published_vistra"].query("source != 'published'")
    if (ours["attempts"] == THEIR_ITEMS).all():
        return []
    return [f"VisTRA's published figures are of {THEIR_ITEMS} items, which are not this run's."]


CONTENTS = Contents(tabulate, DISPLAYS, cautions=cautions)
