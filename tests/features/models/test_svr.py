import numpy as np
import pytest
from sklearn.svm import SVR

from sysselect.features.models.svr import Hyperparameters, fit_svr, grid_search


def test_stored_arrays_predict_what_scikit_learn_does():
    random = np.random.default_rng(0)
    features, new = random.normal(3, 2, (60, 4)), random.normal(3, 2, (10, 4))
    labels = 30 + 5 * np.sin(features[:, 0]) + features[:, 1]

    def standard(values, like):
        return (values - like.mean(axis=0)) / like.std(axis=0)

    theirs = SVR(C=3, gamma=0.5 / 4).fit(standard(features, features), standard(labels, labels))
    expected = theirs.predict(standard(new, features)) * labels.std() + labels.mean()
    np.testing.assert_allclose(fit_svr(features, labels, Hyperparameters(3, 0.5)).predict(new), expected)


def test_the_grid_search_measures_the_error_of_the_fit_that_is_stored():
    features = np.random.default_rng(0).normal(3, 2, (60, 4))
    labels = 30 + 5 * np.sin(features[:, 0]) + features[:, 1]
    folds = np.arange(60) % 3
    point = Hyperparameters(3, 0.5)
    fits = [fit_svr(features[folds != fold], labels[folds != fold], point) for fold in range(3)]
    predictions = np.choose(folds, [fit.predict(features) for fit in fits])
    assert grid_search(features, labels, folds, [point])[1] == pytest.approx(np.abs(predictions - labels).mean())


def test_the_grid_search_prefers_the_point_that_can_fit_the_labels():
    features = np.linspace(-2, 2, 40)[:, None]
    stiff = Hyperparameters(0.001, 0.01)
    supple = Hyperparameters(30, 1)
    labels = np.sin(2 * features[:, 0])
    point, error = grid_search(features, labels, np.arange(40) % 4, [stiff, supple])
    assert point == supple
    assert error < 0.2
    assert grid_search(features, labels, np.zeros(40, int), [stiff, supple]) == (stiff, np.inf)
