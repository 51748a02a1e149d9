"""Taking swaps, best first, by the change in the n-gram matches that the posteriors expect."""

from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.arrays.kernels import bare_kernel, i64, in_parallel, inner_kernel
from sysselect.features.metrics.ngrams import WORD_ORDERS
from sysselect.fusion.swaps import SwapArray

# What is done to the counts: an n-gram is added or removed, and a swap is made or taken back.
ADD = i64(1)
REMOVE = i64(-1)

MIN_LEAD = 1e-6
"""Gains that are closer than this differ only by rounding, so the earlier swap wins."""
NO_SWAP = -1


class ValuedNGrams(NamedTuple):
    """The words of all candidates, and what their n-grams are worth. The slots of all orders are in one run."""

    words: IntArray  # [token]
    offsets: IntArray  # [candidate + 1]
    slots: IntArray  # [order, token]: the slot of the n-gram that starts at a token
    heads: IntArray  # [slot]: the slot of the first occurrence of its n-gram
    worths: FloatArray  # [slot]: the expected gain of having it


class SwapOffers(NamedTuple):
    """The swaps that each segment may take."""

    choices: IntArray  # [segment]
    offsets: IntArray  # [segment + 1], of the swaps
    swaps: SwapArray
    costs: FloatArray  # [swap]: the gain that it must exceed


def take_swaps(offers: SwapOffers, ngrams: ValuedNGrams) -> BoolArray:
    """Tell which of the `offers` to take: the best first, while their gain in `ngrams` exceeds their cost.

    No swap is taken that touches the words or the anchors of one that has been taken.
    """
    taken = np.zeros(len(offers.swaps), bool)
    counts = np.zeros(len(ngrams.heads), np.int32)
    gains = np.full(len(offers.swaps), np.inf)
    in_parallel(_take, len(offers.choices), offers, ngrams, counts, gains, taken)
    return taken


@bare_kernel
def _take(
    first: int,
    last: int,
    offers: SwapOffers,
    ngrams: ValuedNGrams,
    counts: IntArray,
    all_gains: FloatArray,
    taken: BoolArray,
) -> None:
    """Take the swaps of some segments. A swap is out of the race once its one of `all_gains` is no longer positive.

    `counts` [slot] holds, at each n-gram's head, how often the text has it with the swaps so far.
    """
    for segment in range(first, last):
        base = offers.offsets[segment]
        swaps = offers.swaps[base : offers.offsets[segment + 1]]
        if len(swaps) == 0:
            continue
        choice = offers.choices[segment]
        for order in range(WORD_ORDERS):
            _count(ngrams, order, ngrams.offsets[choice], ngrams.offsets[choice + 1] - order, ADD, counts)
        gains = all_gains[base:]
        while True:
            best = NO_SWAP
            for index in range(len(swaps)):
                if gains[index] > 0:
                    gains[index] = _apply(swaps[index], ADD, choice, ngrams, counts) - offers.costs[base + index]
                    _apply(swaps[index], REMOVE, choice, ngrams, counts)
                    if gains[index] > 0 and (best == NO_SWAP or gains[index] > gains[best] + MIN_LEAD):
                        best = index
            if best == NO_SWAP:
                break
            _apply(swaps[best], ADD, choice, ngrams, counts)
            taken[base + best] = True
            for index in range(len(swaps)):
                if _clash(swaps[index], swaps[best]):
                    gains[index] = 0


@inner_kernel
def _clash(one: np.void, other: np.void) -> bool:
    """Tell whether two swaps overlap, or lie closer than the longer of their anchors."""
    anchor = max(one["anchor"], other["anchor"])
    return one["start"] < other["end"] + anchor and other["start"] < one["end"] + anchor


@inner_kernel
def _apply(swap: np.void, step: int, choice: int, ngrams: ValuedNGrams, counts: IntArray) -> float:
    """Make a swap in the counts (ADD) or take it back (REMOVE); return the change in expected gain."""
    words = ngrams.words
    offsets = ngrams.offsets
    # The donor's n-grams may reach out of the swap only as far as the choice has the same words there.
    room_before = min(WORD_ORDERS, swap["start"] - offsets[choice], swap["donor_start"] - offsets[swap["donor"]])
    before = 0
    while before < room_before and words[swap["start"] - before - 1] == words[swap["donor_start"] - before - 1]:
        before += 1
    room_after = min(WORD_ORDERS, offsets[choice + 1] - swap["end"], offsets[swap["donor"] + 1] - swap["donor_end"])
    after = 0
    while after < room_after and words[swap["end"] + after] == words[swap["donor_end"] + after]:
        after += 1

    change = 0.0
    for order in range(WORD_ORDERS):
        first_dropped = max(swap["start"] - order, offsets[choice])
        last_dropped = min(swap["end"], offsets[choice + 1] - order)
        change += _count(ngrams, order, first_dropped, last_dropped, -step, counts)
        first_added = swap["donor_start"] - min(order, before)
        last_added = swap["donor_end"] - max(order - after, 0)
        change += _count(ngrams, order, first_added, last_added, step, counts)
    return change


@inner_kernel
def _count(ngrams: ValuedNGrams, order: int, first: int, last: int, step: int, counts: IntArray) -> float:
    """ADD or REMOVE the n-grams of one order that start at some tokens; return the change in expected gain."""
    heads = ngrams.heads
    change = 0.0
    for token in range(first, last):
        head = heads[ngrams.slots[order, token]]
        occurrence = counts[head] if step == ADD else counts[head] - 1
        counts[head] += step
        # An occurrence beyond those that the candidates have lacks a slot, and is worth nothing.
        slot = head + occurrence
        if head <= slot < len(heads) and heads[slot] == head:
            change += step * ngrams.worths[slot]
    return change
