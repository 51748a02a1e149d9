import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.exceptions import InputError, MissingExtraError
from sysselect.features.parsing import is_noun, load_parser, parse_statistics, tagged_words
from sysselect.features.parsing.statistics import MAX_TEXT_CHARACTERS

KEYS = ["vps", "nps", "depth", "failed", "log_likelihood", "best_tree", "trees"]
FIRST, SECOND = "The man has seen a house.", "We left."


class Recorder:
    def __init__(self, parser):
        self.parser, self.score_names, self.seen = parser, parser.score_names, []

    def parse(self, sentences):
        self.seen += sentences
        return self.parser.parse(sentences)


def test_phrases_and_depth_are_those_of_the_tree(english):
    # (S (NP The man) (VP has (VP seen (NP a house))) .)
    found = parse_statistics(english, [FIRST], "en")
    assert [found[key][0] for key in KEYS[:4]] == [2, 2, 4, 0]


def test_a_paragraph_combines_its_sentences_and_each_is_parsed_once(english):
    recorder = Recorder(english)
    found = parse_statistics(recorder, [FIRST, SECOND, f"{FIRST}  {SECOND}", FIRST], "en")
    assert recorder.seen == [FIRST, SECOND]
    for key in ["vps", "nps", "log_likelihood", "best_tree"]:
        assert found[key][2] == pytest.approx(found[key][0] + found[key][1])
    assert found["depth"][2] == found["depth"][0] > found["depth"][1]
    assert found["trees"][2] == min(found["trees"][0] * found["trees"][1], 1000)


def test_a_blank_text_is_a_failed_parse(english):
    found = parse_statistics(english, ["", " \t"], None)
    assert {key: values.tolist() for key, values in found.items()} == {key: [key == "failed"] * 2 for key in KEYS}
    assert tagged_words(english, ["", " \t"], None) == [[], []]


def test_runaway_texts_are_cut_and_score_badly(english):
    recorder = Recorder(english)
    found = parse_statistics(recorder, ["of the " * 2500, "x" * 100_000, "Go. " * 25_000, FIRST], "en")
    assert max(map(len, recorder.seen)) <= MAX_TEXT_CHARACTERS
    assert (found["failed"] > 0).tolist() == [True, True, True, False]
    assert all(np.isfinite(values).all() for values in found.values())
    assert found["log_likelihood"][0] < 100 * found["log_likelihood"][3]


@given(st.lists(st.text(max_size=40) | st.text("ab -.,'\"()\n", max_size=40), max_size=12))
def test_any_text_gets_finite_values_that_do_not_depend_on_the_others(english, texts):
    found = parse_statistics(english, texts, None)
    assert list(found) == KEYS
    assert all(values.shape == (len(texts),) and np.isfinite(values).all() for values in found.values())
    assert (found["best_tree"] <= found["log_likelihood"]).all()
    for key, alone in parse_statistics(english, texts[-1:], None).items():
        assert found[key][-1:] == pytest.approx(alone)


def test_nouns_are_found_without_parsing(english):
    [tagged] = tagged_words(english, [f"{FIRST} Maria reads books."], "en")
    assert [word for word, tag in tagged if is_noun(tag)] == ["man", "house", "Maria", "books"]


def test_noun_tags_of_several_tag_sets():
    assert all(map(is_noun, ["NN", "NNPS", "NOUN", "PROPN", "NE", "NC", "NPP", "NR", "subst"]))
    assert not any(map(is_noun, ["NUM", "NFP", "PRON", "PRP", "VBZ", "-LRB-", ""]))


def test_a_parser_is_loaded_once(english):
    assert load_parser("pcfg", None) is load_parser("pcfg", "en-GB") is english


@pytest.mark.parametrize(
    ("spec", "language", "message"),
    [
        ("pcfg", "de", "English, not de"),
        ("benepar:benepar_zh2", "zh", "spaces between words"),
        *[(spec, "en", "unknown parser") for spec in ["", "stanza:en", "spacy", "benepar:", "pcfg:"]],
    ],
)
def test_unsuitable_parsers_are_refused(spec, language, message):
    with pytest.raises(InputError, match=message):
        load_parser(spec, language)


@pytest.mark.parametrize(("backend", "extra"), [("benepar", "parse"), ("spacy", "spacy")])
def test_a_missing_extra_names_its_command(monkeypatch, backend, extra):
    monkeypatch.setitem(sys.modules, backend, None)
    with pytest.raises(MissingExtraError, match=rf"pip install '\.\[{extra}\]'"):
        load_parser(f"{backend}:any", None)


def test_importing_the_package_loads_no_back_end():
    script = "import sys, sysselect.features.parsing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"nltk", "scipy.stats", "spacy", "torch"} & set(loaded.split())
