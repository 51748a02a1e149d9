"""BLEU (Papineni et al. 2002) from n-gram slots: statistics against several references, and all pairs."""

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.arrays.kernels import in_parallel, kernel
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.ngrams import WORD_ORDERS, NGrams, ngram_totals
from sysselect.features.text.tokens import Symbols

NOBODY, SEVERAL = -1, -2
MATCHES = slice(2, 2 + WORD_ORDERS)


@kernel
def _against_references(
    first: int,
    last: int,
    slots: IntArray,
    counts: IntArray,
    offsets: IntArray,
    segments: IntArray,
    is_reference: BoolArray,
    families: IntArray,
    statistics: FloatArray,
) -> None:
    for segment in range(first, last):
        texts = range(segments[segment], segments[segment + 1])
        for order in range(WORD_ORDERS):
            owners = np.zeros(counts[segment, order], np.int32)
            owners[:] = NOBODY
            for text in texts:
                if is_reference[text]:
                    for token in range(offsets[text], offsets[text + 1] - order):
                        owner = owners[np.uint32(slots[order, token])]
                        alone = (owner == NOBODY) | (owner == families[text])
                        owners[np.uint32(slots[order, token])] = families[text] if alone else SEVERAL
            for text in texts:
                matches = 0
                for token in range(offsets[text], offsets[text + 1] - order):
                    owner = owners[np.uint32(slots[order, token])]
                    matches += (owner != NOBODY) & (owner != families[text])
                statistics[text, 2 + order] = matches
        for text in texts:
            length, closest = offsets[text + 1] - offsets[text], -1
            for other in texts:
                size = offsets[other + 1] - offsets[other]
                nearer = closest < 0 or 2 * abs(size - length) + (size > closest) <= 2 * abs(closest - length)
                if is_reference[other] and families[other] != families[text] and nearer:
                    closest = size
            statistics[text, 1] = max(closest, 0)


def bleu_statistics(
    tokens: Symbols, ngrams: NGrams, segments: IntArray, is_reference: BoolArray, families: IntArray
) -> FloatArray:
    """sacrebleu's statistics [text, 10]: both lengths, four matches and four totals.

    A text's references are the texts of its segment that are references and belong to another family.
    """
    statistics = np.zeros((len(tokens), 2 + 2 * WORD_ORDERS))
    statistics[:, 0] = tokens.lengths
    statistics[:, 2 + WORD_ORDERS :] = ngram_totals(tokens.lengths, WORD_ORDERS)
    arguments = ngrams.slots, ngrams.counts, tokens.offsets, segments, is_reference, families, statistics
    in_parallel(_against_references, len(segments) - 1, *arguments)
    return statistics


@kernel
def _smoothed_rows(
    first: int, last: int, matches: IntArray, lengths: IntArray, reference_lengths: IntArray, scores: FloatArray
) -> None:
    for row in range(first, last):
        length = max(lengths[row], 1)
        matched, total = float(matches[row, 0]), float(length)
        for order in range(1, WORD_ORDERS):
            matched *= matches[row, order] + 1
            total *= max(length - order, 0) + 1
        brevity = np.exp(1 - reference_lengths[row] / length) if length < reference_lengths[row] else 1.0
        scores[row] = brevity * np.sqrt(np.sqrt(matched / total))


def smoothed_bleu(statistics: FloatArray) -> FloatArray:
    """Add-one smoothed BLEU (Lin and Och 2004), from 0 to 1, of each row of statistics."""
    matches = np.ascontiguousarray(statistics[:, MATCHES], np.int32)
    return _smoothed_all(matches, statistics[:, 0].astype(np.int64), statistics[:, 1].astype(np.int64))


def pair_bleu(tokens: Symbols, ngrams: NGrams, pairs: Pairs) -> FloatArray:
    """Add-one smoothed BLEU, from 0 to 1, of each pair."""
    return _smoothed_all(ngrams.matches, tokens.lengths[pairs.hypothesis], tokens.lengths[pairs.reference])


def _smoothed_all(matches: IntArray, lengths: IntArray, reference_lengths: IntArray) -> FloatArray:
    scores = np.empty(len(matches))
    in_parallel(_smoothed_rows, len(scores), matches, lengths, reference_lengths, scores, grain=4096)
    return scores
