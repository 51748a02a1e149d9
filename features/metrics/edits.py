"""Word edit distance and its alignment, by Myers' (1999) bit-parallel algorithm in blocks of 64 words."""

from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray, sizes_of
from sysselect.features.arrays.kernels import bare_kernel, i64, in_parallel, inner_kernel, u32, u64
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.text.tokens import Tokens

MATCH, SUBSTITUTION, UNALIGNED = range(3)
BLOCK = 64
"""So many rows of the edit matrix fit in one machine word, a bit each."""

# A trace marks the cells that equal their diagonal neighbour, and those that exceed the cell above them.
LEVEL, RISES = range(2)


@inner_kernel
def _sweep(
    pattern: IntArray, words: IntArray, bounds: IntArray, masks: KeyArray, steps: IntArray, trace: KeyArray
) -> None:
    """Run the edit matrices of one `pattern` (rows) against the texts that `bounds` delimits in `words` (columns).

    Neighbouring cells differ by at most one, so a column is two sets of bits: the rows where it rises and falls
    from the row above. Likewise it gains and loses against the column before.

    `steps` gets each column's increase along the last row. `trace` [block, column, LEVEL or RISES] is filled unless
    it is empty. `masks` [type] is zero, and is left so.
    """
    one = u64(1)
    tracing = trace.size > 0
    for place in range(bounds[-1] - bounds[0]):
        steps[place] = 1
    for top in range(0, len(pattern), BLOCK):
        height = min(BLOCK, len(pattern) - top)
        for row in range(height):
            masks[pattern[top + row]] |= one << u64(row)
        bottom = u64(height - 1)
        for text in range(len(bounds) - 1):
            rises = ~u64(0)
            falls = u64(0)
            for position in range(bounds[text], bounds[text + 1]):
                column = u64(position - bounds[0])
                gained_above = u64(steps[column] > 0)
                lost_above = u64(steps[column] < 0)
                equal = masks[u32(words[u64(position)])] | lost_above
                level = (((equal & rises) + rises) ^ rises) | equal | falls
                gains = falls | ~(level | rises)
                losses = rises & level
                steps[column] = i64(gains >> bottom & one) - i64(losses >> bottom & one)
                gains = gains << one | gained_above
                losses = losses << one | lost_above
                rises = losses | ~(level | gains)
                falls = gains & level
                if tracing:
                    trace[top // BLOCK, column, LEVEL] = level
                    trace[top // BLOCK, column, RISES] = rises
        for row in range(height):
            masks[pattern[top + row]] = 0


@bare_kernel
def _distances(
    first: int,
    last: int,
    words: IntArray,
    offsets: IntArray,
    segments: IntArray,
    rows: IntArray,
    masks: KeyArray,
    steps: IntArray,
    no_trace: KeyArray,
    distances: IntArray,
) -> None:
    """Set each text of some segments against all those before it; the distance is the same both ways."""
    for segment in range(first, last):
        start = segments[segment]
        for text in range(start + 1, segments[segment + 1]):
            _sweep(words[offsets[text] : offsets[text + 1]], words, offsets[start : text + 1], masks, steps, no_trace)
            for other in range(start, text):
                distance = offsets[text + 1] - offsets[text]
                for column in range(offsets[other] - offsets[start], offsets[other + 1] - offsets[start]):
                    distance += steps[u64(column)]
                distances[rows[text] + other - start] = distance
                distances[rows[other] + text - start] = distance


def pair_distances(tokens: Tokens, pairs: Pairs) -> IntArray:
    """Give the Levenshtein distance, in words, of each of the `pairs` of texts of `tokens`."""
    distances = np.zeros(len(pairs), np.int32)
    segments = pairs.segments
    most_words = sizes_of(tokens.offsets[segments]).max(initial=0)

    def measure(first: int, last: int) -> None:
        masks, no_trace = alignment_space(len(tokens.types), 0, 0)
        steps = np.empty(most_words, np.int32)
        _distances(first, last, tokens.ids, tokens.offsets, segments, pairs.rows, masks, steps, no_trace, distances)

    in_parallel(measure, len(segments) - 1)
    return distances


class AlignmentSpace(NamedTuple):
    """The working space of `align`, which one thread may use for one pair of texts after another."""

    masks: KeyArray
    trace: KeyArray


def alignment_space(types: int, rows: int, columns: int) -> AlignmentSpace:
    """Make room to align references of up to `rows` words with texts of up to `columns`, out of so many `types`."""
    blocks = (rows + BLOCK - 1) // BLOCK
    return AlignmentSpace(np.zeros(types, np.uint64), np.empty((blocks, columns, 2), np.uint64))


@inner_kernel
def align(
    reference: IntArray,
    words: IntArray,
    bounds: IntArray,
    space: AlignmentSpace,
    reference_edits: IntArray,
    edits: IntArray,
) -> None:
    """Align `reference` with `words[bounds[0]:bounds[1]]`, and label each token MATCH, SUBSTITUTION or UNALIGNED.

    The labels go to the start of `reference_edits` and of `edits`, and `space` has room for both texts.
    The walk starts at the end and prefers the diagonal, then a deletion, as Hjerson's does.
    """
    masks, trace = space
    row = len(reference)
    column = bounds[1] - bounds[0]
    _sweep(reference, words, bounds, masks, edits, trace)
    for token in range(row):
        reference_edits[token] = UNALIGNED
    for token in range(column):
        edits[token] = UNALIGNED
    while row > 0 and column > 0:
        block = (row - 1) // BLOCK
        bit = u64(1) << u64((row - 1) % BLOCK)
        same = reference[row - 1] == words[bounds[0] + column - 1]
        if same or not trace[block, column - 1, LEVEL] & bit:
            row -= 1
            column -= 1
            edits[column] = MATCH if same else SUBSTITUTION
            reference_edits[row] = edits[column]
        elif trace[block, column - 1, RISES] & bit:
            row -= 1
        else:
            column -= 1
