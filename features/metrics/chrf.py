"""chrF (Popović 2015) with sacrebleu's defaults, for all pairs of texts in a segment."""

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.arrays.kernels import bare_kernel, in_parallel
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.ngrams import pair_matches
from sysselect.features.text.tokens import Symbols

CHARACTER_ORDERS = 6
RECALL_WEIGHT = 4
"""The square of the F-score's beta, which is 2 in sacrebleu."""


@bare_kernel
def _f_scores(
    first: int, last: int, matches: IntArray, lengths: IntArray, segments: IntArray, rows: IntArray, scores: FloatArray
) -> None:
    for segment in range(first, last):
        for hypothesis in range(segments[segment], segments[segment + 1]):
            for reference in range(segments[segment], segments[segment + 1]):
                pair = rows[hypothesis] + reference - segments[segment]
                orders = min(CHARACTER_ORDERS, lengths[hypothesis], lengths[reference])
                precision = 0.0
                recall = 0.0
                for order in range(orders):
                    precision += matches[pair, order] / (lengths[hypothesis] - order)
                    recall += matches[pair, order] / (lengths[reference] - order)
                if precision > 0:
                    precision /= orders
                    recall /= orders
                    scores[pair] = (1 + RECALL_WEIGHT) * precision * recall / (RECALL_WEIGHT * precision + recall)


def pair_chrf(characters: Symbols, pairs: Pairs) -> tuple[FloatArray, IntArray]:
    """Give the chrF, from 0 to 1, of the `pairs` of texts of `characters`, and the matches [pair, order] behind it."""
    matches = pair_matches(characters, pairs, CHARACTER_ORDERS)
    scores = np.zeros(len(pairs))
    segments = pairs.segments
    in_parallel(_f_scores, len(segments) - 1, matches, characters.lengths, segments, pairs.rows, scores)
    return scores, matches
