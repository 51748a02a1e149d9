"""From a grammar's counts to the probability tables of the chart parser and the tagger."""

import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays import FloatArray, IntArray, offsets_of
from sysselect.features.parsing.chart import RULE, Rules
from sysselect.features.parsing.grammar import EDGE, Grammar, Kind

NEIGHBOUR_SMOOTHING = 2.0
"""How many observations the overall frequency of tags is worth beside a symbol's own neighbours."""


def estimate_rules(grammar: Grammar) -> Rules:
    """Relative frequencies of the rules, and of the tags next to each symbol."""
    symbols = len(grammar.symbols)
    left_children = sum(symbol.kind != Kind.REST for symbol in grammar.symbols)
    parent, left, right, count = np.array(grammar.binary, np.int64).reshape(-1, 4).T
    binary = _index(parent, count, left * symbols + right, left_children * symbols)
    parent, child, count = np.array(grammar.unary, np.int64).reshape(-1, 3).T
    unary = _index(parent, count, child, symbols)
    roots = np.zeros(symbols)
    roots[list(grammar.roots)] = list(grammar.roots.values())

    before, after = _table(grammar, grammar.before), _table(grammar, grammar.after)
    frequency = _tag_bigrams(grammar).sum(1, keepdims=True)
    prior = frequency / frequency.sum()

    def lift(counts: FloatArray) -> FloatArray:
        return (counts + NEIGHBOUR_SMOOTHING * prior) / (counts.sum(0) + NEIGHBOUR_SMOOTHING) / prior

    expected = lift(before) * before.sum(0) / frequency.sum()
    return Rules(*binary, *unary, roots / roots.sum(), expected.astype(np.float32), lift(after).astype(np.float32))


def estimate_transitions(grammar: Grammar) -> FloatArray:
    """P(next tag | tag) [tag + 1, tag + 1], where the last tag is the sentence's edge."""
    bigrams = _tag_bigrams(grammar)
    smoothed = bigrams + NEIGHBOUR_SMOOTHING * bigrams.sum(0) / bigrams.sum()
    return smoothed / smoothed.sum(1, keepdims=True)


def _index(parents: IntArray, counts: IntArray, keys: IntArray, key_count: int) -> tuple[NDArray, IntArray]:
    """Rules with their probabilities, sorted by key, and the offsets of each key's rules."""
    rules = np.empty(len(parents), RULE)
    rules["parent"], rules["probability"] = parents, counts / np.bincount(parents, counts)[parents]
    offsets = offsets_of(np.bincount(keys, minlength=key_count))
    return rules[np.argsort(keys, kind="stable")], offsets.astype(np.int32)


def _table(grammar: Grammar, neighbours: dict[str, dict[int, int]]) -> FloatArray:
    """Counts [tag + 1, symbol]."""
    tags = [*grammar.tags, EDGE]
    table = np.zeros((len(tags), len(grammar.symbols)))
    for tag, counts in neighbours.items():
        table[tags.index(tag), list(counts)] = list(counts.values())
    return table


def _tag_bigrams(grammar: Grammar) -> FloatArray:
    """Counts [tag + 1, next tag + 1]."""
    tags, after = grammar.tags, _table(grammar, grammar.after)
    before_edge = _table(grammar, grammar.before)[-1]
    bigrams = np.zeros((len(tags) + 1, len(tags) + 1))
    for index, symbol in enumerate(grammar.symbols):
        if symbol.kind == Kind.TAG:
            tag = tags.index(symbol.labels[0])
            bigrams[tag] += after[:, index]
            bigrams[-1, tag] += before_edge[index]
    return bigrams
