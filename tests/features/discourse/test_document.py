import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.discourse.connectives import Phrases
from sysselect.features.discourse.document import Document
from sysselect.features.discourse.linear import Templates


@given(st.lists(st.lists(st.sampled_from("ab"), max_size=6), max_size=4))
def test_nearest_tokens_match_a_search_of_the_sentence(sentences):
    following, preceding, start = [], [], 0
    for text in map("".join, sentences):
        following += [start + (text + "a").find("a", at) for at in range(len(text))]
        preceding += [start + text.rfind("a", 0, at) for at in range(len(text))]
        start += len(text)
    document = Document.of(sentences)
    wanted = np.array([word == "a" for word in document.words], bool)
    assert document.following(wanted).tolist() == following
    assert document.preceding(wanted).tolist() == preceding


def test_tokens_share_a_feature_only_when_its_cells_agree():
    document = Document.of([["a", "b", "A", "b"], ["b", "a"], ["b"]])
    _, pairs = document.slots(Templates.parse("word@-1+word@0"), document.positions).T.tolist()
    assert [pairs.index(slot) for slot in pairs] == [0, 1, 2, 1, 4, 2, 4]


def test_the_lexicon_takes_the_longest_phrase_within_a_sentence():
    document = Document.of([["As", "soon", "as", "x", "as", "soon"], ["as"]])
    assert Phrases(["as", "as soon as"]).matches(document).tolist() == [[0, 3], [4, 5], [6, 7]]
