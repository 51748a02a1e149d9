"""BLEU (Papineni et al. 2002) from n-gram slots: statistics against several references, and all pairs."""

from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.arrays.kernels import bare_kernel, i64, in_parallel, inner_kernel, u32
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.ngrams import WORD_ORDERS, NGrams, ngram_totals
from sysselect.features.text.tokens import Symbols

# The columns of BLEU's statistics, in sacrebleu's order.
HYPOTHESIS_LENGTH = 0
REFERENCE_LENGTH = 1
FIRST_MATCH = 2
FIRST_TOTAL = FIRST_MATCH + WORD_ORDERS
STATISTICS = FIRST_TOTAL + WORD_ORDERS
"""The number of columns."""
MATCHES = slice(FIRST_MATCH, FIRST_TOTAL)
TOTALS = slice(FIRST_TOTAL, STATISTICS)

# A slot's owner is the one family whose references have it, or else one of these.
NOBODY = -1
SEVERAL = -2

SCORES_PER_TASK = 4096
"""A score takes nanoseconds, so fewer are not worth another thread."""


class _BleuTexts(NamedTuple):
    """The texts of all segments, as `bleu_statistics` is given them."""

    slots: IntArray  # [order, token]
    slot_counts: IntArray  # [segment, order]
    offsets: IntArray  # [text + 1], of the tokens
    segments: IntArray  # [segment + 1], of the texts
    is_reference: BoolArray  # [text]
    families: IntArray  # [text]


def bleu_statistics(
    tokens: Symbols, ngrams: NGrams, segments: IntArray, is_reference: BoolArray, families: IntArray
) -> FloatArray:
    """Give sacrebleu's statistics of each text of `tokens`, whose slots are `ngrams`: lengths, matches and totals.

    The offsets `segments` group the texts. A text's references are those of its segment that are marked in
    `is_reference` and have another number in `families`.

    Shapes: segments [segment + 1], is_reference and families [text], the result [text, STATISTICS].
    """
    statistics = np.zeros((len(tokens), STATISTICS))
    statistics[:, HYPOTHESIS_LENGTH] = tokens.lengths
    statistics[:, TOTALS] = ngram_totals(tokens.lengths, WORD_ORDERS)
    texts = _BleuTexts(ngrams.slots, ngrams.counts, tokens.offsets, segments, is_reference, families)
    most_slots = ngrams.counts.max(initial=0)

    def count(first: int, last: int) -> None:
        _count_matches(first, last, texts, np.empty(most_slots, np.int32), statistics)

    in_parallel(count, len(segments) - 1)
    return statistics


@bare_kernel
def _count_matches(first: int, last: int, texts: _BleuTexts, owners: IntArray, statistics: FloatArray) -> None:
    """Fill in the matches and the reference length of each text of some segments. `owners` is working space."""
    slots, slot_counts, offsets, segments, is_reference, families = texts
    for segment in range(first, last):
        members = range(segments[segment], segments[segment + 1])
        for order in range(WORD_ORDERS):
            for unowned in range(slot_counts[segment, order]):
                owners[unowned] = NOBODY
            for text in members:
                if is_reference[text]:
                    for token in range(offsets[text], offsets[text + 1] - order):
                        slot = u32(slots[order, token])
                        alone = (owners[slot] == NOBODY) | (owners[slot] == families[text])
                        owners[slot] = families[text] if alone else SEVERAL
            for text in members:
                matches = 0
                for token in range(offsets[text], offsets[text + 1] - order):
                    owner = owners[u32(slots[order, token])]
                    # Adding the condition spares a branch that the CPU cannot predict.
                    matches += (owner != NOBODY) & (owner != families[text])
                statistics[text, FIRST_MATCH + order] = matches
        for text in members:
            length = offsets[text + 1] - offsets[text]
            closest = i64(-1)
            for other in members:
                if is_reference[other] and families[other] != families[text]:
                    closest = _closer_length(length, closest, offsets[other + 1] - offsets[other])
            statistics[text, REFERENCE_LENGTH] = max(closest, 0)


@inner_kernel
def _closer_length(length: int, closest: int, other: int) -> int:
    """Choose the reference length that is closer to `length`, or else shorter. A negative `closest` is none."""
    if closest < 0 or abs(other - length) < abs(closest - length):
        return other
    if abs(other - length) == abs(closest - length):
        return min(closest, other)
    return closest


def smoothed_bleu(statistics: FloatArray) -> FloatArray:
    """Give the add-one smoothed BLEU (Lin and Och 2004), from 0 to 1, of each row of `statistics`."""
    matches = np.ascontiguousarray(statistics[:, MATCHES], np.int32)
    lengths = statistics[:, HYPOTHESIS_LENGTH].astype(np.int64)
    reference_lengths = statistics[:, REFERENCE_LENGTH].astype(np.int64)
    return _smoothed_scores(matches, lengths, reference_lengths)


def pair_bleu(tokens: Symbols, ngrams: NGrams, pairs: Pairs) -> FloatArray:
    """Give the add-one smoothed BLEU, from 0 to 1, of the `pairs` of texts of `tokens`, from their `ngrams`."""
    return _smoothed_scores(ngrams.matches, tokens.lengths[pairs.hypothesis], tokens.lengths[pairs.reference])


def _smoothed_scores(matches: IntArray, lengths: IntArray, reference_lengths: IntArray) -> FloatArray:
    scores = np.empty(len(matches))
    in_parallel(_smoothed_rows, len(scores), matches, lengths, reference_lengths, scores, grain=SCORES_PER_TASK)
    return scores


@bare_kernel
def _smoothed_rows(
    first: int, last: int, matches: IntArray, lengths: IntArray, reference_lengths: IntArray, scores: FloatArray
) -> None:
    for row in range(first, last):
        length = max(lengths[row], 1)
        matched = float(matches[row, 0])
        total = float(length)
        for order in range(1, WORD_ORDERS):
            matched *= matches[row, order] + 1
            total *= max(length - order, 0) + 1
        brevity = np.exp(1 - reference_lengths[row] / length) if length < reference_lengths[row] else 1.0
        # Two square roots give the geometric mean of the four precisions, faster than a power.
        scores[row] = brevity * np.sqrt(np.sqrt(matched / total))
