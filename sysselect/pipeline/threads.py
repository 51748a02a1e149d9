"""Running the chunk function on local threads or on a cluster, in order and with few chunks in flight."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from sysselect.features.arrays.kernels import THREADS
from sysselect.features.pool import Pool
from sysselect.pipeline.chunks import Block
from sysselect.selection.scorer import Scorer

Result = TypeVar("Result")
Chunk = list[Block]

MAX_LOCAL_CHUNKS = 4


def run_chunk(function: Callable[[Scorer, Pool], Result], scorer: Scorer, blocks: Chunk) -> Result:
    return function(scorer, scorer.pool(blocks))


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
    function: Callable[[Scorer, Pool], Result], scorer: Scorer, chunks: Iterable[Chunk], scheduler: str | None
) -> Iterator[tuple[Chunk, Result]]:
    if scheduler is not None:
        from sysselect.pipeline.cluster import map_on_cluster

        yield from map_on_cluster(function, scorer, chunks, scheduler)
        return
    # Parsers and encoders bring their own threads, and are not safe to share between ours.
    workers = 1 if scorer.settings.parser or scorer.settings.embeddings else min(THREADS, MAX_LOCAL_CHUNKS)
    with ThreadPoolExecutor(workers) as executor:
        yield from in_order(lambda chunk: executor.submit(run_chunk, function, scorer, chunk), chunks, workers + 1)
