"""From a stream of segments to blocks, chunks, a bounded sample and flat arrays."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from random import Random

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.arrays import FloatArray, offsets_of
from sysselect.features.corpus import JUDGED, NO_SYSTEM, Corpus, plain_form
from sysselect.features.mending import Mended, mend_segment

BLOCK_LINES = 100
# Work is measured in candidates. Many candidates in a segment, or very long ones, count for more.
PAIRS_PER_CANDIDATE = 64
CHARACTERS_PER_CANDIDATE = 1_000
BLOCK_WORK = 4_000
# A chunk is large enough to hide the cost of each array operation, and small enough to keep memory low.
CHUNK_WORK = 5_000
# Most test sets fit in the sample, and are then analysed only once.
SAMPLE_WORK = 30_000
# A larger input is read again in chunks while its sample stays in memory, so that gets only this share of the room.
PARTIAL_SAMPLE_SHARE = 0.4


@dataclass(frozen=True)
class Block:
    """A document, or a bounded run of lines. Its limits depend on the input alone."""

    segments: list[Segment]
    work: int = 0
    first_line: int = 1


Chunk = list[Block]


def _work(segment: Segment) -> int:
    size = len(segment.texts)
    return max(size, size**2 // PAIRS_PER_CANDIDATE, sum(map(len, segment.texts)) // CHARACTERS_PER_CANDIDATE)


def read_blocks(segments: Iterable[Segment]) -> Iterator[Block]:
    """Cut the segments where a document ends, or where a block is full."""
    held: list[Segment] = []
    work = 0
    first_line = 1
    for segment in segments:
        if held and (segment.document != held[0].document or len(held) == BLOCK_LINES or work >= BLOCK_WORK):
            yield Block(held, work, first_line)
            first_line += len(held)
            held = []
            work = 0
        held.append(segment)
        work += _work(segment)
    if held:
        yield Block(held, work, first_line)


def in_chunks(blocks: Iterable[Block]) -> Iterator[Chunk]:
    """Gather whole blocks into chunks."""
    chunk: Chunk = []
    work = 0
    for block in blocks:
        chunk.append(block)
        work += block.work
        if work >= CHUNK_WORK:
            yield chunk
            chunk = []
            work = 0
    if chunk:
        yield chunk


def draw_sample(blocks: Iterable[Block]) -> tuple[list[Block], int]:
    """Give a seeded sample of bounded work, in the input's order, and the number of segments in all the blocks."""
    kept: list[tuple[float, int, Block]] = []
    random = Random(0)
    room = float(SAMPLE_WORK)
    work = 0
    lines = 0
    for block in blocks:
        heapq.heappush(kept, (random.random(), lines, block))
        work += block.work
        lines += len(block.segments)
        while work > room and len(kept) > 1:
            room = PARTIAL_SAMPLE_SHARE * SAMPLE_WORK
            _, _, dropped = heapq.heappop(kept)
            work -= dropped.work
    return [block for _, _, block in sorted(kept, key=lambda entry: entry[1])], lines


def segments_of(blocks: Iterable[Block]) -> list[Segment]:
    """List the segments of all the blocks."""
    return [segment for block in blocks for segment in block.segments]


def _outside_scores(segments: Sequence[Segment]) -> dict[str, FloatArray]:
    """Give each outside feature's value for each candidate, in the input's order."""
    columns = {}
    for name in dict.fromkeys(name for segment in segments for name in segment.scores):
        rows = (segment.scores.get(name, [np.nan] * len(segment.texts)) for segment in segments)
        columns[name] = np.fromiter(chain.from_iterable(rows), float)
    return columns


def _mended(segments: Sequence[Segment]) -> dict[int, Mended]:
    """Mend the candidates that need it, and give them by their positions among all the segments' texts."""
    mended = {}
    first = 0
    for segment in segments:
        if not (segment.protected or segment.finished):
            for position, result in mend_segment(segment.texts, segment.source).items():
                mended[first + position] = result
        first += len(segment.texts)
    return mended


def build_corpus(blocks: Sequence[Block], names: tuple[str, ...], mend: bool = False) -> Corpus:
    """Flatten the blocks, whose systems have these names, with each segment's candidates in canonical order.

    With `mend`, mechanical damage to the candidates is repaired first.
    """
    segments = segments_of(blocks)
    offsets = offsets_of(len(segment.texts) for segment in segments)
    texts = [text for segment in segments for text in segment.texts]
    mended = _mended(segments) if mend else {}
    for position, result in mended.items():
        texts[position] = result.text
    plain = list(map(plain_form, texts))
    number = {name: system for system, name in enumerate(names)}
    systems = [number[name] for segment in segments for name in segment.systems or ()] or [NO_SYSTEM] * len(texts)
    keys = list(zip(plain, systems, strict=True))
    order = [
        at for first, last in pairwise(offsets.tolist()) for at in sorted(range(first, last), key=keys.__getitem__)
    ]
    outside = {name: values[order] for name, values in _outside_scores(segments).items()}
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
        mended=mended,
        protected=np.array([segment.protected for segment in segments]),
        scores={name: values for name, values in outside.items() if not name.startswith(JUDGED)},
        given_sources=[segment.source for segment in segments],
        judged={name.removeprefix(JUDGED): values for name, values in outside.items() if name.startswith(JUDGED)},
        limits={index: segment.limit for index, segment in enumerate(segments) if segment.limit},
        other_sources={index: each.other_sources for index, each in enumerate(segments) if each.other_sources},
    )
