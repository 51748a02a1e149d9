import numpy as np

from sysselect.mert.pairwise import NaiveBayes, kendall_tau, majority_vote


def test_majority_vote_settles_contradictions_and_drops_ties():
    pairs = np.array([[0, 1], [1, 0], [1, 0], [2, 3], [3, 2], [4, 5]])
    assert sorted(majority_vote(pairs).tolist()) == [[1, 0], [4, 5]]


def test_tau_counts_our_ties_as_neither():
    assert kendall_tau(np.array([3, 2, 2, 5]), np.array([[0, 1], [1, 2], [0, 2], [0, 3]])) == 0.25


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
