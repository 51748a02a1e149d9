import runpy
from pathlib import Path

import pytest
from nltk import Tree

from sysselect.features.parsing import treebank_words
from sysselect.features.parsing.pieces import MAX_PIECE_WORDS, cut_into_pieces
from sysselect.features.parsing.treebank import read_treebank


@pytest.fixture(scope="module")
def labelled_f1():
    return runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/parsing.py"))["labelled_f1"]


def test_f1_counts_phrases_but_neither_root_nor_punctuation(labelled_f1):
    gold = Tree.fromstring("(ROOT (S (NP (N a) (N b)) (VP (V c)) (. .)))")
    found = Tree.fromstring("(ROOT (S (NP (N a)) (NP (N b)) (VP (V c) (. .))))")
    assert labelled_f1([gold], [found]) == pytest.approx(100 * 2 * 2 / (3 + 4))
    assert labelled_f1([gold, gold], [gold, None]) == pytest.approx(100 * 2 * 3 / (6 + 3))


def test_the_shipped_grammar_reaches_an_f1_of_68(english, shared, labelled_f1):
    trees = [tree for path in (shared / "gum/test").glob("*.ptb") for tree in read_treebank(path)]
    gold = [tree for tree in trees if len(tree.leaves()) <= 40]
    parses = english.parse_words([tree.leaves() for tree in gold])
    assert labelled_f1(gold, [parse.tree for parse in parses]) >= 68


def test_unknown_words_are_tagged_by_their_shape_and_ending(english):
    [parse] = english.parse(["Zorvath blorkily snarfed 7,431 glimbers."])
    assert parse.tags == ["NNP", "RB", "VBD", "CD", "NNS", "."]


def test_scrambling_or_leaving_a_word_untranslated_lowers_the_likelihood(english):
    fluent, *others = english.parse(
        ["She has found a new house.", "Found she new a has house.", "She has found a new Wohnung."]
    )
    assert all(fluent.scores["log_likelihood"] > other.scores["log_likelihood"] for other in others)


def test_typography_does_not_change_the_parse(english):
    curly, straight = english.parse(["“It isn’t well-made…” (he said).", '"It isn\'t well-made..." (he said).'])
    assert curly == straight
    assert " ".join(curly.tokens) == '" It is n\'t well - made ... " ( he said ) .'


def test_the_tokeniser_keeps_numbers_abbreviations_and_hyphens():
    assert treebank_words("Dr. Li's two-day trip cost $1,200.50.") == (
        ["Dr.", "Li", "'s", "two-day", "trip", "cost", "$", "1,200.50", "."]
    )


def test_pieces_are_bounded_and_lose_no_word():
    for length in range(300):
        words = [str(index) for index in range(length)]
        pieces = cut_into_pieces(words)
        assert [word for piece in pieces for word in piece] == words
        assert all(0 < len(piece) <= MAX_PIECE_WORDS for piece in pieces)


def test_a_long_sentence_is_parsed_in_pieces_cut_at_punctuation(english):
    clause = "we saw the dog" + " and the old cat" * 9 + " ;"
    part, whole = english.parse([clause, f"{clause} {clause}"])
    assert list(whole.tree) == 2 * list(part.tree)
    assert whole.scores["log_likelihood"] == pytest.approx(2 * part.scores["log_likelihood"])
