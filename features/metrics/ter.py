"""Translation edit rate (Snover et al. 2006), with the search limits of sacrebleu, whose counts it equals."""

from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.arrays.kernels import i64, in_parallel, kernel, u64
from sysselect.features.text.tokens import Symbols

# sacrebleu's limits, which it has from Tercom. Other values would give other counts.
MAX_SHIFT_SIZE = 10
MAX_SHIFT_DISTANCE = 50
MAX_SHIFT_CANDIDATES = 1000
BEAM_WIDTH = 25

FAR = 1 << 28
"""The cost of a cell outside the beam: above any real cost, and too small to overflow when edits are added."""

# A beam holds, for each row of the edit matrix, its first column and the one after its last.
LOW, HIGH = range(2)


class _PhraseShift(NamedTuple):
    """A move of `size` words from `start` to before the word `target`, and the edit distance that it leaves."""

    distance: int
    size: int
    start: int
    target: int


@kernel
def _beam(length: int, reference_length: int) -> IntArray:
    """Give the columns [row, LOW or HIGH] around the diagonal that are searched in each row of the edit matrix."""
    slope = reference_length / length
    width = int(np.ceil(slope / 2 + BEAM_WIDTH)) if slope / 2 > BEAM_WIDTH else BEAM_WIDTH
    beam = np.zeros((length + 1, 2), np.int64)
    for row in range(1, length + 1):
        beam[row, LOW] = max(0, int(row * slope) - width)
        beam[row, HIGH] = min(reference_length + 1, int(row * slope) + width)
    beam[length, HIGH] = reference_length + 1
    beam[0, HIGH] = beam[1, HIGH]
    return beam


@kernel
def _cost(costs: IntArray, beam: IntArray, row: int, column: int) -> int:
    """Read a cell of the edit matrix, of which `costs` holds only the part within the beam."""
    return costs[row, column - beam[row, LOW]] if beam[row, LOW] <= column < beam[row, HIGH] else FAR


@kernel
def _fill(words: IntArray, reference: IntArray, beam: IntArray, costs: IntArray, start: int) -> int:
    """Compute the rows of the edit matrix after row `start`; return the distance."""
    for row in range(start + 1, len(words) + 1):
        low = beam[row, LOW]
        above_low = beam[row - 1, LOW]
        above_high = beam[row - 1, HIGH]
        left = FAR
        diagonal = _cost(costs, beam, row - 1, low - 1)
        for column in range(low, beam[row, HIGH]):
            above = costs[row - 1, u64(column - above_low)] if column < above_high else FAR
            substitution = int(words[row - 1] != reference[column - 1])
            cost = min(diagonal + substitution, above + 1, left + 1)
            costs[row, u64(column - low)] = cost
            left = cost
            diagonal = above
    return _cost(costs, beam, len(words), len(reference))


@kernel
def _trace(words: IntArray, reference: IntArray, beam: IntArray, costs: IntArray) -> tuple[IntArray, ...]:
    """Walk back through the edit matrix, and return three arrays.

    The first gives, for each prefix of the reference, the length of the prefix of `words` that is aligned to it.
    The others hold a 1 for each word of the reference that is missed, and for each of the `words` that is wrong.
    """
    row = len(words)
    column = len(reference)
    aligned = np.zeros(column + 1, np.int64)
    missed = np.ones(column, np.int64)
    wrong = np.ones(row, np.int64)
    while row > 0 and column > 0:
        here = _cost(costs, beam, row, column)
        substitution = int(words[row - 1] != reference[column - 1])
        if here == _cost(costs, beam, row - 1, column - 1) + substitution:
            aligned[column] = row
            row -= 1
            column -= 1
            wrong[row] = substitution
            missed[column] = substitution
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
            among_others = position if position < place else position - size
            shifted[position] = words[among_others if among_others < start else among_others + size]
    return min(start, place)


@kernel
def _rank(shift: _PhraseShift) -> tuple[int, int, int, int]:
    """Order shifts as Tercom does: by the distance left, then the longest phrase, then the earliest places."""
    return shift.distance, -shift.size, shift.start, shift.target


@kernel
def _best_shift(
    words: IntArray, reference: IntArray, beam: IntArray, costs: IntArray, budget: int
) -> tuple[_PhraseShift, int]:
    """Try up to about `budget` shifts; return the best, and what is left of the budget.

    A phrase may move if the reference has it at `goal`, and both places now hold an error.
    """
    aligned, missed, wrong = _trace(words, reference, beam, costs)
    shifted = words.copy()
    trial_costs = costs.copy()
    best = _PhraseShift(FAR, 0, 0, 0)
    for start in range(len(words)):
        for goal in range(max(0, start - MAX_SHIFT_DISTANCE), min(len(reference), start + MAX_SHIFT_DISTANCE + 1)):
            errors = 0
            misses = 0
            for size in range(1, min(MAX_SHIFT_SIZE, len(words) - start, len(reference) - goal) + 1):
                if words[start + size - 1] != reference[goal + size - 1]:
                    break
                errors += wrong[start + size - 1]
                misses += missed[goal + size - 1]
                if errors == 0 or misses == 0 or start < aligned[goal + 1] <= start + size:
                    continue
                for prefix in range(goal, goal + size + 1):
                    target = aligned[prefix]
                    if prefix > goal and target == aligned[prefix - 1]:
                        continue
                    unchanged = _shift(words, start, size, target, shifted)
                    for column in range(costs.shape[1]):
                        trial_costs[unchanged, column] = costs[unchanged, column]
                    tried = _PhraseShift(_fill(shifted, reference, beam, trial_costs, unchanged), size, start, target)
                    if _rank(tried) < _rank(best):
                        best = tried
                    budget -= 1
                if budget <= 0:
                    return best, budget
    return best, budget


@kernel
def _edits(words: IntArray, reference: IntArray) -> int:
    """Make the best shift for as long as one helps; return the shifts plus the edit distance that remains."""
    if len(words) == 0 or len(reference) == 0:
        return len(words) + len(reference)
    beam = _beam(len(words), len(reference))
    width = 0
    for row in range(len(beam)):
        width = max(width, beam[row, HIGH] - beam[row, LOW])
    costs = np.zeros((len(beam), width), np.int32)
    for column in range(beam[0, HIGH]):
        costs[0, column] = column
    shifts = 0
    budget = i64(MAX_SHIFT_CANDIDATES)
    while True:
        distance = _fill(words, reference, beam, costs, i64(0))
        best, budget = _best_shift(words, reference, beam, costs, budget)
        if budget <= 0 or best.distance >= distance:
            return shifts + distance
        _shift(words.copy(), best.start, best.size, best.target, words)
        shifts += 1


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
        # The hypothesis is shifted in place. A copy also has a reference count that no other thread touches.
        hypothesis = words[offsets[hypotheses[pair]] : offsets[hypotheses[pair] + 1]].copy()
        reference = words[offsets[references[pair]] : offsets[references[pair] + 1]].copy()
        edits[pair] = _edits(hypothesis, reference)


def ter_edits(tokens: Symbols, hypotheses: IntArray, references: IntArray) -> IntArray:
    """Count the edits, shifts included, from each of the `hypotheses` to its one of the `references`.

    Both hold numbers of texts of `tokens`.
    """
    edits = np.zeros(len(hypotheses), np.int64)
    in_parallel(_all_edits, len(edits), tokens.ids, tokens.offsets, hypotheses, references, edits)
    return edits
