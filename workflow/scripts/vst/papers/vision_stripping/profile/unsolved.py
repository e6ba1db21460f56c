"""Why the items that no path solves stay unsolved. Each gets the first cause that fits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from vst.audit.decoys import Keys
from vst.audit.questions import Questions
from vst.audit.suspect_keys import LEAST_VOTERS
from vst.audit.tries import BLIND, PLAIN_VLM, Benchmark, runs_of
from vst.papers.vision_stripping.profile.chain import ITEM_COLUMNS, Chain
from vst.records import BASE, ORACLE, SOLVED, UNSOLVED
from vst.report.contents import ItemFilter, ItemKey, item_keys
from vst.report.display import NOTES, Display, cells_of, column
from vst.results.entries import methods_of
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.scores import of_method, without_placebos
from vst.stats.grouping import ITEM, SUBSET, Row, table_of
from vst.wording import MISSING, listing, number

CAUSES = EVIDENCE, BEYOND_TEXT, SUSPECT_KEY, UNEXPLAINED = (
    *("evidence", "beyond_text", "suspect_key", "unexplained"),
)
SOLVER = {EVIDENCE: ORACLE, BEYOND_TEXT: PLAIN_VLM}
NAMES = {
    EVIDENCE: "poor evidence",
    BEYOND_TEXT: "beyond text",
    SUSPECT_KEY: "suspect key",
    UNEXPLAINED: "unexplained",
}
COLUMNS = [*SUBSET, "cause", "items", "share", "lucky", "leaked", "no_oracle", "note"]
LIST_COLUMNS = [*ITEM_COLUMNS, "cause", "oracle_score", "d1_score"]

# The notes that say why a cause was not tested.
NO_ORACLE, NO_DESCRIPTION = "Oracle did not run", "no item has a description"
NO_D1, NO_VOTERS = "D1 did not run", "too few methods to test the keys"


class Explained(NamedTuple):
    """The attempts of one chain that no path solves."""

    chain: Chain
    attempts: pd.DataFrame  # the chain's `items`, with `cause`, `weight` and `chance`
    untested: dict[str, str]  # the note, by cause

    def beside(self, column: str, cause: str) -> pd.Series:
        """Return a column of the method that tests a cause. It is missing where that has no row."""
        found = self.chain.beside(column, SOLVER[cause])[self.attempts.index]
        return found.where([cause not in self.untested] * len(found))


def explain(
    run: Run,
    scores: pd.DataFrame,
    chains: Sequence[Chain],
    questions: Questions,
    suspects: pd.DataFrame,
) -> list[Explained]:
    """`scores` are empty for a path that was cut short, and `suspects` is `label_errors`."""
    runs = runs_of(run)
    voters = without_placebos(scores[scores["perturbation"] == BASE]).dropna(subset="score")
    voters = voters[["benchmark", "method"]].drop_duplicates()
    voters = voters.merge(runs[runs["evidence"] != BLIND])["benchmark"].value_counts()
    # A study of vst 0.1.0 may have given this label to another method.
    is_oracle = not run.manifest or ORACLE in methods_of(run.manifest, ORACLE)
    explained = []
    for chain in (chain for chain in chains if chain.n):
        name, untested = chain.key["benchmark"], {}
        if not is_oracle or of_method(chain.rows, ORACLE).empty:
            untested[EVIDENCE] = NO_DESCRIPTION if is_oracle and run.manifest else NO_ORACLE
        if of_method(chain.rows, PLAIN_VLM).empty:
            untested[BEYOND_TEXT] = NO_D1
        if voters.get(name, 0) < LEAST_VOTERS:
            untested[SUSPECT_KEY] = NO_VOTERS
        found = Explained(chain, _unsolved_attempts(chain, questions), untested)
        fits = [found.beside("score", cause) >= SOLVED for cause in SOLVER]
        fits.append(found.attempts["id"].isin(suspects.loc[suspects["benchmark"] == name, "id"]))
        found.attempts["cause"] = np.select(fits, CAUSES[:-1], UNEXPLAINED)
        explained.append(found)
    return explained


def _unsolved_attempts(chain: Chain, questions: Questions) -> pd.DataFrame:
    """An item's repeats weigh 1 together, as in the partition."""
    ids, name = chain.items["id"], chain.key["benchmark"]
    items = chain.items.drop_duplicates("id").set_index("id")
    no_tries = pd.DataFrame(columns=["id", "answer", "right"])
    keys = Keys(Benchmark(name, items, no_tries, questions.of(name, chain.key["perturbation"])))
    attempts = chain.items.assign(weight=1 / ids.map(ids.value_counts()))[chain.first == UNSOLVED]
    return attempts.assign(chance=attempts["id"].map(keys.chance).astype(float))


def unsolved(explained: Sequence[Explained]) -> pd.DataFrame:
    """Count the items by cause. A cause that could not be tested has no row."""
    return table_of(((each.chain.key, _causes(each)) for each in explained), COLUMNS)


def _causes(explained: Explained) -> Iterator[Row]:
    causes, weights = explained.attempts["cause"], explained.attempts["weight"]
    for place, cause in enumerate(CAUSES):
        if cause in explained.untested:
            continue
        own = weights[causes == cause]
        row = {"cause": cause, "items": own.sum(), "share": 100 * own.sum() / explained.chain.n}
        if cause in SOLVER:
            row["lucky"] = min(_lucky(explained, cause), own.sum())
        if cause == EVIDENCE:
            row["leaked"] = own[explained.beside("leak", EVIDENCE).eq(True)].sum()
        else:
            row["no_oracle"] = own[explained.beside("score", EVIDENCE).isna()].sum()
        notes = (explained.untested.get(earlier) for earlier in CAUSES[:place])
        yield row | {"note": "; ".join(filter(None, notes))}


