"""64-bit keys for words and n-grams, and tables of them.

A key depends on the text alone, so fitted tables need no vocabulary and suit any chunk of any corpus.
Stored models hold these keys: changing `mix` changes the model format.
"""

import numpy as np

from sysselect.features.arrays.kernels import kernel
from sysselect.features.arrays.ragged import IntArray, KeyArray

SEED = np.uint64(0xCBF29CE484222325)
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
ABSENT = -1


@kernel
def mix(key: np.uint64, value: np.uint64) -> np.uint64:
    """The key of a sequence, from the key of its prefix and its last value."""
    key = (key * MULTIPLIER + value) * MULTIPLIER
    return key ^ (key >> HALF)


@kernel
def _hash_spans(symbols: IntArray, starts: IntArray, ends: IntArray, keys: KeyArray) -> None:
    for span in range(len(keys)):
        key = SEED
        for position in range(starts[span], ends[span]):
            key = mix(key, np.uint64(symbols[position]))
        keys[span] = key


def hash_spans(symbols: IntArray, starts: IntArray, ends: IntArray) -> KeyArray:
    """The key of each `symbols[start:end]`."""
    keys = np.empty(len(starts), np.uint64)
    _hash_spans(symbols, starts, ends, keys)
    return keys


def mix_arrays(keys: KeyArray | np.uint64, values: KeyArray | np.uint64) -> KeyArray:
    """`mix`, element by element."""
    return mix.py_func(np.atleast_1d(keys), values)  # type: ignore[attr-defined]


@kernel
def probe(cells: IntArray, keys: KeyArray, key: np.uint64) -> int:
    """The cell that holds a key's position in `keys`, or the free cell where it would go."""
    mask = np.uint64(len(cells) - 1)
    cell = key & mask
    while cells[cell] != ABSENT and keys[cells[cell]] != key:
        cell = (cell + np.uint64(1)) & mask
    return cell  # type: ignore[return-value]


@kernel
def _insert(keys: KeyArray, cells: IntArray, distinct: KeyArray, ids: IntArray, firsts: IntArray) -> int:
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


@kernel
def _find(cells: IntArray, keys: KeyArray, wanted: KeyArray, ids: IntArray) -> None:
    for position in range(len(wanted)):
        ids[position] = cells[probe(cells, keys, wanted[position])]


class KeyTable:
    """Numbers the distinct keys of an array in the order of their first occurrence."""

    def __init__(self, keys: KeyArray) -> None:
        keys = np.ascontiguousarray(keys, np.uint64)
        self.cells = np.full(1 << (2 * len(keys)).bit_length(), ABSENT, np.int32)
        self.ids = np.empty(len(keys), np.int32)
        """The number of each key that was given."""
        distinct, firsts = np.empty_like(keys), np.empty(len(keys), np.int32)
        count = _insert(keys, self.cells, distinct, self.ids, firsts)
        self.keys = distinct[:count]
        self.firsts = firsts[:count]
        """Where each distinct key first occurred."""

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: KeyArray) -> IntArray:
        """The number of each key, or ABSENT."""
        ids = np.empty(len(keys), np.int32)
        _find(self.cells, self.keys, np.ascontiguousarray(keys), ids)
        return ids
