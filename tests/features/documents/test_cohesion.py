import numpy as np
import pytest
from scipy.stats import spearmanr

from sysselect.features.documents.cohesion import content_words, lsa_cohesion, repetition


def test_repetition_counts_content_words_that_recur():
    assert repetition(content_words(["The", "Bridge", "and", "the", "bridge", "near", "town", "."])) == 0.5


def test_lsa_of_two_sentences_is_spearmans_correlation_of_their_counts():
    adjacent, everywhere = lsa_cohesion([["wolf", "wolf", "bear", "deer"], ["bear", "deer", "deer", "lynx"]], None)
    assert adjacent == everywhere == pytest.approx(spearmanr([2, 1, 1, 0], [0, 1, 2, 1])[0])
    assert np.isnan(lsa_cohesion([["wolf", "bear"]], None)).all()


@pytest.mark.parametrize("sentences", [[], [[]], [["a"], ["of"]], [["wolf"], ["wolf"]]])
def test_lsa_needs_two_sentences_and_two_content_words(sentences):
    assert np.isnan(lsa_cohesion(sentences, None)).all()
