"""Och's (2003) exact line search.

Along a line in weight space each candidate's score is linear, so a segment's choice changes only at the
corners of the upper envelope. Visiting the corners of all segments in order gives the corpus score of every
interval of the line.
"""

from typing import NamedTuple

import numpy as np

from sysselect.mert.kernels import FloatArray, IntArray, kernel, u64
from sysselect.mert.objectives import utility

# A step must be this far from a corner, relative to its length, or rounding could decide on which side it lies.
MIN_MARGIN = 5e-8
# The first and last intervals have no middle, so they are judged this far beyond the outermost corners.
OPEN_END = 0.1
# The buckets of one pass fit in the CPU's first cache, and three passes leave little for insertion to do.
RADIX_BITS = 10
RADIX_PASSES = 3
# While it is sorted, a corner is one integer: its key, above this many bits that hold its index.
INDEX_BITS = 32


class Candidates(NamedTuple):
    """What it takes to score a set of choices. Shapes: statistics [candidate, statistic], offsets [segment + 1]."""

    statistics: FloatArray
    offsets: IntArray
    kind: int
    """The kind of objective."""


class Envelopes(NamedTuple):
    """The upper envelopes of all segments along one line."""

    leftmost: IntArray
    """Each segment's choice far to the left."""
    corners: FloatArray
    """The steps at which a choice changes."""
    before: IntArray
    """The candidate that is chosen to the left of each corner."""
    after: IntArray
    """The candidate that is chosen to the right of each corner."""


@kernel
def _envelopes(intercepts: FloatArray, slopes: FloatArray, offsets: IntArray) -> Envelopes:
    """Walk each segment's upper envelope from the left, in O(candidates × corners)."""
    leftmost = np.empty(len(offsets) - 1, np.int64)
    corners = np.empty(len(slopes))
    before = np.empty(len(slopes), np.int64)
    after = np.empty(len(slopes), np.int64)
    count = 0
    for segment in range(len(offsets) - 1):
        first = u64(offsets[segment])
        last = u64(offsets[segment + 1])
        top = first
        for line in range(first, last):
            if slopes[line] < slopes[top] or (slopes[line] == slopes[top] and intercepts[line] > intercepts[top]):
                top = line
        leftmost[segment] = top
        corner = -np.inf
        while True:
            nearest = np.inf
            following = top
            # The hottest loop of all is written without branches, which the CPU could not predict here.
            for line in range(first, last):
                steeper = slopes[line] - slopes[top]
                crossing = (intercepts[top] - intercepts[line]) / steeper
                closer = (steeper > 0) & (crossing < nearest)
                nearest = crossing if closer else nearest
                following = line if closer else following
            if following == top:
                break
            # Rounding must not put a segment's corners out of order.
            corner = max(corner, nearest)
            corners[count] = corner
            before[count] = top
            after[count] = following
            count += 1
            top = following
    return Envelopes(leftmost, corners[:count], before[:count], after[:count])


@kernel
def _in_order(corners: FloatArray) -> IntArray:
    """Give a stable argsort: a radix sort of the values squashed into (0, 1), finished by insertion."""
    buckets = 1 << RADIX_BITS
    items = np.zeros(len(corners), np.int64)
    spare = np.zeros(len(corners), np.int64)
    for index, corner in enumerate(corners):
        squashed = 0.5 + 0.4999 * corner / (1 + abs(corner))
        items[index] = (int(squashed * buckets**RADIX_PASSES) << INDEX_BITS) | index
    for shift in range(INDEX_BITS, INDEX_BITS + RADIX_BITS * RADIX_PASSES, RADIX_BITS):
        places = np.zeros(buckets + 1, np.int64)
        for item in items:
            digit = (item >> shift) & (buckets - 1)
            places[u64(digit + 1)] += 1
        for bucket in range(buckets):
            places[bucket + 1] += places[bucket]
        for item in items:
            digit = (item >> shift) & (buckets - 1)
            spare[u64(places[u64(digit)])] = item
            places[u64(digit)] += 1
        items, spare = spare, items
    for place in range(len(items)):
        index = items[place] & ((1 << INDEX_BITS) - 1)
        while place > 0 and corners[items[place - 1]] > corners[index]:
            items[place] = items[place - 1]
            place -= 1
        items[place] = index
    return items


@kernel
def _snapped(step: float, grain: float) -> float:
    return np.rint(step / grain) * grain if grain else step


@kernel
def line_search(
    intercepts: FloatArray, slopes: FloatArray, candidates: Candidates, pull: float, home: float, grain: float
) -> tuple[float, float]:
    """Give the best step along a line, and its value: the utility less `pull * (step - home) ** 2`.

    The `candidates` score `intercepts + step * slopes`. Each interval is judged at its middle, and among
    equals the one nearest to the start wins. Unless `grain` is zero, the middle is rounded to a multiple of
    it, and an interval that holds no multiple is passed over.
    """
    statistics = candidates.statistics
    leftmost, corners, before, after = _envelopes(intercepts, slopes, candidates.offsets)
    totals = np.zeros(statistics.shape[1])
    for candidate in leftmost:
        for column in range(len(totals)):
            totals[column] += statistics[candidate, column]
    if len(corners) == 0:
        step = _snapped(home, grain)
        return step, utility(candidates.kind, totals) - pull * (step - home) ** 2

    order = _in_order(corners)
    best_step = 0.0
    best = -np.inf
    left = corners[order[0]] - 2 * OPEN_END
    for place in range(len(corners) + 1):
        right = corners[order[place]] if place < len(corners) else left + 2 * OPEN_END
        step = _snapped((left + right) / 2, grain)
        if min(step - left, right - step) > MIN_MARGIN * (1 + abs(left)):
            value = utility(candidates.kind, totals) - pull * (step - home) ** 2
            if value > best or (value == best and abs(step) < abs(best_step)):
                best_step = step
                best = value
        if place < len(corners):
            old = u64(before[order[place]])
            new = u64(after[order[place]])
            for column in range(len(totals)):
                totals[column] += statistics[new, column] - statistics[old, column]
        left = right
    return best_step, best
