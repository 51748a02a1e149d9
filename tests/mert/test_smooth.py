import numpy as np

from sysselect.mert.smooth import expected_utility


def test_the_smooth_objective_has_the_gradient_that_it_claims(edit_problem):
    problem, weights = edit_problem(30, 1), np.linspace(-0.5, 0.5, 5)
    slopes = [
        (expected_utility(problem, weights + h)[0] - expected_utility(problem, weights - h)[0]) / 2e-5
        for h in 1e-5 * np.eye(5)
    ]
    np.testing.assert_allclose(expected_utility(problem, weights)[1], slopes, rtol=1e-3)
