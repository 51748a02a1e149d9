"""From a stream of segments to blocks, chunks, a bounded sample and flat arrays."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from random import Random

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.arrays import offsets_of
from sysselect.features.corpus import NO_SYSTEM, Corpus, plain_form

BLOCK_LINES = 100
# Work is measured in candidates. Many candidates in a segment, or very long ones, count for more.
PAIRS_PER_CANDIDATE = 64
CHARACTERS_PER_CANDIDATE = 1_000
BLOCK_WORK = 4_000
CHUNK_WORK = 8_000
SAMPLE_WORK = 30_000


@dataclass(frozen=True)
class Block:
    """A document, or a bounded run of lines. Its limits depend on the input alone."""

    segments: list[Segment]
    work: int


def read_blocks(segments: Iterable[Segment]) -> Iterator[Block]:
    block: list[Segment] = []
    work = 0
    for segment in segments:
        if block and (segment.document != block[0].document or len(block) == BLOCK_LINES or work >= BLOCK_WORK):
            yield Block(block, work)
            block, work = [], 0
        size = len(segment.texts)
        block.append(segment)
        work += max(size, size**2 // PAIRS_PER_CANDIDATE, sum(map(len, segment.texts)) // CHARACTERS_PER_CANDIDATE)
    if block:
        yield Block(block, work)


def in_chunks(blocks: Iterable[Block], limit: int) -> Iterator[list[Block]]:
    chunk: list[Block] = []
    work = 0
    for block in blocks:
        chunk.append(block)
        work += block.work
        if work >= limit:
            yield chunk
            chunk, work = [], 0
    if chunk:
        yield chunk


def draw_sample(blocks: Iterable[Block]) -> tuple[list[Block], int]:
    """A seeded sample of bounded work, in order, and the number of segments in all the blocks."""
    kept: list[tuple[float, int, Block]] = []
    random, work, lines = Random(0), 0, 0
    for block in blocks:
        heapq.heappush(kept, (random.random(), lines, block))
        work, lines = work + block.work, lines + len(block.segments)
        while work > SAMPLE_WORK and len(kept) > 1:
            work -= heapq.heappop(kept)[2].work
    return [block for _, _, block in sorted(kept, key=lambda entry: entry[1])], lines


def segments_of(blocks: Iterable[Block]) -> list[Segment]:
    return [segment for block in blocks for segment in block.segments]


def build_corpus(blocks: Sequence[Block], names: tuple[str, ...]) -> Corpus:
    """Flatten the blocks, with each segment's candidates in canonical order."""
    segments = segments_of(blocks)
    offsets = offsets_of(len(segment.texts) for segment in segments)
    texts = [text for segment in segments for text in segment.texts]
    plain = list(map(plain_form, texts))
    number = {name: system for system, name in enumerate(names)}
    systems = [number[name] for segment in segments for name in segment.systems or ()] or [NO_SYSTEM] * len(texts)
    keys, bounds = list(zip(plain, systems, strict=True)), offsets.tolist()
    order = [at for first, last in pairwise(bounds) for at in sorted(range(first, last), key=keys.__getitem__)]
    scores = {
        name: np.fromiter(chain.from_iterable(s.scores.get(name, [np.nan] * len(s.texts)) for s in segments), float)[
            order
        ]
        for name in dict.fromkeys(name for segment in segments for name in segment.scores)
    }
    return Corpus(
        texts=[texts[at] for at in order],
        plain=[plain[at] for at in order],
        offsets=offsets,
        positions=np.array(order),
        systems=np.array(systems)[order],
        names=names,
        sources=None if segments[0].source is None else [plain_form(segment.source or "") for segment in segments],
        references=[segment.references for segment in segments],
        documents=None if segments[0].document is None else [segment.document or "" for segment in segments],
        blocks=offsets_of(len(block.segments) for block in blocks),
        scores=scores,
    )
