"""Inducing a grammar from a treebank, with parent annotation and horizontal markovisation.

Every refinement is a function of the plain tree, so distinct derivations are distinct trees.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from sysselect.features.exceptions import InputError
from sysselect.features.parsing.grammar import EDGE, Grammar, Kind, Symbol
from sysselect.features.parsing.interface import ROOT
from sysselect.features.parsing.treebank import is_tag, read_treebank

if TYPE_CHECKING:
    from nltk import Tree


def train_grammar(treebank_paths: Iterable[str | Path], *, parents: bool = True, siblings: int = 1) -> Grammar:
    """Count the rules and words of the bracketed treebank files at `treebank_paths`.

    With `parents`, each phrase and tag is refined by its parent's label, and a VP by the tag that opens it,
    which tells finite verbs from others. A phrase's children are generated from left to right, each given
    the labels of the `siblings` children before it.
    """
    if siblings < 0:
        raise InputError(f"the number of siblings to remember cannot be negative: {siblings}")
    counts = _Counts(parents, siblings)
    for path in treebank_paths:
        for tree in read_treebank(path):
            counts.add(tree)
    if not counts.roots:
        raise InputError("a grammar needs at least one treebank file")
    return counts.grammar()


class _Counts:
    """The counts of a grammar while its trees are being read."""

    def __init__(self, parents: bool, siblings: int) -> None:
        self.parents = parents
        self.siblings = siblings
        self.roots: Counter[Symbol] = Counter()
        self.rules: Counter[tuple[Symbol, ...]] = Counter()
        self.words: dict[str, Counter[Symbol]] = defaultdict(Counter)
        self.before: dict[str, Counter[Symbol]] = defaultdict(Counter)
        self.after: dict[str, Counter[Symbol]] = defaultdict(Counter)
        self._spans: list[tuple[Symbol, int, int]] = []

    def add(self, tree: Tree) -> None:
        """Count the rules, words and neighbours of one `tree`."""
        self._spans = []
        root, _ = self._add_node(tree[0] if len(tree) == 1 else tree, ROOT, 0)
        self.roots[root] += 1
        tags = [EDGE, *(tag for _, tag in tree.pos()), EDGE]
        for symbol, start, end in self._spans:
            self.before[tags[start]][symbol] += 1
            self.after[tags[end + 1]][symbol] += 1

    def _add_node(self, node: Tree, parent: str, start: int) -> tuple[Symbol, int]:
        """Count a subtree whose first word is at `start`; return its symbol and where it ends."""
        context = parent if self.parents else ""
        if is_tag(node):
            symbol = Symbol(Kind.TAG, (node.label(),), context)
            end = start + 1
            self.words[node[0]][symbol] += 1
        elif len(node) == 1:
            labels = []
            while len(node) == 1 and not is_tag(node):
                labels.append(node.label())
                node = node[0]
            symbol = Symbol(Kind.CHAIN, tuple(labels), context)
            child, end = self._add_node(node, labels[-1], start)
            self.rules[symbol, child] += 1
        else:
            if self.parents and node.label() == "VP" and is_tag(node[0]):
                context += f" {node[0].label()}"
            symbol = Symbol(Kind.PHRASE, () if node.label() == ROOT else (node.label(),), context)
            end = self._add_children(node, symbol, start)
        self._spans.append((symbol, start, end))
        return symbol, end

    def _add_children(self, node: Tree, phrase: Symbol, start: int) -> int:
        """Count a phrase as right-branching binary rules; return where it ends."""
        children = []
        bounds = [start]
        for child in node:
            symbol, end = self._add_node(child, node.label(), bounds[-1])
            children.append(symbol)
            bounds.append(end)
        top = phrase
        for done in range(1, len(node) - 1):
            history = [child.label() for child in node[max(done - self.siblings, 0) : done]]
            rest = Symbol(Kind.REST, (), " ".join([node.label(), *history]))
            self.rules[top, children[done - 1], rest] += 1
            self._spans.append((rest, bounds[done], end))
            top = rest
        self.rules[top, children[-2], children[-1]] += 1
        return end

    def grammar(self) -> Grammar:
        """Number the symbols, and sort everything, so that the order of the trees makes no difference."""
        symbols = sorted(set().union(*self.before.values()))
        ids = {symbol: index for index, symbol in enumerate(symbols)}

        def numbered(counts: Counter[Symbol]) -> dict[int, int]:
            return dict(sorted((ids[symbol], count) for symbol, count in counts.items()))

        def table(rows: dict[str, Counter[Symbol]]) -> dict[str, dict[int, int]]:
            return {key: numbered(rows[key]) for key in sorted(rows)}

        binary = []
        unary = []
        for (parent, *children), count in self.rules.items():
            if parent.kind == Kind.CHAIN:
                unary.append((ids[parent], ids[children[0]], count))
            else:
                binary.append((ids[parent], ids[children[0]], ids[children[1]], count))
        return Grammar(
            version=1,
            symbols=symbols,
            roots=numbered(self.roots),
            binary=sorted(binary),
            unary=sorted(unary),
            words=table(self.words),
            before=table(self.before),
            after=table(self.after),
        )
