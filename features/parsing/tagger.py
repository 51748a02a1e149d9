"""A bigram hidden Markov tagger. It tags when no tree is wanted, and guides the chart parser's pruning."""

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.arrays.kernels import in_parallel, kernel


def tag_posteriors(words: IntArray, offsets: IntArray, emissions: FloatArray, transitions: FloatArray) -> FloatArray:
    """Give P(tag | sentence) [token, tag] by the forward-backward algorithm.

    `words` [token] are rows of `emissions` [word, tag], and `offsets` [sentence + 1] groups them. `transitions`
    [tag + 1, tag + 1] lead from row to column, and their last tag is the sentence's edge.
    """
    posteriors = np.zeros((len(words), emissions.shape[1]))
    in_parallel(_posteriors, len(offsets) - 1, words, offsets, emissions, transitions, transitions.T.copy(), posteriors)
    return posteriors


@kernel
def _posteriors(
    first: int,
    last: int,
    words: IntArray,
    offsets: IntArray,
    emissions: FloatArray,
    forward: FloatArray,
    backward: FloatArray,
    posteriors: FloatArray,
) -> None:
    for sentence in range(first, last):
        start = offsets[sentence]
        end = offsets[sentence + 1]
        from_left = _sweep(words[start:end], emissions, forward)
        from_right = _sweep(words[start:end][::-1].copy(), emissions, backward)
        for token in range(start, end):
            total = 0.0
            for tag in range(emissions.shape[1]):
                both = from_left[token - start, tag] * from_right[end - 1 - token, tag]
                posteriors[token, tag] = both * emissions[words[token], tag]
                total += posteriors[token, tag]
            for tag in range(emissions.shape[1]):
                posteriors[token, tag] /= total


@kernel
def _sweep(words: IntArray, emissions: FloatArray, transitions: FloatArray) -> FloatArray:
    """Give the weight [position, tag] of the paths from the edge up to a tag, scaled anew at each position."""
    tags = emissions.shape[1]
    weights = np.zeros((len(words) + 1, tags))
    for tag in range(tags):
        weights[0, tag] = transitions[tags, tag]
    for position in range(len(words)):
        total = 0.0
        for tag in range(tags):
            total += weights[position, tag] * emissions[words[position], tag]
        for tag in range(tags):
            share = weights[position, tag] * emissions[words[position], tag] / total
            for following in range(tags):
                weights[position + 1, following] += share * transitions[tag, following]
    return weights
