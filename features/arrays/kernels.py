"""Running numba kernels on all cores.

Kernels release the GIL and run on a plain thread pool. Unlike `numba.prange`, that is safe to call from
several threads at once and compiles several times faster.
"""

import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any

import numba
import numpy as np
from numba.core import event

from sysselect.mert.first_run import ON_COMPILING
from sysselect.mert.kernels import bare_kernel, i64, inner_kernel, kernel, u64

__all__ = ["THREADS", "bare_kernel", "i64", "in_parallel", "inner_kernel", "kernel", "u32", "u64"]

THREADS: int = numba.config.NUMBA_NUM_THREADS
TASKS_PER_THREAD = 4
"""Rows differ in cost, so a thread that finishes early should find another task waiting."""

# An unsigned index spares a hot loop numba's check for negative ones.
u32: Any = np.uint32


class _CompileNotice(event.Listener):
    """Says once why a first run is slow. numba raises the event only when its cache has nothing."""

    said = False

    def on_start(self, compiling: Any) -> None:
        dispatcher = compiling.data["dispatcher"]
        if self.said or not dispatcher.py_func.__module__.startswith("sysselect"):
            return
        self.said = True
        logger = logging.getLogger("sysselect")
        if dispatcher.stats.cache_path:
            logger.info("Compiling kernels for this machine; later runs of this command start at once.")
            for callback in ON_COMPILING:
                callback(THREADS)
        else:
            logger.info("Compiling kernels. To keep them for later runs, set NUMBA_CACHE_DIR to a writable folder.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


@cache
def _executor(process: int) -> ThreadPoolExecutor:
    """Give the thread pool of a process. Each has its own, since threads do not survive a fork."""
    return ThreadPoolExecutor(THREADS, thread_name_prefix="sysselect")


def in_parallel(function: Callable[..., None], rows: int, *arguments: Any, grain: int = 2) -> None:
    """Call `function(first, last, *arguments)` on ranges that cover `rows`; each writes its own rows.

    `grain` is the fewest rows that are worth handing to another thread.
    """
    tasks = min(THREADS * TASKS_PER_THREAD, rows // grain)
    if THREADS == 1 or tasks < 2:
        function(0, rows, *arguments)
        return
    bounds = [rows * task // tasks for task in range(tasks + 1)]
    executor = _executor(os.getpid())
    futures = [executor.submit(function, first, last, *arguments) for first, last in pairwise(bounds)]
    for future in futures:
        future.result()
