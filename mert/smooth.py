"""A smooth stand-in for the corpus score: that of the statistics expected under a softmax (Smith and Eisner 2006)."""

from collections.abc import Sequence

import numpy as np

from sysselect.mert.kernels import FloatArray
from sysselect.mert.problem import Problem

# The search runs to the optimum, which is the same on every CPU; a point on the way there need not be.
MIN_RELATIVE_GAIN = 1e-10
# This only bounds the time of a search.
MAX_ITERATIONS = 200


def expected_utility(problem: Problem, weights: FloatArray) -> tuple[float, FloatArray]:
    """Give the smooth utility of the statistics that `problem` can expect under `weights`, and its gradient."""
    shares = problem.shares(problem.features @ weights)
    totals = shares @ problem.statistics
    gains = problem.statistics @ problem.objective.gradient(totals)
    advantages = problem.centred(gains[:, None], shares)[:, 0]
    return float(problem.objective.smooth.utilities(totals)), (shares * advantages) @ problem.features


def maximise_expected(problems: Sequence[Problem], start: FloatArray, stiffness: FloatArray | float) -> FloatArray:
    """Maximise the `problems`' mean expected utility, less `stiffness` times each weight's squared move from `start`.

    Moves are measured on features scaled to unit spread. A constant feature keeps its weight.
    """
    from scipy.optimize import minimize

    spreads = np.mean([problem.spreads for problem in problems], axis=0)
    # In these units the penalty is the squared length of the move, which conditions the search.
    units = np.where(spreads > 0, 1 / np.where(spreads > 0, spreads, 1), 0) / np.sqrt(stiffness)

    def loss(move: FloatArray) -> tuple[float, FloatArray]:
        values, gradients = zip(*(expected_utility(problem, start + move * units) for problem in problems), strict=True)
        return move @ move - np.mean(values), 2 * move - np.mean(gradients, axis=0) * units

    options = {"maxiter": MAX_ITERATIONS, "maxfun": 2 * MAX_ITERATIONS, "ftol": MIN_RELATIVE_GAIN}
    return start + units * minimize(loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options).x
