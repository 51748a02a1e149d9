"""Word edit distance and its alignment, by Myers' (1999) bit-parallel algorithm in blocks of 64 words."""

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray
from sysselect.features.arrays.kernels import i64, in_parallel, kernel, u32, u64
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.text.tokens import Tokens

MATCH, SUBSTITUTION, UNALIGNED = 0, 1, 2
BLOCK = 64


@kernel
def _sweep(
    pattern: IntArray, words: IntArray, bounds: IntArray, masks: KeyArray, steps: IntArray, trace: KeyArray
) -> None:
    """Run the edit matrices of one pattern (rows) against the texts that `bounds` delimits (columns).

    `steps` gets each column's increase along the last row. A non-empty `trace` [block, column, 2] gets the
    rows whose cell equals its diagonal neighbour, and those that exceed the one above. `masks` [type] is
    zero, and is left so.
    """
    one, tracing = u64(1), trace.size > 0
    steps[: bounds[-1] - bounds[0]] = 1
    for top in range(0, len(pattern), BLOCK):
        height = min(BLOCK, len(pattern) - top)
        for row in range(height):
            masks[pattern[top + row]] |= one << u64(row)
        bottom = u64(height - 1)
        for text in range(len(bounds) - 1):
            rises, falls = ~u64(0), u64(0)
            for position in range(bounds[text], bounds[text + 1]):
                column = u64(position - bounds[0])
                gained, lost = u64(steps[column] > 0), u64(steps[column] < 0)
                equal = masks[u32(words[u64(position)])] | lost
                level = (((equal & rises) + rises) ^ rises) | equal | falls
                gains, losses = falls | ~(level | rises), rises & level
                steps[column] = i64(gains >> bottom & one) - i64(losses >> bottom & one)
                gains, losses = gains << one | gained, losses << one | lost
                rises, falls = losses | ~(level | gains), gains & level
                if tracing:
                    trace[top // BLOCK, column, 0], trace[top // BLOCK, column, 1] = level, rises
        for row in range(height):
            masks[pattern[top + row]] = 0


@kernel
def _distances(
    first: int,
    last: int,
    words: IntArray,
    offsets: IntArray,
    segments: IntArray,
    rows: IntArray,
    types: int,
    distances: IntArray,
) -> None:
    masks, no_trace = np.zeros(types, np.uint64), np.zeros((0, 0, 0), np.uint64)
    for segment in range(first, last):
        start, end = segments[segment], segments[segment + 1]
        steps = np.zeros(offsets[end] - offsets[start], np.int32)
        for text in range(start + 1, end):
            _sweep(words[offsets[text] : offsets[text + 1]], words, offsets[start : text + 1], masks, steps, no_trace)
            for other in range(start, text):
                distance = offsets[text + 1] - offsets[text]
                for column in range(offsets[other] - offsets[start], offsets[other + 1] - offsets[start]):
                    distance += steps[u64(column)]
                distances[rows[text] + other - start] = distances[rows[other] + text - start] = distance


def pair_distances(tokens: Tokens, pairs: Pairs) -> IntArray:
    """The Levenshtein distance, in tokens, of each pair."""
    distances = np.zeros(len(pairs), np.int32)
    arguments = tokens.ids, tokens.offsets, pairs.segments, pairs.rows, len(tokens.types), distances
    in_parallel(_distances, len(pairs.segments) - 1, *arguments)
    return distances


@kernel
def align(
    reference: IntArray, words: IntArray, bounds: IntArray, masks: KeyArray, reference_edits: IntArray, edits: IntArray
) -> None:
    """Label the tokens of a reference and of `words[bounds[0]:bounds[1]]` MATCH, SUBSTITUTION or UNALIGNED.

    The walk starts at the end and prefers the diagonal, then a deletion, as Hjerson's does.
    """
    row, column = len(reference), bounds[1] - bounds[0]
    trace = np.zeros(((row + BLOCK - 1) // BLOCK, column, 2), np.uint64)
    _sweep(reference, words, bounds, masks, edits, trace)
    reference_edits[:] = edits[:] = UNALIGNED
    while row > 0 and column > 0:
        block, bit = (row - 1) // BLOCK, u64(1) << u64((row - 1) % BLOCK)
        same = reference[row - 1] == words[bounds[0] + column - 1]
        if same or not trace[block, column - 1, 0] & bit:
            row, column = row - 1, column - 1
            reference_edits[row] = edits[column] = MATCH if same else SUBSTITUTION
        elif trace[block, column - 1, 1] & bit:
            row -= 1
        else:
            column -= 1
