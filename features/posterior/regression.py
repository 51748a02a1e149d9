"""Logistic regression that shrinks towards given coefficients, which scikit-learn's cannot."""

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.posterior.model import sigmoid

# The precision of the prior. It holds the coefficients of rare signals, and those of a tiny dev set, near it.
COEFFICIENT_SHRINKAGE = 3.0
# This bounds the time of a fit.
NEWTON_STEPS = 12
# Every row is given at least this curvature, so that a confident mistake cannot cause a huge step.
MIN_CURVATURE = 1e-3
# The size of a step is measured on one row in this many.
STEP_SAMPLING = 16
# The fit ends after a step that promised less than this in log likelihood.
MIN_DECREMENT = 1


def logistic_regression(
    design: FloatArray, labels: BoolArray, prior: FloatArray, start: FloatArray | float = 0.0
) -> FloatArray:
    """Fit `design` [signal, row] to the rows' `labels` by Newton's method, with a Gaussian prior around `prior`.

    The weighed signals are added to each row's logit in `start`.
    """
    coefficients = prior.copy()
    for _ in range(NEWTON_STEPS):
        probabilities = sigmoid(start + coefficients.astype(np.float32) @ design)
        gradient = design @ (probabilities - labels) + COEFFICIENT_SHRINKAGE * (coefficients - prior)
        scaled = design * np.sqrt(probabilities * (1 - probabilities) + MIN_CURVATURE)
        step = np.linalg.solve(scaled @ scaled.T + COEFFICIENT_SHRINKAGE * np.eye(len(prior)), gradient)
        # Far from the optimum a full step overshoots, so it may move the logits by about one at most.
        move = np.sqrt(np.mean((step @ design[:, ::STEP_SAMPLING]) ** 2)) if len(labels) else 0
        coefficients -= step / max(1, move)
        if step @ gradient < MIN_DECREMENT:
            break
    return coefficients
