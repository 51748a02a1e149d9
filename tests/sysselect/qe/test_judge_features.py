"""`qe` with a judge, on labels that only the judge can know."""

import zlib

import numpy as np
import pytest

import sysselect
from sysselect import InputError


def secret(text, source):
    return zlib.crc32(text.encode()) / 2**32


def inputs(part):
    return {"source": part.source, "documents": [str(line // 2) for line in range(len(part.source))], "language": "de"}


def means(part):
    """Each pair's mean secret score."""
    return {
        (str(first // 2), name): np.mean([secret(text, None) for text in lines[first : first + 2]])
        for name, lines in part.systems.items()
        for first in range(0, len(lines), 2)
    }


@pytest.fixture(scope="module")
def training(half):
    dev = half("dev")
    labels = {pair: 100 * mean for pair, mean in means(dev).items()}
    return sysselect.train_qe(dev.systems, labels=labels, features=["judge"], judge=secret, **inputs(dev))


def test_the_judge_is_a_feature_of_a_stored_model(training, half, tmp_path):
    test = half("test")
    training.model.save(tmp_path / "qe.model")
    predicted = sysselect.predict_qe(test.systems, model=tmp_path / "qe.model", judge=secret, **inputs(test)).scores
    errors = [abs(predicted[pair] - 100 * mean) for pair, mean in means(test).items()]
    assert np.median(errors) < training.accuracy.mean_baseline / 4


def test_a_wild_score_spoils_only_its_own_document(training, half):
    test = half("test")
    wild = next(iter(test.systems.values()))[0]
    predicted = sysselect.predict_qe(
        test.systems,
        model=training.model,
        judge=lambda text, _: 1e300 if text == wild else secret(text, _),
        **inputs(test),
    ).scores
    errors = [abs(predicted[pair] - 100 * mean) for pair, mean in means(test).items()]
    assert np.median(errors) < training.accuracy.mean_baseline / 4


@pytest.mark.parametrize(
    ("judge", "cause"), [(None, "trained with 1 judge"), (lambda text, source: -25 * secret(text, source), "lie far")]
)
def test_the_model_needs_its_judge_again(training, half, judge, cause):
    test = half("test")
    with pytest.raises(InputError, match=cause):
        sysselect.predict_qe(test.systems, model=training.model, judge=judge, **inputs(test))


def test_with_no_other_label_the_judge_is_the_label_and_is_not_needed_again(half):
    dev = half("dev")
    model = sysselect.train_qe(
        dev.systems, features=["consensus"], judge=lambda text, _: len(text), **inputs(dev)
    ).model
    assert model.mean == pytest.approx(np.mean([len(text) for lines in dev.systems.values() for text in lines]), 0.1)
    assert sysselect.predict_qe(dev.systems, model=model, **inputs(dev)).label == "judge's score"
    with pytest.raises(InputError, match="no effect"):
        sysselect.predict_qe(dev.systems, model=model, judge=secret, **inputs(dev))


def test_the_judge_is_correlated_with_the_labels(half):
    dev = half("dev")
    result = sysselect.correlate_qe(dev.systems, labels=means(dev), features=["lc"], judge=secret, **inputs(dev))
    [pearson] = [row[2] for row in result.correlations.rows if row[:2] == ["judge.mean", "all"]]
    assert pearson > 0.9


def test_training_chunk_by_chunk_keeps_each_candidates_score(half, monkeypatch):
    monkeypatch.setattr("sysselect.pipeline.chunks.SAMPLE_WORK", 30)
    monkeypatch.setattr("sysselect.pipeline.chunks.CHUNK_WORK", 20)
    dev = half("dev")
    correlation = sysselect.correlate_qe(
        dev.systems, labels=means(dev), features=["judge"], judge=secret, **inputs(dev)
    )
    table = correlation.features
    found = dict(zip(table.pairs, table.values[:, table.names.index("judge.mean")], strict=True))
    sound = {pair: mean for pair, mean in means(dev).items() if all(dev.systems[pair[1]])}
    assert {pair: found[pair] for pair in sound} == pytest.approx(sound)
