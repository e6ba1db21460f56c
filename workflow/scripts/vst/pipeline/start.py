"""What the Snakefile does before its rules: it opens the study, and prepares Snakemake."""

import io
import logging
import os
import sys
from contextlib import ExitStack, chdir, redirect_stderr, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from snakemake.cli import parse_args
from snakemake.logging import logger
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry
from snakemake_interface_logger_plugins.common import LogEvent

from vst.errors import UserError
from vst.jobs import LIFELINE
from vst.models.devices import visible_gpus
from vst.pipeline import earlier, internals, locks, module
from vst.pipeline.config import Config
from vst.pipeline.console import Console, explain_full_disk, plain_errors
from vst.pipeline.display import current_display
from vst.pipeline.machine import Machine
from vst.pipeline.plan import Plan
from vst.pipeline.redraw import check_exhibits, finished_runs
from vst.pipeline.requirements import check_requirements
from vst.pipeline.settings_files import SettingsFiles
from vst.pipeline.spending import begin_ledger
from vst.results.manifest import MANIFEST
from vst.yaml_files import check_config_file

if TYPE_CHECKING:
    from vst.pipeline.job_settings import JobSettings

# Snakemake's SLURM plugin logs this, followed by the name that it gives to all jobs.
SLURM_RUN_ID = "SLURM run ID: "
# The rules that need every figure and LaTeX table.
WHOLE = {"all", "report_exhibits"}


class Command(NamedTuple):
    """What Snakemake was asked to do."""

    targets: tuple[str, ...] = ()
    report: Path | None = None
    submits_jobs: bool = False
    is_dry_run: bool = False


def read_command(workflow: Any) -> Command:
    """Parse the command line again, as Snakemake passes it on only after reading the Snakefile."""
    program = Path(sys.argv[0])
    is_snakemake = program.name == "snakemake" or program.match("snakemake/__main__.py")
    if not is_snakemake or not workflow.is_main_process:  # a library call, or a cluster job
        return Command()
    # Profiles are found from the folder where the command was typed, whatever --directory says.
    with chdir(workflow.rundir), redirect_stderr(io.StringIO()):
        _, arguments = parse_args(sys.argv[1:])
    executor = ExecutorPluginRegistry().get_plugin(arguments.executor or "local").common_settings
    return Command(
        targets=tuple(arguments.targets),
        report=arguments.report,
        submits_jobs=executor.non_local_exec,
        is_dry_run=arguments.dryrun or executor.dryrun_exec,
    )


