"""Every use of a part of Snakemake that is not public, each with its reason.

Snakemake's version is pinned because of this file. tests/pipeline/test_internals.py fails if a new
version changes any of these parts.
"""

import os
import pickle
import shutil
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import rattler
from rattler.shell import ActivationVariables, PathModificationBehavior, Shell, activate
from snakemake.deployment.conda import Conda, Env, get_env_setup_done_flag_file
from snakemake.iocontainers import Namedlist
from snakemake.script import PythonScript
from snakemake.settings.types import DeploymentMethod
from snakemake.shell import shell

from vst.jobs import NamedList
from vst.pipeline.conda import home, provide_conda
from vst.pipeline.config import ROOT
from vst.pipeline.locks import locked


@cache
def is_ours(file: object) -> bool:
    """Whether a Snakefile or a script is part of this workflow, and not a user's."""
    path, root = Path(str(file)).resolve(), ROOT.resolve()
    return path == root / "Snakefile" or path.is_relative_to(root / "workflow")


# Conda and scripts. These are the only places where a function of Snakemake is replaced.


def share_environments(workflow: Any, use_our_conda: bool = True) -> None:
    """Let `workflow` share its conda environments with the user's other runs, in any folder.

    Only the user's conda knows their named environments, so their rules need it if it is there.
    """
    deployment = workflow.deployment_settings
    if DeploymentMethod.CONDA not in deployment.deployment_method:
        return
    if use_our_conda or not shutil.which("conda"):
        _use_conda(provide_conda())
    deployment.conda_prefix = deployment.conda_prefix or home() / "envs"
    _activate_without_conda(Path(deployment.conda_prefix).absolute())
    _create_under_lock()


def _use_conda(prefix: Path) -> None:
    """Snakemake would start conda three times in each run to inspect it, which takes seconds."""
    os.environ["PATH"] = f"{prefix / 'condabin'}{os.pathsep}{os.environ['PATH']}"
    conda = Conda.__new__(Conda)  # the only instance; with a `prefix_path` it counts as inspected
    conda.prefix_path = str(prefix)
    conda.platform = str(rattler.Platform.current())
    conda.container_img = None


def _activate_without_conda(folder: Path) -> None:
    """Snakemake would start conda twice for each job, which takes longer than most small jobs."""
    usual = Conda.shellcmd

    def activated(conda: Conda, environment: str, command: str) -> str:
        if conda.container_img or Path(environment).parent != folder:
            return usual(conda, environment, command)
        variables = ActivationVariables(None, [], PathModificationBehavior.Prepend)
        return f"{activate(Path(environment), variables, Shell.bash).script}\n{command}"

    Conda.shellcmd = activated


def _create_under_lock() -> None:
    """Snakemake deletes a half-made environment, even one that another run is still making."""
    create = Env.create

    def create_alone(env: Env, dryrun: bool = False) -> Any:
        folder = Path(env.address)
        done = get_env_setup_done_flag_file(folder)
        if dryrun or (folder.exists() and done.exists()):
            return create(env, dryrun)
        waiting = "Waiting for another process that is making a conda environment."
        with locked(folder.with_name("creating.lock"), waiting) as lock:
            if not folder.exists():
                done.unlink(missing_ok=True)  # or a half-made environment would count as done
            # Conda goes on if Snakemake is killed, so it must hold the lock too.
            check_output = shell.check_output
            shell.check_output = partial(check_output, pass_fds=[lock])
            try:
                return create(env, dryrun)
            finally:
                shell.check_output = check_output

    Env.create = create_alone


def before_environments(workflow: Any, check: Callable[[dict[Path, str]], None]) -> None:
    """Call `check` with the name of each missing environment, by its folder.

    Snakemake logs no event between choosing its jobs and creating their environments.
    """
    from snakemake.dag import DAG  # it cannot be the first module of Snakemake to be imported

    create = DAG.create_conda_envs

    def create_after_check(dag: DAG, *arguments: Any, **options: Any) -> None:
        DAG.create_conda_envs = create
        if not workflow.touch:
            ours = [job.conda_env for job in dag.jobs if is_ours(job.rule.snakefile)]
            names = {Path(env.address): Path(env.file.get_filename()).stem for env in ours if env}
            check({folder: name for folder, name in names.items() if not folder.exists()})
        create(dag, *arguments, **options)

    DAG.create_conda_envs = create_after_check


def isolate_scripts() -> None:
    """Hand our scripts a plain `snakemake` object, and none of the host's packages.

    Snakemake adds the host's packages to a script's import path. They are built for another
    Python, so they are slow to import, and they break a library that finds an optional one there.
    """
    usual = PythonScript.get_preamble

    def preamble(script: PythonScript) -> str:
        if not is_ours(script.path):
            return usual(script)
        job = SimpleNamespace(
            input=_plain(script.input),
            output=_plain(script.output),
            log=_plain(script.log),
            wildcards=_plain(script.wildcards),
            threads=script.threads,
            resources=SimpleNamespace(shared_cores=script.resources.get("shared_cores", 0)),
        )
        return (
            f"import pickle, sys; sys.path.append({str(ROOT / 'workflow' / 'scripts')!r}); "
            f"snakemake = pickle.loads({pickle.dumps(job)!r})\n"
        )

    PythonScript.get_preamble = preamble


def _plain(values: Namedlist) -> NamedList:
    plain = NamedList(map(str, values))
    for name, value in values.items():
        setattr(plain, name, [*map(str, value)] if isinstance(value, list) else str(value))
    return plain


# Settings that depend on the workflow's rules or jobs, so that no profile can make them.


def drop_snakemake_lock(workflow: Any) -> None:
    """Act as --nolock, since that lock stays after a kill. A user's own rules still need it."""
    if all(is_ours(rule.snakefile) or not rule.output for rule in workflow.rules):
        workflow.execution_settings.lock = False


def forbid_retry(workflow: Any, jobid: int) -> None:
    """--retries applies to every failure, but a refused API key would only be refused again."""
    job = next(job for job in workflow.dag.jobs if job.jobid == jobid)
    job.attempt = job.restart_times + 1


# Use as a module. Snakemake tells a Snakefile nothing about how it is being used.


def is_module(workflow: Any) -> bool:
    return not workflow.modifier.is_main_snakefile()


def is_included(workflow: Any) -> bool:
    return not is_module(workflow) and len(workflow.included_stack) > 1


def has_path_prefix(workflow: Any) -> bool:
    """Whether this module, or one around it, has `prefix` or `replace_prefix`."""
    paths = workflow.modifier.path_modifier
    while paths and not (paths.prefix or paths.modifies_prefixes):
        paths = paths.inner_modifier
    return bool(paths)


def outer_config(workflow: Any) -> dict[str, Any]:
    """Return the `config` of the Snakefile that uses ours as a module."""
    return workflow.modifier.parent_modifier.globals["config"]


def turn_on_conda(workflow: Any) -> bool:
    """Act as --sdm conda, since a module has no profile. Return whether it was on already."""
    deployment = workflow.deployment_settings
    was_on = DeploymentMethod.CONDA in deployment.deployment_method
    deployment.imply_deployment_method(DeploymentMethod.CONDA)
    return was_on


def rerun_incomplete(workflow: Any) -> None:
    """Act as --rerun-incomplete, since a module has no profile."""
    workflow.dag_settings.force_incomplete = True


def link_rules_by_files(workflow: Any) -> None:
    """`use rule ... with` reads one rule again, whose inputs then name the others by old names."""
    for rule in workflow.modifier.rules:
        rule.dependencies.clear()
