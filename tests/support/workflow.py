"""Run the real commands, as a user does."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd

REPOSITORY = Path(__file__).parents[2]
PROGRAMS = Path(sys.executable).parent


def command(program, *arguments, cwd, succeeds=True, env=None):
    done = subprocess.run(
        [PROGRAMS / program, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr[-6000:]
    assert "Traceback" not in done.stderr, done.stderr[-6000:]
    return done


def table(file):
    return pd.read_csv(file, dtype={"id": str}, keep_default_na=False, na_values=[""])
