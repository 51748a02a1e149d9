"""Learning from people's pairwise judgements (section 5.2 of Vilar et al. 2011)."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sysselect.mert.kernels import BoolArray, FloatArray, IntArray

# The differences, in spreads, at which Naive Bayes keeps its log odds. Stored models rely on this very grid.
GRID_POINTS = 65
GRID_REACH = 4.0
GRID = np.linspace(-GRID_REACH, GRID_REACH, GRID_POINTS)
# This many pairs are imagined at every difference, so that the odds are even where real pairs are few.
PSEUDO_PAIRS = 5
# A spread or a log odds below this is rounding.
NEGLIGIBLE = 1e-9


def majority_vote(pairs: IntArray) -> IntArray:
    """Keep each of the `pairs` (better, worse) once, the way most judgements have it, and drop those that are tied."""
    ordered, inverse = np.unique(np.sort(pairs, axis=1), axis=0, return_inverse=True)
    margins = np.bincount(inverse.ravel(), np.sign(pairs[:, 1] - pairs[:, 0]), len(ordered))
    return np.concatenate([ordered[margins > 0], ordered[margins < 0, ::-1]])


def kendall_tau(scores: FloatArray, pairs: IntArray) -> float:
    """Give the share of `pairs` (better, worse) that the candidates' `scores` get right, less the share they get wrong.

    A tie in the scores is neither. With no pairs the result is NaN.
    """
    if not len(pairs):
        return np.nan
    return float(np.sign(scores[pairs[:, 0]] - scores[pairs[:, 1]]).mean())


def _spreads(differences: FloatArray) -> FloatArray:
    """Give each feature's root mean square, or 1 for a feature that never differs."""
    spreads = np.sqrt(np.mean(differences**2, axis=0))
    return np.where(spreads > NEGLIGIBLE, spreads, 1.0)


@dataclass(frozen=True)
class NaiveBayes:
    """For each feature, the log odds that the first of two candidates is better, along a grid of differences."""

    spreads: FloatArray
    log_odds: FloatArray

    @classmethod
    def fit(cls, differences: FloatArray) -> "NaiveBayes":
        """Estimate the densities of `differences` [pair, feature], the better less the worse, with a Gaussian kernel.

        The density of "worse" mirrors that of "better".
        """
        spreads = _spreads(differences)
        cells = np.rint(np.interp(differences / spreads, GRID, np.arange(GRID_POINTS))).astype(int)
        counts = np.array([np.bincount(column, minlength=GRID_POINTS) for column in cells.T])
        # This is twice the width that Scott's rule gives.
        bandwidth = 2 * len(differences) ** -0.2
        smoothing = np.exp(-0.5 * ((GRID[:, None] - GRID) / bandwidth) ** 2)
        densities = np.log(counts @ smoothing + PSEUDO_PAIRS)
        return cls(spreads, densities - densities[:, ::-1])

    def scores(self, features: FloatArray, offsets: IntArray, rivals: BoolArray) -> FloatArray:
        """Count each candidate's wins over the `rivals` of its segment, plus a fraction that grows with confidence.

        Shapes: features [candidate, feature], offsets [segment + 1], rivals [candidate].
        """
        scores = np.zeros(len(features))
        for first, last in pairwise(offsets):
            odds = np.zeros((last - first, last - first))
            for column, log_odds in zip((features[first:last] / self.spreads).T, self.log_odds, strict=True):
                odds += np.interp(column[:, None] - column, GRID, log_odds)
            wins = np.where(odds > NEGLIGIBLE, 1.0, 0.0)
            confidence = 0.5 + 0.5 * np.tanh(odds / 2)
            # All of a candidate's fractions together stay below one win.
            points = wins + confidence / (last - first + 1)
            scores[first:last] = np.where(rivals[first:last], points, 0.0).sum(axis=1)
        return scores
