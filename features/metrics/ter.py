"""Translation edit rate (Snover et al. 2006), with the search limits of sacrebleu, whose counts it equals.

A shift changes only the rows of the edit matrix between the phrase's two places. A trial therefore computes just
those, and joins them to the matrix of the reversed texts, which says what the rest of the way costs.
"""

from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import IntArray, ratio
from sysselect.features.arrays.kernels import bare_kernel, i64, in_parallel, inner_kernel, u64
from sysselect.features.text.tokens import Symbols

# sacrebleu's limits, which it has from Tercom. Other values would give other counts.
MAX_SHIFT_SIZE = 10
MAX_SHIFT_DISTANCE = 50
MAX_SHIFT_CANDIDATES = 1000
BEAM_WIDTH = 25

FAR = 1 << 28
"""The cost of a cell outside the beam: above any real cost, and too small to overflow when edits are added."""

# A beam holds, for each row of the edit matrix, its first column, the one after its last, and where its column 0
# would lie among the costs.
LOW, HIGH, ORIGIN = range(3)


# A shift moves SIZE words from START to before the word TARGET.
START, SIZE, TARGET = range(3)

# The edit matrices: of the two texts, of both in reverse, and of a trial.
MATRICES = 3
FORWARD, BACKWARD, TRIAL = range(MATRICES)

# The rows of an alignment. For each prefix of the reference, ALIGNED has the length of the hypothesis' prefix that
# goes with it. MISSED marks the reference's words that are not matched, and WRONG the hypothesis'.
ALIGNED, MISSED, WRONG = range(3)


class _Matrix(NamedTuple):
    """An edit matrix, of which only the part within the beam is held."""

    words: IntArray
    reference: IntArray
    beam: IntArray  # [row, LOW to ORIGIN]
    costs: IntArray  # [cell]


class _ShiftingSpace(NamedTuple):
    """Room for one pair of texts at a time."""

    words: IntArray  # [matrix, word]
    references: IntArray  # [matrix, word]
    beams: IntArray  # [matrix, row, LOW to ORIGIN]
    costs: IntArray  # [matrix, cell]
    alignment: IntArray  # [ALIGNED to WRONG, word]
    shifts: IntArray  # [shift, START to TARGET]


@inner_kernel
def _cost(beam: IntArray, costs: IntArray, row: int, column: int) -> int:
    return costs[beam[row, ORIGIN] + column] if beam[row, LOW] <= column < beam[row, HIGH] else FAR


@inner_kernel
def _fill(matrix: _Matrix, first: int, last: int) -> None:
    """Compute the rows of an edit matrix after row `first`, up to and including row `last`."""
    words, reference, beam, costs = matrix
    for row in range(first + 1, last + 1):
        low = beam[row, LOW]
        origin = beam[row, ORIGIN]
        above_origin = beam[row - 1, ORIGIN]
        above_high = beam[row - 1, HIGH]
        word = words[row - 1]
        left = FAR
        diagonal = _cost(beam, costs, row - 1, low - 1)
        for column in range(low, beam[row, HIGH]):
            above = costs[u64(above_origin + column)] if column < above_high else FAR
            left = min(min(diagonal + (word != reference[column - 1]), above + 1), left + 1)
            costs[u64(origin + column)] = left
            diagonal = above


@inner_kernel
def _trace(matrix: _Matrix, alignment: IntArray) -> None:
    """Walk back through an edit matrix, and fill in the alignment."""
    words, reference, beam, costs = matrix
    row = len(words)
    column = len(reference)
    alignment[ALIGNED, 0] = 0
    while row > 0 or column > 0:
        here = _cost(beam, costs, row, column)
        substitution = words[row - 1] != reference[column - 1]
        if row > 0 and column > 0 and here == _cost(beam, costs, row - 1, column - 1) + substitution:
            alignment[ALIGNED, column] = row
            row -= 1
            column -= 1
            alignment[WRONG, row] = substitution
            alignment[MISSED, column] = substitution
        elif column == 0 or (row > 0 and here == _cost(beam, costs, row - 1, column) + 1):
            row -= 1
            alignment[WRONG, row] = 1
        else:
            alignment[ALIGNED, column] = row
            column -= 1
            alignment[MISSED, column] = 1


