import re
from html import unescape

import pandas as pd
import pytest

from support.reports import outcome_of
from support.runs import write_run
from vst.records import Label, write_lines
from vst.report.contents import Contents, Plot
from vst.report.display import Display
from vst.report.figures.style import COLOURS
from vst.report.page import write_report
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.topics import Topic, all_topics


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    made = write_run(folder, items=4, benchmarks=("exams",), methods=("P0", "Full", "D1"))
    outcome_of(made)
    return made


@pytest.fixture
def outcome(run):
    return Outcome(run.folder, run.folder / "images")


def texts(outcome, results, folder, topics=("profile",)):
    """Write a report, and return its page and its summary."""
    write_report(outcome, topics, iter(results), folder)
    page, summary = ((folder / name).read_text() for name in ("index.html", "summary.txt"))
    return unescape(page), summary


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


def with_nodes(results, **fields):
    for result in results:
        nodes = tuple(node.model_copy(update=fields) for node in result.nodes)
        yield result.model_copy(update={"nodes": nodes})


def test_a_rerun_gives_the_same_bytes_and_leaves_nothing_stale(run, outcome, tmp_path):
    (tmp_path / "b" / "browser").mkdir(parents=True)
    (tmp_path / "b" / "browser" / "stale.js").touch()
    for name in "ab":
        texts(outcome, run.results(), tmp_path / name)
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert contents(tmp_path / "a" / "tables") == contents(run.folder / "tables")


def test_no_folder_or_server_of_this_machine_is_named(run, outcome, tmp_path):
    message = "no answer from http://gpu-node-7:8000/v1, see /home/someone/logs/a.log"
    model = outcome.manifest.models["vlm"]
    outcome.manifest.models["vlm"] = model.model_copy(update={"name": "/home/someone/weights"})
    crashed = with_nodes(run.results(), claim=message, raw=message, quality_reasons=("tool_error",))
    results = [result.model_copy(update={"error": message}) for result in crashed]
    texts(outcome, results, tmp_path)
    everything = b"".join(contents(tmp_path).values())
    assert b"no answer from" in everything
    for private in (b"gpu-node-7", b"someone", bytes(run.folder), bytes(tmp_path)):
        assert private not in everything


def test_a_report_is_written_without_the_image_store(run, tmp_path):
    texts(Outcome(run.folder), run.results(), tmp_path)
    assert not (tmp_path / "browser" / "images").exists()


@pytest.mark.parametrize(
    ("fields", "caution"),
    [
        ({"quality_reasons": ("tool_error",)}, r"The tool \w+ crashed"),
        ({"tags": ("vlm",), "claim": ""}, "The VLM gave no description"),
        ({"quality_reasons": ("truncated",)}, "The description was cut short"),
    ],
)
def test_problems_with_evidence_are_warned_of(run, outcome, tmp_path, fields, caution):
    for text in texts(outcome, with_nodes(run.results(), **fields), tmp_path):
        assert re.search(rf"{caution}.*: Agent \(Full\) 4 times in exams", text)


def test_a_path_that_drops_its_replies_is_warned_of(run, outcome, tmp_path):
    def dropped(result):
        steps = [result.steps[0].model_copy(update={"purpose": p}) for p in ("ask", "reasoner")]
        return result.model_copy(update={"steps": tuple(steps), "nodes": ()})

    results = [dropped(result) if result.method == "Full" else result for result in run.results()]
    for text in texts(outcome, results, tmp_path):
        assert re.search(r"called no .*add_evidence.*: Agent \(Full\) 4 times in exams\.", text)


def test_the_manifest_gives_cautions_and_a_trial_its_projection(run, outcome, tmp_path):
    manifest = outcome.manifest
    manifest.study["models"]["reasoner"]["temperature"] = 0
    manifest.benchmarks["exams"]["planned"] = 40
    outcome.manifest = manifest.model_copy(update={"unlabelled": ["tags"], "limit": 4})
    page, summary = texts(outcome, run.results(), tmp_path)
    for text in (page, summary):
        assert "The reasoner decodes greedily" in text
        assert "as the study has no model named judge: tags." in text
    tokens = 10 * run.scores["input_tokens"].sum()
    assert f"The full run of 40 items would take about {tokens:,} input" in summary


@pytest.mark.parametrize(
    ("study", "words"),
    [
        ({"world_knowledge": True}, "allows world knowledge"),
        ({"world_knowledge": False}, "allows only the evidence"),
        ({"world_knowledge": True, "prompts": {"reasoner": "a.j2"}}, "the study's own template"),
    ],
)
def test_the_set_up_says_what_the_reasoner_may_use(run, outcome, tmp_path, study, words):
    outcome.manifest.study.update(study)
    outcome.manifest.prompts["reasoner"] = ""
    page, _ = texts(outcome, (), tmp_path)
    assert words in page


