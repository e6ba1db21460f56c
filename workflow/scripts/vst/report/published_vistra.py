"""The words of the comparison with VisTRA's published figures."""

from vst.analysis.outcome import Outcome
from vst.analysis.published_vistra import THEIR_ITEMS
from vst.report.display import ATTEMPTS, SYSTEM, Column, Display, cells_of, column
from vst.wording import whole


def _correct_of(heading: str, course: str) -> Column:
    sources = (f"{course}_correct", f"{course}_attempts")
    return Column(heading, sources, lambda correct, n: f"{whole(correct)}/{whole(n)}")


DISPLAYS = {
    "published_vistra": Display(
        "This run on V* Bench, and the published figures",
        "Percentages, and correct answers over traces for each course. The published rows are "
        "those of Sugiyama, Koga and Nishijima, who give no intervals; this run's are in its own "
        "tables.",
        cells_of(
            "published_vistra",
            *(*SYSTEM, ATTEMPTS, column("Accuracy", "accuracy"), column("Direct", "direct_rate")),
            *(column("Re-planning", "replanning_rate"), column("Cyclic", "cyclic_rate")),
            column("Accuracy if direct", "direct_accuracy"),
            column("If verified", "verified_accuracy"),
            *(_correct_of("Straight", "straight"), _correct_of("Cyclic", "cyclic")),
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
CAPTIONS: dict[str, str] = {}


def findings(outcome: Outcome) -> list[str]:
    return []


def cautions(outcome: Outcome) -> list[str]:
    ours = outcome["published_vistra"].query("source != 'published'")
    if (ours["attempts"] == THEIR_ITEMS).all():
        return []
    return [f"VisTRA's published figures are of {THEIR_ITEMS} items, which are not this run's."]
