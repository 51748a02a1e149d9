"""Spearman's correlation. On the many small matrices of documents, scipy's spends most of its time on checks."""

import numpy as np

from sysselect.features.arrays.ragged import FloatArray

MIN_NORM = 1e-12
"""A row that ranks all its places alike has no correlation, and must not be divided by zero."""


def _centred_ranks(values: FloatArray) -> FloatArray:
    """Give the rank of each of the `values` less the mean rank. Equal values share the mean of their ranks."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right") - len(values)) / 2


def rank_correlations(rows: FloatArray) -> FloatArray:
    """Give Spearman's correlation of each row of a matrix with each other. That of a constant row is 0."""
    ranks = np.array([_centred_ranks(row) for row in rows])
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), MIN_NORM)
    return ranks @ ranks.T
