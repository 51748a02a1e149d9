from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from sysselect.mert.bootstrap import p_value, resample
from sysselect.mert.objectives import OBJECTIVES
from sysselect.mert.oracle import greedy, iterated
from sysselect.mert.pairwise import NaiveBayes, fit_ranker, kendall_tau, majority_vote
from sysselect.mert.problem import Problem
from sysselect.mert.regularised import choose_stiffness, regularised_mert
from sysselect.mert.smooth import expected_utility


def edit_problem(segments, noise, seed=0):
    """Three candidates a segment; the first feature is the number of edits, blurred, and the others are noise."""
    random = np.random.default_rng(seed)
    edits = random.integers(0, 9, 3 * segments)
    features = np.column_stack([edits + random.normal(0, noise, len(edits)), random.normal(size=(len(edits), 4))])
    statistics = np.column_stack([edits, np.full(len(edits), 12)]).astype(float)
    return Problem(features, statistics, np.arange(0, len(edits) + 1, 3), OBJECTIVES["ter"])


def test_the_smooth_objective_has_the_gradient_that_it_claims():
    problem, weights = edit_problem(30, 1), np.linspace(-0.5, 0.5, 5)
    slopes = [
        (expected_utility(problem, weights + h)[0] - expected_utility(problem, weights - h)[0]) / 2e-5
        for h in 1e-5 * np.eye(5)
    ]
    np.testing.assert_allclose(expected_utility(problem, weights)[1], slopes, rtol=1e-3)


def test_regularised_mert_finds_the_feature_that_generalises():
    dev, test, start = edit_problem(200, 1), edit_problem(500, 1, seed=1), np.array([0, 1.0, 0, 0, 0])
    stiffness, _ = choose_stiffness(dev, start, np.arange(200) % 4, np.arange(200))
    weights = regularised_mert(dev, start, stiffness, 0).weights
    assert test.utility(test.features @ weights) > test.utility(-test.features[:, 0]) - 1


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


def test_the_bootstrap_spread_is_the_standard_error():
    edits = np.random.default_rng(0).normal(5, 2, 400)
    statistics = np.column_stack([edits, np.full(400, 100)])
    draws = resample(np.array([statistics, statistics]), OBJECTIVES["ter"], 0)
    assert draws[0].std() == pytest.approx(edits.std() / 20, rel=0.1)
    assert p_value(0, draws[0] - draws[1]) == 1


def test_majority_vote_settles_contradictions_and_drops_ties():
    pairs = np.array([[0, 1], [1, 0], [1, 0], [2, 3], [3, 2], [4, 5]])
    assert sorted(majority_vote(pairs).tolist()) == [[1, 0], [4, 5]]


def test_tau_counts_our_ties_as_neither():
    assert kendall_tau(np.array([3, 2, 2, 5]), np.array([[0, 1], [1, 2], [0, 2], [0, 3]])) == 0.25


def test_the_ranker_is_logistic_regression():
    differences = np.random.default_rng(0).normal([0.5, -0.2, 0], 1, (300, 3))
    theirs = LogisticRegression(C=1e6, fit_intercept=False).fit(
        np.vstack([differences, -differences]), [1] * 300 + [0] * 300
    )
    np.testing.assert_allclose(fit_ranker(differences, 1e-6), theirs.coef_[0], atol=0.01)


def test_naive_bayes_breaks_a_tie_in_wins_by_confidence_and_not_by_position():
    bayes = NaiveBayes.fit(np.random.default_rng(0).normal(0.6, 1, (2000, 3)))
    # Each candidate beats one of the others on two features of three, so a cycle of wins is near.
    features = np.array([[0, 1, 2], [2, 0, 1], [1, 2.1, 0]])
    scores = bayes.scores(features, np.array([0, 3]), np.ones(3, bool))
    np.testing.assert_allclose(bayes.scores(features[::-1], np.array([0, 3]), np.ones(3, bool)), scores[::-1])
    assert len(set(scores)) == 3
    assert bayes.scores(np.array([[0, 0, 0], [1, 1, 1.0]]), np.array([0, 2]), np.ones(2, bool)).astype(
        int
    ).tolist() == [0, 1]
