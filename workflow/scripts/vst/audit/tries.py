"""A try is one reply to an item under one kind of evidence. This finds them among the scores."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from vst.audit.questions import Question, Questions
from vst.methods import EVIDENCE_KINDS, all_methods
from vst.records import BASE, CHAIN, NOT_ASKED, NOT_REPEATED, ORACLE, SKIPPED, SOLVED
from vst.results.entries import methods_of
from vst.results.run import Run
from vst.results.scores import every_row, is_cut_short, without_placebos
from vst.wording import short_model

BLIND, OCR, CAPTION, SIGHTED = EVIDENCE_KINDS
RUN_COLUMNS = ["benchmark", "method", "model", "evidence", "path", "ranked"]
PLAIN_VLM = "D1"  # the method that stands for a model by itself

# A run repeats another if they agree this often on the items that either gets wrong.
SAME_SHARE = 0.9
FEWEST_COMPARED = 10


class Benchmark(NamedTuple):
    name: str
    items: pd.DataFrame  # `category` and `image_hash`, indexed by id
    # The rows of items.csv, with `model`, `evidence`, `path`, `ranked`, `right` and `answer`.
    # `answer` is as in `Questions.answers`, and missing for a mark without a reply.
    # A repeat that was stopped keeps its row. `cut_short` marks a try of `_of_the_chain`, and
    # `fair` one that was asked whatever other tries had answered, so that it may be averaged.
    tries: pd.DataFrame
    questions: dict[str, Question]


def runs_of(run: Run) -> pd.DataFrame:
    """Return the model and the evidence that each method of a workflow run stands for.

    `path` is the method if the reasoner answers for it. Only a VLM that answers is `ranked`.
    A plugin has no row, because nothing says what its model sees. Nor has Oracle, whose evidence
    no user of the benchmark has.
    """
    scores, entries = without_placebos(every_row(run)), methods_of(run.manifest)
    rows = []
    for benchmark, label in scores[["benchmark", "method"]].drop_duplicates().to_numpy():
        entry = entries.get(label)
        name = entry.name if entry else label
        if name == ORACLE or not (method := all_methods().get(name)):
            continue
        is_path = method.kind == "path"
        role = "reasoner" if is_path else next(iter(method.asks), None)
        model = role or label
        if entry and role:
            model = _model_name(entry.model_key(role), entry.models)
        is_ranked = not is_path and method.evidence_kind == SIGHTED
        if is_ranked and role and name != PLAIN_VLM:
            model = f"{model} ({label})"
        rows.append((benchmark, label, model, method.evidence_kind, label * is_path, is_ranked))
    return pd.DataFrame(rows, columns=RUN_COLUMNS)


def _model_name(key: str, models: dict[str, dict[str, object]]) -> str:
    """Two entries with one name and different settings are two models."""
    name = short_model(str(models[key]["name"]))
    namesakes = [model for model in models.values() if short_model(str(model["name"])) == name]
    return name if all(model == models[key] for model in namesakes) else f"{name} ({key})"


def benchmarks(run: Run, runs: pd.DataFrame, questions: Questions) -> Iterator[Benchmark]:
    """Yield each benchmark that has a try. Errors, placebos and changed images are no tries."""
    scores = without_placebos(every_row(run))
    runs = runs.reindex(columns=RUN_COLUMNS).astype(object).fillna({"path": "", "ranked": True})
    for name, rows in scores[scores["perturbation"] == BASE].groupby("benchmark", sort=False):
        described = runs[runs["benchmark"] == name].drop(columns="benchmark")
        tries = rows[rows["score"].notna() | rows["status"].isin(NOT_ASKED)]
        tries = tries.merge(described, on="method", validate="many_to_one")
        if tries.empty:
            continue
        keys = tries[["benchmark", "id", "method", "repeat"]].itertuples(index=False, name=None)
        tries = tries.assign(
            answer=pd.Series(list(map(questions.answers.get, keys)), dtype=object),
            right=tries["score"] >= SOLVED,
            # Where evidence gives the answer away, a model that saw the image has answered.
            evidence=tries["evidence"].mask(tries["leak"], SIGHTED),
            ranked=tries["ranked"].astype(bool) & tries["evidence"].eq(SIGHTED),
        )
        is_stopped = tries["status"].eq(NOT_REPEATED).groupby(tries["method"]).transform("any")
        tries = tries.assign(
            cut_short=is_cut_short(tries), fair=~is_stopped | tries["repeat"].eq(0)
        )
        if tries["cut_short"].any():
            tries = _of_the_chain(tries)
        items = rows.drop_duplicates("id").set_index("id")[["category", "image_hash"]]
        yield Benchmark(str(name), items, tries, questions.of(str(name)))


def _of_the_chain(tries: pd.DataFrame) -> pd.DataFrame:
    """Replace the tries of paths that skipped the solved items.

    An item that is solved early in one repeat has fewer tries, so they cannot be counted as they
    are. With OCR, each repeat gives one try instead: that of the chain up to its last OCR path. It
    is right if any path up to there is. The same goes for a caption. With the image one right try
    is enough, so those stay.
    """
    in_chain = tries["path"].isin(CHAIN)
    run = [tries["model"], tries["evidence"], in_chain]
    is_cut = tries["cut_short"].groupby(run).transform("any")
    is_skipped = tries["status"] == SKIPPED
    place = tries["path"].map({path: place for place, path in enumerate(CHAIN)})
    is_last = place == place.groupby(run).transform("max")
    was_tried = (~is_skipped).groupby([*run, tries["id"]]).transform("any")
    is_kept = (is_last & was_tried).where(tries["evidence"] != SIGHTED, ~is_skipped)
    tries = tries.assign(
        right=tries["right"] | is_skipped,
        answer=tries["answer"].mask(is_cut, None),
        cut_short=is_cut,
        fair=tries["fair"] & ~is_cut,
    )
    return tries[is_kept | ~is_cut]


def repeated_runs(tries: pd.DataFrame) -> int:
    """Count the runs that only repeat an earlier one, as the repeats of a greedy model do."""
    tries = tries[tries["answer"].fillna("") != ""]
    # 0 stands for a right answer, and a missing value for none.
    table = tries.assign(code=np.where(tries["right"], 0.0, pd.factorize(tries["answer"])[0] + 1))
    runs = table.pivot(index=["method", "repeat"], columns="id", values="code").to_numpy()
    repeats = set()
    for (_, first), (place, second) in combinations(enumerate(runs), 2):
        compared = first + second > 0
        if compared.sum() >= FEWEST_COMPARED and np.mean((first == second)[compared]) >= SAME_SHARE:
            repeats.add(place)
    return len(repeats)
