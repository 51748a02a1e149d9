"""Compiling numba kernels and running them on all cores.

Kernels release the GIL and run on a plain thread pool. Unlike `numba.prange`, that is safe to call from
several threads at once and compiles several times faster.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

THREADS: int = numba.config.NUMBA_NUM_THREADS
MIN_ROWS_PER_TASK = 4
TASKS_PER_THREAD = 4


def kernel(function: Function) -> Function:
    """Compile a function on first use and keep the machine code on disk."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(THREADS, thread_name_prefix="sysselect")


def in_parallel(function: Callable[..., None], rows: int, *arguments: Any) -> None:
    """Call `function(first, last, *arguments)` on ranges that cover `rows`; each writes its own rows."""
    tasks = min(THREADS * TASKS_PER_THREAD, rows // MIN_ROWS_PER_TASK)
    if THREADS == 1 or tasks < 2:
        function(0, rows, *arguments)
        return
    bounds = [rows * task // tasks for task in range(tasks + 1)]
    pool = _pool(os.getpid())
    for future in [pool.submit(function, first, last, *arguments) for first, last in pairwise(bounds)]:
        future.result()
