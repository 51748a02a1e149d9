"""Running the chunk function on local threads or on a cluster, in order and with few chunks in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sysselect.features.arrays.kernels import THREADS
from sysselect.features.pool import Ballot
from sysselect.pipeline.chunks import Block
from sysselect.selection.scorer import Selector

Result = TypeVar("Result")
Chunk = list[Block]

MAX_LOCAL_CHUNKS = 4


def run_chunk(function: Callable[[Selector, Ballot], Result], selector: Selector, blocks: Chunk) -> Result:
    return function(selector, selector.ballot(blocks))


def in_order(submit: Callable[[Chunk], Any], chunks: Iterable[Chunk], limit: int) -> Iterator[tuple[Chunk, Any]]:
    """`submit` gives a future. No more than `limit` are pending, which keeps memory flat."""
    pending: deque[tuple[Chunk, Any]] = deque()
    for chunk in chunks:
        pending.append((chunk, submit(chunk)))
        if len(pending) >= limit:
            oldest, future = pending.popleft()
            yield oldest, future.result()
    for chunk, future in pending:
        yield chunk, future.result()


def map_chunks(
    function: Callable[[Selector, Ballot], Result], selector: Selector, chunks: Iterable[Chunk], scheduler: str | None
) -> Iterator[tuple[Chunk, Result]]:
    if scheduler is not None:
        from sysselect.pipeline.cluster import map_on_cluster

        yield from map_on_cluster(function, selector, chunks, scheduler)
        return
    # Parsers and encoders bring their own threads, and are not safe to share between ours.
    workers = 1 if selector.settings.parser or selector.settings.embeddings else min(THREADS, MAX_LOCAL_CHUNKS)
    with ThreadPoolExecutor(workers) as pool:
        yield from in_order(lambda chunk: pool.submit(run_chunk, function, selector, chunk), chunks, workers + 1)
