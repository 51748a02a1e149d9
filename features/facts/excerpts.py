"""Reading the numbers of many texts at once.

Engines word a sentence in many ways, but its numbers in few. Each text gets a key from the excerpts that its numbers
depend on, and only one text of each key is read. A piece is what stands between two spaces.
"""

from collections.abc import Callable, Sequence

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray, row_of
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

# Fewer texts are read sooner one by one.
MIN_TEXTS = 30
# This keeps the excerpts of one text clear of its neighbours.
_MARGIN = " \n" * HEAD_CHARACTERS + " "


class _Pieces:
    """The pieces of texts that are laid end to end, each with a margin on both sides."""

    def __init__(self, texts: Sequence[str]) -> None:
        padded = [f"{_MARGIN}{without_code(text)}{_MARGIN}" for text in texts]
        self.joined = "".join(padded)
        self.points = code_points(padded)
        spaces = np.flatnonzero(self.points.ids == ord(" "))
        self.starts = spaces[:-1] + 1
        self.ends = spaces[1:]

    def with_digits(self) -> tuple[IntArray, IntArray]:
        """Give the pieces that have a digit, and the place of the first one in each."""
        is_digit = np.bincount(self.points.ids) > 0
        is_digit[is_digit] = [chr(point).isdecimal() for point in np.flatnonzero(is_digit).tolist()]
        digits = np.flatnonzero(is_digit[self.points.ids])
        pieces, firsts = np.unique(np.searchsorted(self.ends, digits), return_index=True)
        return pieces, digits[firsts]

    def bearings(
        self, pieces: IntArray, bearing: Callable[[str, str | None], Bearing], language: str | None
    ) -> IntArray:
        """Give the `bearing` of some pieces, which is worked out once for each distinct one."""
        starts = self.starts[pieces.ravel()]
        ends = self.ends[pieces.ravel()]
        distinct = KeyTable(hash_spans(self.points.ids, starts, ends))
        spans = zip(starts[distinct.firsts].tolist(), ends[distinct.firsts].tolist(), strict=True)
        found = np.array([bearing(self.joined[start:end], language) for start, end in spans], int)
        return found[distinct.ids].reshape(pieces.shape)


def _keys(texts: Sequence[str], language: str | None) -> KeyArray:
    """Give keys that are equal only for texts that have the same numbers."""
    pieces = _Pieces(texts)
    numerals, first_digits = pieces.with_digits()
    has_head = pieces.bearings(numerals - 1, bearing_before, language) == Bearing.DECISIVE
    has_head |= pieces.starts[numerals] < first_digits
    starts = np.minimum(pieces.starts[numerals], first_digits - HEAD_CHARACTERS * has_head)
    steps = np.arange(1, TAIL_WORDS + 1)
    tails = pieces.bearings(numerals[:, None] + steps, bearing_after, language)
    ends = pieces.ends[numerals + (steps * (tails == Bearing.DECISIVE)).max(axis=1)]
    keys = hash_spans(pieces.points.ids, starts, ends)

    # Numerals that stand close may be one number or a range, and their order counts.
    gaps = np.append(pieces.starts[numerals[1:]], len(pieces.joined)) - pieces.ends[numerals]
    offsets = np.searchsorted(first_digits, pieces.points.offsets)
    owners = row_of(offsets)
    ranks = np.arange(len(numerals)) - offsets[owners]
    for detail in (tails[:, 0], np.minimum(gaps, MAX_RANGE_GAP + 1), ranks):
        keys = mix_arrays(keys, detail.astype(np.uint64))
    sums = np.zeros(len(texts), np.uint64)
    np.add.at(sums, owners, keys)
    return sums


def read_all(texts: Sequence[str], language: str | None) -> list[tuple[Number, ...]]:
    """Give what `read_numbers` finds in each of the `texts` in a `language`. Most equal results are one object."""
    if len(texts) < MIN_TEXTS:
        return [read_numbers(text, language) for text in texts]
    distinct = KeyTable(_keys(texts, language))
    numbers = [read_numbers(texts[first], language) for first in distinct.firsts.tolist()]
    return [numbers[each] for each in distinct.ids.tolist()]
