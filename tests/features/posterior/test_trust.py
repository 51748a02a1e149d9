import numpy as np
import pytest
from scipy.optimize import lsq_linear

from sysselect.features.posterior.trust import TRUST_SHRINKAGE, learn_trust


@pytest.mark.parametrize("seed", range(3))
def test_trust_solves_least_squares_with_a_row_for_each_ngram(planted, pool_of, occurrences, seed):
    systems, references = planted({"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.5}, lines=40, vocabulary=15, seed=seed)
    systems["b"][1] = ""
    pool = pool_of(systems, [references])
    corpus = pool.corpus
    labelled = np.arange(40) % 4 > 0

    rows = {}
    for candidate in np.flatnonzero((pool.votes > 0) & labelled[corpus.segment]):
        for order in range(4):
            for occurrence in occurrences(corpus.plain[candidate], order):
                row = rows.setdefault((corpus.segment[candidate], order, occurrence), np.zeros(4))
                row[corpus.systems[candidate]] = 1
    design = np.array(list(rows.values()))
    found = np.array([occurrence in occurrences(references[line], order) for line, order, occurrence in rows])
    votes = np.array([pool.ensemble.votes[name] for name in corpus.names])
    prior = votes * np.linalg.lstsq((design @ votes)[:, None], found, rcond=None)[0]
    pull = np.sqrt(TRUST_SHRINKAGE)
    best = lsq_linear(np.vstack([design, pull * np.eye(4)]), np.concatenate([found, pull * prior]), (0, np.inf)).x

    trust = learn_trust(pool, labelled)
    np.testing.assert_allclose([trust[name] for name in corpus.names], best / best.sum(), atol=1e-3)


@pytest.mark.parametrize("perfect", "abc")
def test_a_system_that_is_the_reference_gets_the_trust(planted, pool_of, perfect):
    systems, references = planted({"a": 0.2, "b": 0.2, "c": 0.2} | {perfect: 0})
    assert learn_trust(pool_of(systems, [references]), np.ones(120, bool))[perfect] > 0.9


def test_one_line_leaves_the_trust_near_the_votes(planted, pool_of):
    systems, references = planted({"a": 0, "b": 0.2, "c": 0.2})
    pool = pool_of(systems, [references])
    trust = learn_trust(pool, np.arange(120) == 0)
    votes = pool.ensemble.votes
    assert trust == pytest.approx({name: votes[name] / sum(votes.values()) for name in votes}, abs=0.1)
