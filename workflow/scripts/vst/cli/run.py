"""`vst run`: Snakemake, with our Snakefile and defaults, from any folder."""

import os
import sys
from pathlib import Path

from vst.launch.config import ROOT

TARGET_FOLDERS = ("reports", "results", "data")


def become_snakemake(arguments: list[str], limit: int | None, use: str) -> None:
    # -P, or a file such as random.py in the user's folder would stand in for a module.
    os.execv(sys.executable, [sys.executable, "-Pm", "snakemake", *options(arguments, limit, use)])


def options(arguments: list[str], limit: int | None, use: str) -> list[str]:
    study = None
    if arguments and _names_study(arguments[0]):
        study, *arguments = arguments
    keys = {"study": study, "limit": limit, "use": use}
    config = [f"{key}={value}" for key, value in keys.items() if value]
    # Snakemake keeps only the last --config, so ours join the user's.
    given = [place for place, word in enumerate(arguments) if word in ("--config", "-C")]
    if given:
        arguments = [*arguments[: given[-1] + 1], *config, *arguments[given[-1] + 1 :]]
    elif config:
        last = [word.partition("=")[2] for word in arguments if word.startswith("--config=")][-1:]
        end = arguments.index("--") if "--" in arguments else len(arguments)
        arguments = [*arguments[:end], "--config", *last, *config, *arguments[end:]]
    return ["--cores", "all", "--snakefile", str(ROOT / "Snakefile"), *arguments]


def _names_study(word: str) -> bool:
    if word.endswith((".yaml", ".yml")):
        return not word.startswith("-")
    is_target = word == "all" or any(folder in Path(word).parts[:-1] for folder in TARGET_FOLDERS)
    return not word.startswith("-") and not is_target