def _lucky(explained: Explained, cause: str) -> float:
    """Estimate how many of a cause's items are guesses.

    If a guess is right with the chance c, each wrong answer stands for c/(1-c) right guesses.
    """
    attempts = explained.attempts
    is_left = attempts["cause"].isin(CAUSES[CAUSES.index(cause) + 1 :])
    wrong = attempts[is_left & explained.beside("status", cause).eq("ok")]
    return float((wrong["weight"] * wrong["chance"] / (1 - wrong["chance"])).sum(skipna=False))


def unsolved_items(explained: Sequence[Explained]) -> pd.DataFrame:
    tables = [
        each.attempts.assign(
            oracle_score=each.beside("score", EVIDENCE), d1_score=each.beside("score", BEYOND_TEXT)
        )[LIST_COLUMNS]
        for each in explained
        if len(each.attempts)
    ]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=LIST_COLUMNS)


def _amount(items: float) -> str:
    """With repeats, a number of items need not be whole."""
    return number(items).removesuffix(".0")


def _if_any(items: float) -> str:
    return _amount(items) if items > 0 else MISSING


DISPLAYS = {
    "unsolved": Display(
        "Why items stay unsolved",
        "Each item that no path solves has the first cause that fits. Poor evidence: the reasoner "
        "solves it from the benchmark's own description of the image (Oracle). Beyond text: VLM "
        "(D1) solves it. Suspect key: the tries agree on another answer. Items are averaged over "
        "the repeats, and Share is their percentage of all items. By luck estimates how many are "
        "guesses, from the method's wrong answers. Leaked items have a description that gives the "
        "answer away. Where Oracle was not asked, the cause may still be poor evidence. A cause "
        "that could not be tested has no row.",
        cells_of(
            "unsolved",
            column("Cause", "cause", NAMES.__getitem__),
            column("Items", "items", _amount),
            column("Share", "share"),
            column("By luck", "lucky", _amount, optional=True),
            column("Leaked", "leaked", _if_any, optional=True),
            column("Oracle not asked", "no_oracle", _if_any, optional=True),
            NOTES,
        ),
        words=2,
        if_empty="No item has a score on every path.",
    ),
}


def _usual_causes(outcome: Outcome) -> dict[ItemKey, str]:
    """Return the cause that each item has in most of its unsolved repeats."""
    if outcome["gains"].empty:  # P0 alone is a baseline, not a chain
        return {}
    counted = outcome["unsolved_items"].groupby([*ITEM, "cause"], as_index=False).size()
    rows = counted.sort_values("size", ascending=False, kind="stable").drop_duplicates(ITEM)
    return dict(zip(item_keys(rows), rows["cause"].map(NAMES), strict=True))


FILTER = ItemFilter("Why unsolved", list(NAMES.values()), _usual_causes)


def sentences(rows: pd.DataFrame) -> list[str]:
    """`rows` are those of one benchmark and perturbation, in the table `unsolved`."""
    total, causes = rows["items"].sum(), rows.set_index("cause")
    if not total:
        return []
    parts = [_clause(row) for _, row in rows.iterrows() if row["items"] or row["cause"] in SOLVER]
    said = [f"Of the {_amount(total)} unsolved, {'; '.join(parts)}."] if len(rows) > 1 else []
    notes = str(causes.loc[UNEXPLAINED, "note"]).split("; ")
    if EVIDENCE in causes.index and (untried := causes["no_oracle"].sum()):
        said.append(
            f"For lack of a description, Oracle was not asked about {_amount(untried)} of them, "
            "so their evidence may be poor too."
        )
    untested = {
        NO_ORACLE: "whether the evidence was too poor (add Oracle, which needs descriptions)",
        NO_DESCRIPTION: "whether the evidence was too poor (no item has a description)",
        NO_D1: "whether the VLM solves them by itself (add D1)",
        NO_VOTERS: "whether their keys are suspect (two methods must get every unchanged image, "
        "or its content)",
    }
    if missing := [words for note, words in untested.items() if note in notes]:
        said.append(f"It was not tested {listing(missing)}.")
    return said


def _clause(row: pd.Series) -> str:
    items, is_one = _amount(row["items"]), row["items"] == 1
    if row["cause"] == SUSPECT_KEY:
        return f"{items} {'has' if is_one else 'have'} a suspect key"
    if row["cause"] == UNEXPLAINED:
        return f"{items} {'is' if is_one else 'are'} unexplained"
    solver, more, meaning = "a true description (Oracle)", "", "the evidence was too poor"
    if row["cause"] == BEYOND_TEXT and row["note"]:  # without Oracle, better text might have done
        solver, meaning = "VLM (D1)", ""
    elif row["cause"] == BEYOND_TEXT:
        solver, more = "VLM (D1)", " more"
        meaning = "the image holds more than its description, or that the VLM reasons better"
    if not row["items"]:
        return f"{solver} solves {'no more' if more else 'none'}"
    solves = f"{solver} solves {items}{more}"
    if pd.isna(row["lucky"]):
        return f"{solves}, an unknown number of them by luck"
    if row["lucky"] >= row["items"] - 1e-6:
        return f"{solves}, which luck alone would give"
    doubts = f"luck would give about {_amount(row['lucky'])}"
    if row["leaked"] > 0:
        doubts += f", and the description gives the answer away for {_amount(row['leaked'])}"
    is_clear = meaning and row[["lucky", "leaked", "no_oracle"]].sum() < row["items"] / 2
    return f"{solves} ({doubts})" + f", which suggests that {meaning}" * bool(is_clear)
