"""Exact clipped n-gram matches for all pairs of texts in a segment.

The m-th occurrence of an n-gram in a text gets a *slot*, which it shares with the m-th occurrence in each
other text of the segment. A text is then a set of slots, and the clipped count of a pair is the size of an
intersection: a popcount. The same slots serve BLEU, chrF and the n-gram posteriors.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray, sizes_of
from sysselect.features.arrays.hashing import HALF, MULTIPLIER
from sysselect.features.arrays.kernels import bare_kernel, in_parallel, inner_kernel, u32, u64
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.text.tokens import Symbols

WORD_ORDERS = 4
NO_SLOT = -1

SET_BITS = 64
"""A set of slots is a row of machine words of so many bits."""
HASH_SHIFT = 36
"""The high bits of a product are its best mixed, and the 28 above this one can number the cells of any segment."""
CELLS_PER_SYMBOL = 3
"""A hash table that is at most a third full has few collisions."""
MIN_CELLS = 16


@dataclass(frozen=True)
class NGrams:
    """The slots of the word n-grams of each segment. Order 0 is that of single words."""

    slots: IntArray
    """The slot [order, token], within its segment and order, of the n-gram that starts at a token."""
    counts: IntArray
    """The number [segment, order] of slots."""
    matches: IntArray
    """The clipped matches [pair, order]."""


class _PairedSymbols(NamedTuple):
    """The texts of all segments, and where their pairs lie."""

    symbols: IntArray
    offsets: IntArray  # [text + 1], of the symbols
    segments: IntArray  # [segment + 1], of the texts
    rows: IntArray  # [text + 1], of the pairs


class _MatchingSpace(NamedTuple):
    """Room for matching one segment at a time."""

    cells: IntArray  # an empty hash table
    keys: KeyArray  # [n-gram]
    work: IntArray  # the two rows that `_assign` works in, the n-grams, and slots that are not kept
    sets: KeyArray


@inner_kernel
def _extend(symbols: IntArray, bounds: IntArray, order: int, grams: IntArray, cells: IntArray, keys: KeyArray) -> int:
    """Turn the ids `grams` of one segment's n-grams into those of the next order; return how many there are.

    `cells` is an empty hash table, and is left empty. Ids start at 1, since 0 marks a free cell.
    """
    mask = u64(len(cells) - 1)
    count = 0
    for text in range(len(bounds) - 1):
        for position in range(bounds[text], bounds[text + 1] - order):
            here = u64(position - bounds[0])
            key = u64(grams[here]) << HALF | u64(symbols[u64(position + order)])
            cell = (key * MULTIPLIER) >> u64(HASH_SHIFT) & mask
            # Every free cell now seems to hold the key, so the search needs only one test.
            keys[0] = key
            while keys[u32(cells[cell])] != key:
                cell = (cell + u64(1)) & mask
            # A new n-gram gets the next id by arithmetic, since the CPU could not predict a branch.
            is_new = cells[cell] == 0
            count += is_new
            gram = cells[cell] + is_new * count
            cells[cell] = gram
            grams[here] = gram
            keys[u32(gram)] = key
    for used in range(len(cells)):
        cells[used] = 0
    return count


@inner_kernel
def _assign(bounds: IntArray, order: int, grams: IntArray, count: int, slots: IntArray, work: IntArray) -> int:
    """Give the m-th occurrence of each of the `count` n-grams in a text its slot; return the number of slots."""
    seen = work[0]
    most_occurrences = work[1]
    for known in range(count + 1):
        seen[known] = 0
        most_occurrences[known] = 0
    for text in range(len(bounds) - 1):
        # Counting from the text's start resets the counts of earlier texts without clearing them.
        start = bounds[text] - bounds[0]
        for position in range(start, bounds[text + 1] - bounds[0] - order):
            gram = u32(grams[u64(position)])
            occurrence = max(seen[gram] - start, 0)
            seen[gram] = start + occurrence + 1
            most_occurrences[gram] = max(most_occurrences[gram], occurrence + 1)
            slots[u64(position)] = occurrence
    first_slots = seen  # The counts have served, and their space is free.
    total = 0
    for known in range(count + 1):
        first_slots[known] = total
        total += most_occurrences[known]
    for text in range(len(bounds) - 1):
        for position in range(bounds[text] - bounds[0], bounds[text + 1] - bounds[0] - order):
            slots[u64(position)] += first_slots[u32(grams[u64(position)])]
    return total


@inner_kernel
def _popcount(bits: np.uint64) -> np.uint64:
    """Count the bits that are set. LLVM recognises this loop and emits one instruction."""
    count = u64(0)
    while bits:
        bits &= bits - u64(1)
        count += u64(1)
    return count


@inner_kernel
def _intersect(bounds: IntArray, order: int, slots: IntArray, total: int, sets: KeyArray, matches: IntArray) -> None:
    """Fill one order of a segment's matches [pair, order]. `sets` has room for each text's set of slots."""
    texts = len(bounds) - 1
    width = (total + SET_BITS - 1) // SET_BITS
    for text in range(texts):
        own = u64(text * width)
        for word in range(u64(width)):
            sets[own + word] = 0
        for position in range(bounds[text] - bounds[0], bounds[text + 1] - bounds[0] - order):
            slot = u64(slots[u64(position)])
            sets[own + slot // u64(SET_BITS)] |= u64(1) << (slot % u64(SET_BITS))
        for other in range(text + 1):
            shared = u64(0)
            for word in range(u64(width)):
                shared += _popcount(sets[own + word] & sets[u64(other * width) + word])
            matches[text * texts + other, order] = shared
            matches[other * texts + text, order] = shared


@bare_kernel
def _match(
    first: int,
    last: int,
    texts: _PairedSymbols,
    space: _MatchingSpace,
    kept: IntArray,
    counts: IntArray,
    matches: IntArray,
) -> None:
    """Fill in the arrays of NGrams for some segments. The slots go to `kept`, unless that is empty."""
    symbols, offsets, segments, rows = texts
    cells, keys, work, sets = space
    grams = work[2]
    for segment in range(first, last):
        bounds = offsets[segments[segment] : segments[segment + 1] + 1]
        own_matches = matches[rows[segments[segment]] : rows[segments[segment + 1]]]
        size = bounds[-1] - bounds[0]
        capacity = MIN_CELLS
        while capacity < CELLS_PER_SYMBOL * size:
            capacity *= 2
        for position in range(size):
            grams[position] = 0
        for order in range(matches.shape[1]):
            slots = kept[order, bounds[0] : bounds[-1]] if kept.size else work[3]
            distinct = _extend(symbols, bounds, order, grams, cells[:capacity], keys)
            counts[segment, order] = _assign(bounds, order, grams, distinct, slots, work)
            _intersect(bounds, order, slots, counts[segment, order], sets, own_matches)


def _match_all(symbols: Symbols, pairs: Pairs, orders: int, slots: IntArray) -> NGrams:
    matches = np.empty((len(pairs), orders), np.int32)
    counts = np.empty((len(pairs.segments) - 1, orders), np.int64)
    texts = _PairedSymbols(symbols.ids, symbols.offsets, pairs.segments, pairs.rows)
    sizes = sizes_of(symbols.offsets[pairs.segments])
    set_words = sizes_of(pairs.segments) * (sizes // SET_BITS + 1)

    def match(first: int, last: int) -> None:
        size = sizes[first:last].max(initial=0)
        space = _MatchingSpace(
            cells=np.zeros(2 * CELLS_PER_SYMBOL * size + MIN_CELLS, np.int32),
            keys=np.empty(size + 1, np.uint64),
            work=np.empty((4, size + 1), np.int32),
            sets=np.empty(set_words[first:last].max(initial=0), np.uint64),
        )
        _match(first, last, texts, space, slots, counts, matches)

    in_parallel(match, len(counts))
    return NGrams(slots, counts, matches)


def pair_matches(symbols: Symbols, pairs: Pairs, orders: int) -> IntArray:
    """Count the clipped matches [pair, order] of the `pairs` of texts of `symbols`, for so many `orders`."""
    no_slots = np.empty((orders, 0), np.int32)
    return _match_all(symbols, pairs, orders, no_slots).matches


def word_ngrams(tokens: Symbols, pairs: Pairs) -> NGrams:
    """Find the slots of the word n-grams of `tokens`, and the clipped matches of the `pairs` of its texts."""
    slots = np.full((WORD_ORDERS, len(tokens.ids)), NO_SLOT, np.int32)
    return _match_all(tokens, pairs, WORD_ORDERS, slots)


def ngram_totals(lengths: IntArray, orders: int) -> IntArray:
    """Count the n-grams [text, order] of texts with these `lengths`, for so many `orders`."""
    return np.maximum(lengths[:, None] - np.arange(orders), 0)
