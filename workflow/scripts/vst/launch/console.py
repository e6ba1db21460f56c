"""What a run says on the terminal when it ends: its result, or why it failed."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger

from vst.errors import UserError
from vst.job import failure


@contextmanager
def plain_errors() -> Iterator[None]:
    """End on a user's mistake with its message alone, where Snakemake would add a traceback."""
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")


class Console(logging.Filter):
    """Listens to Snakemake's log, which alone knows a failed job's log and a run with no work."""

    def __init__(self, workflow: Any, name: str) -> None:
        super().__init__()
        self.workflow = workflow
        self.report = Path("reports", name, "index.html")
        self.failures: dict[str, str] = {}
        logger.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        message = str(record.msg)
        if getattr(record, "event", None) == "job_error":
            return not self._note_failure(getattr(record, "log", []))
        if message == NOTHING_TO_BE_DONE_MSG and not self.workflow.dryrun:
            self.succeeded()
        return not _is_noise(message)

    def succeeded(self) -> None:
        if any(str(self.report) in job.output for job in self.workflow.dag.jobs):
            print(self.report.with_name("summary.txt").read_text(encoding="utf-8"))
            print(f"Report: {self.report.absolute()}")

    def _note_failure(self, logs: list[str]) -> bool:
        causes = {failure(Path(log)): log for log in logs}
        causes.pop("", None)
        for cause, log in causes.items():
            if cause not in self.failures:
                print(f"\nError: {cause}\n(log: {log})\n", file=sys.stderr)
        self.failures |= causes
        return bool(causes)


def _is_noise(message: str) -> bool:
    # That a script exited with 1 tells nothing. And our conda has strict priorities, in a file
    # where Snakemake does not look.
    script_failed = (
        message.startswith("RuleException:\nCalledProcessError") and "status 1." in message
    )
    return script_failed or "strict channel priorities" in message
