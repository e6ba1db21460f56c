"""The workflow's rounds. tests/test_rounds.py compares them with a run that asks everything."""

import json
import os
import signal
from threading import Event

from support import planted
from support.gpus import Running
from support.planted import QUESTION, purpose
from support.server import scripted
from support.workflow import command, table, trace_imports, unwatched_imports


def test_each_round_asks_only_about_the_open_items_and_a_kill_in_one_loses_nothing(tmp_path):
    planted.write_benchmark(tmp_path)
    file = tmp_path / "items.jsonl"
    file.write_text(file.read_text().replace('"image"', '"description": "A truth.", "image"'))
    keys = """
methods: [P0, V1, V2, Oracle]
chain: until_solved
placebo: false
repeats: 2
stop_repeats: {at_least: 2}
"""
    answered, held, killed = [], Event(), Event()

    def models(seen):
        """Hold up V2's round, after two replies."""
        so_far = sum("facts-" in body for body in answered)
        if "facts-" in seen.text and so_far == 2 and not killed.is_set():
            held.set()
            killed.wait()
        else:
            answered.append(json.dumps(seen.body))
        return planted.models(seen)

    with scripted(models) as server:
        planted.write_study(tmp_path, server.url, keys)
        study = tmp_path / "planted.yaml"
        study.write_text(study.read_text().replace("retries: 0", "concurrency: 1"))
        target = "results/planted/items.csv"
        line, env = ("vst", "run", study.name, target), trace_imports(tmp_path)
        with Running(*line, cwd=tmp_path, env=env) as running:
            running.until(held.is_set)
            os.killpg(running.pid, signal.SIGKILL)
        killed.set()
        command(*line, cwd=tmp_path, env=env)
    assert len(answered) == len(set(answered)) == len(server.requests) - 1
    guided = {QUESTION.search(seen.text)[1] for seen in server.requests if purpose(seen) == "V2"}
    assert guided == {"002", "003", "004", "007", "008", "009", "010"}
    rows = table(tmp_path / target)
    skipped = rows[rows["status"] == "skipped"].groupby("method")["id"].agg(set)
    assert (skipped["V1"], skipped["V2"]) == ({"001"}, {"001", "005", "006"})
    told = {QUESTION.search(seen.text)[1] for seen in server.requests if "A truth." in seen.text}
    assert told == guided - {"007", "008"}
    assert set(rows.loc[rows["repeat"] == 1, "method"]) == {"P0"}
    assert not unwatched_imports(tmp_path)
