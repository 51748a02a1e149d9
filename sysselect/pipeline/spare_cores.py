"""What a command may do with the spare cores, and a library may not: start processes of its own."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar

from sysselect.mert.first_run import ON_COMPILING

may_fork = ContextVar("may_fork", default=False)
"""Whether workers may be copies of this process. That is unsafe in another program, whose threads may hold locks."""

AFTER_COMMAND = ExitStack()
"""What ends the workers of a run that failed. Left to Python's exit, that can race with their own thread and fail."""

MAX_PROCESSES = 3
"""There are no more jobs than this to share out."""


@contextmanager
def compiling_on_spare_cores(language: Callable[[], str | None]) -> Iterator[None]:
    """Let other processes fill the cache of kernels, if it turns out to be empty. They end when the context does.

    numba compiles only one kernel at a time in a process. Nothing depends on the others: a kernel that they have not
    compiled in time is compiled here as usual. `language` gives the command's option `-l`, if it has one.
    """
    processes: list[subprocess.Popen[bytes]] = []

    def start(cores: int) -> None:
        count = min(cores - 1, MAX_PROCESSES)
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        quiet = subprocess.DEVNULL
        options = [given] if (given := language()) else []
        for share in range(count):
            command = [sys.executable, "-P", "-m", "sysselect.pipeline.warm_up", str(share), str(count), *options]
            with suppress(OSError):
                processes.append(subprocess.Popen(command, env=environment, stdin=quiet, stdout=quiet, stderr=quiet))

    ON_COMPILING.append(start)
    try:
        yield
    finally:
        ON_COMPILING.remove(start)
        for process in processes:
            process.kill()
            process.wait()
