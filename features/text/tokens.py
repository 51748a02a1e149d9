"""Texts as arrays of characters and of tokens."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray, offsets_of, sizes_of, take_rows
from sysselect.features.arrays.hashing import KeyTable, hash_spans
from sysselect.features.arrays.kernels import bare_kernel

CODE_POINTS = 0x110000
LAST_SPACE = 0x3000
"""Unicode has no white space after the ideographic space."""

# A character joins its neighbours in a token, or separates tokens. Tokenisers know further kinds.
JOINING, SPACE = range(2)


@dataclass(frozen=True)
class Symbols:
    """A sequence of integers for each text."""

    ids: IntArray
    offsets: IntArray
    """The offsets [text + 1] of each text in `ids`."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> IntArray:
        """The number of symbols in each text."""
        return sizes_of(self.offsets)

    def distinct(self) -> list[int]:
        """List the symbols that occur, in rising order."""
        return np.flatnonzero(np.bincount(self.ids)).tolist()

    def take(self, texts: IntArray) -> Self:
        """Keep the `texts` with these numbers, in this order."""
        positions, offsets = take_rows(self.offsets, texts)
        return replace(self, ids=self.ids[positions], offsets=offsets)

    def head(self, limit: int) -> Self:
        """Keep at most `limit` symbols of each text, which bounds the work of quadratic algorithms."""
        if self.lengths.max(initial=0) <= limit:
            return self
        place_in_text = np.arange(len(self.ids)) - np.repeat(self.offsets[:-1], self.lengths)
        kept = place_in_text < limit
        return replace(self, ids=self.ids[kept], offsets=offsets_of(np.minimum(self.lengths, limit)))


@dataclass(frozen=True)
class Tokens(Symbols):
    """Symbols that stand for the words in `types`."""

    types: Sequence[str]
    type_keys: KeyArray

    @cached_property
    def keys(self) -> KeyArray:
        """The hash key of each token's word."""
        return self.type_keys[self.ids]

    def words(self, text: int) -> list[str]:
        """Give the words of the `text` with this number."""
        return [self.types[word] for word in self.ids[self.offsets[text] : self.offsets[text + 1]].tolist()]

    def spans(self, text: int, original: str) -> list[tuple[int, int]]:
        """Locate each token of a `text` in its `original` string. One that the tokeniser rewrote gets an empty span."""
        spans = []
        position = 0
        for word in self.words(text):
            start = original.find(word, position)
            if start < 0:
                spans.append((position, position))
            else:
                position = start + len(word)
                spans.append((start, position))
        return spans


def join_tokens(parts: Sequence[Tokens]) -> Tokens:
    """Put the texts of all `parts` in a row, over one vocabulary that holds only the words in use."""
    words: list[str] = []
    keys = []
    for part in parts:
        used = part.distinct()
        words += [part.types[word] for word in used]
        keys.append(part.type_keys[used])
    types = KeyTable(np.concatenate(keys))
    ids = np.concatenate([types.find(part.type_keys)[part.ids] for part in parts])
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    return Tokens(ids, offsets, [words[first] for first in types.firsts.tolist()], types.keys)


def code_points(texts: Sequence[str]) -> Symbols:
    """Give the Unicode code points of `texts`."""
    offsets = offsets_of(map(len, texts))
    # numpy stores a string as 32-bit code points, and pads an empty one.
    points = np.array(["".join(texts)]).view(np.int32)
    return Symbols(points[: offsets[-1]], offsets)


def text_keys(texts: Sequence[str]) -> KeyArray:
    """Give the hash key of each of the `texts`."""
    points = code_points(texts)
    return hash_spans(points.ids, points.offsets[:-1], points.offsets[1:])


@cache
def space_kinds() -> IntArray:
    """Give the table in which each code point is SPACE or JOINING."""
    kinds = np.zeros(CODE_POINTS, np.uint8)
    kinds[[point for point in range(LAST_SPACE + 1) if chr(point).isspace()]] = SPACE
    return kinds


@bare_kernel
def _drop_spaces(points: IntArray, offsets: IntArray, kinds: IntArray, kept: IntArray, ends: IntArray) -> None:
    count = 0
    for text in range(len(offsets) - 1):
        for point in points[offsets[text] : offsets[text + 1]]:
            # Writing always and advancing on a condition avoids a mispredicted branch for each word.
            kept[count] = point
            count += kinds[np.uint32(point)] != SPACE
        ends[text + 1] = count


def characters(points: Symbols) -> Symbols:
    """Drop the white space from the code `points` of texts. What is left is what chrF compares."""
    kept = np.empty_like(points.ids)
    offsets = np.zeros_like(points.offsets)
    _drop_spaces(points.ids, points.offsets, space_kinds(), kept, offsets)
    return Symbols(kept[: offsets[-1]], offsets)