@inner_kernel
def _list_shifts(words: IntArray, reference: IntArray, alignment: IntArray, shifts: IntArray) -> int:
    """List the shifts that are worth a trial until `shifts` is full, and return their number.

    A phrase may move if the reference has it at `goal`, and both places now hold an error.
    """
    count = 0
    for start in range(len(words)):
        for goal in range(max(0, start - MAX_SHIFT_DISTANCE), min(len(reference), start + MAX_SHIFT_DISTANCE + 1)):
            errors = 0
            misses = 0
            for size in range(1, min(MAX_SHIFT_SIZE, min(len(words) - start, len(reference) - goal)) + 1):
                if words[start + size - 1] != reference[goal + size - 1]:
                    break
                errors += alignment[WRONG, start + size - 1]
                misses += alignment[MISSED, goal + size - 1]
                if errors == 0 or misses == 0 or start < alignment[ALIGNED, goal + 1] <= start + size:
                    continue
                for prefix in range(goal, goal + size + 1):
                    if prefix == goal or alignment[ALIGNED, prefix] != alignment[ALIGNED, prefix - 1]:
                        shifts[count, START] = start
                        shifts[count, SIZE] = size
                        shifts[count, TARGET] = alignment[ALIGNED, prefix]
                        count += 1
                        if count == len(shifts):
                            return count
    return count


@inner_kernel
def _move(words: IntArray, shift: IntArray, shifted: IntArray) -> tuple[int, int]:
    """Write to `shifted` the stretch of the words that a shift changes, and return its start and its end."""
    start = shift[START]
    size = shift[SIZE]
    place = shift[TARGET] - size if shift[TARGET] > start + size else min(shift[TARGET], len(words) - size)
    first = min(start, place)
    last = max(start, place) + size
    for position in range(first, last):
        if place <= position < place + size:
            shifted[position] = words[start + position - place]
        else:
            shifted[position] = words[position + size if position < place else position - size]
    return first, last


@inner_kernel
def _distance_after(shift: IntArray, forward: _Matrix, backward: _Matrix, trial: _Matrix) -> int:
    """Give the edit distance that a shift would leave."""
    first, last = _move(forward.words, shift, trial.words)
    origin = forward.beam[first, ORIGIN]
    for cell in range(origin + forward.beam[first, LOW], origin + forward.beam[first, HIGH]):
        trial.costs[cell] = forward.costs[cell]
    _fill(trial, first, last)
    distance = FAR
    for column in range(trial.beam[last, LOW], trial.beam[last, HIGH]):
        rest = _cost(backward.beam, backward.costs, len(trial.words) - last, len(trial.reference) - column)
        distance = min(distance, _cost(trial.beam, trial.costs, last, column) + rest)
    return distance


@inner_kernel
def _edits(forward: _Matrix, backward: _Matrix, trial: _Matrix, alignment: IntArray, shifts: IntArray) -> int:
    """Make the best shift for as long as one helps; return the shifts plus the edit distance that remains."""
    words = forward.words
    length = len(words)
    made = 0
    tried = 0
    # The matrices are out of date for these words.
    first = i64(0)
    last = length
    while True:
        _fill(forward, first, length)
        distance = _cost(forward.beam, forward.costs, length, len(forward.reference))
        _trace(forward, alignment)
        count = _list_shifts(words, forward.reference, alignment, shifts[tried:])
        # sacrebleu drops the result of the round in which it reaches its limit.
        if count == 0 or tried + count == MAX_SHIFT_CANDIDATES:
            return made + distance
        _fill(backward, length - last, length)
        # Tercom ranks shifts by the distance left, then the longest phrase, then the earliest places.
        best = (FAR, 0, 0, 0, 0)
        for index in range(tried, tried + count):
            shift = shifts[index]
            rank = (_distance_after(shift, forward, backward, trial), -shift[SIZE], shift[START], shift[TARGET], index)
            if rank < best:
                best = rank
        if best[0] >= distance:
            return made + distance
        first, last = _move(words, shifts[best[-1]], trial.words)
        for position in range(first, last):
            words[position] = trial.words[position]
            backward.words[length - 1 - position] = trial.words[position]
        made += 1
        tried += count


