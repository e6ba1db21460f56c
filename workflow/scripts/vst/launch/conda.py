"""Conda and the rules' environments, in one folder per user."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path
from snakemake.deployment.conda import Env, get_env_setup_done_flag_file
from snakemake.script import PythonScript
from snakemake.settings.types import DeploymentMethod

from vst.errors import UserError

SCRIPTS = Path(__file__).parents[2]
CONDA_VERSION = "26.7.3"
CONDARC = "channels: [conda-forge]\nchannel_priority: strict\nnotify_outdated_conda: false\n"


def home() -> Path:
    folder = Path(os.environ.get("VST_HOME") or user_cache_path("vst")).absolute()
    if " " in str(folder):
        # Activation would fail, and jobs would run with the wrong Python without a word.
        raise UserError(f"Conda cannot live in {folder}. Set VST_HOME to a path with no space.")
    return folder


def share_environments(workflow: Any) -> None:
    """Let `workflow` share its environments with the user's other runs, in any folder."""
    deployment = workflow.deployment_settings
    if DeploymentMethod.CONDA not in deployment.deployment_method:
        return
    _provide_conda()
    deployment.conda_prefix = deployment.conda_prefix or home() / "envs"
    _create_under_lock()
    _hide_host_packages()


def _hide_host_packages() -> None:
    """Snakemake lends each script the host's packages, and needs them only for its preamble.

    They are built for another Python, and break a library that finds one and takes it for its own.
    """
    preamble = PythonScript.get_preamble

    def isolating(script: PythonScript) -> str:
        before = "import sys; _own_path = sys.path[:]"
        after = f"sys.path[:] = [*_own_path, {str(SCRIPTS)!r}]"
        return f"{before}\n{preamble(script)}{after}\n"

    PythonScript.get_preamble = isolating


def _create_under_lock() -> None:
    """Snakemake deletes a half-made environment, even one that another run is still making."""
    create = Env.create

    def create_alone(env: Env, dryrun: bool = False) -> Any:
        if dryrun or get_env_setup_done_flag_file(Path(env.address)).exists():
            return create(env, dryrun)
        with FileLock(Path(env.address).with_name("creating.lock")):
            return create(env, dryrun)

    Env.create = create_alone


def _provide_conda() -> None:
    """Put our own conda first on the PATH, and install it if this is the first run."""
    prefix = home() / f"conda-{CONDA_VERSION}"
    installed = prefix / ".condarc"
    if not installed.exists():
        with FileLock(f"{prefix}.lock"):
            if not installed.exists():
                print(f"Installing conda in {prefix}, once.", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_install(prefix))
                installed.write_text(CONDARC)
    os.environ["PATH"] = f"{prefix / 'condabin'}{os.pathsep}{os.environ['PATH']}"


async def _install(prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    try:
        packages = await solve(
            ["conda-forge"],
            [f"conda={CONDA_VERSION}", "python=3.12"],
            virtual_packages=VirtualPackage.detect(),
        )
        await install(packages, target_prefix=prefix, show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        raise UserError(
            f"Cannot install conda from conda-forge: {error}\nCheck the network."
        ) from None
    # Every job starts conda twice, and rattler compiles no bytecode.
    compile_all = [f"{prefix}/bin/python", "-m", "compileall", "-qq", "-j0", f"{prefix}/lib"]
    subprocess.run(compile_all, capture_output=True, check=False)
