import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.svm import SVR

from sysselect.features.analysis import Texts
from sysselect.features.documents.cohesion import content_words, lsa_cohesion, repetition
from sysselect.features.documents.quest import QuestResources
from sysselect.features.models.svr import Hyperparameters, fit_svr


def test_stored_arrays_predict_what_scikit_learn_does():
    random = np.random.default_rng(0)
    features, new = random.normal(3, 2, (60, 4)), random.normal(3, 2, (10, 4))
    labels = 30 + 5 * np.sin(features[:, 0]) + features[:, 1]

    def standard(values, like):
        return (values - like.mean(axis=0)) / like.std(axis=0)

    theirs = SVR(C=3, gamma=0.5 / 4).fit(standard(features, features), standard(labels, labels))
    expected = theirs.predict(standard(new, features)) * labels.std() + labels.mean()
    np.testing.assert_allclose(fit_svr(features, labels, Hyperparameters(3, 0.5)).predict(new), expected)


def test_repetition_counts_content_words_that_recur():
    assert repetition(content_words(["The", "Bridge", "and", "the", "bridge", "near", "town", "."])) == 0.5


def test_lsa_of_two_sentences_is_spearmans_correlation_of_their_counts():
    adjacent, everywhere = lsa_cohesion([["wolf", "wolf", "bear", "deer"], ["bear", "deer", "deer", "lynx"]], None)
    assert adjacent == everywhere == pytest.approx(spearmanr([2, 1, 1, 0], [0, 1, 2, 1])[0])
    assert np.isnan(lsa_cohesion([["wolf", "bear"]], None)).all()


def test_quest_has_its_seventeen_features(half):
    dev = half("dev")
    resources = QuestResources.train(Texts(dev.source, "13a").tokens, Texts(dev.reference, "13a").tokens)
    source = resources.source_features(Texts(["the zebra, the"], "13a"))
    target = resources.target_features(Texts(["das Zebra, das"], "13a"), np.array([3.0]))
    assert len(source) + len(target) == 17
    assert [source[name][0] for name in ("tokens", "punctuation", "token-length", "unigrams-seen")] == [4, 1, 3, 0.75]
    assert target["occurrences"][0] == 4 / 3
