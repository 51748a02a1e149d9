from itertools import combinations

import numpy as np
import pytest

from sysselect.mert.kernels import bare_kernel
from sysselect.mert.line_search import Candidates, EnvelopeSpace, line_search
from sysselect.mert.objectives import OBJECTIVES
from sysselect.mert.problem import Problem
from sysselect.mert.search import climbs, mert

search = bare_kernel(line_search.py_func)


def random_problem(seed, metric, segments=12, features=3):
    random = np.random.default_rng(seed)
    offsets = np.concatenate([[0], np.cumsum(random.integers(1, 7, segments))])
    lengths = random.integers(8, 20, (offsets[-1], 1))
    matches = random.integers(0, 6, (offsets[-1], 4))
    statistics = {
        "bleu": np.hstack([lengths, np.full_like(lengths, 14), matches, lengths - np.arange(4)]),
        "chrf": np.hstack([np.hstack([lengths, np.full_like(lengths, 14), matches[:, [n % 4]]]) for n in range(6)]),
        "ter": np.hstack([matches[:, :1], lengths]),
    }[metric].astype(float)
    # Small integers give parallel lines, identical lines and corners that coincide.
    table = random.integers(-3, 4, (offsets[-1], features)) if seed % 2 else random.normal(size=(offsets[-1], features))
    return Problem(table.astype(float), statistics, offsets, OBJECTIVES[metric])


@pytest.mark.parametrize("metric", OBJECTIVES)
@pytest.mark.parametrize("seed", range(20))
def test_line_search_finds_the_brute_force_optimum(seed, metric):
    problem = random_problem(seed, metric)
    intercepts, slopes = (problem.features[:, column].copy() for column in (0, 1))
    crossings = np.unique(
        [
            round((intercepts[a] - intercepts[b]) / (slopes[b] - slopes[a]), 9)
            for a, b in combinations(range(len(slopes)), 2)
            if slopes[a] != slopes[b]
        ]
    )
    steps = [crossings[0] - 1, *(crossings[1:] + crossings[:-1]) / 2, crossings[-1] + 1]
    best = max(problem.utility(intercepts + step * slopes) for step in steps)
    candidates = Candidates(problem.statistics, problem.offsets, problem.objective.kind)
    step, value = search(intercepts, slopes, candidates, EnvelopeSpace.of(candidates), 0.0, 0.0, 0.0, -np.inf)
    assert value == pytest.approx(best)
    assert problem.utility(intercepts + step * slopes) == pytest.approx(best)


@pytest.mark.parametrize("metric", OBJECTIVES)
def test_the_weights_reach_the_value_that_is_reported(metric):
    problem = random_problem(0, metric, segments=60, features=5)
    optimum = mert(problem, np.eye(5)[0], restarts=3)
    assert problem.utility(problem.features @ optimum.weights) == pytest.approx(optimum.curve[-1])
    assert optimum.curve[-1] > problem.utility(problem.features[:, 0].copy())


def test_the_scale_of_a_feature_does_not_matter():
    problem = random_problem(2, "bleu", segments=60)
    scaled = Problem(problem.features * [1, 2**20, 2**-20], problem.statistics, problem.offsets, problem.objective)
    assert mert(scaled, np.eye(3)[0], 3).curve == pytest.approx(mert(problem, np.eye(3)[0], 3).curve)


def test_constant_features_get_finite_weights():
    problem = random_problem(2, "bleu")
    constant = Problem(np.ones_like(problem.features), problem.statistics, problem.offsets, problem.objective)
    assert mert(constant, np.eye(3)[0], 2).weights.tolist() == [1, 0, 0]


def test_a_strong_pull_keeps_the_weights_at_the_start():
    problem, start = random_problem(4, "bleu", segments=60), np.array([1.0, 0.5, -0.2])
    loose, tight = (climbs(problem, start, 0, 0, pull)[0].weights for pull in (0.01, 1e6))
    assert np.abs(tight - start).max() < 0.01 < np.abs(loose - start).max()


@pytest.mark.parametrize("seed", range(0, 20, 2))
def test_a_line_search_with_a_grain_finds_the_best_multiple_of_it(seed):
    problem = random_problem(seed, "bleu", segments=40)
    intercepts, slopes = (problem.features[:, column].copy() for column in (0, 1))
    candidates = Candidates(problem.statistics, problem.offsets, problem.objective.kind)
    step, value = search(intercepts, slopes, candidates, EnvelopeSpace.of(candidates), 0.0, 0.0, 0.125, -np.inf)
    assert step % 0.125 == 0
    assert problem.utility(intercepts + step * slopes) == pytest.approx(value)
    assert value >= max(problem.utility(intercepts + each * slopes) for each in np.arange(-20, 20, 0.125)) - 1e-9
