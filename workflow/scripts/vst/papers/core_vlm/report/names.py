"""How tables and figures name an arm: what it does, in words, and with which models."""

from collections import Counter
from collections.abc import Callable

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.core_vlm.report.attempts import MODELS, Arm, arms_of, loops_of
from vst.report.display import Column, written
from vst.report.figures import canvas, style
from vst.results.outcome import Outcome
from vst.wording import short_model

NAME_WIDTH = 2.3  # inches, for two models' names on two lines
SINGLE_PASS, REFINED = "Single pass", "Refined"
WORDS = {
    "single_pass": SINGLE_PASS,
    "chain_of_thought": "Chain of thought",
    "brief": "Brief answer",
    "critic_alone": "Critic alone",
}


def in_words(arm: Arm) -> str:
    if arm.options:
        return REFINED if arm.options.revised_by == "actor" else "Corrected"
    return WORDS[arm.method]


def arm_names(outcome: Outcome, only_loops: bool = False) -> dict[str, str]:
    """Return a different name for each label, such as "Refined: A, critic B".

    A figure of `only_loops` needs no "Refined". A label is added where two names would be alike.
    """
    arms = arms_of(outcome.manifest)
    names = {}
    for label, arm in (loops_of(arms) if only_loops else arms).items():
        models = short_model(arm.actor_model)
        if arm.options:
            critic = short_model(arm.critic_model)
            models += ", its own critic" if arm.critic == arm.actor else f", critic {critic}"
        is_implied = only_loops and in_words(arm) == REFINED
        names[label] = models if is_implied else f"{in_words(arm)}: {models}"
    uses = Counter(names.values())
    return {label: f"{name} ({label})" if uses[name] > 1 else name for label, name in names.items()}


def arm_cells(name: str, *columns: Column) -> Callable[[Outcome], pd.DataFrame]:
    """Make a Display's `cells` from the table of this name, for columns that name the models."""
    return lambda outcome: written(with_models(outcome, outcome[name]), *columns)


def with_models(outcome: Outcome, table: pd.DataFrame) -> pd.DataFrame:
    """Take the models from the manifest, as the tables of release 0.1.0 do not all name them."""
    arms = arms_of(outcome.manifest)
    return table.assign(
        **{
            role: [arms[label].models[role] if label in arms else "" for label in table["method"]]
            for role in MODELS
        }
    )


def by_name(outcome: Outcome, table: pd.DataFrame, only_loops: bool = False) -> pd.DataFrame:
    """Index a table of arms by their names."""
    return table.set_axis(table["method"].map(arm_names(outcome, only_loops)).rename(None))


def finish(figure: Figure, outcome: Outcome, note: str = "") -> Figure:
    """Make room for the long names, and explain the one word that does not explain itself."""
    figure.set_figwidth(max(figure.get_figwidth(), style.COLUMN + NAME_WIDTH - 1))
    if "Corrected" in map(in_words, arms_of(outcome.manifest).values()):
        note += " Corrected: the critic writes the next answer, and not the actor."
    if note:
        canvas.note(figure, note)
    return figure
