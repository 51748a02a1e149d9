"""Aligning every candidate of a segment with the chosen one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.arrays.kernels import bare_kernel, in_parallel
from sysselect.features.metrics.edits import MATCH, AlignmentSpace, align, alignment_space
from sysselect.features.pool import Pool

UNMATCHED = -1
MAX_WORDS = 2048
"""An alignment's time and memory grow with the product of two lengths, so a longer text takes no part in fusing."""


@dataclass(frozen=True)
class Alignment:
    """The words that each candidate of a pool shares with its segment's choice."""

    pool: Pool
    choices: IntArray
    """The chosen candidate of each segment."""
    donors: BoolArray
    """Whether each candidate may give text to the choice."""
    partners: IntArray
    """The word of the choice that each token matches, counted from the choice's start, or UNMATCHED."""


class _AlignedTexts(NamedTuple):
    """The words of all candidates, and what each is aligned with."""

    words: IntArray  # [token]
    offsets: IntArray  # [candidate + 1]
    choices: IntArray  # [candidate]: its segment's choice
    donors: BoolArray  # [candidate]: whether it is aligned at all


def align_with_choices(pool: Pool, choices: IntArray) -> Alignment:
    """Align the sound, eligible candidates of a `pool` with their segment's one of the `choices`, if that is such."""
    tokens = pool.analysis.candidates.tokens
    choice_of_candidate = choices[pool.analysis.corpus.segment]
    usable = pool.eligible & (pool.faults == 0) & (tokens.lengths <= MAX_WORDS)
    donors = usable & usable[choice_of_candidate]
    partners = np.full(len(tokens.ids), UNMATCHED, np.int32)
    texts = _AlignedTexts(tokens.ids, tokens.offsets, choice_of_candidate, donors)
    longest = tokens.lengths[usable].max(initial=0)

    def find(first: int, last: int) -> None:
        space = alignment_space(len(tokens.types), longest, longest)
        _find_partners(first, last, texts, space, np.empty((2, longest), np.int32), partners)

    in_parallel(find, len(tokens))
    return Alignment(pool, choices, donors, partners)


@bare_kernel
def _find_partners(
    first: int, last: int, texts: _AlignedTexts, space: AlignmentSpace, edits: IntArray, partners: IntArray
) -> None:
    """Pair the n-th matched word of each donor with the n-th matched word of its choice. `edits` is working space."""
    words, offsets, choices, donors = texts
    choice_edits = edits[0]
    donor_edits = edits[1]
    for donor in range(first, last):
        if not donors[donor]:
            continue
        choice_words = words[offsets[choices[donor]] : offsets[choices[donor] + 1]]
        align(choice_words, words, offsets[donor : donor + 2], space, choice_edits, donor_edits)
        partner = 0
        for token in range(offsets[donor + 1] - offsets[donor]):
            if donor_edits[token] == MATCH:
                while choice_edits[partner] != MATCH:
                    partner += 1
                partners[offsets[donor] + token] = partner
                partner += 1
