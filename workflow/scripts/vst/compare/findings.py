"""Say whether a profile belongs to the benchmark or to what two runs differ in."""

from collections.abc import Iterator

import pandas as pd

from vst.compare.profiles import BENCHMARK, BOTH, PATH, RUN
from vst.compare.setups import REASONER
from vst.results.entries import method_name
from vst.stats.terms import FEW_IMAGES, HIGHER, LOWER
from vst.wording import estimate, hundredths, listing, signed, whole

QUESTIONS = {"blind": "need no image", "ocr": "need at most OCR and tools"}


def findings(shares: pd.DataFrame, agreement: pd.DataFrame, cause: str) -> Iterator[str]:
    """Yield the sentences for one benchmark. `cause` is what the runs differ in."""
    measures = agreement.set_index("measure")
    paths = measures.loc[PATH]
    moved = shares[shares["verdict"].isin([HIGHER, LOWER])]
    yield _conclusion(paths, cause, differs=len(moved) > 0 or paths["gap_low"] > 0)
    if cause != REASONER:
        yield "To test the reasoner, compare runs that differ in it alone."
    if note := shares["note"].iloc[0]:
        yield f"Both partitions are {note}, as the runs have different paths."
    yield _shares(moved)
    yield from _agreement(paths)
    for measure, question in QUESTIONS.items():
        if measure in measures.index and pd.notna(measures.loc[measure, "kappa"]):
            yield f"On which items {question}, kappa is {_kappa(measures.loc[measure])}."


def _conclusion(paths: pd.Series, cause: str, differs: bool) -> str:
    if paths["images"] < FEW_IMAGES:
        return f"With fewer than {FEW_IMAGES} images, we cannot say what the profile belongs to."
    # Runs with one reasoner share many replies, so their agreement says little of the benchmark.
    stable = "belongs to the benchmark" if cause == REASONER else "is much the same in both runs"
    partly = "the benchmark" if cause == REASONER else "what the runs share"
    unclear = (
        f"The profile belongs at least partly to {cause}. The benchmark's part is unclear."
        if differs
        else f"It is unclear if the profile belongs to the benchmark or {cause}."
    )
    return {
        BENCHMARK: f"The profile {stable}: no clear effect of {cause} was found.",
        BOTH: f"The profile belongs partly to {partly}, and partly to {cause}.",
        RUN: f"The profile belongs mostly to {cause}, not to the benchmark.",
    }.get(paths["belongs_to"], unclear)


def _shares(moved: pd.DataFrame) -> str:
    if moved.empty:
        return "No share clearly differs."
    changes = [
        f"{method_name(row.method)} by {signed(row.difference)}" for row in moved.itertuples()
    ]
    return f"Shares clearly differ, in points: {listing(changes)}."


def _agreement(paths: pd.Series) -> Iterator[str]:
    if pd.isna(paths["kappa"]):
        yield "Both runs give all items to one path, so their agreement cannot be above chance."
        return
    has_repeats = pd.notna(paths["repeat_kappa"])
    who = "Two different repeats, one of each run," if has_repeats else "The runs"
    yield (
        f"{who} give {whole(paths['agreement'])}% of the items to the same path, where chance "
        f"gives {whole(paths['chance'])}%: kappa is {_kappa(paths)}."
    )
    if has_repeats:
        how = "clearly" if paths["gap_low"] > 0 else "not clearly"
        kappa = hundredths(paths["repeat_kappa"])
        yield f"Repeats of one run have a kappa of {kappa}, and agree {how} more often."
    else:
        yield (
            "With one try, lucky guesses lower it, and a letter that both models favour raises it. "
            "To allow for these, give both runs `repeats: 3` and no `stop_repeats`."
        )


def _kappa(row: pd.Series) -> str:
    return estimate(row["kappa"], row["kappa_low"], row["kappa_high"], digits=2)
