from itertools import product

import numpy as np
import pytest

import sysselect
from sysselect.api.opening import open_input
from sysselect.formats import Judgements
from sysselect.pipeline.sampling import SampledInput
from sysselect.tuning.human import BAYES, tune_to_people


@pytest.mark.parametrize("kind", ["scores", "pairs"])
def test_tuning_learns_what_people_prefer(half, brevity, kind):
    dev, test = half("dev"), half("test")
    pairs = [
        (line, a, b)
        for (line, a), (other, b) in product(brevity, brevity)
        if line == other and brevity[line, a] > brevity[line, b]
    ]
    judgements = Judgements(brevity, []) if kind == "scores" else Judgements({}, pairs)
    result = sysselect.tune_human(dev.systems, judgements)
    assert result.evaluation.rows["(model)"].tau > 0.5
    assert sum(map(len, sysselect.combine(test.systems, model=result.model).texts)) < sum(
        map(len, sysselect.combine(test.systems).texts)
    )


def test_the_papers_selector_can_be_stored_and_used(half, brevity, tmp_path):
    dev = half("dev")
    sampled = SampledInput.of(*open_input(dev.systems, (), {}), whole=True)
    result = tune_to_people(sampled, Judgements(brevity, []), ["length"], [BAYES])
    result.model.save(tmp_path / "model")
    assert sysselect.combine(dev.systems, model=tmp_path / "model").texts == [each.text for each in result.selections]
    assert result.evaluation.rows["(model)"].tau > 0.5


def test_judgements_of_other_systems_are_refused(half):
    with pytest.raises(sysselect.InputError, match="it judges x, y"):
        sysselect.tune_human(half("dev").systems, Judgements({(1, "x"): 1, (1, "y"): 2}, []))


def test_the_posteriors_trust_the_system_that_people_prefer(half):
    dev = half("dev")
    for favourite in dev.systems:
        scores = {(line, name): float(name == favourite) for name in dev.systems for line in range(1, 25)}
        trust = sysselect.tune_human(dev.systems, Judgements(scores, [])).model.states["posterior"].trust
        assert trust[favourite] > 0.9


def test_the_scale_of_peoples_scores_does_not_matter(half, brevity):
    dev = half("dev")
    rescaled = {cell: 7 + score / 1000 for cell, score in brevity.items()}
    usual = sysselect.tune_human(dev.systems, Judgements(brevity, [])).model
    assert sysselect.tune_human(dev.systems, Judgements(rescaled, [])).model.weights == pytest.approx(
        usual.weights, rel=1e-4
    )


def test_random_scores_give_no_cross_validated_agreement(half, brevity):
    dev = half("dev")
    taus = []
    for seed in range(5):
        noise = dict(zip(brevity, np.random.default_rng(seed).normal(size=len(brevity)).tolist(), strict=True))
        taus.append(sysselect.tune_human(dev.systems, Judgements(noise, [])).evaluation.rows["(model)"].tau)
    assert abs(np.mean(taus)) < 0.15


@pytest.mark.parametrize("pairs", [[(3, "terse", "chatty")], [(1, "terse", "chatty"), (20, "steady", "literal")]])
def test_a_judgement_or_two_give_finite_weights(half, pairs):
    result = sysselect.tune_human(half("dev").systems, Judgements({}, pairs))
    assert np.isfinite(list(result.model.weights.values())).all()
    assert any(result.model.weights.values())


def test_a_few_picks_among_many_systems_leave_the_model_near_the_untuned_one(real):
    dev = real("wmt22-de-en", lines=100)
    untuned = sysselect.combine(dev.systems).texts
    picks = {(line, name): float(name == min(dev.systems)) for name in dev.systems for line in (1, 50)}
    tuned = sysselect.combine(dev.systems, model=sysselect.tune_human(dev.systems, Judgements(picks, [])).model).texts
    assert np.mean(np.array(tuned) == np.array(untuned)) > 0.6


def test_the_model_does_not_depend_on_the_chunks(half, brevity, monkeypatch):
    dev = half("dev")
    documents = [str(line // 3) for line in range(24)]
    monkeypatch.setattr("sysselect.pipeline.chunks.SAMPLE_WORK", 50)
    usual = sysselect.tune_human(dev.systems, Judgements(brevity, []), documents=documents)
    monkeypatch.setattr("sysselect.pipeline.chunks.CHUNK_WORK", 1)
    chunked = sysselect.tune_human(dev.systems, Judgements(brevity, []), documents=documents)
    assert chunked.model.weights == usual.model.weights
    assert [each.line for each in chunked.selections] == list(range(1, 25))
    assert chunked.evaluation.rows["(model)"].tau > 0.5
