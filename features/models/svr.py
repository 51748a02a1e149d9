"""Support vector regression with an RBF kernel. scikit-learn fits it; arrays store it and predict."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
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


def _feature_scale(features: FloatArray) -> tuple[FloatArray, FloatArray]:
    deviations = features.std(axis=0)
    return features.mean(axis=0), np.where(deviations > MIN_SPREAD, deviations, 1)


def _label_scale(labels: FloatArray) -> tuple[float, float]:
    return float(labels.mean()), float(labels.std()) or 1.0


def fit_svr(features: FloatArray, labels: FloatArray, point: Hyperparameters, weights: FloatArray | None = None) -> Svr:
    """Fit `labels` [row] to `features` [row, feature] with the settings `point`. Rows may have `weights`."""
    from sklearn.svm import SVR

    means, spreads = _feature_scale(features)
    label_mean, label_spread = _label_scale(labels)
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


def _held_out_errors(
    features: FloatArray, labels: FloatArray, held: BoolArray, grid: Sequence[Hyperparameters]
) -> FloatArray:
    """Sum the absolute errors on the `held` rows of a fit to the others, for each point of `grid`.

    The fits are those of `fit_svr`, but they share the distances of the rows, which halves their time.
    """
    from scipy.spatial.distance import cdist
    from sklearn.svm import SVR

    rows = _standardise(features, *_feature_scale(features[~held]))
    distances = cdist(rows, rows[~held], "sqeuclidean") / features.shape[1]
    kernels = {gamma: np.exp(-gamma * distances) for gamma in {point.gamma for point in grid}}
    label_mean, label_spread = _label_scale(labels[~held])
    targets = (labels - label_mean) / label_spread
    errors = []
    for point in grid:
        kernel = kernels[point.gamma]
        fitted = SVR(kernel="precomputed", C=point.cost, epsilon=point.epsilon).fit(kernel[~held], targets[~held])
        errors.append(np.abs(fitted.predict(kernel[held]) - targets[held]).sum())
    return label_spread * np.array(errors)


def grid_search(
    features: FloatArray, labels: FloatArray, folds: IntArray, grid: Sequence[Hyperparameters] = GRID
) -> tuple[Hyperparameters, float]:
    """Give the point of `grid` with the lowest cross-validated mean absolute error, and that error.

    `labels` and `folds` have a value for each row of `features`. With a single fold, the first point is given.
    """
    if len(np.unique(folds)) < 2:
        return grid[0], np.inf
    errors = np.sum([_held_out_errors(features, labels, folds == fold, grid) for fold in np.unique(folds)], axis=0)
    return grid[errors.argmin()], float(errors.min()) / len(labels)
