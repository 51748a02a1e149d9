"""From a grammar's counts to the probability tables of the chart parser and the tagger."""

import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.parsing.chart import RULE, Rules
from sysselect.features.parsing.grammar import EDGE, Grammar, Kind

NEIGHBOUR_SMOOTHING = 2.0
"""How many observations the overall frequency of tags is worth beside a symbol's own neighbours."""


def estimate_rules(grammar: Grammar) -> Rules:
    """Give the relative frequencies of the rules of a `grammar`, and of the tags next to each symbol."""
    symbols = len(grammar.symbols)
    left_children = sum(symbol.kind != Kind.REST for symbol in grammar.symbols)
    parent, left, right, count = np.array(grammar.binary, np.int64).reshape(-1, 4).T
    binary, binary_offsets = _index(parent, count, left * symbols + right, left_children * symbols)
    parent, child, count = np.array(grammar.unary, np.int64).reshape(-1, 3).T
    unary, unary_offsets = _index(parent, count, child, symbols)
    roots = np.zeros(symbols)
    roots[list(grammar.roots)] = list(grammar.roots.values())

    before = _table(grammar, grammar.before)
    after = _table(grammar, grammar.after)
    frequency = _tag_bigrams(grammar).sum(1, keepdims=True)
    prior = frequency / frequency.sum()

    def lift(counts: FloatArray) -> FloatArray:
        """Tell how much likelier each tag is beside each symbol than anywhere."""
        return (counts + NEIGHBOUR_SMOOTHING * prior) / (counts.sum(0) + NEIGHBOUR_SMOOTHING) / prior

    expected = lift(before) * before.sum(0) / frequency.sum()
    return Rules(
        binary=binary,
        binary_offsets=binary_offsets,
        unary=unary,
        unary_offsets=unary_offsets,
        roots=roots / roots.sum(),
        before=expected.astype(np.float32),
        after=lift(after).astype(np.float32),
    )


def estimate_transitions(grammar: Grammar) -> FloatArray:
    """Give P(next tag | tag) in a `grammar` as [tag + 1, tag + 1], where the last tag is the sentence's edge."""
    bigrams = _tag_bigrams(grammar)
    smoothed = bigrams + NEIGHBOUR_SMOOTHING * bigrams.sum(0) / bigrams.sum()
    return smoothed / smoothed.sum(1, keepdims=True)


def _index(parents: IntArray, counts: IntArray, keys: IntArray, key_count: int) -> tuple[NDArray, IntArray]:
    """Give rules with their probabilities, sorted by key, and the offsets of each key's rules."""
    rules = np.empty(len(parents), RULE)
    rules["parent"] = parents
    rules["probability"] = counts / np.bincount(parents, counts)[parents]
    # There is a key for each pair of symbols, so the offsets are built in place.
    offsets = np.zeros(key_count + 1, np.int32)
    np.add.at(offsets, keys + 1, 1)
    np.add.accumulate(offsets, out=offsets, dtype=np.int32)
    return rules[np.argsort(keys, kind="stable")], offsets


def _table(grammar: Grammar, neighbours: dict[str, dict[int, int]]) -> FloatArray:
    """Lay out the counts of each symbol's neighbours as [tag + 1, symbol]."""
    tags = [*grammar.tags, EDGE]
    table = np.zeros((len(tags), len(grammar.symbols)))
    for tag, counts in neighbours.items():
        table[tags.index(tag), list(counts)] = list(counts.values())
    return table


def _tag_bigrams(grammar: Grammar) -> FloatArray:
    """Count the pairs of neighbouring tags as [tag + 1, next tag + 1]."""
    tags = grammar.tags
    after = _table(grammar, grammar.after)
    before_edge = _table(grammar, grammar.before)[-1]
    bigrams = np.zeros((len(tags) + 1, len(tags) + 1))
    for index, symbol in enumerate(grammar.symbols):
        if symbol.kind == Kind.TAG:
            tag = tags.index(symbol.labels[0])
            bigrams[tag] += after[:, index]
            bigrams[-1, tag] += before_edge[index]
    return bigrams
