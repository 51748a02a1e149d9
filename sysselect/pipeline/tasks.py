"""Running a task on each chunk on this machine, in order and with few chunks in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

from sysselect.features.analysis import Analysis
from sysselect.features.arrays.kernels import THREADS
from sysselect.features.ensemble import Ensemble
from sysselect.features.pool import Pool, build_pool
from sysselect.features.settings import Settings
from sysselect.pipeline.chunks import Chunk, build_corpus
from sysselect.pipeline.spare_cores import may_fork

Result = TypeVar("Result")

# Reading and writing keep up with about so many workers, and each one more holds a chunk in memory.
MAX_LOCAL_CHUNKS = 3


@dataclass(frozen=True)
class Task(Generic[Result]):
    """A pure function of a pool, with all that it takes to make the pool of any chunk on any machine."""

    function: Callable[[Pool], Result]
    settings: Settings
    names: tuple[str, ...]
    ensemble: Ensemble

    def __call__(self, chunk: Chunk) -> Result:
        analysis = Analysis(build_corpus(chunk, self.names, mend=not self.settings.verbatim), self.settings)
        return self.function(build_pool(analysis, self.ensemble))


def in_order(
    submit: Callable[[Chunk], Future[Result]], chunks: Iterable[Chunk], limit: int
) -> Iterator[tuple[Chunk, Result]]:
    """Submit each chunk and give it with its result. No more than `limit` are pending, which keeps memory flat."""
    pending: deque[tuple[Chunk, Future[Result]]] = deque()
    for chunk in chunks:
        pending.append((chunk, submit(chunk)))
        if len(pending) >= limit:
            oldest, future = pending.popleft()
            yield oldest, future.result()
    for chunk, future in pending:
        yield chunk, future.result()


def map_locally(task: Task[Result], chunks: Iterable[Chunk]) -> Iterator[tuple[Chunk, Result]]:
    """Give each chunk with the task's result for it, from threads or, where that is allowed, from processes."""
    # Parsers and encoders bring their own threads.
    workers = 1 if task.settings.parser or task.settings.embeddings else min(THREADS, MAX_LOCAL_CHUNKS)
    if workers > 1 and may_fork.get():
        from sysselect.pipeline.processes import forked_workers

        with forked_workers(task, workers) as submit:
            yield from in_order(submit, chunks, workers + 1)
        return
    with ThreadPoolExecutor(workers) as executor:
        yield from in_order(lambda chunk: executor.submit(task, chunk), chunks, workers + 1)
