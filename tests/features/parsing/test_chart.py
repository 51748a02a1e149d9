import math
from collections import Counter
from functools import cache

import nltk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.parsing.chart import Beam, Sentences, fill_charts
from sysselect.features.parsing.estimates import estimate_rules, estimate_transitions
from sysselect.features.parsing.lexicon import TagLexicon
from sysselect.features.parsing.pcfg import FAILURE_COST, PcfgParser
from sysselect.features.parsing.tagger import tag_posteriors

UNPRUNED = (Beam(10_000, 0.0),)
BINARY = [
    "(S (NP (D d) (N n)) (VP (V v) (NP (D d) (N n))))",
    "(S (NP (D d) (N n)) (VP (VP (V v) (NP (D d) (N n))) (PP (P p) (NP (D d) (N n)))))",
    "(S (NP (D d) (N n)) (VP (V v) (NP (NP (D d) (N n)) (PP (P p) (NP (D d) (N n))))))",
]
MIXED = """
(S (NP (N fish)) (VP (V swim)))
(S (NP (A old) (A old) (N fish) (N people)) (VP (V fish) (NP (N people)) (NP (N fish))))
(S (VP (V fish) (NP (NP (N fish)) (S (VP (V swim))))))
(NP (NP (N people) (N fish)))
(ROOT (NP (N people)) (A old))
"""


@pytest.mark.parametrize("attachments", range(5))
def test_inside_best_and_count_agree_with_nltk(grammar_of, attachments):
    words = list("dnvdn" + "pdn" * attachments)
    productions = [rule for tree in BINARY for rule in nltk.Tree.fromstring(tree).productions()]
    expected = list(nltk.InsideChartParser(nltk.induce_pcfg(nltk.Nonterminal("S"), productions)).parse(words))

    grammar = grammar_of("\n".join(BINARY), parents=False)
    tags = np.array([grammar.tags.index(word.upper()) for word in words])
    certain = np.eye(len(grammar.tags))
    sentences = Sentences(tags, np.array([0, len(words)]), certain, certain[tags])
    charts = fill_charts(sentences, estimate_rules(grammar), UNPRUNED)

    assert charts.trees[0] == len(expected)
    assert charts.inside[0] == pytest.approx(sum(tree.prob() for tree in expected), rel=1e-9)
    assert charts.best[0] == pytest.approx(max(tree.prob() for tree in expected), rel=1e-9)


def every_tree(grammar, words):
    """(bracketed tree, probability) of each derivation, enumerated from the top down."""
    emissions = TagLexicon(grammar).emissions(words)
    lexical = emissions.by_symbol * np.exp(emissions.log_probability)[:, None]
    totals = Counter()
    for parent, *_, count in [*grammar.binary, *grammar.unary]:
        totals[parent] += count

    @cache
    def derive(symbol, start, end):
        found = [(words[start], lexical[start, symbol])] if symbol not in totals and end == start + 1 else []
        for parent, child, count in grammar.unary:
            if parent == symbol:
                found += [(text, p * count / totals[parent]) for text, p in derive(child, start, end)]
        for parent, left, right, count in grammar.binary:
            for split in range(start + 1, end) if parent == symbol else ():
                found += [
                    (f"{first} {second}", p * q * count / totals[parent])
                    for first, p in derive(left, start, split)
                    for second, q in derive(right, split, end)
                ]
        labels = grammar.symbols[symbol].labels
        return [("".join(f"({label} " for label in labels) + text + ")" * len(labels), p) for text, p in found]

    return [
        (f"(ROOT {text})", p * count / sum(grammar.roots.values()))
        for root, count in grammar.roots.items()
        for text, p in derive(root, 0, len(words))
    ]


@pytest.mark.parametrize("settings", [{}, {"parents": False, "siblings": 0}])
@given(words=st.lists(st.sampled_from(["fish", "people", "swim", "old", "unseen"]), min_size=1, max_size=6))
def test_scores_and_best_tree_agree_with_enumeration(grammar_of, settings, words):
    grammar = grammar_of(MIXED, **settings)
    derivations = every_tree(grammar, words)
    trees = dict(derivations)
    [parse] = PcfgParser(grammar, UNPRUNED).parse_words([words])

    assert parse.scores["trees"] == min(len(trees), 1000)
    assert len(trees) == len(derivations), "each tree has one derivation"
    if not trees:
        assert parse.tree is None
        return
    assert parse.scores["log_likelihood"] == pytest.approx(math.log(sum(trees.values())))
    assert parse.scores["best_tree"] == pytest.approx(math.log(max(trees.values())))
    assert math.log(trees[parse.tree.pformat(margin=10_000)]) == pytest.approx(parse.scores["best_tree"])
    assert parse.tree.pos() == list(zip(words, parse.tags, strict=True))


def test_tree_counts_are_catalan_numbers_up_to_a_thousand(grammar_of):
    grammar = grammar_of("(X (X (X (T a) (T a)) (T a)) (X (T a) (X (T a) (T a))))", parents=False)
    parses = PcfgParser(grammar, UNPRUNED).parse_words([["a"] * length for length in [2, 3, 4, 8, 9, 60]])
    assert [parse.scores["trees"] for parse in parses] == [1, 2, 5, 429, 1000, 1000]


def test_pruning_only_loses_trees_and_probability(grammar_of):
    grammar, words = grammar_of(MIXED, parents=False), ["fish", "people", "fish", "fish", "swim"]
    [whole] = PcfgParser(grammar, UNPRUNED).parse_words([words])
    [pruned] = PcfgParser(grammar, (Beam(3, 0.01),)).parse_words([words])
    assert 0 < pruned.scores["trees"] < whole.scores["trees"]
    assert pruned.scores["best_tree"] <= pruned.scores["log_likelihood"] < whole.scores["log_likelihood"]


def test_a_sentence_outside_the_grammar_has_tags_and_finite_scores_but_no_tree(grammar_of):
    [parse] = PcfgParser(grammar_of("(S (A a) (B b))")).parse_words([["a", "b", "b"]])
    assert (parse.tree, parse.tags, parse.scores["trees"]) == (None, ["A", "B", "B"], 0)
    assert parse.scores["log_likelihood"] == pytest.approx(3 * (math.log(1 / 2) - FAILURE_COST))


def test_tag_posteriors_agree_with_the_sum_over_all_paths(grammar_of):
    transitions = estimate_transitions(grammar_of(MIXED))
    emissions = np.random.default_rng(0).random((3, 3))
    inner, start, stop = transitions[:3, :3], transitions[3, :3], transitions[:3, 3]
    paths = np.einsum("a,ab,bc,c,a,b,c->abc", start, inner, inner, stop, *emissions)
    expected = np.array([paths.sum((1, 2)), paths.sum((0, 2)), paths.sum((0, 1))]) / paths.sum()
    assert tag_posteriors(np.arange(3), np.array([0, 3]), emissions, transitions) == pytest.approx(expected)
