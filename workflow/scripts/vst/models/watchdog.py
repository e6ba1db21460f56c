"""Run a command, and end it with all its children when our standard input closes.

A job holds the other end of that pipe, so its server ends with it, even after `kill -9`. The
locks on the job's devices are inherited, and so last until the server is gone.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from select import select

GRACE_SECONDS = 10


def guard(command: list[str]) -> int:
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit(1))
    try:
        engine = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    except OSError as error:
        sys.exit(f"error: {error}")
    try:
        while engine.poll() is None and not select([sys.stdin], [], [], 0.2)[0]:
            pass
    finally:
        _signal_group(engine.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            engine.wait(GRACE_SECONDS)
        _signal_group(engine.pid, signal.SIGKILL)
    status = engine.wait()
    time.sleep(0.2)  # lets the job read the engine's last words before it sees us end
    return status if status >= 0 else 128 - status


def _signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


if __name__ == "__main__":
    sys.exit(guard(sys.argv[1:]))
