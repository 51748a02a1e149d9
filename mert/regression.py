"""A linear ranker, fitted by ridge regression to each candidate's lead over the others of its segment."""

from itertools import pairwise

import numpy as np

from sysselect.mert.kernels import FloatArray, IntArray
from sysselect.mert.problem import MIN_SPREAD, centred, softmax

# The penalty on a squared weight at unit spread, beside the mean squared error.
SHRINKAGE = 0.1
# On fewer segments than this, the penalty grows in proportion.
USUAL_SEGMENTS = 100
# The features of so many segments are copied at a time, so that a fit needs little memory beside the table.
SEGMENTS_AT_ONCE = 64
# Of very large segments, fewer are copied at a time: about so many candidates.
CANDIDATES_AT_ONCE = 2048


def _moments(
    features: FloatArray, leads: FloatArray, rows: IntArray, offsets: IntArray, shares: FloatArray
) -> FloatArray:
    """Give the covariances, within segments, of the features and, last, the leads.

    The candidates in `rows` count by their `shares`, and `offsets` assigns them to segments.
    """
    moments = np.zeros((features.shape[1] + 1,) * 2)
    segments = len(offsets) - 1
    step = int(np.clip(CANDIDATES_AT_ONCE * segments // len(rows), 1, SEGMENTS_AT_ONCE))
    for first, last in pairwise([*range(0, segments, step), segments]):
        part = slice(offsets[first], offsets[last])
        bounds = offsets[first : last + 1] - offsets[first]
        values = centred(np.column_stack([features[rows[part]], leads[rows[part]]]), bounds, shares[part])
        values *= np.sqrt(shares[part])[:, None]
        moments += values.T @ values
    return moments / segments


def fit_leads(features: FloatArray, leads: FloatArray, offsets: IntArray, worth: float = 1.0) -> FloatArray:
    """Find the weights by which `features` [candidate, feature] best predict the `leads` that are not NaN.

    `offsets` [segment + 1] assigns the candidates to segments. A first fit finds the contenders. A second one weighs
    each candidate by its chance of winning, since the order of the hopeless ones decides nothing.
    A `worth` below 1 says that a segment's leads tell only that share of what full scores would.
    """
    rows = np.flatnonzero(np.isfinite(leads))
    offsets = np.unique(rows.searchsorted(offsets))
    if not len(rows):
        return np.zeros(features.shape[1])
    even = _moments(features, leads, rows, offsets, softmax(np.zeros(len(rows)), offsets))
    spreads = np.sqrt(even.diagonal()[:-1])
    varying = np.flatnonzero(spreads > MIN_SPREAD * np.maximum(features.max(axis=0), -features.min(axis=0)))
    scales = spreads[varying]
    penalty = SHRINKAGE * max(1, USUAL_SEGMENTS / (worth * (len(offsets) - 1))) * np.eye(len(varying))

    def solve(moments: FloatArray) -> FloatArray:
        covariances = moments[np.ix_(varying, varying)] / np.outer(scales, scales)
        weights = np.zeros(len(spreads))
        weights[varying] = np.linalg.solve(covariances + penalty, moments[varying, -1] / scales) / scales
        return weights

    rough = solve(even)
    variance = rough @ even[:-1, :-1] @ rough
    if variance <= 0:
        return rough
    chances = softmax((features @ rough)[rows] / np.sqrt(variance), offsets)
    return solve(_moments(features, leads, rows, offsets, chances))
