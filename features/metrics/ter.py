"""Translation edit rate (Snover et al. 2006), with the search limits of sacrebleu, whose counts it equals."""

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.arrays.kernels import i64, in_parallel, kernel, u64
from sysselect.features.text.tokens import Symbols

MAX_SHIFT_SIZE = 10
MAX_SHIFT_DISTANCE = 50
MAX_SHIFT_CANDIDATES = 1000
BEAM_WIDTH = 25
FAR = 1 << 28


@kernel
def _beam(length: int, reference_length: int) -> IntArray:
    """[row, 2]: the columns that the beam covers in each row of the edit matrix."""
    slope = reference_length / length
    width = int(np.ceil(slope / 2 + BEAM_WIDTH)) if slope / 2 > BEAM_WIDTH else BEAM_WIDTH
    beam = np.zeros((length + 1, 2), np.int64)
    for row in range(1, length + 1):
        beam[row, 0] = max(0, int(row * slope) - width)
        beam[row, 1] = min(reference_length + 1, int(row * slope) + width)
    beam[length, 1] = reference_length + 1
    beam[0, 1] = beam[1, 1]
    return beam


@kernel
def _cost(costs: IntArray, beam: IntArray, row: int, column: int) -> int:
    return costs[row, column - beam[row, 0]] if beam[row, 0] <= column < beam[row, 1] else FAR


@kernel
def _fill(words: IntArray, reference: IntArray, beam: IntArray, costs: IntArray, start: int) -> int:
    """Compute the rows of the edit matrix after row `start`; return the distance."""
    for row in range(start + 1, len(words) + 1):
        low, above_low, above_high = beam[row, 0], beam[row - 1, 0], beam[row - 1, 1]
        left, diagonal = FAR, _cost(costs, beam, row - 1, low - 1)
        for column in range(low, beam[row, 1]):
            above = costs[row - 1, u64(column - above_low)] if column < above_high else FAR
            left = min(diagonal + (words[row - 1] != reference[column - 1]), above + 1, left + 1)
            costs[row, u64(column - low)], diagonal = left, above
    return _cost(costs, beam, len(words), len(reference))


@kernel
def _trace(words: IntArray, reference: IntArray, beam: IntArray, costs: IntArray) -> tuple[IntArray, ...]:
    """For each prefix of the reference, the prefix of the words aligned to it; then each side's errors."""
    row, column = len(words), len(reference)
    aligned, missed, wrong = np.zeros(column + 1, np.int64), np.ones(column, np.int64), np.ones(row, np.int64)
    while row > 0 and column > 0:
        here, differs = _cost(costs, beam, row, column), words[row - 1] != reference[column - 1]
        if here == _cost(costs, beam, row - 1, column - 1) + differs:
            aligned[column] = row
            row, column = row - 1, column - 1
            wrong[row] = missed[column] = differs
        elif here == _cost(costs, beam, row - 1, column) + 1:
            row -= 1
        else:
            aligned[column] = row
            column -= 1
    return aligned, missed, wrong


@kernel
def _shift(words: IntArray, start: int, size: int, target: int, shifted: IntArray) -> int:
    """Write the words with one phrase moved; return the first position that may differ."""
    place = target - size if target > start + size else min(target, len(words) - size)
    for position in range(len(words)):
        if place <= position < place + size:
            shifted[position] = words[start + position - place]
        else:
            rest = position if position < place else position - size
            shifted[position] = words[rest if rest < start else rest + size]
    return min(start, place)


@kernel
def _best_shift(
    words: IntArray, reference: IntArray, beam: IntArray, costs: IntArray, budget: int
) -> tuple[tuple[int, int, int, int], int]:
    """The best (-distance, size, -start, -target) among the shifts tried, and what is left of the budget."""
    aligned, missed, wrong = _trace(words, reference, beam, costs)
    shifted, trial = words.copy(), costs.copy()
    best = (-FAR, 0, 0, 0)
    for start in range(len(words)):
        for goal in range(max(0, start - MAX_SHIFT_DISTANCE), min(len(reference), start + MAX_SHIFT_DISTANCE + 1)):
            errors = misses = 0
            for size in range(1, min(MAX_SHIFT_SIZE, len(words) - start, len(reference) - goal) + 1):
                if words[start + size - 1] != reference[goal + size - 1]:
                    break
                errors, misses = errors + wrong[start + size - 1], misses + missed[goal + size - 1]
                if errors == 0 or misses == 0 or start < aligned[goal + 1] <= start + size:
                    continue
                for prefix in range(goal, goal + size + 1):
                    if prefix == goal or aligned[prefix] != aligned[prefix - 1]:
                        row = _shift(words, start, size, aligned[prefix], shifted)
                        for column in range(costs.shape[1]):
                            trial[row, column] = costs[row, column]
                        tried = (-_fill(shifted, reference, beam, trial, row), size, -start, -aligned[prefix])
                        best = tried if tried > best else best
                        budget -= 1
                if budget <= 0:
                    return best, budget
    return best, budget


@kernel
def _edits(words: IntArray, reference: IntArray) -> int:
    if len(words) == 0 or len(reference) == 0:
        return len(words) + len(reference)
    beam, width = _beam(len(words), len(reference)), 0
    for row in range(len(beam)):
        width = max(width, beam[row, 1] - beam[row, 0])
    costs = np.zeros((len(beam), width), np.int32)
    for column in range(beam[0, 1]):
        costs[0, column] = column
    shifts, budget = 0, i64(MAX_SHIFT_CANDIDATES)
    while True:
        distance = _fill(words, reference, beam, costs, i64(0))
        best, budget = _best_shift(words, reference, beam, costs, budget)
        if budget <= 0 or -best[0] >= distance:
            return shifts + distance
        previous, words, shifts = words, words.copy(), shifts + 1
        _shift(previous, -best[2], best[1], -best[3], words)


@kernel
def _all_edits(
    first: int,
    last: int,
    words: IntArray,
    offsets: IntArray,
    hypotheses: IntArray,
    references: IntArray,
    edits: IntArray,
) -> None:
    for pair in range(first, last):
        h, r = hypotheses[pair], references[pair]
        edits[pair] = _edits(words[offsets[h] : offsets[h + 1]].copy(), words[offsets[r] : offsets[r + 1]].copy())


def ter_edits(tokens: Symbols, hypotheses: IntArray, references: IntArray) -> IntArray:
    """The edits, shifts included, that turn each hypothesis into its reference; both are indices of texts."""
    edits = np.zeros(len(hypotheses), np.int64)
    in_parallel(_all_edits, len(edits), tokens.ids, tokens.offsets, hypotheses, references, edits)
    return edits
