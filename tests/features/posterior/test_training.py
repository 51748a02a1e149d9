from dataclasses import replace

import numpy as np
import pytest
from sacrebleu.metrics import BLEU

from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.posterior.latest import posteriors
from sysselect.features.posterior.training import WORD_COSTS, fit_default_posterior, fit_posterior

SHARES_WRONG = {"a": 0.1, "b": 0.2, "c": 0.3}
ALL = np.ones(120, bool)
DOCUMENTS = np.arange(120) // 10


@pytest.fixture(scope="module")
def pool_from(planted, pool_of):
    def build(seed):
        systems, references = planted(SHARES_WRONG, seed=seed)
        return pool_of(systems, [references])

    return build


@pytest.mark.parametrize("kind", ["tuned", "default"])
def test_the_probabilities_hold_on_new_text(pool_from, default, kind):
    dev = pool_from(0)
    test = pool_from(1)
    if kind == "tuned":
        model = fit_posterior(dev, ALL, DOCUMENTS, default)
    else:
        model = fit_default_posterior([dev], [np.zeros(len(dev.votes))])
    for probabilities, found in zip(posteriors(test, model), test.analysis.in_references, strict=True):
        assert probabilities.mean() == pytest.approx(found.mean(), abs=0.04)
        assert np.mean((probabilities - found) ** 2) < 0.4 * found.var()


def test_a_match_is_worth_the_slope_of_log_bleu(pool_from, default):
    pool = pool_from(0)
    totals = pool.votes @ pool.analysis.reference_statistics
    # Log BLEU is the mean of four log precisions, and a worth is counted for each word of the corpus.
    slopes = totals[0] / (4 * totals[2:6])
    np.testing.assert_allclose(fit_posterior(pool, ALL, DOCUMENTS, default).worths, slopes, rtol=0.05)


@pytest.mark.parametrize("usual_extra", [0, 2])
def test_no_other_cost_of_a_word_gives_a_higher_expected_bleu(planted, pool_of, usual_extra):
    systems, references = planted(SHARES_WRONG)
    random = np.random.default_rng(0)
    for lines in systems.values():
        for number, line in enumerate(lines):
            words = line.split()
            size = len(words) + usual_extra + random.integers(-2, 3)
            lines[number] = " ".join((words + words[::-1])[:size])
    pool = pool_of(systems, [references])
    literalness = np.zeros(360)
    model = fit_default_posterior([pool], [literalness])
    probabilities = posteriors(pool, replace(model, trust=model.reputation.trust(pool, literalness)))
    matches = np.transpose([slots.totals(each) for slots, each in zip(pool.analysis.slots, probabilities, strict=True)])
    lengths = np.array([len(text.split()) for text in pool.corpus.plain])

    def expected_bleu(cost):
        gains = np.where(pool.eligible, matches @ model.worths - cost * lengths, -np.inf)
        chosen = gains.reshape(120, 3).argmax(axis=1) + np.arange(0, 360, 3)
        length = lengths[chosen].sum()
        totals = [length - 120 * order for order in range(4)]
        return BLEU.compute_bleu(matches[chosen].sum(axis=0), totals, length, len(" ".join(references).split())).score

    scores = [expected_bleu(cost) for cost in WORD_COSTS]
    assert expected_bleu(model.word_cost) == pytest.approx(max(scores), abs=0.02)
    assert max(scores) > min(scores) + 1


def test_a_habit_of_the_references_outweighs_the_majority_on_new_text(planted, pool_of, slots_of, default):
    def with_habit(seed):
        systems, references = planted({"a": 0.2, "b": 0.2, "c": 0.2}, seed=seed)
        for line in range(120):
            references[line] += " ours"
            for turn, name in enumerate(systems):
                systems[name][line] += " ours" if line % 3 == turn else " theirs"
        return pool_of(systems, [references])

    test = with_habit(1)
    words = np.array([ngram[0] for _, (ngram, _) in slots_of(test, 0)])
    untuned = posteriors(test, default)[0]
    tuned = posteriors(test, fit_posterior(with_habit(0), ALL, DOCUMENTS, default))[0]
    assert untuned[words == "ours"].mean() < untuned[words == "theirs"].mean()
    assert tuned[words == "theirs"].max() < 0.5 < tuned[words == "ours"].min()


def test_hidden_references_have_no_effect(planted, pool_of, default):
    systems, references = planted(SHARES_WRONG)
    labelled = DOCUMENTS % 3 > 0
    others = np.where(labelled, references, systems["c"]).tolist()
    pools = [pool_of(systems, [each]) for each in (references, others)]
    ours, theirs = (POSTERIOR.score(pools[0], fit_posterior(pool, labelled, DOCUMENTS, default)) for pool in pools)
    for name in ours:
        np.testing.assert_allclose(ours[name], theirs[name], atol=1e-5)


def test_a_dev_set_of_one_document_teaches_no_reliance_on_the_memory(pool_from, default):
    model = fit_posterior(pool_from(0), ALL, np.zeros(120, int), default)
    for coefficients in model.coefficients:
        np.testing.assert_allclose(coefficients[-7:], 0, atol=1e-6)


def test_one_line_leaves_the_coefficients_near_the_default(pool_from, default):
    model = fit_posterior(pool_from(0), np.arange(120) == 0, DOCUMENTS, default)
    for ours, theirs in zip(model.coefficients, default.coefficients, strict=True):
        np.testing.assert_allclose(ours[: len(theirs)], theirs, atol=1)
