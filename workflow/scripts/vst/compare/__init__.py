"""Compare each run with the first, on the items that the two share."""

from typing import NamedTuple

import pandas as pd

from vst.compare import profiles
from vst.compare.setups import setup
from vst.errors import UserError
from vst.records import LETTERS, MACRO, SOLVED
from vst.results.run import Run
from vst.results.scores import noted, ordered, without_placebos
from vst.stats.grouping import ATTEMPT, BY_METHOD, ITEM, SUBSET, Row, parts, table_of
from vst.stats.paired import DIFFERENCE, PAIR, corrected, pairs, summarise
from vst.storage.hashing import digest
from vst.wording import answer_name

RUNS = ["run", "baseline_run"]
COUNTS = ["shared", "changed", "run_only", "baseline_only"]
DIFFERENCES = [*BY_METHOD, "n", "images", "baseline_score", "score", *DIFFERENCE, "gained", "lost"]
FLIPS = [
    *(*BY_METHOD, "id", "category", "repeat", "flip", "baseline_score", "score"),
    *("baseline_status", "status", "baseline_parsed", "parsed"),
]


class Side(NamedTuple):
    name: str
    run: Run
    scores: pd.DataFrame
    # With `image_hash`, `question`, `answer`, and `content`: a hash of question, options and key.
    items: pd.DataFrame


def compare(runs: dict[str, Run]) -> dict[str, pd.DataFrame]:
    """Return `setup`, and the tables that have rows for each run but the first."""
    baseline, *others = (_side(name, run) for name, run in runs.items())
    compared = [_compare_two(side, baseline) for side in others]
    return {"setup": setup(runs)} | {
        name: pd.concat([tables[name] for tables in compared], ignore_index=True)
        for name in compared[0]
    }


def _compare_two(side: Side, baseline: Side) -> dict[str, pd.DataFrame]:
    items = _matched(side, baseline)
    both = _paired(side, baseline, items)
    differences = _differences(both).assign(note="")
    shared = side.items.merge(items.loc[items["shared"], ITEM])
    tables = {
        "overlap": _overlap(items),
        "differences": noted(differences, pd.concat([side.scores, baseline.scores])),
        "flips": both.loc[both["flip"] != "", FLIPS],
        **profiles.compare_profiles(side.run, baseline.run, shared),
    }
    names = dict(zip(RUNS, (side.name, baseline.name), strict=True))
    return {name: table.assign(**names)[[*RUNS, *table]] for name, table in tables.items()}


def _side(name: str, run: Run) -> Side:
    scores = without_placebos(ordered(run))
    items = scores.drop_duplicates(ITEM)[[*ITEM, "image_hash"]]
    asked = {
        (r.benchmark, r.perturbation, r.id): (r.question, r.options, r.answer)
        for r in run.results()
        if r.repeat == 0
    }
    described = [(*key, digest(each), each[0], _key(*each[1:])) for key, each in asked.items()]
    texts = pd.DataFrame(described, columns=[*ITEM, "content", "question", "answer"], dtype=str)
    return Side(name, run, scores, items.merge(texts, how="left").fillna(""))


def _key(options: tuple[str, ...], answers: tuple[str, ...]) -> str:
    texts = dict(zip(LETTERS, options, strict=False))
    return " | ".join(answer_name(answer, texts.get(answer, "")) for answer in answers)


def _matched(side: Side, baseline: Side) -> pd.DataFrame:
    """Return for each id which runs have it, and whether image, question and key are the same."""
    items = side.items.merge(baseline.items, on=ITEM, how="outer", indicator="where")
    unknown = items["content_x"].eq("") | items["content_y"].eq("")
    same = items["image_hash_x"].eq(items["image_hash_y"])
    same &= items["content_x"].eq(items["content_y"]) | unknown
    return items[ITEM].assign(
        shared=same,
        changed=items["where"].eq("both") & ~same,
        run_only=items["where"].eq("left_only"),
        baseline_only=items["where"].eq("right_only"),
    )


def _overlap(items: pd.DataFrame) -> pd.DataFrame:
    return items.groupby(SUBSET)[COUNTS].sum().reset_index()


def _paired(side: Side, baseline: Side, items: pd.DataFrame) -> pd.DataFrame:
    both = f"{baseline.name} and {side.name}"
    if not items["shared"].any():
        changed = items["changed"].sum()
        cause = f": {changed} have the same id, but another image, question or answer"
        raise UserError(
            f"{both} share no item{cause if changed else ''}. Compare runs of the same "
            "benchmarks, under the same names and with the same seed."
        )
    shown = ["score", "status", "parsed"]
    before = baseline.scores[[*ATTEMPT, *shown]].rename(columns={c: f"baseline_{c}" for c in shown})
    rows = side.scores.merge(items.loc[items["shared"], ITEM]).merge(before, on=ATTEMPT)
    if rows.empty:
        methods = (", ".join(s.scores["method"].unique()) for s in (baseline, side))
        raise UserError(
            f"{both} share items but no method: one has {' and the other '.join(methods)}. "
            "Give the methods that are to be compared the same label."
        )
    # As in a contrast, an item with an error is left out of that method's difference.
    gaps = rows[["score", "baseline_score"]].isna().any(axis="columns")
    scored = ~gaps.groupby([rows[key] for key in (*ITEM, "method")]).transform("any")
    now, then = rows["score"] >= SOLVED, rows["baseline_score"] >= SOLVED
    rows["flip"] = now.map({True: "gained", False: "lost"}).where(scored & (now != then), "")
    return rows


def _differences(both: pd.DataFrame) -> pd.DataFrame:
    macros = [
        (key | {"benchmark": MACRO}, rows)
        for key, rows in parts(both, ["perturbation", "method"])
        if rows["benchmark"].nunique() > 1
    ]
    described = ((key, [_difference(rows)]) for key, rows in (*parts(both, BY_METHOD), *macros))
    return corrected(table_of(described, DIFFERENCES), SUBSET)


def _difference(rows: pd.DataFrame) -> Row:
    paired = pairs(rows, rows[[*PAIR, "image_hash"]].assign(score=rows["baseline_score"]))
    items = paired.groupby(["benchmark", "id"])[["baseline", "value"]].mean()
    baseline, score = 100 * items.groupby(level="benchmark").mean().mean()
    flips = {flip: rows["flip"].eq(flip).sum() for flip in ("gained", "lost")}
    return summarise(paired).row() | {"baseline_score": baseline, "score": score} | flips
