"""This run's set-up compared with the paper's, setting by setting."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from vst.methods.schedule import UNTIL_SOLVED
from vst.papers.vision_stripping.published.comparison import NOT_COMPARED, model_id, scores_of
from vst.records import CHAIN
from vst.report.display import VERDICT, Display, cells_of, column
from vst.results.entries import Method, methods_of
from vst.results.manifest import Manifest
from vst.results.outcome import Outcome
from vst.results.scores import without_errors
from vst.wording import listing

COLUMNS = ["benchmark", "setting", "our_text", "their_text", "verdict"]
METHODS = (*CHAIN, "D1")
REASONER, VLM = "Qwen/Qwen3-8B", "Qwen/Qwen2.5-VL-3B-Instruct"
BUDGETS = {"steps": 3, "nodes": 8, "characters": 1800, "quality_labels": "Full"}
SAMPLING = ("max_tokens", "temperature", "top_p", "top_k", "min_pixels", "max_pixels")
GRADERS = {
    "mmmu": "mmmu",
    "mmmu_pro_standard": "mmmu_pro",
    "mmmu_pro_vision": "mmmu_pro",
    "mia_bench": "mia",
    "chartqa": "relaxed",
    "ocrbench_v2": "ocrbench_v2",
}


class Setting(NamedTuple):
    name: str
    ours: object
    theirs: object = None  # None where the paper does not say
    same: bool | None = None  # None to compare `ours` with `theirs`

    def cells(self) -> tuple[str, str, str, str]:
        if self.theirs is None:
            return self.name, str(self.ours), "not stated", "unstated"
        same = self.ours == self.theirs if self.same is None else self.same
        return self.name, str(self.ours), str(self.theirs), "same" if same else "differs"


def setup(
    scores: pd.DataFrame, benchmarks: dict[str, str], manifest: Manifest | None
) -> pd.DataFrame:
    if manifest is None or not benchmarks:
        return pd.DataFrame(columns=COLUMNS)
    rows = [("", *setting.cells()) for setting in (*_models(manifest), *_method(manifest))]
    for name, paper in benchmarks.items():
        settings = _benchmark(scores[scores["benchmark"] == name], name, paper, manifest)
        rows += [(name, *setting.cells()) for setting in settings]
    return pd.DataFrame(rows, columns=COLUMNS)


def _models(manifest: Manifest) -> Iterator[Setting]:
    for role, title, paths, theirs in (
        ("reasoner", "reasoner", CHAIN, REASONER),
        ("vlm", "VLM", ("V1", "V2", "Full", "D1"), VLM),
    ):
        users = [method for method in _paths(manifest) if method.name in paths]
        keys = dict.fromkeys(method.model_key(role) for method in users)
        for key in keys:
            model = manifest.study["models"][key]
            name = title if len(keys) == 1 else f"{title} ({key})"
            yield Setting(name, model["name"], theirs, model_id(model["name"]) == model_id(theirs))
            if role == "reasoner":
                yield _thinking(model)
            given = [
                f"{field} {model[field]}" for field in SAMPLING if model.get(field) is not None
            ]
            yield Setting(f"{name} settings", ", ".join([model["engine"], *given]))


def _thinking(model: dict[str, Any]) -> Setting:
    switch = model.get("thinking")
    if switch is None:
        switch = model.get("chat_template_kwargs", {}).get("enable_thinking")
    # Qwen3 thinks unless it is told not to.
    on = model_id(model["name"]) == model_id(REASONER) if switch is None else switch
    ours = {True: "on", False: "off", None: "the model's default"}[switch]
    return Setting("thinking", ours, "on, by its token counts", on)


def _method(manifest: Manifest) -> Iterator[Setting]:
    study, ran = manifest.study, {method.name for method in _paths(manifest)}
    yield Setting("paths", ", ".join(m for m in METHODS if m in ran) or "none", ", ".join(METHODS))
    replaced = f"the study's own for {', '.join(study['prompts'])}" if study["prompts"] else "vst's"
    yield Setting("prompts", replaced, "the words of Figures 4 to 7")
    if not ran.isdisjoint(CHAIN):
        yield _world_knowledge(study)
    if not ran.isdisjoint(("T0", "T1", "Full")):
        yield Setting("OCR", f"{manifest.ocr or study['ocr']} ({', '.join(study['languages'])})")
        tools = ", and ".join(["vst's, which T1 picks by a fixed router", *study.get("tools", ())])
        yield Setting("tools", tools, "its own; T1 also has region OCR and text grounding")
    # Before 0.2.0, every path had the labels.
    for budget, value in ({"quality_labels": "all"} | study["evidence"]).items():
        yield Setting(f"evidence {budget}", value, BUDGETS.get(budget))
    yield Setting("repeats", study["repeats"], 1)
    if study.get("chain") == UNTIL_SOLVED:
        yield Setting("chain", UNTIL_SOLVED, "all")
    if manifest.limit:
        yield Setting("limit", f"a trial of {manifest.limit} items a benchmark", "none")


def _world_knowledge(study: dict[str, Any]) -> Setting:
    """Before 0.2.0 there was no such setting, and the prompt forbade it."""
    ours = "allowed" if study.get("world_knowledge") else "forbidden"
    if "reasoner" in study["prompts"]:
        ours = "as the study's own template says"
    return Setting("world knowledge", ours, "forbidden")


def _benchmark(rows: pd.DataFrame, name: str, paper: str, manifest: Manifest) -> Iterator[Setting]:
    settings, census = manifest.study["benchmarks"][name], manifest.benchmarks[name]
    if rows.empty:
        yield Setting("images", "perturbed only", "unchanged")
        return
    n = without_errors(rows)["id"].nunique()
    lost = rows["id"].nunique() - n
    yield Setting("size", f"{n}, as errors took {lost}" if lost else n, scores_of(paper)["P0"].n)
    sample = f"a stratified sample with seed {manifest.study['seed']}"
    yield Setting("items", f"those listed in {settings['ids']}" if settings.get("ids") else sample)
    copy = [f"{key} {settings[key]}" for key in ("repo", "path", "files") if settings.get(key)]
    yield Setting("data", ", ".join([f"{census['origin']} at {census['revision'][:12]}", *copy]))
    yield Setting("grader", settings.get("grader") or GRADERS[paper], GRADERS[paper])
    if settings.get("max_tokens"):
        yield Setting("answer tokens", settings["max_tokens"])
    if paper == "mmmu_pro_vision":
        form = settings.get("form") or "options"
        yield Setting("form", form, "joined: P0 has the question and options", form == "joined")
    if paper == "mia_bench" and "judge" in manifest.study["models"]:
        judge = manifest.study["models"]["judge"]["name"]
        official = model_id(judge) == "gpt-4o" or model_id(judge).startswith("gpt-4o-20")
        yield Setting("judge", judge, "GPT-4o", official)


def _paths(manifest: Manifest) -> list[Method]:
    """Return the study's methods that correspond to the paper's."""
    return [method for method in methods_of(manifest, *METHODS).values() if not method.is_labelled]


DISPLAYS = {
    "published_vst_setup": Display(
        "This run's set-up against the paper's",
        "Any setting that differs, or that the paper does not state, may explain a difference in "
        "the figures.",
        cells_of(
            "published_vst_setup",
            column("Benchmark", "benchmark", lambda name: name or "(all)"),
            column("Setting", "setting", str),
            column("This run", "our_text", str),
            column("The paper", "their_text", str),
            VERDICT,
        ),
        words=5,
        if_empty=NOT_COMPARED,
    ),
}


def cautions(outcome: Outcome) -> Iterator[str]:
    table = outcome["published_vst_setup"]
    if differing := list(table.loc[table["verdict"] == "differs", "setting"].unique()):
        yield (
            "This run may not match the published figures, because its set-up differs in: "
            f"{listing(differing)}."
        )
