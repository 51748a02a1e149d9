"""Support vector regression with an RBF kernel. scikit-learn fits it; arrays store it and predict."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.arrays.kernels import bare_kernel, in_parallel
from sysselect.features.exceptions import InputError

CLIP = 5.0
"""Features are cut off at so many standard deviations, so that a freak document still resembles its neighbours."""
MIN_SPREAD = 1e-12
"""A feature that varies less is constant but for rounding, which must not be scaled up."""
ROWS_PER_TASK = 128
"""Fewer rows are predicted sooner than they are handed to another thread."""


@dataclass(frozen=True)
class Hyperparameters:
    """The settings of a fit, for standardised features and labels. `gamma` is divided by the number of features."""

    cost: float
    gamma: float
    epsilon: float = 0.1


COSTS = (0.3, 3.0, 30.0)
GAMMAS = (0.01, 0.05, 0.3)
GRID = tuple(Hyperparameters(cost, gamma) for cost, gamma in product(COSTS, GAMMAS))


@bare_kernel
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
    """A fitted regression, as plain arrays that a model file can hold."""

    means: FloatArray
    spreads: FloatArray
    """With `means`, these standardise each feature."""
    root_gamma: float
    vectors: FloatArray
    """The support vectors [vector, feature], standardised and multiplied by `root_gamma`."""
    duals: FloatArray
    """The weight of each support vector, in the labels' unit."""
    intercept: float

    def predict(self, features: FloatArray) -> FloatArray:
        """Predict a label for each row of `features` [row, feature]."""
        if features.shape[1] != len(self.means):
            raise InputError("the model is damaged: one of its regressions was fitted to other features")
        rows = np.ascontiguousarray(_standardise(features, self.means, self.spreads) * self.root_gamma)
        values = np.full(len(rows), self.intercept)
        in_parallel(_predict, len(rows), rows, self.vectors, self.duals, values, grain=ROWS_PER_TASK)
        return values


def _standardise(features: FloatArray, means: FloatArray, spreads: FloatArray) -> FloatArray:
    return np.clip((features - means) / spreads, -CLIP, CLIP)


def fit_svr(features: FloatArray, labels: FloatArray, point: Hyperparameters, weights: FloatArray | None = None) -> Svr:
    """Fit `labels` [row] to `features` [row, feature] with the settings `point`. Rows may have `weights`."""
    from sklearn.svm import SVR

    means = features.mean(axis=0)
    deviations = features.std(axis=0)
    spreads = np.where(deviations > MIN_SPREAD, deviations, 1)
    label_mean = float(labels.mean())
    label_spread = float(labels.std()) or 1.0
    gamma = point.gamma / features.shape[1]
    fitted = SVR(C=point.cost, gamma=gamma, epsilon=point.epsilon)
    fitted.fit(_standardise(features, means, spreads), (labels - label_mean) / label_spread, weights)
    root_gamma = gamma**0.5
    return Svr(
        means=means,
        spreads=spreads,
        root_gamma=root_gamma,
        vectors=np.ascontiguousarray(fitted.support_vectors_ * root_gamma),
        duals=fitted.dual_coef_[0] * label_spread,
        intercept=label_mean + label_spread * float(fitted.intercept_[0]),
    )


def grid_search(
    features: FloatArray, labels: FloatArray, folds: IntArray, grid: Sequence[Hyperparameters] = GRID
) -> tuple[Hyperparameters, float]:
    """Give the point of `grid` with the lowest cross-validated mean absolute error, and that error.

    `labels` and `folds` have a value for each row of `features`. With a single fold, the first point is given.
    """

    def error(point: Hyperparameters) -> float:
        predictions = np.zeros(len(labels))
        for fold in np.unique(folds):
            held_out = folds == fold
            fitted = fit_svr(features[~held_out], labels[~held_out], point)
            predictions[held_out] = fitted.predict(features[held_out])
        return float(np.abs(predictions - labels).mean())

    if len(np.unique(folds)) < 2:
        return grid[0], np.inf
    errors = {point: error(point) for point in grid}
    best = min(grid, key=errors.__getitem__)
    return best, errors[best]
