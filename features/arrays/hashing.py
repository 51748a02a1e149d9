"""64-bit keys for words and n-grams, and tables of them.

A key depends on the text alone, so fitted tables need no vocabulary and suit any chunk of any corpus.
Stored models hold these keys: changing `mix` changes the model format.
"""

import numpy as np

from sysselect.features.arrays.kernels import bare_kernel, inner_kernel
from sysselect.features.arrays.ragged import IntArray, KeyArray

SEED = np.uint64(0xCBF29CE484222325)
"""The key of the empty sequence: FNV's offset basis."""
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio, which spreads neighbouring values far apart."""
HALF = np.uint64(32)
"""Half a key's bits. A product mixes its high bits best, and tables use the low ones, so the halves are folded."""
ABSENT = -1


@inner_kernel
def mix(key: np.uint64, value: np.uint64) -> np.uint64:
    """Give the key of a sequence, from the `key` of its prefix and its last `value`."""
    key = (key * MULTIPLIER + value) * MULTIPLIER
    return key ^ (key >> HALF)


@bare_kernel
def _hash_spans(symbols: IntArray, starts: IntArray, ends: IntArray, keys: KeyArray) -> None:
    for span in range(len(keys)):
        key = SEED
        for position in range(starts[span], ends[span]):
            key = mix(key, np.uint64(symbols[position]))
        keys[span] = key


def hash_spans(symbols: IntArray, starts: IntArray, ends: IntArray) -> KeyArray:
    """Give the key of `symbols[start:end]` for each of the `starts` and `ends`."""
    keys = np.empty(len(starts), np.uint64)
    _hash_spans(symbols, starts, ends, keys)
    return keys


def mix_arrays(keys: KeyArray | np.uint64, values: KeyArray | np.uint64) -> KeyArray:
    """Apply `mix` to `keys` and `values`, element by element."""
    return mix.py_func(np.atleast_1d(keys), values)  # type: ignore[attr-defined]


@inner_kernel
def probe(cells: IntArray, keys: KeyArray, key: np.uint64) -> int:
    """Find the one of a KeyTable's `cells` that holds the position of `key` in `keys`, or else a free one for it."""
    mask = np.uint64(len(cells) - 1)
    cell = key & mask
    while cells[cell] != ABSENT and keys[cells[cell]] != key:
        cell = (cell + np.uint64(1)) & mask
    return cell  # type: ignore[return-value]


@bare_kernel
def _insert(keys: KeyArray, cells: IntArray, distinct: KeyArray, ids: IntArray, firsts: IntArray) -> int:
    """Give each key its number, note each distinct key and its first position, and return how many there are."""
    count = 0
    for position in range(len(keys)):
        cell = probe(cells, distinct, keys[position])
        if cells[cell] == ABSENT:
            cells[cell] = count
            distinct[count] = keys[position]
            firsts[count] = position
            count += 1
        ids[position] = cells[cell]
    return count


@bare_kernel
def _find(cells: IntArray, keys: KeyArray, wanted: KeyArray, ids: IntArray) -> None:
    for position in range(len(wanted)):
        ids[position] = cells[probe(cells, keys, wanted[position])]


class KeyTable:
    """A hash table that numbers the distinct keys of an array in the order of their first occurrence."""

    def __init__(self, keys: KeyArray) -> None:
        """Build the table of `keys`, which may repeat."""
        keys = np.ascontiguousarray(keys, np.uint64)
        self.cells = np.full(1 << (2 * len(keys)).bit_length(), ABSENT, np.int32)
        """Each cell holds a key's number or ABSENT. Over half are free, which keeps probes short."""
        self.ids = np.empty(len(keys), np.int32)
        """The number of each key that was given."""
        distinct = np.empty_like(keys)
        firsts = np.empty(len(keys), np.int32)
        count = _insert(keys, self.cells, distinct, self.ids, firsts)
        self.keys = distinct[:count]
        """The distinct keys, by number."""
        self.firsts = firsts[:count]
        """Where each distinct key first occurred."""

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: KeyArray) -> IntArray:
        """Give the number of each of the `keys`, or ABSENT for one that the table lacks."""
        ids = np.empty(len(keys), np.int32)
        _find(self.cells, self.keys, np.ascontiguousarray(keys), ids)
        return ids
