from itertools import product

import numpy as np
import pytest

from sysselect.mert.objectives import OBJECTIVES
from sysselect.mert.oracle import greedy, iterated
from sysselect.mert.problem import Problem


@pytest.mark.parametrize("seed", range(5))
def test_no_single_change_improves_the_iterated_oracle(seed):
    random = np.random.default_rng(seed)
    lengths = random.integers(6, 20, (15, 1))
    statistics = (
        np.hstack([lengths, np.full_like(lengths, 14), random.integers(1, 4, (15, 4)), lengths - np.arange(4)]) * 1.0
    )
    problem = Problem(statistics, statistics, np.arange(0, 16, 3), OBJECTIVES["bleu"])
    choices, score = iterated(problem), problem.objective.score
    assert score(statistics[choices]) >= score(
        statistics[greedy(statistics, problem.offsets, problem.objective, np.zeros(10))]
    )
    for segment, other in product(range(5), range(3)):
        changed = np.where(np.arange(5) == segment, 3 * segment + other, choices)
        assert score(statistics[changed]) <= score(statistics[choices]) + 1e-9
