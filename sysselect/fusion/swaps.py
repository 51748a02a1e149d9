"""Finding the spans that other candidates offer between shared anchors, and taking those that pay.

An anchor is a run of at least two words that a donor shares with the choice, or an end of the text. With one
on either side, each trigram of the result lies within the donor or within the choice.
"""

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.kernels import i64, kernel
from sysselect.features.ngrams import WORD_ORDERS
from sysselect.fusion.alignment import UNMATCHED

# The columns of a swap: the choice's tokens START:END give way to the donor's DONOR_START:DONOR_END.
DONOR, START, END, DONOR_START, DONOR_END = range(5)


@kernel
def find_swaps(
    partners: IntArray, offsets: IntArray, pivots: IntArray, donors: BoolArray, anchor: int, swaps: IntArray
) -> int:
    """Fill swaps [swap, column], donor by donor; return their number."""
    count = 0
    for donor in range(len(donors)):
        if not donors[donor]:
            continue
        base, size = offsets[pivots[donor]], offsets[pivots[donor] + 1] - offsets[pivots[donor]]
        first, last = offsets[donor], offsets[donor + 1]
        token, start, donor_start = first, 0, first
        while token <= last:
            partner, run = partners[token] if token < last else size, 0
            while partner != UNMATCHED and token + run < last and partners[token + run] == partner + run:
                run += 1
            at_an_end = (token == first and partner == 0) or (token + run == last and partner + run == size)
            if partner != UNMATCHED and (run >= anchor or at_an_end):
                if partner > start or token > donor_start:
                    for column, value in enumerate((donor, base + start, base + partner, donor_start, token)):
                        swaps[count, column] = value
                    count += 1
                start, donor_start = partner + run, token + run
            token += max(run, 1)
    return count


@kernel
def _tally(words: IntArray, swap: IntArray, side: int, counts: IntArray, step: int) -> None:
    for token in range(swap[START + 2 * side], swap[END + 2 * side]):
        counts[side, words[token]] += step


@kernel
def mark_half_moves(swaps: IntArray, words: IntArray, content: BoolArray, halves: BoolArray) -> None:
    """Mark each swap that drops a word which its donor has in another swap, or adds one that another drops.

    It is one half of a reordering, and alone would lose or repeat the word.
    """
    everywhere, here = np.zeros((2, len(content)), np.int32), np.zeros((2, len(content)), np.int32)
    first = 0
    while first < len(swaps):
        last = first
        while last < len(swaps) and swaps[last, DONOR] == swaps[first, DONOR]:
            last += 1
        for swap in swaps[first:last]:
            for side in range(2):
                _tally(words, swap, side, everywhere, 1)
        for index in range(first, last):
            for side in range(2):
                _tally(words, swaps[index], side, here, 1)
            for side in range(2):
                for word in words[swaps[index, START + 2 * side] : swaps[index, END + 2 * side]]:
                    unpaired = here[side, word] > here[1 - side, word]
                    halves[index] |= content[word] and unpaired and everywhere[1 - side, word] > here[1 - side, word]
            for side in range(2):
                _tally(words, swaps[index], side, here, -1)
        for swap in swaps[first:last]:
            for side in range(2):
                _tally(words, swap, side, everywhere, -1)
        first = last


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
    change = 0.0
    for order in range(WORD_ORDERS):
        first, last = max(start - order, offsets[choice]), min(end, offsets[choice + 1] - order)
        change += _count(slots[order], first, last, -step, heads, worths, counts)
        first, last = max(donor_start - order, offsets[donor]), min(donor_end, offsets[donor + 1] - order)
        if order == WORD_ORDERS - 1 and first < last:
            # A 4-gram of the donor may reach past an anchor, to a word that the choice does not have there.
            before, after = start - order, end + order - 1
            first += first == donor_start - order and (before < offsets[choice] or words[before] != words[first])
            last -= last == donor_end and (after >= offsets[choice + 1] or words[after] != words[last + order - 1])
        change += _count(slots[order], first, last, step, heads, worths, counts)
    return change


@kernel
def take_swaps(
    first: int,
    last: int,
    swaps: IntArray,
    bounds: IntArray,
    costs: FloatArray,
    anchor: int,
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
                    if own[index, START] < own[best, END] + anchor and own[best, START] < own[index, END] + anchor:
                        gains[index] = 0
