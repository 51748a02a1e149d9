import numpy as np
from scipy.stats import spearmanr

from sysselect.features.arrays.ranks import rank_correlations


def test_correlations_with_ties_equal_scipys():
    rows = np.random.default_rng(0).integers(0, 5, (4, 12)).astype(float)
    np.testing.assert_allclose(rank_correlations(rows), spearmanr(rows, axis=1).statistic, atol=1e-12)


def test_a_constant_row_correlates_with_nothing():
    assert rank_correlations(np.array([[1.0, 1.0, 1.0], [1.0, 2.0, 3.0]]))[0, 1] == 0