def test_the_limits_on_an_image_s_pixels_are_shown(run, outcome, tmp_path):
    outcome.manifest.study["models"]["vlm"] |= {"min_pixels": 3136, "max_pixels": 200704}
    page, _ = texts(outcome, run.results(), tmp_path)
    assert "at least 3,136 pixels, at most 200,704 pixels" in page


def test_a_plugin_s_methods_keep_their_order_their_models_and_their_placebo(tmp_path):
    entries = [{"method": name, "label": None} for name in ("vote.py", "look.py")]
    folder = tmp_path / "run"
    made = write_run(folder, items=3, methods=("vote", "V1"), study={"methods": entries})
    searched = {"method": "look", "labels": (Label(kind="leak", by="rule"),)}
    results = [r.model_copy(update=searched) if r.method == "V1" else r for r in made.results()]
    write_lines(folder / "records.jsonl", results)
    outcome = outcome_of(
        Run(made.scores.replace({"method": {"V1": "look"}}), made.manifest, folder)
    )

    assert list(outcome["matrix"]["method"].unique()) == ["vote", "look"]
    assert {*map(tuple, outcome["references"][["method", "model"]].values)} == {
        ("vote", "made-up/vlm")
    }
    assert {*outcome["placebos"]["method"]} == {*outcome["leaks"]["method"]} == {"look"}
    page, _ = texts(outcome, results, tmp_path)
    assert "tables/placebos.csv" in page and "tables/leaks.csv" in page
    assert "tables/partition.csv" not in page


def test_a_new_topic_appears_and_a_study_without_paths_shows_none(tmp_path, monkeypatch):
    run = write_run(tmp_path / "run", items=3, benchmarks=("exams",), methods=("D1",))
    outcome = outcome_of(run)
    for name in ("moods", "voids"):
        (run.folder / "tables" / f"{name}.csv").write_text("mood\n")
    weather = Contents(
        tabulate=None,
        displays={
            "moods": Display("Moods", "All moods.", lambda _: pd.DataFrame({"Mood": ["calm"]})),
            "voids": Display("Voids", "", lambda o: o["voids"], if_empty="No void was seen."),
        },
        plots={"clouds": Plot(None, "Clouds by height."), "voids": Plot(None, "Voids by depth.")},
        findings=lambda _: ["It is calm."],
        cautions=lambda _: ["It may rain."],
    )
    topic = Topic(
        lambda: weather, "Weather", lambda _: True, ("moods", "voids"), ("clouds", "voids")
    )
    monkeypatch.setitem(all_topics(), "weather", topic)

    page, summary = texts(outcome, run.results(), tmp_path, ["profile", "weather"])
    for text in ("figures/clouds.svg", "tables/moods.tex", ">calm<", "No void was seen."):
        assert text in page
    assert "figures/voids.svg" not in page
    assert "It is calm." in page and "Caution: It may rain." in summary
    assert re.findall("<h2>(.*)</h2>", page)[1:] == ["Weather", "Scores", "Set-up"]
    assert not re.search("partition|placebo|P0", summary + "".join(re.findall("<h3>.*", page)))


def test_a_topic_whose_tables_are_all_empty_has_no_section_but_keeps_its_cautions(
    tmp_path, monkeypatch
):
    run = write_run(tmp_path / "run", items=3, benchmarks=("exams",), methods=("P0", "T0"))
    outcome = outcome_of(run)
    (run.folder / "tables" / "voids.csv").write_text("depth\n")
    displays = {"voids": Display("Voids", "", lambda outcome: outcome["voids"])}
    weather = Contents(None, displays, cautions=lambda _: ["It may rain."])
    topic = Topic(lambda: weather, "Weather", lambda _: True, ("voids",))
    monkeypatch.setitem(all_topics(), "weather", topic)

    page, _ = texts(outcome, run.results(), tmp_path, ["profile", "weather"])
    assert "weather" not in page.casefold()
    assert "It may rain." in page
    assert "<h1>How much vision does it take?</h1>" in page


def test_the_paths_have_the_colours_that_the_figures_give_them(run, outcome, tmp_path):
    texts(outcome, run.results(), tmp_path)
    style = (tmp_path / "browser" / "page.css").read_text()
    assert dict(re.findall(r'data-path="(\w+)".*(#\w{6})', style)) == COLOURS