@inner_kernel
def _set_up(space: _ShiftingSpace, matrix: int, words: IntArray, reference: IntArray, reach: int) -> _Matrix:
    """Give one of the matrices its texts, its first row, and a beam of so many columns on each side of the diagonal."""
    length = len(words)
    columns = len(reference) + 1
    reverse = matrix == BACKWARD
    for position in range(length):
        space.words[matrix, position] = words[length - 1 - position if reverse else position]
    for position in range(len(reference)):
        space.references[matrix, position] = reference[columns - 2 - position if reverse else position]
    beam = space.beams[matrix]
    slope = len(reference) / length
    for row in range(length + 1):
        # The first row has no use for more columns than the second, and the last one must reach the corner.
        diagonal = i64(max(row, 1) * slope)
        low = max(0, diagonal - reach) if row > 0 else 0
        high = min(columns, diagonal + reach) if row < length else columns
        if reverse:
            beam[length - row, LOW] = columns - high
            beam[length - row, HIGH] = columns - low
        else:
            beam[row, LOW] = low
            beam[row, HIGH] = high
    cells = 0
    for row in range(length + 1):
        beam[row, ORIGIN] = cells - beam[row, LOW]
        cells += beam[row, HIGH] - beam[row, LOW]
    for column in range(beam[0, HIGH]):
        space.costs[matrix, column] = column
    return _Matrix(space.words[matrix, :length], space.references[matrix, : columns - 1], beam, space.costs[matrix])


@bare_kernel
def _all_edits(words: IntArray, offsets: IntArray, pairs: IntArray, space: _ShiftingSpace, edits: IntArray) -> None:
    """Count the edits of each of the `pairs`, which is a row of a hypothesis, a reference and the beam's reach."""
    for pair in range(len(pairs)):
        hypothesis = words[offsets[pairs[pair, 0]] : offsets[pairs[pair, 0] + 1]]
        reference = words[offsets[pairs[pair, 1]] : offsets[pairs[pair, 1] + 1]]
        if len(hypothesis) == 0 or len(reference) == 0:
            edits[pair] = len(hypothesis) + len(reference)
            continue
        forward = _set_up(space, i64(FORWARD), hypothesis, reference, pairs[pair, 2])
        backward = _set_up(space, i64(BACKWARD), hypothesis, reference, pairs[pair, 2])
        trial = _Matrix(space.words[TRIAL, : len(hypothesis)], forward.reference, forward.beam, space.costs[TRIAL])
        edits[pair] = _edits(forward, backward, trial, space.alignment, space.shifts)


def ter_edits(tokens: Symbols, hypotheses: IntArray, references: IntArray) -> IntArray:
    """Count the edits, shifts included, from each of the `hypotheses` to its one of the `references`.

    Both hold numbers of texts of `tokens`.
    """
    rows = tokens.lengths[hypotheses] + 1
    columns = tokens.lengths[references] + 1
    # Where the diagonal is very steep, the beam is widened so that each row still touches the one before.
    half_slopes = ratio(columns - 1, rows - 1) / 2
    reaches = np.where(half_slopes > BEAM_WIDTH, np.ceil(half_slopes + BEAM_WIDTH), BEAM_WIDTH).astype(np.int64)
    pairs = np.column_stack([hypotheses, references, reaches])
    edits = np.zeros(len(pairs), np.int64)

    def count(first: int, last: int) -> None:
        part = slice(first, last)
        longest = np.maximum(rows[part], columns[part]).max(initial=0)
        cells = (2 * reaches[part] * rows[part] + columns[part]).max(initial=0)
        space = _ShiftingSpace(
            words=np.empty((MATRICES, longest), np.int32),
            references=np.empty((MATRICES, longest), np.int32),
            beams=np.empty((MATRICES, longest, ORIGIN + 1), np.int64),
            costs=np.empty((MATRICES, cells), np.int32),
            alignment=np.empty((WRONG + 1, longest), np.int64),
            shifts=np.empty((MAX_SHIFT_CANDIDATES, TARGET + 1), np.int64),
        )
        _all_edits(tokens.ids, tokens.offsets, pairs[part], space, edits[part])

    in_parallel(count, len(pairs))
    return edits
