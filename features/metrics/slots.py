"""The word n-gram slots of one order as a table, for models that reason about n-grams rather than texts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, offsets_of, row_of, sizes_of
from sysselect.features.arrays.hashing import SEED, KeyTable, mix
from sysselect.features.arrays.kernels import bare_kernel, u32, u64
from sysselect.features.metrics.ngrams import NGrams
from sysselect.features.text.tokens import Tokens


@bare_kernel
def _number(offsets: IntArray, order: int, first_slots: IntArray, slots: IntArray, starts: IntArray) -> None:
    """Turn `slots` within segments into one run of numbers, and note a token at which each of them starts."""
    for text in range(len(offsets) - 1):
        for token in range(offsets[text], offsets[text + 1] - order):
            slot = first_slots[text] + slots[u64(token)]
            slots[u64(token)] = slot
            starts[u64(slot)] = token


@bare_kernel
def _hash_ngrams(words: KeyArray, starts: IntArray, order: int, keys: KeyArray) -> None:
    """Fill in the key of the n-gram at each of the `starts`."""
    for ngram in range(len(keys)):
        key = SEED
        for token in range(starts[ngram], starts[ngram] + order + 1):
            key = mix(key, words[u64(token)])
        keys[ngram] = key


@bare_kernel
def _scatter(slots: IntArray, offsets: IntArray, order: int, values: FloatArray, sums: FloatArray) -> None:
    """Add each text's value to the sum of each of its slots."""
    for text in range(len(offsets) - 1):
        for token in range(offsets[text], offsets[text + 1] - order):
            sums[u32(slots[u64(token)])] += values[text]


@bare_kernel
def _gather(slots: IntArray, offsets: IntArray, order: int, values: FloatArray, sums: FloatArray) -> None:
    """Sum the values of each text's slots."""
    for text in range(len(offsets) - 1):
        total = 0.0
        for token in range(offsets[text], offsets[text + 1] - order):
            total += values[u32(slots[u64(token)])]
        sums[text] = total


@bare_kernel
def _mark_found(
    slot_grams: IntArray,
    slot_offsets: IntArray,
    grams: IntArray,
    gram_offsets: IntArray,
    segments: IntArray,
    counts: IntArray,
    found: BoolArray,
) -> None:
    """For each text, mark as many of its segment's slots of an n-gram as the text has occurrences of it.

    `slot_grams` [slot] and `grams` [occurrence] number the n-grams alike. One that no text has is -1, and so reads
    the spare last element of `counts`.
    """
    for text in range(len(segments)):
        own_grams = grams[gram_offsets[text] : gram_offsets[text + 1]]
        for gram in own_grams:
            counts[gram] += 1
        for slot in range(slot_offsets[segments[text]], slot_offsets[segments[text] + 1]):
            if counts[slot_grams[slot]] > 0:
                counts[slot_grams[slot]] -= 1
                found[slot] = True
        for gram in own_grams:
            counts[gram] = 0


@dataclass(frozen=True)
class Slots:
    """The slots of one order in all segments, numbered in one run."""

    tokens: Tokens
    order: int
    """The number of words in an n-gram, less one."""
    of_token: IntArray
    """The slot of the n-gram that starts at each token, or NO_SLOT."""
    starts: IntArray
    """A token at which each slot starts."""
    offsets: IntArray
    """The offsets [segment + 1] of each segment's slots."""
    keys: KeyArray
    """The key of each slot's n-gram. The slots of one n-gram's occurrences are adjacent and in order."""
    repeated: BoolArray
    """Whether each slot is a second or later occurrence."""

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def sizes(self) -> IntArray:
        """The number of slots in each segment."""
        return sizes_of(self.offsets)

    def spread(self, values: FloatArray | BoolArray) -> FloatArray:
        """Give each slot its segment's value, from `values` [segment]."""
        return values.astype(np.float32).repeat(self.sizes)

    def support(self, weights: FloatArray) -> FloatArray:
        """Sum, for each slot, the `weights` [text] of the texts that hold it."""
        sums = np.zeros(len(self), np.float32)
        _scatter(self.of_token, self.tokens.offsets, self.order, weights, sums)
        return sums

    def totals(self, values: FloatArray | BoolArray) -> FloatArray:
        """Sum, for each text, the `values` [slot] of its slots."""
        sums = np.empty(len(self.tokens))
        _gather(self.of_token, self.tokens.offsets, self.order, values.astype(np.float32, copy=False), sums)
        return sums

    def occur_in(self, others: Tokens, segments: IntArray) -> BoolArray:
        """Tell, for each slot, whether a text of `others` in its segment has that occurrence of the n-gram.

        `segments` gives the segment of each of those texts.
        """
        keys, texts = ngram_keys(others, self.order)
        table = KeyTable(keys)
        gram_offsets = offsets_of(np.bincount(texts, minlength=len(others)))
        counts = np.zeros(len(table) + 1, np.int32)
        found = np.zeros(len(self), bool)
        _mark_found(table.find(self.keys), self.offsets, table.ids, gram_offsets, segments, counts, found)
        return found


def ngram_keys(tokens: Tokens, order: int) -> tuple[KeyArray, IntArray]:
    """Give the key and the text of every n-gram of `tokens` that has this `order`, which is 0 for single words."""
    texts = row_of(tokens.offsets)
    last_words = np.arange(len(texts)) + order
    starts = np.flatnonzero(last_words < tokens.offsets[1:][texts])
    return _keys_at(tokens, starts, order), texts[starts]


def slot_tables(tokens: Tokens, ngrams: NGrams, segment: IntArray) -> list[Slots]:
    """Make a table for each order of the `ngrams` of `tokens`. `segment` gives the segment of each text."""
    tables: list[Slots] = []
    for order, within_segments in enumerate(ngrams.slots):
        offsets = offsets_of(ngrams.counts[:, order])
        of_token = within_segments.copy()
        starts = np.empty(offsets[-1], np.int64)
        _number(tokens.offsets, order, offsets[segment], of_token, starts)
        keys = _keys_at(tokens, starts, order)
        # The spare last element is for the offsets that point past the last slot.
        repeated = np.zeros(len(keys) + 1, bool)
        repeated[1:-1] = keys[1:] == keys[:-1]
        repeated[offsets] = False
        tables.append(Slots(tokens, order, of_token, starts, offsets, keys, repeated[:-1]))
    return tables


def _keys_at(tokens: Tokens, starts: IntArray, order: int) -> KeyArray:
    keys = np.empty(len(starts), np.uint64)
    _hash_ngrams(tokens.keys, starts, order, keys)
    return keys
