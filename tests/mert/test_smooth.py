import numpy as np
import pytest

from sysselect.mert.smooth import expected_utility, maximise_expected


def slopes_at(problem, weights):
    """Measure the gradient by moving each weight a little to either side."""
    return [
        (expected_utility(problem, weights + move)[0] - expected_utility(problem, weights - move)[0]) / 2e-5
        for move in 1e-5 * np.eye(len(weights))
    ]


def test_the_smooth_objective_has_the_gradient_that_it_claims(edit_problem):
    problem = edit_problem(30, 1)
    weights = np.linspace(-0.5, 0.5, 5)
    np.testing.assert_allclose(expected_utility(problem, weights)[1], slopes_at(problem, weights), rtol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_reaches_an_optimum_that_lies_at_the_brevity_kink(brevity_problem, seed):
    problem = brevity_problem(40, seed)
    start = 30 * np.eye(12)[0]
    weights = maximise_expected([problem], start, 0.3)
    length, wanted = problem.shares(problem.features @ weights) @ problem.statistics[:, :2]
    assert length == pytest.approx(wanted, rel=0.02)
    penalty_slopes = 2 * 0.3 * (weights - start) * problem.spreads**2
    np.testing.assert_allclose(slopes_at(problem, weights), penalty_slopes, atol=0.005)


def test_smooth_bleu_is_bleu_away_from_the_kink(brevity_problem):
    problem = brevity_problem(40, 0)
    for direction in (1, -1):
        totals = problem.statistics[problem.choose(direction * problem.features[:, 1])].sum(axis=0)
        assert problem.objective.smooth.utilities(totals) == pytest.approx(problem.objective.utilities(totals))
