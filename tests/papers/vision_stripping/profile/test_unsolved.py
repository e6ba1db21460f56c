"""Oracle, and the causes of the unsolved items. tests/workflow/test_planted.py runs all paths."""

import json
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pandas as pd
import pytest
from matplotlib.text import Text

from support import causes
from support.outcomes import outcome_with
from support.rounds import jobs_of, play, saved
from support.scores import joined, scores
from support.server import scripted
from vst.audit.questions import Questions
from vst.bundle.differences import missing_or_extra_records, unasked_records
from vst.cli.check import check_study
from vst.cli.score_file import read_scores
from vst.datasets.subset import choose, download
from vst.errors import UserError
from vst.images.store import ImageStore
from vst.papers.vision_stripping import profile
from vst.papers.vision_stripping.profile import unsolved
from vst.papers.vision_stripping.profile.chain import chains
from vst.report.figures.draw import compose, styled
from vst.results.run import Run
from vst.stats import intervals
from vst.study import load_study

STUDY = """
models:
  reasoner: {{engine: openai, name: reasoner, base_url: "{url}"}}
  vlm: {{engine: openai, name: vlm, base_url: "{url}"}}
benchmarks:
  causes: {{file: causes.jsonl, columns: {{description: caption}}}}
placebo: false
{more}
"""
ALL = "methods: [P0, V1, D1, Oracle]"
PLANTED = {"evidence": 2, "beyond_text": 1, "suspect_key": 1, "unexplained": 2}


def run_study(server, name, more):
    Path(f"{name}.yaml").write_text(STUDY.format(url=server.url, more=more))
    jobs = jobs_of(load_study(Path(f"{name}.yaml")))
    selection = jobs.plan.selection("causes")
    subset = choose(selection, download(selection), ImageStore(Path("data/images")).add)
    results = play(jobs, subset.items, subset.references, descriptions=subset.descriptions)
    run = saved(jobs, results, Path("results", name).absolute())
    with patch.object(intervals, "RESAMPLES", 10):
        tables = profile.tabulate(run)
    return SimpleNamespace(
        run=run,
        outcome=outcome_with(run.folder, **tables),
        references={each.place: each for each in subset.references},
        requests=server.take_requests(),
    )


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """One study after another, with one cache."""
    folder = tmp_path_factory.mktemp("causes")
    causes.write_benchmark(folder)
    studies = {"plain": "methods: [P0, V1, D1]", "short": f"{ALL}\nchain: until_solved", "all": ALL}
    with chdir(folder), scripted(lambda seen: causes.models(seen) or "A blank.") as server:
        found = {name: run_study(server, name, more) for name, more in studies.items()}
        return SimpleNamespace(**found, checked=check_study("all.yaml", None, ""))


def counts(table):
    return dict(zip(table["cause"], table["items"], strict=True))


def test_the_planted_causes_are_found_with_their_luck(runs):
    table = runs.all.outcome["unsolved"]
    assert counts(table) == PLANTED
    assert table["share"].sum() == pytest.approx(runs.all.outcome["partition"]["share"].iloc[-1])
    # Of the items left, each method answers three wrongly. With four options, three stand for one.
    assert list(table["lucky"].dropna()) == pytest.approx([1, 1])
    assert list(table["no_oracle"].dropna()) == [0, 0, 1]
    assert profile.CONTENTS.findings(runs.all.outcome)[-1].endswith(
        "Of the 6 unsolved, a true description (Oracle) solves 2 (luck would give about 1); VLM "
        "(D1) solves 1 more, which luck alone would give; 1 has a suspect key; 2 are unexplained. "
        "For lack of a description, Oracle was not asked about 1 of them, so their evidence may be "
        "poor too."
    )


def test_oracle_changes_no_other_request_and_no_verdict(runs):
    assert not any(causes.TRUTH in seen.text for seen in runs.plain.requests)
    assert all(causes.TRUTH in seen.text for seen in runs.short.requests + runs.all.requests)
    for name in ("partition", "verdicts", "luck", "label_errors", "contrasts", "references"):
        pd.testing.assert_frame_equal(runs.all.outcome[name], runs.plain.outcome[name])


def test_an_item_without_a_description_is_not_asked_and_a_bundle_knows_that(runs):
    run, references = runs.all.run, runs.all.references
    assert set(run.scores.query("method == 'Oracle'")["id"]) == {f"c{n}" for n in range(11)}
    assert "reasoner (reasoner): 35, of which 35 are cached" in runs.checked  # 12 + 12 + 11
    records, place = run.folder / "records.jsonl", ("causes", "c11", "base")
    assert not list(missing_or_extra_records(records, references, run.manifest))
    described = references | {place: references[place].model_copy(update={"is_described": True})}
    (problem,) = missing_or_extra_records(records, described, run.manifest)
    assert "c11, base, Oracle, repeat 0) 0 times" in problem


