"""The settings in which runs differ."""

from collections.abc import Collection, Iterator
from typing import Any

import pandas as pd

from vst.results.entries import Method, methods_of
from vst.results.manifest import Manifest
from vst.results.run import Run
from vst.storage.hashing import digest

# The parts of a manifest that are compared. Long texts are compared by their hashes.
MANIFEST_TEXTS = ("prompts", "own_files")
MANIFEST_PARTS = (
    "roles",
    "limit",
    "models",
    "weights",
    "benchmarks",
    "own_reads",
    "ocr",
    "code",
    "hardware",
    "packages",
)
# The settings, besides the reasoner's, that can change a path's reply or its score.
AFFECTS_PATHS = (
    *("roles.vlm.", "models.", "prompts.", "own_", "ocr", "code.vst"),
    *("study.methods.", "study.evidence.", "study.languages", "study.tools"),
    "study.world_knowledge",
)
AFFECTS_SCORES = r"study\.benchmarks\..+\.(?:grader|max_tokens)"
REASONER, SET_UP = "the reasoner", "the set-up"


def setup(runs: dict[str, Run]) -> pd.DataFrame:
    """List the settings on which the runs that have a manifest do not all agree."""
    settings = {name: _settings(run.manifest) for name, run in runs.items() if run.manifest}
    rows = []
    for key in dict.fromkeys(key for of_run in settings.values() for key in of_run):
        values = {name: of_run.get(key, "") for name, of_run in settings.items()}
        if len(set(values.values())) > 1:
            rows += [(key, name, value) for name, value in values.items()]
    return pd.DataFrame(rows, columns=["setting", "run", "text"])


def what_changed(setups: pd.DataFrame) -> str:
    """Given the `setup` of two runs, return REASONER if only it can have changed their profile."""
    settings = setups["setting"].astype(str).str
    is_reasoner = settings.startswith("roles.reasoner.").any()
    others = settings.startswith(AFFECTS_PATHS) | settings.fullmatch(AFFECTS_SCORES)
    return REASONER if is_reasoner and not others.any() else SET_UP


def _settings(manifest: Manifest) -> dict[str, str]:
    study = {key: value for key, value in manifest.study.items() if key not in ("name", "note")}
    methods = methods_of(manifest)
    roles = {
        role: key
        for role, key in _models_by_role(methods.values()).items()
        if key in manifest.models
    }
    study["methods"] = {
        label: {key: value for key, value in method.settings.items() if key not in roles}
        for label, method in methods.items()
    }
    study["perturbations"] = dict(zip(manifest.perturbations, study["perturbations"], strict=True))
    made = manifest.model_dump(mode="json")
    given = study.pop("models")
    used = {key: given[key] | use for key, use in made["models"].items()}
    made["roles"] = {role: used[key] for role, key in roles.items()}
    made["models"] = {key: model for key, model in used.items() if key not in roles.values()}
    for part in MANIFEST_TEXTS:
        made[part] = {name: f"text {digest(text)[:8]}" for name, text in made[part].items()}
    parts = {"study": study} | {part: made[part] for part in (*MANIFEST_TEXTS, *MANIFEST_PARTS)}
    return dict(_flattened(parts))


def _models_by_role(methods: Collection[Method]) -> dict[str, str]:
    """Return the model of each role that only one model fills. Runs are compared role by role."""
    keys = {
        role: {method.model_key(role) for method in methods if role in method.settings}
        for role in ("reasoner", "vlm", "actor", "critic")
    }
    return {role: found.pop() for role, found in keys.items() if len(found) == 1}


def _flattened(values: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield f"{prefix}{key}", ", ".join(map(str, value))
        elif value is not None:
            yield f"{prefix}{key}", str(value)
