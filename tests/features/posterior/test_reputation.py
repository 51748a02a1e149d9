import numpy as np
import pytest
from sacrebleu import corpus_bleu
from sklearn.linear_model import Ridge

from sysselect.features.posterior import reputation
from sysselect.features.posterior.reputation import Reputation, fit_reputation, system_votes

EQUALS = dict.fromkeys("abcd", 0.1)


def invent(line, number):
    """Add a word that no other line has."""
    return f"{line} zu{'x' * (number // 12)}o{'y' * (number % 12)}"


FAULTS = {
    "disagrees": lambda line, number: " ".join(line.split()[3:] + line.split()[2::-1]),
    "invents words": invent,
    "is often empty": lambda line, number: line if number % 5 else "",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_bad_system_loses_reputation(planted, pool_of, default, fault):
    systems, _ = planted(EQUALS)
    before = default.reputation.trust(pool_of(systems), None)
    systems["b"] = [FAULTS[fault](line, number) for number, line in enumerate(systems["b"])]
    after = default.reputation.trust(pool_of(systems), None)
    assert sum(after.values()) == pytest.approx(1)
    assert min(after, key=lambda name: after[name] / before[name]) == "b"
    assert after["b"] < 0.95 * before["b"]


def test_the_more_literal_of_equal_systems_loses_reputation(planted, pool_of, default):
    pool = pool_of(planted(EQUALS)[0])
    trust = default.reputation.trust(pool, np.where(pool.corpus.systems == 2, 1.0, 0.0))
    assert trust["c"] < 0.9 * default.reputation.trust(pool, None)["c"]


def test_the_signals_are_what_counting_gives(planted, pool_of):
    systems, _ = planted(EQUALS, lines=30)
    systems["a"] = [invent(line, number) for number, line in enumerate(systems["a"])]
    systems["b"][4] = ""
    pool = pool_of(systems)
    corpus = pool.corpus
    sound = pool.faults == 0
    used = " ".join(np.array(corpus.plain)[sound & pool.voters]).split()
    invented = [np.mean([used.count(word) <= 1 for word in text.split()] or [0]) for text in corpus.plain]
    literalness = np.random.default_rng(0).random(len(sound))

    values = np.column_stack([pool.mean_chrf, invented, literalness]).reshape(30, 4, 3)
    leads = (values - (values * pool.votes.reshape(30, 4, 1)).sum(axis=1, keepdims=True)).reshape(120, 3)
    expected = []
    for system in range(4):
        own = sound & (corpus.systems == system)
        broken = np.log(1 - own.sum() / 30 + 0.005)
        expected.append([broken, *np.average(leads[own], axis=0, weights=pool.usual_words[own])])
    expected -= np.average(expected, axis=0, weights=system_votes(pool))
    np.testing.assert_allclose(reputation._signals(pool, literalness), expected, atol=1e-6)


def test_few_lines_tilt_the_votes_less(planted, pool_of):
    only_literalness = Reputation(np.ones(4), np.array([[0, 0, 0, 0], [0, 0, 0, -1.0]]))

    def tilt(lines):
        pool = pool_of(planted(EQUALS, lines)[0])
        trust = only_literalness.trust(pool, np.where(pool.corpus.systems == 0, 0.1, 0.0))
        votes = system_votes(pool)
        return np.log(trust["a"] / trust["b"] * votes[1] / votes[0])

    assert tilt(40) == pytest.approx(-4 * 0.1 * 0.5, abs=0.002)
    assert tilt(120) == pytest.approx(-4 * 0.1 * 0.75, abs=0.002)


def test_the_fit_is_ridge_regression_on_leads_in_bleu(planted, pool_of):
    pools = []
    leads = []
    for seed in range(3):
        systems, references = planted({"a": 0.05, "b": 0.1, "c": 0.2, "d": 0.4}, lines=60, seed=seed)
        systems["c"][0] = ""
        pools.append(pool_of(systems, [references]))
        bleu = np.array([corpus_bleu(lines, [references]).score for lines in systems.values()])
        leads.extend(np.clip(bleu / (system_votes(pools[-1]) @ bleu) - 1, -0.3, 0.3))
    literalness = np.random.default_rng(0).random((3, 240))
    fitted = fit_reputation(pools, literalness)

    signals = np.vstack([reputation._signals(*each) for each in zip(pools, literalness, strict=True)])
    design = 2 * np.tanh(signals / fitted.scales / 2)
    weights = np.concatenate([system_votes(pool) for pool in pools])
    for coefficients, used in zip(fitted.coefficients, (3, 4), strict=True):
        theirs = Ridge(fit_intercept=False).fit(design[:, :used], leads, weights).coef_
        np.testing.assert_allclose(coefficients, np.pad(theirs, (0, 4 - used)), atol=1e-3)
