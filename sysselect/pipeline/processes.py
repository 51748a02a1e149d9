"""Running a task on forked processes, which unlike threads do not wait for one interpreter's lock."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from threading import Thread
from typing import Any, TypeVar

from sysselect.features.exceptions import SysselectError
from sysselect.mert.first_run import ON_COMPILING
from sysselect.pipeline.spare_cores import AFTER_COMMAND

Item = TypeVar("Item")
Result = TypeVar("Result")

# A worker inherits its task here, so that the model is neither pickled nor copied.
_task: Callable[[Any], Any]


def _start_worker(task: Callable[[Any], Any]) -> None:
    global _task
    _task = task
    ON_COMPILING.clear()
    # The parent ends the workers in order: it would wait for ever for a result that a signal had cut in half.
    os.setpgrp()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """End this worker if its parent is killed, since it would else wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _task(item)


@contextmanager
def forked_workers(task: Callable[[Item], Result], count: int) -> Iterator[Callable[[Item], Future[Result]]]:
    """Start `count` copies of this process, and give the function that has one of them run the `task` on an item."""
    # The collector writes to each object that it visits, which would give every worker its own copy of all of them.
    gc.freeze()
    executor = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_worker, (task,))
    # After a failure, the caller cleans up first, and only then are the chunks that are under way waited for.
    ending = AFTER_COMMAND.enter_context(ExitStack())
    ending.callback(executor.shutdown, cancel_futures=True)
    try:
        yield lambda item: executor.submit(_run, item)
        ending.close()
    except BrokenProcessPool as error:
        raise SysselectError(
            "a worker process was killed, perhaps for lack of memory; NUMBA_NUM_THREADS=1 runs without any"
        ) from error
