"""Reading the numbers of many texts at once.

Engines word a sentence in many ways, but its numbers in few. Each text gets a key from the excerpts that its numbers
depend on, and only one text of each key is read. A piece is what stands between two spaces.
"""

from collections.abc import Callable, Sequence

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray, KeyArray, row_of
from sysselect.features.arrays.hashing import KeyTable, hash_spans, mix_arrays
from sysselect.features.facts.numerals import (
    HEAD_CHARACTERS,
    MAX_RANGE_GAP,
    TAIL_WORDS,
    Bearing,
    Number,
    bearing_after,
    bearing_before,
    read_numbers,
    without_code,
)
from sysselect.features.text.tokens import code_points

NOT_BARE = 0
# A shorter numeral may be an hour, whose half of the day the words around it decide.
MIN_BARE_DIGITS = 3
# After ASCII, Unicode has no digits before the Arabic ones.
FIRST_OTHER_DIGIT = 0x660
# This keeps the excerpts of one text clear of its neighbours.
_MARGIN = " \n\n\n" * TAIL_WORDS + " "


def _digit_places(points: IntArray) -> IntArray:
    places = np.flatnonzero(((points >= ord("0")) & (points <= ord("9"))) | (points >= FIRST_OTHER_DIGIT))
    is_digit = np.bincount(points[places]) > 0
    is_digit[is_digit] = [chr(point).isdecimal() for point in np.flatnonzero(is_digit).tolist()]
    return places[is_digit[points[places]]]


class Excerpts:
    """The numerals of some texts, with what bears on them. Each array has a value for each piece with a digit."""

    def __init__(self, texts: Sequence[str], language: str | None) -> None:
        """Find the numerals of `texts` in a `language`."""
        self._texts = texts
        self._language = language
        bare_texts = list(map(without_code, texts))
        self._joined = _MARGIN.join(["", *bare_texts, ""])
        self._points = code_points([self._joined]).ids
        self._spaces = np.flatnonzero(self._points == ord(" "))
        digits = _digit_places(self._points)
        pieces = np.searchsorted(self._spaces, digits) - 1
        self._pieces, firsts, self._digit_counts = np.unique(pieces, return_index=True, return_counts=True)
        self._first_digits = digits[firsts]
        self._starts = self._spaces[self._pieces] + 1
        self._ends = self._spaces[self._pieces + 1]
        sizes = np.fromiter(map(len, bare_texts), np.int64, len(texts)) + len(_MARGIN)
        self._offsets = np.searchsorted(self._first_digits, np.append(0, sizes.cumsum()) + len(_MARGIN))

        self._has_head = self._bearings(self._pieces - 1, bearing_before) == Bearing.DECISIVE
        self._has_head |= self._starts < self._first_digits
        self._next = self._bearings(self._pieces + 1, bearing_after)
        self._tail_words = self._count_tail_words()

    def _bearings(self, pieces: IntArray, bearing: Callable[[str, str | None], Bearing]) -> IntArray:
        """Give the `bearing` of some pieces, which is worked out once for each distinct one."""
        starts = self._spaces[pieces] + 1
        ends = self._spaces[pieces + 1]
        distinct = KeyTable(hash_spans(self._points, starts, ends))
        spans = zip(starts[distinct.firsts].tolist(), ends[distinct.firsts].tolist(), strict=True)
        return np.array([bearing(self._joined[start:end], self._language) for start, end in spans], int)[distinct.ids]

    def _count_tail_words(self) -> IntArray:
        """Count the words after each numeral up to the last that bears on it."""
        counts = (self._next == Bearing.DECISIVE).astype(int)
        going_on = np.flatnonzero(self._next >= Bearing.LINK)
        for step in range(2, TAIL_WORDS + 1):
            bearings = self._bearings(self._pieces[going_on] + step, bearing_after)
            counts[going_on[bearings == Bearing.DECISIVE]] = step
            going_on = going_on[bearings >= Bearing.LINK]
        return counts

    def _by_text(self, keys: KeyArray) -> KeyArray:
        """Join the keys of each text's numerals, in their order."""
        owners = row_of(self._offsets)
        ranks = np.arange(len(keys)) - self._offsets[owners]
        sums = np.ones(len(self._texts), np.uint64)
        np.add.at(sums, owners, mix_arrays(keys, ranks.astype(np.uint64)))
        return sums

    def _are_bare(self) -> BoolArray:
        """Mark the numerals that are just a few digits, with at most a comma or a stop after them."""
        is_closed = np.isin(self._points[self._ends - 1], [ord("."), ord(",")])
        is_whole = self._digit_counts + is_closed == self._ends - self._starts
        return is_whole & (self._digit_counts >= MIN_BARE_DIGITS) & ~self._has_head & (self._tail_words == 0)

    def bare_keys(self) -> KeyArray:
        """Give each text a key of its digits, or NOT_BARE if anything bears on one of its numerals.

        Two texts with the same key have the same numbers, whatever their languages.
        """
        keys = self._by_text(hash_spans(self._points, self._starts, self._starts + self._digit_counts))
        keys[row_of(self._offsets)[~self._are_bare()]] = NOT_BARE
        return keys

    def read(self, texts: IntArray) -> list[tuple[Number, ...]]:
        """Give what `read_numbers` finds in the `texts` with these numbers. Most equal results are one object."""
        starts = np.minimum(self._starts, self._first_digits - HEAD_CHARACTERS * self._has_head)
        keys = hash_spans(self._points, starts, self._spaces[self._pieces + self._tail_words + 1])
        # Numerals that stand close may be a range.
        gaps = np.append(self._starts[1:], len(self._joined))[: len(keys)] - self._ends
        for detail in (self._next == Bearing.NOUN, np.minimum(gaps, MAX_RANGE_GAP + 1)):
            keys = mix_arrays(keys, detail.astype(np.uint64))
        distinct = KeyTable(self._by_text(keys)[texts])
        numbers = [read_numbers(self._texts[first], self._language) for first in texts[distinct.firsts].tolist()]
        return [numbers[each] for each in distinct.ids.tolist()]