def test_until_solved_asks_oracle_only_about_the_unsolved(runs):
    run, table = runs.short.run, runs.short.outcome["unsolved"]
    asked = sorted(int(causes.QUESTION.search(seen.text)[1]) for seen in runs.short.requests)
    assert asked == [6, 7, 8, 9, 10]
    assert counts(table) == {"evidence": 2, "beyond_text": 1, "unexplained": 3}
    assert "not tested whether their keys are suspect" in " ".join(unsolved.sentences(table))
    assert not list(unasked_records(run.folder / "records.jsonl", run.manifest))
    assert len(read_scores(run.folder / "items.csv")) == 12 * 3 + 11


def test_the_figure_divides_the_unsolved_items(runs):
    with styled():
        figure = compose("partition", runs.all.outcome)
    bars = [bar for bar in figure.axes[0].patches if bar.get_fill()]
    in_items = [(round(0.12 * bar.get_x()), round(0.12 * bar.get_width())) for bar in bars]
    assert in_items == [(0, 6), (6, 2), (8, 1), (9, 1), (10, 2), (6, 1), (8, 1)]  # luck comes last
    assert "Unsolved: poor evidence" in [text.get_text() for text in figure.findobj(Text)]


def causes_of(rows):
    suspects = pd.DataFrame(columns=["benchmark", "id"])
    return unsolved.unsolved(unsolved.explain(Run(rows), rows, chains(rows), Questions(), suspects))


def test_repeats_are_averaged_half_a_point_solves_and_an_error_drops_the_item():
    first = {"P0": [0, 0, 1, 0], "Oracle": [0.5, 0.49, 1, 1], "D1": [1, 1, 1, 1]}
    second = {"P0": [0, 1, 0.4, 0], "Oracle": [1, 1, 0, None], "D1": [0, 0, 0, 1]}
    table = causes_of(joined(scores(first), scores(second, repeat=1)))
    assert counts(table) == {"evidence": 1, "beyond_text": 0.5, "unexplained": 0.5}
    assert table["share"].sum() == pytest.approx(100 * 2 / 3)
    assert "solves 1, an unknown number of them by luck" in unsolved.sentences(table)[0]


@pytest.mark.parametrize(
    ("method", "cause", "said"),
    [("D1", "beyond_text", "was too poor (add Oracle"), ("Oracle", "evidence", "(add D1)")],
)
def test_a_cause_that_was_not_tested_has_no_row_and_is_named(method, cause, said):
    table = causes_of(scores({"P0": [0, 0], "T0": [0, 0], "V1": [0, 0], method: [1, 0]}))
    assert counts(table) == {cause: 1, "suspect_key": 0, "unexplained": 1}
    assert table["note"].iloc[-1].endswith("did not run")
    assert said in unsolved.sentences(table)[-1]


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Return a function that writes a study of one item with these further fields."""
    monkeypatch.chdir(tmp_path)
    causes.write_benchmark(tmp_path)

    def write(methods, **fields):
        row = {"question": "What is it?", "image": "blank.png", "answer": "a kite"} | fields
        Path("causes.jsonl").write_text(json.dumps(row))
        text = STUDY.format(url="http://unused.invalid", more=f"methods: {methods}")
        Path("own.yaml").write_text(text.replace(", columns: {description: caption}", ""))

    return write


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "Oracle needs descriptions, and no item of causes has one"),
        ({"description": " "}, "no item of causes has one"),
        ({"description": "a", "Description": "b"}, "in one column `description`"),
        ({"description": {"by": "me"}}, "line 1: `description` must be text"),
    ],
)
def test_a_missing_or_bad_description_stops_only_a_study_with_oracle(study, fields, said):
    study("[P0]", **fields)
    assert "is valid" in check_study("own.yaml", None, "")
    study("[P0, Oracle]", **fields)
    with pytest.raises(UserError, match=said):
        check_study("own.yaml", None, "")


def test_oracle_must_have_the_reasoner_of_the_chain(study):
    study("[P0, {method: Oracle, reasoner: vlm}]", description="A sky.")
    with pytest.raises(UserError, match="must share one reasoner"):
        load_study(Path("own.yaml"))


def test_a_description_that_states_the_answer_is_a_leak(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    causes.write_benchmark(tmp_path)
    file = Path("causes.jsonl")
    rows = [json.loads(line) for line in file.read_text().splitlines()[6:9]]
    rows[0]["caption"] += " So the answer is w."
    rows[2] |= {"options": [], "answer": "a kite", "caption": "A kite."}
    file.write_text("\n".join(map(json.dumps, rows)))
    with scripted(causes.models) as server:
        outcome = run_study(server, "leaky", "methods: [P0, Oracle]").outcome
    assert list(outcome["leaks"]["leaked_n"]) == [2]
    assert outcome["unsolved"].loc[0, ["items", "leaked"]].tolist() == [2, 1]
    assert any("Some descriptions give an answer away" in c for c in profile.cautions(outcome))
