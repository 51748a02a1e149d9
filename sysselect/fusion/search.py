"""Taking swaps, best first, by the change in the n-gram matches that the posteriors expect."""

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.arrays.kernels import i64, kernel
from sysselect.features.metrics.ngrams import WORD_ORDERS
from sysselect.fusion.spans import ANCHOR, DONOR, DONOR_END, DONOR_START, END, START


@kernel
def _count(
    slots: IntArray, first: int, last: int, step: int, heads: IntArray, worths: FloatArray, counts: IntArray
) -> float:
    """Add or remove the n-grams that start at some tokens; return the change in expected gain."""
    change = 0.0
    for token in range(first, last):
        head = heads[slots[token]]
        slot = head + counts[head] - (step < 0)
        counts[head] += step
        if head <= slot < len(heads) and heads[slot] == head:
            change += step * worths[slot]
    return change


@kernel
def _apply(
    swap: IntArray,
    step: int,
    choice: int,
    words: IntArray,
    offsets: IntArray,
    slots: IntArray,
    heads: IntArray,
    worths: FloatArray,
    counts: IntArray,
) -> float:
    """Make a swap in the counts (step 1) or take it back (-1); return the change in expected gain."""
    donor, start, end, donor_start, donor_end = (
        swap[DONOR],
        swap[START],
        swap[END],
        swap[DONOR_START],
        swap[DONOR_END],
    )
    # The donor's n-grams may reach out of the swap only as far as the choice has the same words there.
    before = after = 0
    while before < min(WORD_ORDERS, start - offsets[choice], donor_start - offsets[donor]):
        if words[start - before - 1] != words[donor_start - before - 1]:
            break
        before += 1
    while after < min(WORD_ORDERS, offsets[choice + 1] - end, offsets[donor + 1] - donor_end):
        if words[end + after] != words[donor_end + after]:
            break
        after += 1
    change = 0.0
    for order in range(WORD_ORDERS):
        first, last = max(start - order, offsets[choice]), min(end, offsets[choice + 1] - order)
        change += _count(slots[order], first, last, -step, heads, worths, counts)
        first, last = donor_start - min(order, before), donor_end - max(order - after, 0)
        change += _count(slots[order], first, last, step, heads, worths, counts)
    return change


@kernel
def take_swaps(
    first: int,
    last: int,
    swaps: IntArray,
    bounds: IntArray,
    costs: FloatArray,
    choices: IntArray,
    words: IntArray,
    offsets: IntArray,
    slots: IntArray,
    heads: IntArray,
    worths: FloatArray,
    counts: IntArray,
    taken: BoolArray,
) -> None:
    """For each segment, take swaps best first while their gain exceeds their cost and they share no anchor's words."""
    for segment in range(first, last):
        own, choice = swaps[bounds[segment] : bounds[segment + 1]], choices[segment]
        for order in range(WORD_ORDERS):
            _count(slots[order], offsets[choice], offsets[choice + 1] - order, i64(1), heads, worths, counts)
        gains, best = np.full(len(own), np.inf), 0
        while best >= 0:
            best = -1
            for index in range(len(own)):
                if gains[index] > 0:
                    gains[index] = _apply(own[index], i64(1), choice, words, offsets, slots, heads, worths, counts)
                    gains[index] -= costs[bounds[segment] + index]
                    _apply(own[index], i64(-1), choice, words, offsets, slots, heads, worths, counts)
                    if gains[index] > 0 and (best < 0 or gains[index] > gains[best] + 1e-6):
                        best = index
            if best >= 0:
                _apply(own[best], i64(1), choice, words, offsets, slots, heads, worths, counts)
                taken[bounds[segment] + best] = True
                for index in range(len(own)):
                    anchor = max(own[index, ANCHOR], own[best, ANCHOR])
                    if own[index, START] < own[best, END] + anchor and own[best, START] < own[index, END] + anchor:
                        gains[index] = 0
