"""Which GPUs a run may use, and what each job takes of the machine or the cluster."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any

from vst.errors import UserError, unknown
from vst.models.devices import visible_gpus, why_too_old
from vst.models.job import Placement
from vst.models.model import Model
from vst.pipeline.config import Config, Needs, open_study
from vst.storage.hashing import digest
from vst.study import Study

PAPER_MEMORY_MIB = 22_000
# Each retry adds this share of the first attempt's memory and time.
MORE_ON_RETRY = 0.5
MOST_DRAWING_THREADS = 6
# This variable holds what `auto` was settled as. Cluster jobs read the Snakefile again on other
# hosts, and must agree. --config would not do: it reaches a user's Snakefile, but not its module.
DECIDED = "VST_DECIDED"


class Hardware:
    """Decides, from the GPUs that the run may use, what config.yaml leaves on `auto`."""

    def __init__(self, config: Config, allowed: int | None, on_cluster: bool) -> None:
        """`allowed` is the limit of --resources gpu=N."""
        self.config = config
        self.decided: dict[str, object] = {}
        self.on_cluster = on_cluster
        self._allowed = allowed
        if self._allowed == 0:
            os.environ["CUDA_VISIBLE_DEVICES"] = ""  # Snakemake would take 0 for no limit
        self._visible = [] if on_cluster else visible_gpus()
        # How many GPUs all jobs together may use. On a cluster, 0 means no limit.
        self.gpus = self._allowed or len(self._visible)
        if not on_cluster:
            self.gpus = min(self.gpus, len(self._visible))

    def open_study(self) -> Study:
        """Return the study, and settle every key of `config` for it."""
        if self.config.study == "auto":
            self._choose_study()
        if self.config.cuda == "auto":
            self._decide("cuda", self._has_cluster_gpus or self._has_usable_gpu)
        study = open_study(self.config.study, self.config.use, self.config.limit)
        study = study.on("cuda" if self.config.cuda else "cpu")
        if self.config.gpus == "auto" or 0 < self.gpus < (self.config.gpus or sys.maxsize):
            self._decide("gpus", self.gpus)
        if self.config.shards == "auto":
            needs = filter(None, (model.gpus_needed for model in study.used_models.values()))
            self._decide("shards", max(1, self.gpus // min(needs, default=sys.maxsize)))
        return study

    def shortage(self, study: Study) -> str | None:
        """Return why a model of the study cannot start. Its cached replies may still be enough.

        Raise if only --resources stops it: Snakemake would lower the job's claim, while the job
        would take all the GPUs that it needs.
        """
        for key, model in study.used_models.items():
            needs = f"The model '{key}' ({model.name}) needs {model.gpus_needed} NVIDIA GPU(s)"
            if self._allowed is not None and model.gpus_needed > self._allowed:
                reason = f"{needs}, and --resources gpu={self._allowed} allows fewer. Raise that."
                if self._allowed or self.on_cluster:
                    raise UserError(reason)
                return reason
            if not self.on_cluster and model.gpus_needed > len(self._visible):
                return (
                    f"{needs}, and {len(self._visible)} are visible. Run where there are enough, "
                    "or use the engine openai, or transformers with `device: cpu`."
                )
        return None

    @property
    def _has_cluster_gpus(self) -> bool:
        return self.on_cluster and self._allowed != 0

    @property
    def _has_usable_gpu(self) -> bool:
        return any(not why_too_old(gpu) for gpu in self._visible)

    def _choose_study(self) -> None:
        if self._has_cluster_gpus:
            name, reason = "paper", "jobs go to a cluster"
        elif self._visible and not self._has_usable_gpu:
            name, reason = "demo", str(why_too_old(self._visible[0]))
        elif any(gpu.memory_mib >= PAPER_MEMORY_MIB for gpu in self._visible):
            name, reason = "paper", "a large enough NVIDIA GPU is visible"
        elif self._allowed == 0:
            name, reason = "demo", "--resources allows no GPU"
        else:
            name, reason = "demo", f"no NVIDIA GPU of {PAPER_MEMORY_MIB:,} MiB is visible"
        print(f"Study: {name}, as {reason}. --config study=NAME picks another.", file=sys.stderr)
        self._decide("study", name)

    def _decide(self, key: str, value: object) -> None:
        self.config = self.config.model_copy(update={key: value})
        self.decided[key] = value


class Machine:
    """Tells each rule its threads and resources, and whether it goes to the cluster's queue."""

    def __init__(self, workflow: Any, config: Config, submits_jobs: bool) -> None:
        self.workflow = workflow
        self.config = config if workflow.is_main_process else _as_decided(config)
        self.on_cluster = workflow.remote_exec or submits_jobs
        self._kinds: set[str] = set()  # of job: the names that `resources` may have
        self._servers: set[str] = set()
        self._cores = workflow.resource_settings.cores or 1
        self._cores_a_gpu = 0
        self._spare_cores = 0  # what jobs with no GPU share, where others have one
        if self.on_cluster and " " in sys.executable:
            raise UserError(
                f"Snakemake cannot start {sys.executable} on a cluster. "
                "Install vst under a path with no space."
            )
        if workflow.is_main_process:
            os.environ[DECIDED] = "{}"  # until a study is opened, which a redraw never does

    def open_study(self) -> Study:
        """Return the study, settle `config` for it, and tell the scheduler what its jobs share."""
        allowed = self.workflow.global_resources.get("gpu").value
        hardware = Hardware(self.config, allowed, self.on_cluster)
        study = hardware.open_study()
        self.config = hardware.config
        models = study.used_models.values()
        self._servers = {_server(model) for model in models if not model.is_local}
        if not self.workflow.is_main_process:
            return study
        os.environ[DECIDED] = json.dumps(hardware.decided)
        if shortage := hardware.shortage(study):
            print(f"Warning: {shortage} Only cached replies can be used.", file=sys.stderr)
        for server in self._servers - set(self.workflow.global_resources):
            self.workflow.register_resource(server, 1)
        if not self.on_cluster and any(model.gpus_needed for model in models):
            self._share_with_gpus(hardware.gpus or 1)
        return study

    def is_local(self, kind: str) -> bool:
        """Whether a light rule runs where Snakemake does, as a queue would only delay it."""
        return kind not in self.config.resources

    def resources(
        self,
        kind: str,
        placed: Callable[[Any], Placement] | None = None,
        default: Needs | None = None,
    ) -> dict[str, Any]:
        """Return the resources of a rule, whose `kind` of job is its name in config.yaml.

        `placed` takes its wildcards, if its jobs may ask a model. `default` is for a paper's
        heavy rule, which config.yaml does not list.
        """

        def gpus(wildcards: Any) -> int | None:
            return (placed(wildcards).gpus or None) if placed else None

        def claim(server: str) -> Callable[[Any], int | None]:
            return lambda w: 1 if placed and server in _servers_of(placed(w)) else None

        self._kinds.add(kind)
        needs = self.config.resources.get(kind, default or self.config.resources["default"])
        resources: dict[str, Any] = {
            "mem_mb": _growing(needs.mem_mb),
            "runtime": _growing(needs.runtime),
        }
        if placed:
            resources |= {"gpu": gpus} | {server: claim(server) for server in self._servers}
        if self._spare_cores:
            resources["spare_cores"] = lambda w, threads: None if gpus(w) else threads
        return resources | (self._for_slurm(gpus) if self.on_cluster else {})

    def threads(self, placement: Placement | None = None, computes: bool = False) -> int:
        models = placement.models.values() if placement else ()
        if not computes and not any(model.is_local for model in models):
            return 1
        if self.on_cluster:
            return self.config.cluster_threads
        if not self._spare_cores:
            return self._cores
        if placement and placement.gpus:
            return self._cores_a_gpu * placement.gpus
        return max(1, self._spare_cores * 3 // 4)  # the rest is for downloads and other light jobs

    def drawing_threads(self) -> int:
        """On a cluster, figures are drawn on the submitting host, which others share."""
        return 1 if self.on_cluster else min(self.threads(computes=True), MOST_DRAWING_THREADS)

    @property
    def shared_cores(self) -> int:
        """The cores that OCR and the figures use without claiming them.

        A job that mostly waits for a server, or the short one for the page, then runs beside them.
        """
        return int(self._cores > 1 and not self.on_cluster and not self._spare_cores)

    def check_wildcards(self, names: list[str]) -> None:
        """Snakemake writes a queued job's wildcards into a command, and splits them at commas."""
        for name in names:
            if self.on_cluster and set(name) & set(",'\"$`"):
                raise UserError(
                    f"Snakemake cannot pass the name {name} to a cluster job. "
                    "Rename it without , ' \" $ and `."
                )

    def check_kinds(self) -> None:
        for kind in self.config.resources:
            if kind != "default" and kind not in self._kinds:
                raise UserError(f"resources: {unknown('kind of job', kind, sorted(self._kinds))}")

    def _share_with_gpus(self, gpus: int) -> None:
        """Keep half the cores for jobs with a GPU, so that no GPU waits for a core."""
        self._cores_a_gpu = max(1, self._cores // (2 * gpus))
        self._spare_cores = max(1, self._cores - gpus * self._cores_a_gpu)
        self.workflow.register_resource("gpu", gpus)
        self.workflow.register_resource("spare_cores", self._spare_cores)

    def _for_slurm(self, gpus: Callable[[Any], int | None]) -> dict[str, Any]:
        config = self.config
        # Or SLURM may spread a job's GPUs over several nodes.
        resources: dict[str, Any] = {"nodes": 1}
        if config.slurm_account:
            resources["slurm_account"] = config.slurm_account
        if config.slurm_partition or config.slurm_gpu_partition:
            gpu_partition = config.slurm_gpu_partition or config.slurm_partition
            resources["slurm_partition"] = lambda w: (
                gpu_partition if gpus(w) else config.slurm_partition
            )
        if config.slurm_gpu_model:
            resources["gpu_model"] = lambda w: config.slurm_gpu_model if gpus(w) else None
        return resources


def _as_decided(config: Config) -> Config:
    if DECIDED not in os.environ:
        raise UserError(f"This job did not inherit ${DECIDED}. Let the cluster export it.")
    return config.model_copy(update=json.loads(os.environ[DECIDED]))


def _growing(first: int) -> Callable[[Any, int], int]:
    return lambda wildcards, attempt: round(first * (1 + MORE_ON_RETRY * (attempt - 1)))


def _server(model: Model) -> str:
    """Name the resource for a running server. One job keeps it busy, so there is 1 of it."""
    return f"server_{digest(model.base_url)[:8]}"


def _servers_of(placement: Placement) -> set[str]:
    return {_server(model) for model in placement.models.values() if not model.is_local}
