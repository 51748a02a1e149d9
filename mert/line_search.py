"""Och's (2003) exact line search.

Along a line in weight space each candidate's score is linear, so a segment's choice changes only at the
corners of the upper envelope. Visiting the corners of all segments in order gives the corpus score of every
interval of the line.
"""

from typing import Any

import numpy as np

from sysselect.mert.objectives import FloatArray, IntArray, kernel, utility

MIN_INTERVAL = 1e-7
OPEN_END = 0.1
RADIX_BITS = 10
RADIX_PASSES = 3

u64: Any = np.uint64


@kernel
def _envelopes(
    intercepts: FloatArray,
    slopes: FloatArray,
    offsets: IntArray,
    leftmost: IntArray,
    corners: FloatArray,
    changes: IntArray,
) -> int:
    """Walk each upper envelope from the left; return the number of corners. O(candidates × corners).

    `leftmost` [segment] gets the choice far to the left, `changes` [corner, 2] the choices either side.
    """
    count = 0
    for segment in range(len(offsets) - 1):
        first, last = u64(offsets[segment]), u64(offsets[segment + 1])
        top = first
        for line in range(first, last):
            if slopes[line] < slopes[top] or (slopes[line] == slopes[top] and intercepts[line] > intercepts[top]):
                top = line
        leftmost[segment] = top
        corner = -np.inf
        while True:
            nearest, following = np.inf, top
            for line in range(first, last):
                steeper = slopes[line] - slopes[top]
                crossing = (intercepts[top] - intercepts[line]) / steeper
                closer = (steeper > 0) & (crossing < nearest)
                nearest, following = (crossing if closer else nearest), (line if closer else following)
            if following == top:
                break
            corners[count] = corner = max(corner, nearest)
            changes[count, 0], changes[count, 1] = top, following
            top, count = following, count + 1
    return count


@kernel
def _in_order(corners: FloatArray) -> IntArray:
    """A stable argsort: a radix sort of the values squashed to 30 bits, finished by insertion."""
    buckets = 1 << RADIX_BITS
    items, spare = np.zeros(len(corners), np.int64), np.zeros(len(corners), np.int64)
    for index, corner in enumerate(corners):
        squashed = 0.5 + 0.4999 * corner / (1 + abs(corner))
        items[index] = int(squashed * buckets**RADIX_PASSES) << 32 | index
    for shift in range(32, 32 + RADIX_BITS * RADIX_PASSES, RADIX_BITS):
        places = np.zeros(buckets + 1, np.int64)
        for item in items:
            places[u64((item >> shift & buckets - 1) + 1)] += 1
        for bucket in range(buckets):
            places[bucket + 1] += places[bucket]
        for item in items:
            digit = u64(item >> shift & buckets - 1)
            spare[u64(places[digit])] = item
            places[digit] += 1
        items, spare = spare, items
    for place in range(len(items)):
        index = items[place] & 0xFFFFFFFF
        while place > 0 and corners[items[place - 1]] > corners[index]:
            items[place] = items[place - 1]
            place -= 1
        items[place] = index
    return items


@kernel
def line_search(
    intercepts: FloatArray,
    slopes: FloatArray,
    offsets: IntArray,
    statistics: FloatArray,
    kind: int,
    pull: float,
    home: float,
) -> tuple[float, float]:
    """The best step along a line, and its value: the utility less `pull * (step - home) ** 2`.

    Shapes: intercepts and slopes [candidate], offsets [segment + 1], statistics [candidate, statistic].
    Each interval is judged at its middle, and among equals the one nearest to the start wins.
    """
    leftmost, changes = np.empty(len(offsets) - 1, np.int64), np.empty((len(slopes), 2), np.int64)
    corners = np.empty(len(slopes))
    count = _envelopes(intercepts, slopes, offsets, leftmost, corners, changes)
    totals = np.zeros(statistics.shape[1])
    for candidate in leftmost:
        for column in range(len(totals)):
            totals[column] += statistics[candidate, column]
    if count == 0:
        return home, utility(kind, totals)

    order = _in_order(corners[:count])
    best_step, best = 0.0, -np.inf
    left = corners[order[0]] - 2 * OPEN_END
    for place in range(count + 1):
        right = corners[order[place]] if place < count else left + 2 * OPEN_END
        if right - left > MIN_INTERVAL * (1 + abs(left)):
            step = (left + right) / 2
            value = utility(kind, totals) - pull * (step - home) ** 2
            if value > best or (value == best and abs(step) < abs(best_step)):
                best_step, best = step, value
        if place < count:
            old, new = u64(changes[order[place], 0]), u64(changes[order[place], 1])
            for column in range(len(totals)):
                totals[column] += statistics[new, column] - statistics[old, column]
        left = right
    return best_step, best
