"""Counting in how many units of a memory each n-gram of the candidates occurs, among units chosen for its segment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, offsets_of, row_of
from sysselect.features.arrays.hashing import ABSENT, SEED, mix, probe
from sysselect.features.arrays.kernels import kernel
from sysselect.features.memory.index import MemoryIndex
from sysselect.features.metrics.ngrams import WORD_ORDERS
from sysselect.features.metrics.slots import Slots

# Most words of a unit are in no candidate, and a search that fails is quick only in a table that is mostly empty.
CELLS_PER_NGRAM = 8


class Bags(NamedTuple):
    """Sets of a memory's units, each of which was found for one segment. They are in the order of their segments."""

    segments: IntArray
    offsets: IntArray
    """Where each bag starts among the `units`, and where the last one ends."""
    units: IntArray

    def only(self, kept: BoolArray) -> "Bags":
        """Give the same bags with only those of the `units` that are `kept`."""
        return Bags(self.segments, offsets_of(kept.astype(np.int64))[self.offsets], self.units[kept])


class Proposals(NamedTuple):
    """The distinct n-grams, of all orders, that each segment's candidates have."""

    keys: KeyArray
    offsets: IntArray
    """The offsets [segment + 1] of each segment's n-grams."""


def proposals_of(slots: Sequence[Slots]) -> tuple[Proposals, list[IntArray]]:
    """Gather the n-grams of the `slots` of each order by segment. Also give each slot's place among them."""
    keys = np.concatenate([each.keys[~each.repeated] for each in slots])
    segments = np.concatenate([row_of(each.offsets)[~each.repeated] for each in slots])
    by_segment = np.argsort(segments, kind="stable")
    places = np.empty_like(by_segment)
    places[by_segment] = np.arange(len(keys))
    of_slot = places[np.cumsum(np.concatenate([~each.repeated for each in slots])) - 1]
    proposals = Proposals(keys[by_segment], offsets_of(np.bincount(segments, minlength=len(slots[0].sizes))))
    return proposals, np.split(of_slot, offsets_of(map(len, slots))[1:-1])


@kernel
def _fill_table(keys: KeyArray, first: int, last: int, cells: IntArray) -> IntArray:
    """Make a hash table of `keys[first:last]` in as many of the `cells` as it needs, and give those."""
    size = 1
    while size < CELLS_PER_NGRAM * (last - first):
        size *= 2
    for cell in range(size):
        cells[cell] = ABSENT
    for ngram in range(first, last):
        cells[probe(cells[:size], keys, keys[ngram])] = ngram
    return cells[:size]


@kernel
def _find_ngrams(words: KeyArray, table: IntArray, keys: KeyArray, found: IntArray) -> int:
    """List in `found` the n-grams of some `words` that a table has, and give their number."""
    count = 0
    for start in range(len(words)):
        key = SEED
        for position in range(start, min(start + WORD_ORDERS, len(words))):
            key = mix(key, words[position])
            ngram = table[probe(table, keys, key)]
            # The candidates have no n-gram without having its beginning.
            if ngram == ABSENT:
                break
            found[count] = ngram
            count += 1
    return count


@kernel
def _best_counts(
    proposals: Proposals, bags: Bags, weights: FloatArray, words: KeyArray, word_offsets: IntArray, best: FloatArray
) -> None:
    keys, offsets = proposals
    cells = np.empty(2 * CELLS_PER_NGRAM * len(keys) + 1, np.int32)
    table: IntArray = cells
    found = np.empty(0, np.int32)
    counts = np.zeros(len(keys), np.int32)
    # A unit counts once for an n-gram, and a bag starts its counts anew, so each count notes where it last rose.
    risen_at = np.zeros(len(keys), np.int32)
    for bag, segment in enumerate(bags.segments):
        if bag == 0 or segment != bags.segments[bag - 1]:
            table = _fill_table(keys, offsets[segment], offsets[segment + 1], cells)
        for place in range(bags.offsets[bag], bags.offsets[bag + 1]):
            own = words[word_offsets[bags.units[place]] : word_offsets[bags.units[place] + 1]]
            if len(found) < WORD_ORDERS * len(own):
                found = np.empty(WORD_ORDERS * len(own), np.int32)
            for ngram in found[: _find_ngrams(own, table, keys, found)]:
                if risen_at[ngram] <= bags.offsets[bag]:
                    counts[ngram] = 0
                if risen_at[ngram] <= place:
                    risen_at[ngram] = place + 1
                    counts[ngram] += 1
                    best[0, ngram] = max(best[0, ngram], weights[0, bag] * counts[ngram])
                    best[1, ngram] = max(best[1, ngram], weights[1, bag] * counts[ngram] * counts[ngram])


def best_counts(
    proposals: Proposals, bags: Bags, index: MemoryIndex, weights: FloatArray, square_weights: FloatArray | None = None
) -> FloatArray:
    """Count, for each of the `proposals` and each of its segment's `bags`, the units of the `index` that have it.

    Each bag has a weight in `weights` and one in `square_weights`. The result has two rows: each n-gram's greatest
    count times the first, and its greatest squared count times the second.
    """
    best = np.zeros((2, len(proposals.keys)))
    both = np.array([weights, weights if square_weights is None else square_weights], float)
    _best_counts(proposals, bags, both, index.words, index.word_offsets, best)
    return best


@kernel
def _unit_sums(bags: Bags, weights: FloatArray, scratch: FloatArray, sums: FloatArray) -> None:
    first = 0
    for bag, segment in enumerate(bags.segments):
        for place in range(bags.offsets[bag], bags.offsets[bag + 1]):
            scratch[bags.units[place]] += weights[bag]
        if bag + 1 == len(bags.segments) or bags.segments[bag + 1] != segment:
            for place in range(first, bags.offsets[bag + 1]):
                sums[place] = scratch[bags.units[place]]
                scratch[bags.units[place]] = 0
            first = bags.offsets[bag + 1]


def unit_sums(bags: Bags, weights: FloatArray, index: MemoryIndex) -> FloatArray:
    """Sum, for each unit of the `index` in a segment's `bags`, the `weights` of those bags that hold it.

    The sum stands at the unit's first place in that segment's bags, and zero at its others.
    """
    sums = np.empty(len(bags.units))
    _unit_sums(bags, weights, np.zeros(len(index)), sums)
    return sums
