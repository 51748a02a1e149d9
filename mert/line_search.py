"""Och's (2003) exact line search.

Along a line in weight space each candidate's score is linear, so a segment's choice changes only at the
corners of the upper envelope. Visiting the corners of all segments in order gives the corpus score of every
interval of the line.

The two hottest loops choose by `min`, `max` and `copysign`, since the compiler would turn a condition there into
a branch that the CPU cannot predict.
"""

import math
from typing import NamedTuple

import numpy as np

from sysselect.mert.kernels import FloatArray, IntArray, i64, inner_kernel, u64
from sysselect.mert.objectives import may_reach, utility

# A step must be this far from a corner, relative to its length, or rounding could decide on which side it lies.
MIN_MARGIN = 5e-8
# The first and last intervals have no middle, so they are judged this far beyond the outermost corners.
OPEN_END = 0.1
# The buckets of one pass fit in the CPU's first cache, and three passes leave little for insertion to do.
RADIX_BITS = 10
RADIX_PASSES = 3
BUCKETS = 1 << RADIX_BITS
# Each pass moves the items from one of two rows to the other, and this is where they end.
SORTED = RADIX_PASSES % 2
# While it is sorted, a corner is one integer: its key, above this many bits that hold its index.
INDEX_BITS = 32


class Candidates(NamedTuple):
    """What it takes to score a set of choices. Shapes: statistics [candidate, statistic], offsets [segment + 1]."""

    statistics: FloatArray
    offsets: IntArray
    kind: int
    """The kind of objective."""


class EnvelopeSpace(NamedTuple):
    """Room for the upper envelopes of all segments along one line. One thread may use it for line after line."""

    totals: FloatArray
    """The summed statistics of the choices at one point of the line."""
    corners: FloatArray
    """The steps at which a choice changes. Each segment has a first one at minus infinity, and those come first."""
    before: IntArray
    """The candidate that is chosen to the left of each corner."""
    after: IntArray
    """The candidate that is chosen to the right of each corner."""
    owners: IntArray
    """The segment of each corner."""
    items: IntArray
    """Two rows, between which the sort moves the corners."""
    places: IntArray
    """Where the sort puts the next item [pass, bucket]."""

    @classmethod
    def of(cls, candidates: Candidates) -> "EnvelopeSpace":
        """Make room to search among the `candidates`."""
        size, width = candidates.statistics.shape
        # A walk writes its next corner before it knows whether there is one.
        size += 1
        return cls(
            totals=np.empty(width),
            corners=np.empty(size),
            before=np.empty(size, np.uint32),
            after=np.empty(size, np.uint32),
            owners=np.empty(size, np.uint32),
            items=np.empty((2, size), np.int64),
            places=np.empty((RADIX_PASSES, BUCKETS), np.uint32),
        )


@inner_kernel
def _leftmost(intercepts: FloatArray, slopes: FloatArray, first: int, last: int) -> int:
    """Find which of some lines is on top far to the left."""
    least = np.inf
    for line in range(first, last):
        least = min(least, slopes[line])
    top = first
    highest = -np.inf
    for line in range(first, last):
        height = min(math.copysign(np.inf, least - slopes[line]), intercepts[line])
        top = max(top, line * u64(height > highest))
        highest = max(highest, height)
    return top


@inner_kernel
def _overtaker(intercepts: FloatArray, slopes: FloatArray, first: int, last: int, top: int) -> tuple[int, float]:
    """Find which of some lines is the first to rise above `top`, and where. If none does, that is at infinity."""
    following = first
    nearest = np.inf
    for line in range(first, last):
        flatter = slopes[top] - slopes[line]
        never_if_flatter = math.copysign(np.inf, flatter)
        crossing = max(never_if_flatter, (intercepts[line] - intercepts[top]) / flatter)
        following = max(following, line * u64(crossing < nearest))
        nearest = min(nearest, crossing)
    return following, nearest


