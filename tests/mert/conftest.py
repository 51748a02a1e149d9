import numpy as np
import pytest

from sysselect.mert.objectives import OBJECTIVES
from sysselect.mert.problem import Problem


@pytest.fixture(scope="session")
def edit_problem():
    """Three candidates a segment; the first feature is the number of edits, blurred, and the others are noise."""

    def build(segments, noise, seed=0):
        random = np.random.default_rng(seed)
        edits = random.integers(0, 9, 3 * segments)
        features = np.column_stack([edits + random.normal(0, noise, len(edits)), random.normal(size=(len(edits), 4))])
        statistics = np.column_stack([edits, np.full(len(edits), 12)]).astype(float)
        return Problem(features, statistics, np.arange(0, len(edits) + 1, 3), OBJECTIVES["ter"])

    return build
