"""What the tables of refinement share: the arms of a run, and a row for each of their attempts."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vst.papers.core_vlm import LOOPS, METHODS, answer_faults, candidates
from vst.papers.core_vlm.candidates import History, best
from vst.papers.core_vlm.settings import Refinement
from vst.records import Result, Step
from vst.report.display import bounds, column
from vst.results.entries import Method, methods_of
from vst.results.manifest import Manifest
from vst.results.run import Run
from vst.results.scores import attempt_key, with_records
from vst.results.shown import shown_item
from vst.stats.grouping import ATTEMPT, BY_METHOD, Row, parts, table_of
from vst.stats.paired import pairs
from vst.wording import MISSING, short_model, signed

NO_LOOP = "The study has no `refine` or `swapped`."
COUNTS = "Counts are of attempts: each repeat of an item is one."

MODELS = ["actor_model", "critic_model"]
ACTOR = column("Actor", "actor_model", lambda name: short_model(name) or MISSING)
CRITIC = column("Critic", "critic_model", lambda name: short_model(name) or MISSING)
GAIN = (column("Gain", "difference", signed), bounds())


class Arm(NamedTuple):
    """A method of this paper, as the study has set it up."""

    label: str
    method: str
    actor: str  # the study's name for the model that answers, whatever its role is called
    critic: str  # empty where there is no loop
    actor_model: str  # the models' full names
    critic_model: str
    options: Refinement | None

    @property
    def models(self) -> Row:
        return {"actor_model": self.actor_model, "critic_model": self.critic_model}

    def is_compared_with(self, other: "Arm") -> bool:
        """Tell whether this is `refine`, and `other` is another use of its actor or its critic."""
        if self.method != "refine" or other is self:
            return False
        if other.options:
            is_mirror = (other.critic, other.actor) == (self.actor, self.critic)
            return other.method == "swapped" and is_mirror
        return other.actor == (self.critic if other.method == "critic_alone" else self.actor)


Arms = dict[str, Arm]  # by label, in the study's order


def arms_of(manifest: Manifest | None) -> Arms:
    return {label: _arm(method) for label, method in methods_of(manifest, *METHODS).items()}


def loops_of(arms: Arms) -> Arms:
    return {label: arm for label, arm in arms.items() if arm.options}


def single_passes(arms: Arms) -> Arms:
    """Return one arm for each actor's single pass: a loop only if no other arm has it."""
    plain = [arm for arm in arms.values() if arm.method in ("single_pass", "critic_alone")]
    by_actor = {arm.actor: arm for arm in reversed([*plain, *loops_of(arms).values()])}
    return {arm.label: arm for arm in by_actor.values()}


def _arm(method: Method) -> Arm:
    roles = METHODS[method.name].asks
    actor, critic, *_ = [*map(method.model_key, roles), ""]
    actor_model, critic_model, *_ = [*map(method.model_name, roles), ""]
    given = {key: value for key, value in method.settings.items() if key in Refinement.model_fields}
    options = Refinement(**given) if method.name in LOOPS else None
    return Arm(method.label, method.name, actor, critic, actor_model, critic_model, options)


class Stage(NamedTuple):
    """What a loop would have scored and spent if it had stopped after some round."""

    score: float
    total_tokens: float
    calls: int


def gather(run: Run, arms: Arms) -> pd.DataFrame:
    rows = [
        _describe(result, arms[result.method])
        for result in run.results()
        if result.method in arms and result.status != "error"
    ]
    # Only a loop has some of the facts.
    facts = dict.fromkeys(fact for row in rows for fact in row if fact not in ATTEMPT)
    return with_records(run, rows, list(facts))


def by_arm(
    attempts: pd.DataFrame,
    arms: Arms,
    describe: Callable[[pd.DataFrame, Arm], Iterable[Row]],
    columns: Sequence[str],
) -> pd.DataFrame:
    """Make a table from what `describe` says of each arm on each benchmark and perturbation.

    Every row names the arm's models.
    """
    of_arms = attempts[attempts["method"].isin(list(arms))]
    described = (
        (key | arms[key["method"]].models, describe(rows, arms[key["method"]]))
        for key, rows in parts(of_arms, BY_METHOD)
    )
    return table_of(described, list(dict.fromkeys([*BY_METHOD, *columns, *MODELS])))


def over_first(rows: pd.DataFrame) -> pd.DataFrame:
    """Pair each score with the first answer's, leaving out items where that is not known."""
    return pairs(rows, rows.assign(score=rows["first"]))


def mean(values: pd.Series) -> float:
    """Return NaN if any value is unknown: the mean of the rest would be misleading."""
    return float(values.astype(float).mean(skipna=False))


def _describe(result: Result, arm: Arm) -> Row:
    critiques = [step for step in result.steps if step.purpose == "critic"]
    answers = [step for step in result.steps if step.purpose != "critic"]
    judged = [label for label in result.labels if label.kind == answer_faults.KIND]
    row = {
        **attempt_key(result),
        **shown_item(result),
        "facets": result.facets,
        "total_tokens": _tokens(result.steps),
        "is_judged": bool(judged),
        "faults": judged[0].values if judged and judged[0].valid else None,
    }
    for role, steps in (("actor", answers), ("critic", critiques)):
        row[f"{role}_calls"] = len(steps)
        row[f"{role}_tokens"] = _tokens(steps)
        row[f"{role}_seconds"] = sum(step.reply.seconds for step in steps)
    if arm.options:
        return row | _describe_loop(result, arm.options.rounds, critiques)
    return row | {"words": len(str(result.details["answer"]).split())}


def _describe_loop(result: Result, rounds: int, critiques: Sequence[Step]) -> Row:
    history = History.model_validate(result.details)
    graded: Any = next(label for label in result.labels if label.kind == candidates.KIND).details
    scores = np.array(graded["scores"], dtype=float)
    stages = [Stage(scores[0], _tokens(result.steps[:1]), 1)]
    for allowed in range(rounds + 1):
        calls = history.calls[: allowed + 1][-1]
        chosen = best(history.candidates, allowed)
        stages.append(Stage(scores[chosen], _tokens(result.steps[:calls]), calls))
    first, final = history.candidates[0], history.candidates[history.chosen]
    return {
        "response": final.answer,
        "words": len(final.answer.split()),
        "first": scores[0],
        "oracle": scores.max(),
        "stages": stages,
        "first_response": first.answer,
        "first_words": len(first.answer.split()),
        "first_rating": np.nan if first.score is None else first.score,
        "first_critique": critiques[0].reply,
        "malformed": sum(candidate.score is None for candidate in history.candidates),
        "contradictory": sum(candidate.contradictory for candidate in history.candidates),
        "ending": history.ending,
        "revised": history.candidates[-1].round > 0,
        "changed": history.chosen != 0,
        "fallback": history.fallback,
    }


def _tokens(steps: Iterable[Step]) -> float:
    counts = [(step.reply.input_tokens, step.reply.output_tokens) for step in steps]
    return float(np.array(counts, dtype=float).sum())
