"""Exact clipped n-gram matches for all pairs of texts in a segment.

The m-th occurrence of an n-gram in a text gets a *slot*, which it shares with the m-th occurrence in each
other text of the segment. A text is then a set of slots, and the clipped count of a pair is the size of an
intersection: a popcount. The same slots serve BLEU, chrF and the n-gram posteriors.
"""

from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray
from sysselect.features.arrays.hashing import MULTIPLIER
from sysselect.features.arrays.kernels import in_parallel, kernel, u32, u64
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.text.tokens import Symbols

WORD_ORDERS = 4
NO_SLOT = -1


@dataclass(frozen=True)
class NGrams:
    """The slots of the word n-grams of each segment."""

    slots: IntArray
    """[order, token]: the slot, within its segment and order, of the n-gram that starts at a token."""
    counts: IntArray
    """[segment, order]: how many slots there are."""
    matches: IntArray
    """[pair, order]: clipped matches."""


@kernel
def _extend(symbols: IntArray, bounds: IntArray, order: int, grams: IntArray, cells: IntArray, keys: KeyArray) -> int:
    """Turn the ids of one segment's n-grams into those of the next order; return how many there are.

    `cells` is an empty hash table, and is left empty. `keys[0]` is spare, since 0 marks a free cell.
    """
    mask, count = u64(len(cells) - 1), 0
    for text in range(len(bounds) - 1):
        for position in range(bounds[text], bounds[text + 1] - order):
            here = u64(position - bounds[0])
            key = u64(grams[here]) << u64(32) | u64(symbols[u64(position + order)])
            cell = (key * MULTIPLIER) >> u64(36) & mask
            keys[0] = key
            while keys[u32(cells[cell])] != key:
                cell = (cell + u64(1)) & mask
            fresh = cells[cell] == 0
            count += fresh
            grams[here] = cells[cell] = cells[cell] + fresh * count
            keys[u32(grams[here])] = key
    cells[:] = 0
    return count


@kernel
def _assign(bounds: IntArray, order: int, grams: IntArray, count: int, slots: IntArray, work: IntArray) -> int:
    """Give the m-th occurrence of each n-gram in a text its slot; return the number of slots."""
    seen, first = work[0], work[1]
    seen[: count + 1] = first[: count + 1] = 0
    for text in range(len(bounds) - 1):
        # Counting from the text's start resets the counts of earlier texts without clearing them.
        start = bounds[text] - bounds[0]
        for position in range(start, bounds[text + 1] - bounds[0] - order):
            gram = u32(grams[u64(position)])
            occurrence = max(seen[gram] - start, 0)
            seen[gram] = start + occurrence + 1
            first[gram] = max(first[gram], occurrence + 1)
            slots[u64(position)] = occurrence
    total = 0
    for known in range(count + 1):
        first[known], total = total, total + first[known]
    for text in range(len(bounds) - 1):
        for position in range(bounds[text] - bounds[0], bounds[text + 1] - bounds[0] - order):
            slots[u64(position)] += first[u32(grams[u64(position)])]
    return total


@kernel
def _popcount(bits: np.uint64) -> np.uint64:
    """LLVM recognises this loop and emits one instruction."""
    count = u64(0)
    while bits:
        bits &= bits - u64(1)
        count += u64(1)
    return count


@kernel
def _intersect(bounds: IntArray, order: int, slots: IntArray, total: int, matches: IntArray) -> None:
    """Fill one order of a segment's matches [pair, order]."""
    texts, width = len(bounds) - 1, (total + 63) // 64
    sets = np.zeros((texts, width), np.uint64)
    for text in range(texts):
        for position in range(bounds[text] - bounds[0], bounds[text + 1] - bounds[0] - order):
            slot = u64(slots[u64(position)])
            sets[text, slot >> u64(6)] |= u64(1) << (slot & u64(63))
        for other in range(text + 1):
            shared = u64(0)
            for word in range(width):
                shared += _popcount(sets[text, word] & sets[other, word])
            matches[text * texts + other, order] = matches[other * texts + text, order] = shared


@kernel
def _match(
    first: int,
    last: int,
    symbols: IntArray,
    offsets: IntArray,
    segments: IntArray,
    rows: IntArray,
    matches: IntArray,
    kept: IntArray,
    totals: IntArray,
) -> None:
    for segment in range(first, last):
        bounds = offsets[segments[segment] : segments[segment + 1] + 1]
        pairs = matches[rows[segments[segment]] : rows[segments[segment + 1]]]
        size, capacity = bounds[-1] - bounds[0], 16
        while capacity < 3 * size:
            capacity *= 2
        work, cells = np.zeros((4, size + 1), np.int32), np.zeros(capacity, np.int32)
        keys = np.zeros(size + 1, np.uint64)
        for order in range(matches.shape[1]):
            slots = kept[order, bounds[0] : bounds[-1]] if kept.size else work[3]
            count = _extend(symbols, bounds, order, work[2], cells, keys)
            totals[segment, order] = _assign(bounds, order, work[2], count, slots, work)
            _intersect(bounds, order, slots, totals[segment, order], pairs)


def _run(symbols: Symbols, pairs: Pairs, orders: int, slots: IntArray) -> NGrams:
    matches = np.empty((len(pairs), orders), np.int32)
    totals = np.empty((len(pairs.segments) - 1, orders), np.int64)
    in_parallel(_match, len(totals), symbols.ids, symbols.offsets, pairs.segments, pairs.rows, matches, slots, totals)
    return NGrams(slots, totals, matches)


def pair_matches(symbols: Symbols, pairs: Pairs, orders: int) -> IntArray:
    """Clipped matches [pair, order], where the slots themselves are not needed."""
    return _run(symbols, pairs, orders, np.empty((orders, 0), np.int32)).matches


def word_ngrams(tokens: Symbols, pairs: Pairs) -> NGrams:
    return _run(tokens, pairs, WORD_ORDERS, np.full((WORD_ORDERS, len(tokens.ids)), NO_SLOT, np.int32))


def ngram_totals(lengths: IntArray, orders: int) -> IntArray:
    """[text, order]: how many n-grams a text has."""
    return np.maximum(lengths[:, None] - np.arange(orders), 0)
