"""Support vector regression with an RBF kernel. scikit-learn fits it; arrays store it and predict."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.arrays.kernels import in_parallel, kernel

CLIP = 5.0


@dataclass(frozen=True)
class Hyperparameters:
    """For standardised features and labels; `gamma` is divided by the number of features."""

    cost: float
    gamma: float
    epsilon: float = 0.1


GRID = tuple(Hyperparameters(*point) for point in product((0.3, 3.0, 30.0), (0.01, 0.05, 0.3)))


@kernel
def _predict(
    first: int, last: int, rows: FloatArray, vectors: FloatArray, duals: FloatArray, values: FloatArray
) -> None:
    for row in range(first, last):
        for vector in range(len(duals)):
            distance = 0.0
            for feature in range(rows.shape[1]):
                distance += (rows[row, feature] - vectors[vector, feature]) ** 2
            values[row] += duals[vector] * np.exp(-distance)


@dataclass(frozen=True)
class Svr:
    means: FloatArray
    spreads: FloatArray
    root_gamma: float
    vectors: FloatArray
    duals: FloatArray
    intercept: float

    def predict(self, features: FloatArray) -> FloatArray:
        rows = np.ascontiguousarray(_standard(features, self.means, self.spreads) * self.root_gamma)
        values = np.full(len(rows), self.intercept)
        in_parallel(_predict, len(rows), rows, self.vectors, self.duals, values, grain=128)
        return values


def _standard(features: FloatArray, means: FloatArray, spreads: FloatArray) -> FloatArray:
    """Clipped, so that a freak document still resembles its nearest neighbours."""
    return np.clip((features - means) / spreads, -CLIP, CLIP)


def fit_svr(features: FloatArray, labels: FloatArray, point: Hyperparameters, weights: FloatArray | None = None) -> Svr:
    from sklearn.svm import SVR

    means, spreads = features.mean(axis=0), np.where(features.std(axis=0) > 1e-12, features.std(axis=0), 1)
    centre, scale, gamma = float(labels.mean()), float(labels.std()) or 1.0, point.gamma / features.shape[1]
    fitted = SVR(C=point.cost, gamma=gamma, epsilon=point.epsilon)
    fitted.fit(_standard(features, means, spreads), (labels - centre) / scale, weights)
    vectors, duals = np.ascontiguousarray(fitted.support_vectors_ * gamma**0.5), fitted.dual_coef_[0] * scale
    return Svr(means, spreads, gamma**0.5, vectors, duals, centre + scale * float(fitted.intercept_[0]))


def grid_search(
    features: FloatArray, labels: FloatArray, folds: IntArray, grid: Sequence[Hyperparameters] = GRID
) -> tuple[Hyperparameters, float]:
    """The point with the lowest cross-validated mean absolute error, and that error."""

    def error(point: Hyperparameters) -> float:
        predictions = np.zeros(len(labels))
        for held in (folds == fold for fold in np.unique(folds)):
            predictions[held] = fit_svr(features[~held], labels[~held], point).predict(features[held])
        return float(np.abs(predictions - labels).mean())

    if len(np.unique(folds)) < 2:
        return grid[0], np.inf
    return min(((point, error(point)) for point in grid), key=lambda result: result[1])
