import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import Ridge

from sysselect.mert.regression import SHRINKAGE, fit_leads

SEGMENTS = 150
CANDIDATES = 4
OFFSETS = np.arange(0, SEGMENTS * CANDIDATES + 1, CANDIDATES)


def sample(seed):
    random = np.random.default_rng(seed)
    features = random.normal(size=(SEGMENTS * CANDIDATES, 3)) * [1, 50, 0.01]
    return features, features @ [1, -0.01, 0] + random.normal(size=len(features))


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_is_ridge_regression_within_segments_weighed_by_a_first_fit(seed):
    features, leads = sample(seed)

    def centred(values, shares):
        by_segment = values.reshape(SEGMENTS, CANDIDATES, -1)
        return (by_segment - (by_segment * shares[..., None]).sum(axis=1, keepdims=True)).reshape(values.shape)

    even = np.full((SEGMENTS, CANDIDATES), 1 / CANDIDATES)
    spreads = centred(features, even).std(axis=0)

    def ridge(shares):
        learner = Ridge(SHRINKAGE * SEGMENTS, fit_intercept=False)
        return learner.fit(centred(features, shares) / spreads, centred(leads, shares), shares.ravel()).coef_ / spreads

    rough = centred(features, even) @ ridge(even)
    expected = ridge(softmax(rough.reshape(SEGMENTS, CANDIDATES) / rough.std(), axis=1))
    np.testing.assert_allclose(fit_leads(features, leads, OFFSETS), expected, rtol=1e-6)


def test_candidates_without_a_lead_count_for_nothing():
    features, leads = sample(0)
    known = np.random.default_rng(1).random(len(leads)) < 0.5
    leads[~known] = np.nan
    scrambled = np.where(known[:, None], features, features[::-1])
    np.testing.assert_allclose(fit_leads(scrambled, leads, OFFSETS), fit_leads(features, leads, OFFSETS))


def test_what_cannot_change_a_choice_gets_no_weight():
    features, leads = sample(0)
    features[:, 1] = np.repeat(features[::CANDIDATES, 1], CANDIDATES)
    assert fit_leads(features, leads, OFFSETS)[1] == 0
    assert not fit_leads(features, np.zeros(len(leads)), OFFSETS).any()
    assert not fit_leads(features, np.full(len(leads), np.nan), OFFSETS).any()
