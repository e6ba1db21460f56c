import re
from random import Random

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from support.runs import write_run
from support.stored import edit_json
from vst.cli.compare import compare_runs
from vst.compare.profiles import compare_profiles
from vst.records import CHAIN, UNSOLVED
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.storage.tables import read_table, write_table

LABELS = ["P0", "T0", "V1", UNSOLVED]


def run_of(*repeats, paths=LABELS[:3], until_solved=False):
    """A run in which each item is solved by its label's path, and by all later ones."""
    rows = []
    for repeat, labels in enumerate(repeats):
        for number, label in enumerate(labels):
            for path in paths:
                after = CHAIN.index(path) - (*CHAIN, UNSOLVED).index(label)
                skipped = until_solved and after > 0
                rows.append(
                    {"benchmark": "b", "perturbation": "base", "id": f"{number:03}", "category": ""}
                    | {"image_hash": str(number), "method": path, "placebo": False, "parsed": ""}
                    | {"repeat": repeat, "status": "skipped" if skipped else "ok"}
                    | {"score": np.nan if skipped else float(after >= 0)}
                )
    return Run(pd.DataFrame(rows))


def compared(run, baseline):
    items = run.scores[["benchmark", "perturbation", "id"]].drop_duplicates()
    tables = compare_profiles(run, baseline, items.assign(question="?", answer="A"))
    return tables | {"agreement": tables["agreement"].set_index("measure")}


def drawn(seed, weights=(1, 1, 1, 1), like=None, kept=0.0, n=200):
    chance = Random(seed)
    fresh = chance.choices(LABELS, weights, k=n)
    return [like[i] if like and chance.random() < kept else fresh[i] for i in range(n)]


def test_kappa_is_cohens_for_paths_and_for_the_items_that_need_no_image():
    first = drawn(1)
    second = drawn(2, (3, 1, 1, 1), first, 0.6)
    agreement = compared(run_of(second), run_of(first))["agreement"]
    table = pd.crosstab(pd.Series(first), pd.Series(second))
    blind = pd.crosstab(pd.Series(first) == "P0", pd.Series(second) == "P0")
    assert agreement.loc["path", "kappa"] == pytest.approx(cohens_kappa(table.to_numpy()).kappa)
    assert agreement.loc["blind", "kappa"] == pytest.approx(cohens_kappa(blind.to_numpy()).kappa)


def test_shares_and_changed_items_are_counted():
    before = ["P0", "P0", "T0", "V1", UNSOLVED]
    after = ["P0", "T0", "T0", "V1", "P0"]
    tables = compared(run_of(after), run_of(before))
    shares = tables["partitions"][["baseline_share", "share", "difference"]].to_numpy().tolist()
    assert shares == [[40, 40, 0], [20, 40, 20], [20, 20, 0], [20, 0, -20]]
    changed = tables["changed"][["id", "baseline_method", "method"]].to_numpy().tolist()
    assert changed == [["004", UNSOLVED, "P0"], ["001", "P0", "T0"]]
    assert tables["agreement"].loc["path", "belongs_to"] == "unclear"  # five items


@pytest.mark.parametrize(
    ("weights", "kept", "expected"),
    [
        ((1, 1, 1, 1), 0.85, "benchmark"),
        ((9, 1, 1, 1), 0.5, "both"),
        ((9, 1, 1, 1), 0.0, "run"),
        ((1, 1, 1, 1), 0.0, "unclear"),  # one try cannot tell another reasoner from luck
    ],
)
def test_a_planted_owner_is_found(weights, kept, expected):
    first = drawn(1)
    tables = compared(run_of(drawn(2, weights, first, kept)), run_of(first))
    assert tables["agreement"].loc["path", "belongs_to"] == expected


def test_repeats_tell_another_reasoner_from_luck():
    def repeats(seed, like):
        return run_of(*(drawn(f"{seed} {n}", like=like, kept=0.8) for n in range(3)))

    first = repeats(1, drawn(1))
    same = compared(repeats(2, drawn(1)), first)["agreement"].loc["path"]
    other = compared(repeats(2, drawn(2)), first)["agreement"].loc["path"]
    assert (same["belongs_to"], other["belongs_to"]) == ("benchmark", "run")
    assert [same["kappa"], same["repeat_kappa"]] == pytest.approx([0.8**2] * 2, abs=0.08)


