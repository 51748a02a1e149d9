"""Aligning every candidate of a segment with the chosen one."""

from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.arrays.kernels import in_parallel, kernel
from sysselect.features.metrics.edits import MATCH, align
from sysselect.features.pool import Pool

UNMATCHED = -1
MAX_WORDS = 2048


@kernel
def _partners(
    first: int,
    last: int,
    words: IntArray,
    offsets: IntArray,
    pivots: IntArray,
    donors: BoolArray,
    types: int,
    partners: IntArray,
) -> None:
    masks = np.zeros(types, np.uint64)
    for text in range(first, last):
        if donors[text]:
            pivot = words[offsets[pivots[text]] : offsets[pivots[text] + 1]]
            theirs, own = (np.zeros(len(pivot), np.int32), np.zeros(offsets[text + 1] - offsets[text], np.int32))
            align(pivot, words, offsets[text : text + 2], masks, theirs, own)
            partner = 0
            for token in range(len(own)):
                if own[token] == MATCH:
                    while theirs[partner] != MATCH:
                        partner += 1
                    partners[offsets[text] + token], partner = partner, partner + 1


@dataclass(frozen=True)
class Alignment:
    pool: Pool
    choices: IntArray
    """[segment]"""
    donors: BoolArray
    """[candidate]: whether it may give text to the choice."""
    partners: IntArray
    """[token]: the word of the choice that it matches, counted from the choice's start, or UNMATCHED."""


def align_with_choices(pool: Pool, choices: IntArray) -> Alignment:
    tokens, pivots = pool.analysis.candidates.tokens, choices[pool.analysis.corpus.segment]
    usable = pool.eligible & (pool.faults == 0) & (tokens.lengths <= MAX_WORDS)
    donors, partners = usable & usable[pivots], np.full(len(tokens.ids), UNMATCHED, np.int32)
    in_parallel(_partners, len(tokens), tokens.ids, tokens.offsets, pivots, donors, len(tokens.types), partners)
    return Alignment(pool, choices, donors, partners)
