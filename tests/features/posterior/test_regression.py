import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from sysselect.features.posterior.regression import COEFFICIENT_SHRINKAGE, logistic_regression


def sample(rows, seed):
    random = np.random.default_rng(seed)
    design = np.vstack([np.ones(rows), random.normal(size=(4, rows))]).astype(np.float32)
    return design, random.random(rows) < expit(random.normal(size=5) @ design)


@pytest.mark.parametrize("seed", range(5))
def test_a_prior_of_zero_gives_scikit_learns_coefficients(seed):
    design, labels = sample(2000, seed)
    theirs = LogisticRegression(C=1 / COEFFICIENT_SHRINKAGE, fit_intercept=False, tol=1e-8).fit(design.T, labels)
    np.testing.assert_allclose(logistic_regression(design, labels, np.zeros(5)), theirs.coef_[0], atol=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_few_rows_are_weighed_against_a_prior_that_is_far_off(seed):
    design, labels = sample(60, seed)
    prior = np.array([3.0, -3, 3, -3, 3])

    def loss(coefficients):
        margins = np.where(labels, 1, -1) * (coefficients @ design)
        return np.logaddexp(0, -margins).sum() + COEFFICIENT_SHRINKAGE / 2 * np.sum((coefficients - prior) ** 2)

    np.testing.assert_allclose(logistic_regression(design, labels, prior), minimize(loss, prior).x, atol=0.05)


def test_no_rows_leave_the_prior():
    assert logistic_regression(*sample(0, 0), np.arange(5.0)).tolist() == [0, 1, 2, 3, 4]