def test_models_that_always_choose_one_letter_do_not_agree_beyond_chance():
    guesser = run_of(
        *(["P0" if (item + n) % 4 == 0 else UNSOLVED for item in range(40)] for n in range(3))
    )
    assert compared(guesser, guesser)["agreement"].loc["path", "kappa"] < 0


def test_one_shared_rare_item_is_no_proof_of_agreement():
    labels = ["P0"] + ["T0"] * 99
    row = compared(run_of(labels), run_of(labels))["agreement"].loc["path"]
    assert row["kappa"] == pytest.approx(1)
    assert row["belongs_to"] == "unclear"


def test_a_chain_that_stops_at_success_gives_the_same_tables():
    first, second = drawn(1, n=40), drawn(2, n=40)
    whole = compared(run_of(second), run_of(first))
    short = compared(run_of(second, until_solved=True), run_of(first))
    for name, table in whole.items():
        pd.testing.assert_frame_equal(short[name], table)


@pytest.mark.parametrize(("until_solved", "shares"), [(False, [25, 50, 25]), (True, [25, 75])])
def test_a_path_that_one_run_lacks_is_left_out_of_both(until_solved, shares):
    fewer = run_of(LABELS, paths=["P0", "V1"])
    tables = compared(run_of(LABELS, until_solved=until_solved), fewer)
    assert list(tables["partitions"]["share"]) == shares
    assert tables["changed"].empty
    assert tables["partitions"]["note"][0] == "without T0" + ", V1" * until_solved


@pytest.fixture
def two_reasoners(tmp_path):
    """The second run's P0 solves nothing."""
    settings = {"benchmarks": ["b"], "methods": CHAIN[:2], "repeats": 2, "errors": 0.01}
    first, second = (write_run(tmp_path / name, **settings) for name in ("first", "second"))
    blind = second.scores["method"].eq("P0") & second.scores["score"].notna()
    scores = second.scores.assign(score=second.scores["score"].mask(blind, 0))
    write_table(scores, second.folder / "items.csv")
    study = second.manifest.study
    for method in study["methods"]:
        method["reasoner"] = None
    edit_json(first.folder / "manifest.json", study=study)
    study["models"]["reasoner"]["temperature"] = 1
    edit_json(second.folder / "manifest.json", study=study)
    return [first.folder, second.folder]


def test_the_command_shows_the_partition_and_the_changed_questions(two_reasoners, tmp_path):
    text = compare_runs(two_reasoners, tmp_path / "out")
    own = Outcome(two_reasoners[0])["partition"]
    partitions, changed = (
        read_table(tmp_path / f"out/{name}.csv") for name in ("partitions", "changed")
    )
    assert list(partitions["baseline_share"]) == pytest.approx(list(own["share"]))
    assert set(changed["baseline_method"]) == {"P0"}
    assert changed["question"][0] == f"What colour is the disc in picture {changed['id'][0]}?"
    assert re.fullmatch(r"[A-D]\. (red|green|blue|orange)", changed["answer"][0])
    assert changed["question"][0] in text
    # T0 is the same in both runs, and the noise between repeats hides that.
    assert "belongs at least partly to the reasoner" in text
    assert (tmp_path / "out/partitions.pdf").stat().st_size


def test_the_reasoner_is_not_blamed_if_a_prompt_changed_too(two_reasoners):
    edit_json(two_reasoners[1] / "manifest.json", prompts={"v1": "Describe it."})
    text = " ".join(compare_runs(two_reasoners, None).split())
    assert "to the set-up" in text
    assert "compare runs that differ in it alone" in text


def test_the_reasoner_is_not_blamed_if_the_grader_changed_too(two_reasoners):
    study = Run.open(two_reasoners[1]).manifest.study
    study["benchmarks"]["b"]["grader"] = "exact"
    edit_json(two_reasoners[1] / "manifest.json", study=study)
    assert "to the set-up" in " ".join(compare_runs(two_reasoners, None).split())
