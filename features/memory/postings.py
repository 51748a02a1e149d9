"""An inverted index in one sorted array, which is searched where it lies on disk."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray, KeyArray, offsets_of, row_of

# A posting is the high 40 bits of a key and then a unit's number. Among ten million keys, one search in a hundred
# thousand finds another key's units, which is too rare to matter as evidence. Exact matches are checked by their text.
UNIT_BITS = 24
UNIT_MASK = np.uint64(2**UNIT_BITS - 1)
MAX_UNITS = 2**UNIT_BITS - 2
# So many postings give a share to within a hundredth.
SAMPLED_POSTINGS = 4_096


def postings_of(keys: KeyArray, units: IntArray) -> KeyArray:
    """Give the sorted, distinct postings which say that each of the `keys` occurs in the one of the `units` by it."""
    postings = np.sort((keys & ~UNIT_MASK) | units.astype(np.uint64))
    return postings[_is_new(postings)]


def tallies_of(postings: KeyArray) -> KeyArray:
    """Reduce sorted `postings` to one for each key, which has the number of its units in the place of a unit."""
    keys = postings & ~UNIT_MASK
    starts = np.flatnonzero(_is_new(keys))
    return keys[starts] | np.diff(starts, append=len(keys)).astype(np.uint64)


def counts_in(tallies: KeyArray, keys: KeyArray) -> IntArray:
    """Give the number of units that the `tallies` have for each of the `keys`."""
    starts, found = Postings(tallies).ranges(keys)
    counts = np.zeros(len(keys), np.int64)
    counts[found > 0] = tallies[starts[found > 0]] & UNIT_MASK
    return counts


def _is_new(ordered: KeyArray) -> BoolArray:
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return is_new


@dataclass(frozen=True)
class Postings:
    """For any key, the units that have it."""

    sorted: KeyArray

    @cached_property
    def coverage(self) -> float:
        """The share of a new unit's keys that would be known, if it were like the others (Good 1953)."""
        _, counts = self.ranges(self.sorted[:: len(self.sorted) // SAMPLED_POSTINGS + 1])
        return float(np.mean(counts > 1)) if len(counts) else 0.0

    def ranges(self, keys: KeyArray) -> tuple[IntArray, IntArray]:
        """Give where the postings of each of the `keys` start, and how many they are."""
        # Searching in order reads each page of the file once.
        lowest, places = np.unique(keys & ~UNIT_MASK, return_inverse=True)
        starts = self.sorted.searchsorted(lowest)
        counts = self.sorted.searchsorted(lowest | UNIT_MASK) - starts
        return starts[places], counts[places]

    def units(self, keys: KeyArray, limit: int = MAX_UNITS) -> tuple[IntArray, IntArray, IntArray]:
        """Give the units of each of the `keys` as a row, the rows' offsets, and how many units each key has.

        A key with more units than the `limit` gets so many, from evenly spaced places in the memory.
        """
        starts, counts = self.ranges(keys)
        taken = np.minimum(counts, limit)
        offsets = offsets_of(taken)
        rows = row_of(offsets)
        steps = np.arange(len(rows)) - offsets[rows]
        places = starts[rows] + steps * counts[rows] // taken[rows]
        return (self.sorted[places] & UNIT_MASK).astype(np.int64), offsets, counts
