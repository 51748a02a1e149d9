"""The PCFG back end: a treebank grammar, its lexicon and the chart parser."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
from nltk import Tree

from sysselect.features.arrays import offsets_of, row_sums
from sysselect.features.parsing.chart import NODES_PER_WORD, NONE, Beam, Charts, Sentences, fill_charts
from sysselect.features.parsing.estimates import estimate_rules, estimate_transitions
from sysselect.features.parsing.grammar import Grammar, Kind
from sysselect.features.parsing.interface import ROOT, Parse, TaggedWords
from sysselect.features.parsing.lexicon import Emissions, TagLexicon
from sysselect.features.parsing.pieces import parse_in_pieces
from sysselect.features.parsing.tagger import tag_posteriors
from sysselect.features.parsing.words import treebank_words

BEAMS = (Beam(12, 1e-3), Beam(20, 1e-4), Beam(40, 1e-6))
"""The wider beams are for the few sentences that the narrower ones leave without a tree."""
BATCH_SENTENCES = 2000
"""So many sentences keep all cores busy, and their tables of tags are still small."""
FAILURE_COST = 3.0
"""Without a tree, a sentence's log-likelihood is that of its words alone, less this much for each.
That is below what nine in ten sentences get when their words are shuffled."""

_HYPHEN_TAG = "HYPH"
_INNER_HYPHEN = re.compile(r"(?<=\w)(-)(?=\w)")


class PcfgParser:
    """Parses with a treebank grammar, on all cores. It never changes once it is built, so threads can share it."""

    score_names = ("log_likelihood", "best_tree", "trees")

    def __init__(self, grammar: Grammar, beams: tuple[Beam, ...] = BEAMS) -> None:
        """Estimate probabilities from the counts of a `grammar`. The `beams` are tried in turn on each sentence."""
        self._symbols = grammar.symbols
        self._tags = grammar.tags
        self._beams = beams
        self._lexicon = TagLexicon(grammar)
        self._rules = estimate_rules(grammar)
        self._transitions = estimate_transitions(grammar)
        self._splits_hyphens = _HYPHEN_TAG in self._tags

    def parse(self, sentences: Sequence[str]) -> Iterator[Parse]:
        """Analyse each of the raw `sentences`."""
        for batch in self._tokenized(sentences):
            yield from self.parse_words(batch)

    def tag(self, sentences: Sequence[str]) -> Iterator[TaggedWords]:
        """Tag the words of each of the raw `sentences` with the bigram tagger, which needs no chart."""
        for batch in self._tokenized(sentences):
            tags = iter(self._tag_words(batch))
            for words in batch:
                yield [(word, next(tags)) for word in words]

    def parse_words(self, sentences: Sequence[list[str]]) -> list[Parse]:
        """Parse one batch of `sentences` that are already tokenised, in plain spelling."""
        return parse_in_pieces(sentences, self._parse_pieces, self.score_names)

    def _tokenized(self, sentences: Sequence[str]) -> Iterator[list[list[str]]]:
        for start in range(0, len(sentences), BATCH_SENTENCES):
            yield [self._tokenize(sentence) for sentence in sentences[start : start + BATCH_SENTENCES]]

    def _tokenize(self, sentence: str) -> list[str]:
        """Split a sentence as the grammar's treebank does. One that splits compounds has a tag for the hyphen."""
        words = []
        for word in treebank_words(sentence):
            if self._splits_hyphens and "-" in word and word not in self._lexicon:
                words += _INNER_HYPHEN.split(word)
            else:
                words.append(word)
        return words

    def _encode(self, sentences: Sequence[list[str]]) -> tuple[Sentences, Emissions]:
        """Number the distinct words of a batch, and score each under each tag."""
        ids: dict[str, int] = {}
        words = np.array([ids.setdefault(word, len(ids)) for sentence in sentences for word in sentence])
        offsets = offsets_of(map(len, sentences))
        emissions = self._lexicon.emissions(list(ids))
        posteriors = tag_posteriors(words, offsets, emissions.by_tag, self._transitions)
        return Sentences(words, offsets, emissions.by_symbol, posteriors), emissions

    def _tag_words(self, sentences: Sequence[list[str]]) -> list[str]:
        """Give the tags of all words of a batch in one run."""
        if not any(sentences):
            return []
        encoded, _ = self._encode(sentences)
        return self._likeliest_tags(encoded)

    def _likeliest_tags(self, sentences: Sentences) -> list[str]:
        return [self._tags[tag] for tag in sentences.posteriors.argmax(1).tolist()]

    def _parse_pieces(self, pieces: list[list[str]]) -> Iterator[Parse]:
        sentences, emissions = self._encode(pieces)
        charts = fill_charts(sentences, self._rules, self._beams)
        unigram = row_sums(emissions.log_probability[sentences.words], sentences.offsets).tolist()
        likeliest_tags = self._likeliest_tags(sentences)
        for index, words in enumerate(pieces):
            start, end = sentences.offsets[index : index + 2]
            if _has_tree(charts, index):
                nodes = charts.nodes[NODES_PER_WORD * start : NODES_PER_WORD * end]
                tree, tags = self._build_tree(nodes[nodes != NONE].tolist(), words)
                scores = {
                    "log_likelihood": unigram[index] + math.log(charts.inside[index]),
                    "best_tree": unigram[index] + math.log(charts.best[index]),
                    "trees": float(charts.trees[index]),
                }
                yield Parse(words, tags, tree, scores)
            else:
                fallback = unigram[index] - FAILURE_COST * len(words)
                scores = {"log_likelihood": fallback, "best_tree": fallback, "trees": 0.0}
                yield Parse(words, likeliest_tags[start:end], None, scores)

    def _build_tree(self, nodes: list[int], words: list[str]) -> tuple[Tree, list[str]]:
        """Build the treebank tree, and list its tags, from a derivation whose symbols are listed parents first."""
        stack: list[list] = []
        tags: list[str] = []
        for node in reversed(nodes):
            symbol = self._symbols[node]
            if symbol.kind == Kind.TAG:
                tags.append(symbol.labels[0])
                children = [words[-len(tags)]]
            elif symbol.kind == Kind.CHAIN:
                children = stack.pop()
            else:
                children = stack.pop() + stack.pop()
            for label in reversed(symbol.labels):
                children = [Tree(label, children)]
            stack.append(children)
        return Tree(ROOT, stack.pop()), tags[::-1]


def _has_tree(charts: Charts, sentence: int) -> bool:
    """Tell whether a sentence has a tree, with probabilities that have stayed within the range of floats."""
    return charts.best[sentence] > 0 and math.isfinite(charts.inside[sentence])
