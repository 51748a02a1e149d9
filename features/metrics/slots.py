"""The word n-gram slots of one order as a table, for models that reason about n-grams rather than texts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, offsets_of, row_of, sizes_of
from sysselect.features.arrays.hashing import SEED, KeyTable, mix, mix_arrays
from sysselect.features.arrays.kernels import kernel, u32, u64
from sysselect.features.metrics.ngrams import NGrams
from sysselect.features.text.tokens import Tokens


@kernel
def _number(
    local: IntArray,
    words: KeyArray,
    offsets: IntArray,
    order: int,
    bases: IntArray,
    slots: IntArray,
    starts: IntArray,
    keys: KeyArray,
) -> None:
    """Number the slots of all segments in one run; note a token at which each starts, and its n-gram's key."""
    for text in range(len(offsets) - 1):
        for token in range(offsets[text], offsets[text + 1] - order):
            slots[u64(token)] = slot = bases[text] + local[u64(token)]
            starts[u64(slot)] = token
    for slot in range(len(keys)):
        keys[slot] = SEED
        for token in range(starts[slot], starts[slot] + order + 1):
            keys[slot] = mix(keys[slot], words[u64(token)])


@kernel
def _scatter(slots: IntArray, offsets: IntArray, order: int, values: FloatArray, sums: FloatArray) -> None:
    for text in range(len(offsets) - 1):
        for token in range(offsets[text], offsets[text + 1] - order):
            sums[u32(slots[u64(token)])] += values[text]


@kernel
def _gather(slots: IntArray, offsets: IntArray, order: int, values: FloatArray, sums: FloatArray) -> None:
    for text in range(len(offsets) - 1):
        total = 0.0
        for token in range(offsets[text], offsets[text + 1] - order):
            total += values[u32(slots[u64(token)])]
        sums[text] = total


@kernel
def _mark_found(
    wanted: IntArray,
    offsets: IntArray,
    grams: IntArray,
    bounds: IntArray,
    segments: IntArray,
    counts: IntArray,
    found: BoolArray,
) -> None:
    """`wanted` [slot] and `grams` [occurrence] number the n-grams alike; -1 is one that no text has."""
    for text in range(len(segments)):
        for gram in grams[bounds[text] : bounds[text + 1]]:
            counts[gram] += 1
        for slot in range(offsets[segments[text]], offsets[segments[text] + 1]):
            if counts[wanted[slot]] > 0:
                counts[wanted[slot]] -= 1
                found[slot] = True
        for gram in grams[bounds[text] : bounds[text + 1]]:
            counts[gram] = 0


@dataclass(frozen=True)
class Slots:
    tokens: Tokens
    order: int
    """0 for single words."""
    of_token: IntArray
    """[token]: the slot of the n-gram that starts there, or NO_SLOT."""
    starts: IntArray
    """[slot]: a token at which it starts."""
    offsets: IntArray
    """[segment + 1]"""
    keys: KeyArray
    """[slot]: the key of the n-gram. The slots of one n-gram's occurrences are adjacent and in order."""
    repeated: BoolArray
    """[slot]: whether it is a second or later occurrence."""

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def sizes(self) -> IntArray:
        return sizes_of(self.offsets)

    def spread(self, values: FloatArray | BoolArray) -> FloatArray:
        """[slot]: the value of each slot's segment."""
        return values.astype(np.float32).repeat(self.sizes)

    def support(self, weights: FloatArray) -> FloatArray:
        """[slot]: the summed weights of the texts that hold each slot."""
        sums = np.zeros(len(self), np.float32)
        _scatter(self.of_token, self.tokens.offsets, self.order, weights, sums)
        return sums

    def totals(self, values: FloatArray | BoolArray) -> FloatArray:
        """[text]: the summed values of each text's slots."""
        sums = np.empty(len(self.tokens))
        _gather(self.of_token, self.tokens.offsets, self.order, values.astype(np.float32, copy=False), sums)
        return sums

    def occur_in(self, others: Tokens, segments: IntArray) -> BoolArray:
        """[slot]: whether one of the other texts of its segment has that occurrence of the n-gram."""
        keys, texts = ngram_keys(others, self.order)
        table = KeyTable(keys)
        found, bounds = np.zeros(len(self), bool), offsets_of(np.bincount(texts, minlength=len(others)))
        _mark_found(
            table.find(self.keys), self.offsets, table.ids, bounds, segments, np.zeros(len(table) + 1, np.int32), found
        )
        return found


def ngram_keys(tokens: Tokens, order: int) -> tuple[KeyArray, IntArray]:
    """The key and the text of every n-gram of an order (0 for words)."""
    texts = row_of(tokens.offsets)
    starts = (np.arange(order, len(texts) + order) < tokens.offsets[1:][texts]).nonzero()[0]
    keys = mix_arrays(SEED, tokens.keys[starts])
    for step in range(1, order + 1):
        keys = mix_arrays(keys, tokens.keys[starts + step])
    return keys, texts[starts]


def slot_tables(tokens: Tokens, ngrams: NGrams, segment: IntArray) -> list[Slots]:
    """A table for each order. `segment` is each text's."""
    tables: list[Slots] = []
    for order, local in enumerate(ngrams.slots):
        offsets = offsets_of(ngrams.counts[:, order])
        of_token, starts, keys = local.copy(), np.empty(offsets[-1], np.int64), np.empty(offsets[-1], np.uint64)
        _number(local, tokens.keys, tokens.offsets, order, offsets[segment], of_token, starts, keys)
        repeated = np.zeros(len(keys) + 1, bool)
        repeated[1:-1] = keys[1:] == keys[:-1]
        repeated[offsets] = False
        tables.append(Slots(tokens, order, of_token, starts, offsets, keys, repeated[:-1]))
    return tables
