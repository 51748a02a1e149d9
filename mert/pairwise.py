"""Learning from people's pairwise judgements (section 5.2 of Vilar et al. 2011)."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sysselect.mert.objectives import FloatArray, IntArray

GRID_POINTS = 65
GRID_REACH = 4.0


def majority_vote(pairs: IntArray) -> IntArray:
    """Keep each pair [better, worse] once, the way most judgements have it; drop those that are tied."""
    ordered, inverse = np.unique(np.sort(pairs, axis=1), axis=0, return_inverse=True)
    margins = np.bincount(inverse.ravel(), np.sign(pairs[:, 1] - pairs[:, 0]), len(ordered))
    return np.concatenate([ordered[margins > 0], ordered[margins < 0, ::-1]])


def kendall_tau(scores: FloatArray, pairs: IntArray) -> float:
    """Concordant less discordant pairs, over all pairs that people did not tie. A tie of ours is neither."""
    return float(np.sign(scores[pairs[:, 0]] - scores[pairs[:, 1]]).mean()) if len(pairs) else np.nan


def _spreads(differences: FloatArray) -> FloatArray:
    spreads = np.sqrt(np.mean(differences**2, axis=0))
    return np.where(spreads > 1e-9, spreads, 1.0)


def fit_ranker(differences: FloatArray, shrinkage: FloatArray | float) -> FloatArray:
    """Log-linear weights by logistic regression on features [pair, feature] of the better less the worse."""
    from scipy.optimize import minimize
    from scipy.special import expit

    units = 1 / (_spreads(differences) * np.sqrt(shrinkage))

    def loss(point: FloatArray) -> tuple[float, FloatArray]:
        margins = differences @ (point * units)
        gradient = 2 * point - units * (expit(-margins) @ differences) / len(margins)
        return point @ point + np.logaddexp(0, -margins).mean(), gradient

    return units * minimize(loss, np.zeros(len(units)), jac=True, method="L-BFGS-B").x


@dataclass(frozen=True)
class NaiveBayes:
    """For each feature, the log odds that the first of two candidates is better, along a grid of differences."""

    spreads: FloatArray
    log_odds: FloatArray

    @classmethod
    def fit(cls, differences: FloatArray) -> "NaiveBayes":
        """The densities are smoothed with a Gaussian kernel. That of "worse" mirrors that of "better"."""
        spreads, grid = _spreads(differences), np.linspace(-GRID_REACH, GRID_REACH, GRID_POINTS)
        cells = np.rint(np.interp(differences / spreads, grid, np.arange(GRID_POINTS))).astype(int)
        counts = np.array([np.bincount(column, minlength=GRID_POINTS) for column in cells.T])
        bandwidth = 2 * len(differences) ** -0.2
        densities = np.log(counts @ np.exp(-0.5 * ((grid[:, None] - grid) / bandwidth) ** 2) + 5)
        return cls(spreads, densities - densities[:, ::-1])

    def scores(self, features: FloatArray, offsets: IntArray, rivals: NDArray[np.bool_]) -> FloatArray:
        """[candidate]: its wins over the rivals of its segment, plus a fraction that grows with confidence."""
        grid, scores = np.linspace(-GRID_REACH, GRID_REACH, GRID_POINTS), np.zeros(len(features))
        for first, last in pairwise(offsets):
            columns = (features[first:last] / self.spreads).T
            odds = sum(
                np.interp(column[:, None] - column, grid, row)
                for column, row in zip(columns, self.log_odds, strict=True)
            )
            wins, confidence = np.asarray(odds > 1e-9), 0.5 + 0.5 * np.tanh(odds / 2)
            scores[first:last] = ((wins + confidence / (last - first + 1)) * rivals[first:last]).sum(axis=1)
        return scores
