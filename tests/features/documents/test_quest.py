import numpy as np

from sysselect.features.analysis import Texts
from sysselect.features.documents.quest import QuestResources


def test_quest_has_its_seventeen_features(half):
    dev = half("dev")
    resources = QuestResources.train(Texts(dev.source, "13a").tokens, Texts(dev.reference, "13a").tokens)
    source = resources.source_features(Texts(["the zebra, the"], "13a"))
    target = resources.target_features(Texts(["das Zebra, das"], "13a"), np.array([3.0]))
    assert len(source) + len(target) == 17
    assert [source[name][0] for name in ("tokens", "punctuation", "token-length", "unigrams-seen")] == [4, 1, 3, 0.75]
    assert target["occurrences"][0] == 4 / 3