class Launch(logging.Handler):
    """One start of the workflow.

    It follows the events in Snakemake's log to learn when execution begins. `onstart` would not
    do: it comes after Snakemake has decided which jobs to run, and never in a module.
    """

    def __init__(self, workflow: Any, config: Config) -> None:
        super().__init__()
        self.workflow = workflow
        self.config = config
        self.held = ExitStack()
        explain_full_disk()
        self.command = read_command(workflow)
        self.is_module = internals.is_module(workflow)
        self.machine = Machine(workflow, config, self.command.submits_jobs)
        self.settings_files = SettingsFiles(workflow.is_main_process)
        # There is no study, plan or jobs if only figures and tables of finished runs are wanted.
        self.plan: Plan | None = None
        self.jobs: JobSettings | None = None
        # A user's rules may refer to any of ours, and may write figures of their own.
        targets = () if self.is_module else self.command.targets
        self.runs = finished_runs(targets) or [self._open_study(targets)]
        self.wants_page = self.is_module or f"reports/{self.runs[0]}/index.html" in targets
        self.wants_all_exhibits = self.wants_page or not targets or not WHOLE.isdisjoint(targets)
        self.console = Console(workflow, self.runs[0])
        self.asked_for_conda = not self.is_module or internals.turn_on_conda(workflow)
        internals.share_environments(workflow, use_our_conda=not self.is_module)
        internals.isolate_scripts()
        os.environ.pop(LIFELINE, None)  # a cluster job inherits it, but must outlive its run
        logger.addFilter(self.console)
        if display := current_display():
            display.expects_jobs = not self.command.is_dry_run
        if workflow.is_main_process:
            logger.addHandler(self)

    def _open_study(self, targets: tuple[str, ...]) -> str:
        from vst.pipeline.job_settings import JobSettings  # slow to import

        self.plan = Plan(self.machine.open_study(), self.machine.config)
        check_exhibits(targets, self.plan.study.name, self.plan.topics)
        models = [*self.plan.reasoners, *self.plan.study.judge_models]
        self.machine.check_wildcards([*self.plan.methods, *models])
        self.jobs = JobSettings(self.plan)
        return self.plan.study.name

    def emit(self, record: logging.LogRecord) -> None:
        event, message = getattr(record, "event", None), str(record.msg)
        with plain_errors():
            if event == LogEvent.WORKFLOW_STARTED:
                self._begin()
            elif event == LogEvent.RUN_INFO and self.plan:
                self._before_jobs(self.plan)
            elif message.startswith(SLURM_RUN_ID) and locks.RUNS.exists():
                for run in self.runs:
                    name = message.removeprefix(SLURM_RUN_ID)
                    self.held.enter_context(locks.remember_slurm_jobs(run, name))

    def _begin(self) -> None:
        """All rules have been read, and Snakemake is about to decide which jobs to run."""
        if self.is_module:
            internals.rerun_incomplete(self.workflow)
        if not self.asked_for_conda:
            module.refuse_conda_in_user_rules(self.workflow)
        if self.command.is_dry_run:
            return
        if self.plan and not all(model.is_local for model in self.plan.models.values()):
            from vst.pipeline.weights import check_weights  # slow to import

            check_weights(self.plan)
        if self.workflow.execution_settings.lock:
            for run in self.runs:
                self.held.enter_context(locks.lock_run(run))
                locks.wait_for_slurm_jobs(run)
            self.held.enter_context(locks.lifeline())
        if self.plan:
            begin_ledger(self.plan.study)
            self.held.callback(self.console.print_spending)
        internals.drop_snakemake_lock(self.workflow)
        self.settings_files.may_write = True
        internals.before_environments(self.workflow, self._before_downloads)

    def _before_downloads(self, environments: dict[Path, str]) -> None:
        """Snakemake knows its jobs, and is about to create these environments."""
        if not self.plan:
            return
        outputs = self._outputs()
        manifest = f"{self.plan.results}/{MANIFEST}"  # its job names every model, but asks none
        jobs = [job for job in self.workflow.dag.needrun_jobs() if manifest not in job.output]
        inputs = {str(file) for job in jobs for file in job.input}
        records = self.plan.installations().items()
        used = [self.plan.models[key] for key, record in records if record in inputs]
        new = [self.plan.models[key] for key, record in records if record in outputs]
        # People prepare on a login node, and then run where there are GPUs.
        prepares = not any(name.startswith(f"{self.plan.results}/") for name in outputs)
        gpus = [] if self.machine.on_cluster else visible_gpus()
        is_elsewhere = self.machine.on_cluster or (prepares and not gpus)
        cache = self.plan.config.cache.expanduser()
        with plain_errors():
            check_requirements(used, new, environments, None if is_elsewhere else gpus, cache)

    def _before_jobs(self, plan: Plan) -> None:
        if self.is_module:
            module.refuse_remaking(plan, self.workflow.dag)
        if not self.workflow.dryrun and not self.workflow.touch:
            self.held.callback(_settle, plan.study.name)
            earlier.keep(plan.study.name, self._outputs())

    def _outputs(self) -> set[str]:
        return {str(file) for job in self.workflow.dag.needrun_jobs() for file in job.output}

    def close(self) -> None:
        """Snakemake closes the handlers of its log when it ends."""
        if display := current_display():
            display.stop()
        self.held.close()
        super().close()


def _settle(run: str) -> None:
    with suppress(OSError):  # the copy stays, and the next run tries again
        earlier.settle(run)


# Snakemake reads a module again for each `use rule`.
_launches: dict[int, Launch] = {}


def checked_config(workflow: Any, file: Path) -> Path:
    """Return `file` for Snakemake to read, unless it or a --configfile is past our limits."""
    if not internals.is_module(workflow):
        with plain_errors():
            for each in (file, *workflow.config_settings.configfiles):
                check_config_file(Path(each))
    return file


def start(workflow: Any, snakefile: Path, given: dict[str, Any]) -> Launch:
    with plain_errors():
        module.check_use(workflow, snakefile)
        if internals.is_module(workflow):
            config = module.module_config(workflow, given)
        else:
            config = Config.parse(given, Path("config.yaml"))
        if id(workflow) not in _launches:
            _launches[id(workflow)] = Launch(workflow, config)
        launch = _launches[id(workflow)]
        if config != launch.config:
            raise UserError(
                "A workflow can use vst with one config only, as two would share rules, files and "
                "GPUs. Run the other study from a rule of yours, with `vst run STUDY`."
            )
        return launch


def finish(launch: Launch) -> None:
    """Do what needs all of our rules."""
    if launch.plan:
        with plain_errors():
            launch.machine.check_kinds()
    if launch.is_module:
        internals.link_rules_by_files(launch.workflow)
