from dataclasses import replace

import numpy as np
import pytest
from sacrebleu import sentence_bleu
from scipy.special import expit

from sysselect.features.exceptions import InputError
from sysselect.features.posterior.latest import posteriors
from sysselect.features.posterior.model import Evidence, trust_of

TRUST = {"a": 0.6, "b": 0.3, "c": 0.1}


@pytest.fixture(scope="module")
def pool(planted, pool_of):
    systems, _ = planted({"a": 0.2, "b": 0.3, "c": 0.3}, lines=15, vocabulary=12)
    return pool_of(systems)


@pytest.mark.parametrize("order", range(4))
def test_the_signals_are_what_counting_gives_in_the_order_that_models_store(pool, occurrences, slots_of, order):
    corpus = pool.corpus
    evidence = Evidence(pool, trust_of(pool, TRUST))
    parts = slots_of(pool, order - 1) if order else []
    below = np.random.default_rng(0).normal(size=len(parts)) if order else None
    remembered = np.random.default_rng(1).normal(size=(5, len(pool.analysis.slots[order])))
    signals = evidence.signals(order, below, remembered)

    for slot, (segment, (ngram, earlier)) in enumerate(slots_of(pool, order)):
        rivals = list(corpus.candidates_of(segment))
        holders = [each for each in rivals if (ngram, earlier) in occurrences(corpus.plain[each], order)]
        share = evidence.trust[holders].sum()
        votes = pool.votes[holders].sum()
        agreement = evidence.trust[rivals] @ evidence.trusted_bleu[rivals]
        centrality = pool.votes[holders] @ (pool.mean_chrf[holders] - pool.votes[rivals] @ pool.mean_chrf[rivals])
        common = [1, share, np.log(share + 0.02), share**2, agreement, agreement * share]
        common += [centrality / (votes + 1e-6), earlier > 0]
        memory = remembered[:, slot]
        tuned = [votes, np.log(votes + 0.02), *memory, memory[0] * share, memory[2] * share]
        np.testing.assert_allclose(signals[:8, slot], common, atol=1e-4)
        np.testing.assert_allclose(signals[-9:, slot], tuned, atol=1e-4)
        # A part that a segment has twice has two slots, and either may serve.
        if order and not {(segment, (ngram[:-1], 1)), (segment, (ngram[1:], 1))} & set(parts):
            logits = [below[parts.index((segment, (part, 0)))] for part in (ngram[:-1], ngram[1:])]
            np.testing.assert_allclose(signals[8:10, slot], sorted(logits), atol=1e-4)


def test_a_word_is_described_by_its_kind(pool_of, slots_of):
    pool = pool_of({"a": ['Oslo " haus'], "b": ["Oslo “ haus"], "c": ["Oslo , haus"]}, source=["to Oslo now"])
    signals = Evidence(pool, pool.votes).signals(0, None, None)
    described = {ngram[0]: signals[8:, slot] for slot, (_, (ngram, _)) in enumerate(slots_of(pool, 0))}
    share = pytest.approx(1 / 3, abs=0.05)
    assert described["Oslo"].tolist() == pytest.approx([1, 1, 0, 0, 0, 0, 1, np.log(4)])
    assert described["haus"].tolist() == pytest.approx([0, 0, 0, 0, 0, 0, 0, np.log(4)])
    assert described['"'].tolist() == [0, 0, 1, share, 1, 0, 0, 0]
    assert described["“"].tolist() == [0, 0, 1, share, 0, 1, 0, 0]


def test_trusted_bleu_is_the_mean_of_sacrebleus_by_trust(pool):
    corpus = pool.corpus
    evidence = Evidence(pool, trust_of(pool, TRUST))
    for candidate, text in enumerate(corpus.plain):
        rivals = corpus.candidates_of(corpus.segment[candidate])
        bleu = [sentence_bleu(text, [corpus.plain[each]], "add-k", 1).score / 100 for each in rivals]
        assert evidence.trusted_bleu[candidate] == pytest.approx(evidence.trust[rivals] @ bleu, abs=1e-4)


def test_each_orders_regression_builds_on_the_one_below(pool, default):
    evidence = Evidence(pool, pool.votes)
    logits = None
    for order, probabilities in enumerate(posteriors(pool, replace(default, trust={}))):
        logits = default.coefficients[order] @ evidence.signals(order, logits, None)
        np.testing.assert_allclose(probabilities, expit(logits), atol=1e-5)


def test_a_broken_candidate_loses_its_systems_trust_to_the_others(planted, pool_of):
    systems, _ = planted({"a": 0.2, "b": 0.3, "c": 0.3}, lines=15)
    systems["a"][0] = ""
    pool = pool_of(systems)
    by_system = np.zeros((15, 3))
    by_system[pool.corpus.segment, pool.corpus.systems] = trust_of(pool, TRUST)
    np.testing.assert_allclose(by_system[0], [0, 0.75, 0.25], atol=0.02)
    np.testing.assert_allclose(by_system[1], [0.6, 0.3, 0.1], atol=0.02)


def test_the_votes_serve_where_no_system_is_known(pool):
    np.testing.assert_allclose(trust_of(pool, {"absent": 1.0}), pool.votes)


def test_coefficients_of_the_wrong_length_are_refused(pool, default):
    damaged = replace(default, coefficients=[each[:-1] for each in default.coefficients])
    with pytest.raises(InputError, match="damaged"):
        posteriors(pool, damaged)


def test_a_pools_logits_are_used_again_only_for_the_model_that_gave_them(pool, default, monkeypatch):
    first = posteriors(pool, default)
    trusting = replace(default, trust=TRUST)
    second = posteriors(pool, trusting)
    assert not np.allclose(first[0], second[0])
    monkeypatch.delattr(Evidence, "signals")
    np.testing.assert_array_equal(posteriors(pool, trusting)[0], second[0])