@inner_kernel
def _envelopes(intercepts: FloatArray, slopes: FloatArray, candidates: Candidates, space: EnvelopeSpace) -> int:
    """Walk each segment's upper envelope from the left, in O(candidates × corners), and count the corners.

    The totals become those of the choices far to the left. The walks take turns, a corner at a time, and have no
    branches, so that the CPU can work on several at once.
    """
    statistics, offsets, _ = candidates
    totals, corners, before, after, owners, _, _ = space
    segments = len(offsets) - 1
    for column in range(len(totals)):
        totals[column] = 0
    for segment in range(segments):
        top = _leftmost(intercepts, slopes, u64(offsets[segment]), u64(offsets[segment + 1]))
        for column in range(len(totals)):
            totals[column] += statistics[top, column]
        corners[segment] = -np.inf
        after[segment] = top
        owners[segment] = segment
    turn = u64(0)
    end = u64(segments)
    while turn < end:
        owner = u64(owners[turn])
        top = u64(after[turn])
        following, crossing = _overtaker(intercepts, slopes, u64(offsets[owner]), u64(offsets[owner + u64(1)]), top)
        # Rounding must not put a segment's corners out of order.
        corners[end] = max(corners[turn], crossing)
        before[end] = top
        after[end] = following
        owners[end] = owner
        end += u64((crossing < np.inf) & (slopes[following] > slopes[top]))
        turn += u64(1)
    return i64(end) - segments


@inner_kernel
def _sort(corners: FloatArray, items: IntArray, places: IntArray) -> None:
    """Put a stable argsort in the row SORTED of `items`.

    It is a radix sort of the values squashed into (0, 1), finished by insertion.
    """
    for digit in range(RADIX_PASSES):
        for bucket in range(BUCKETS):
            places[digit, bucket] = 0
    for index in range(len(corners)):
        squashed = 0.5 + 0.4999 * corners[index] / (1 + abs(corners[index]))
        key = i64(squashed * BUCKETS**RADIX_PASSES)
        items[0, index] = (key << INDEX_BITS) | index
        for digit in range(RADIX_PASSES):
            places[digit, u64((key >> digit * RADIX_BITS) & (BUCKETS - 1))] += 1
    for digit in range(RADIX_PASSES):
        end = len(corners)
        for bucket in range(BUCKETS - 1, -1, -1):
            end -= places[digit, bucket]
            places[digit, bucket] = end
        for index in range(len(corners)):
            item = items[digit % 2, index]
            own = u64((item >> (INDEX_BITS + digit * RADIX_BITS)) & (BUCKETS - 1))
            items[1 - digit % 2, places[digit, own]] = item
            places[digit, own] += 1
    order = items[SORTED]
    for place in range(len(corners)):
        index = order[place] & ((1 << INDEX_BITS) - 1)
        while place > 0 and corners[u64(order[place - 1])] > corners[u64(index)]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = index


@inner_kernel
def _snapped(step: float, grain: float) -> float:
    return np.rint(step / grain) * grain if grain else step


@inner_kernel
def line_search(
    intercepts: FloatArray,
    slopes: FloatArray,
    candidates: Candidates,
    space: EnvelopeSpace,
    pull: float,
    home: float,
    grain: float,
    floor: float,
) -> tuple[float, float]:
    """Give the best step along a line, and its value: the utility less `pull * (step - home) ** 2`.

    The `candidates` score `intercepts + step * slopes`. Each interval is judged at its middle, and among
    equals the one nearest to the start wins. Unless `grain` is zero, the middle is rounded to a multiple of
    it, and an interval that holds no multiple is passed over. Where no value is above `floor`, that is given
    with a step of zero. `space` is overwritten.
    """
    statistics = candidates.statistics
    totals, corners, before, after, _, items, places = space
    count = _envelopes(intercepts, slopes, candidates, space)
    segments = len(candidates.offsets) - 1
    corners = corners[segments : segments + count]
    if len(corners) == 0:
        step = _snapped(home, grain)
        return step, utility(candidates.kind, totals) - pull * (step - home) ** 2

    _sort(corners, items, places)
    order = items[SORTED]
    best_step = 0.0
    best = floor
    left = corners[order[0]] - 2 * OPEN_END
    for place in range(len(corners) + 1):
        right = corners[order[place]] if place < len(corners) else left + 2 * OPEN_END
        step = _snapped((left + right) / 2, grain)
        penalty = pull * (step - home) ** 2
        is_wide = min(step - left, right - step) > MIN_MARGIN * (1 + abs(left))
        if may_reach(candidates.kind, totals, best + penalty) and is_wide:
            value = utility(candidates.kind, totals) - penalty
            if value > best or (value == best and abs(step) < abs(best_step)):
                best_step = step
                best = value
        if place < len(corners):
            old = u64(before[u64(segments + order[place])])
            new = u64(after[u64(segments + order[place])])
            for column in range(len(totals)):
                totals[column] += statistics[new, column] - statistics[old, column]
        left = right
    return best_step, best
