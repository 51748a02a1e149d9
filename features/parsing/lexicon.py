"""How likely each tag is to produce a word, including words that the treebank lacks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from sysselect.features.arrays import FloatArray, offsets_of
from sysselect.features.parsing.grammar import Grammar, Kind

RARE_COUNT = 10
"""Words up to this count show how unknown words behave."""
MAX_SUFFIX = 3
"""Few rare words share a longer ending."""
UNKNOWN_COUNT = 0.5
"""An unknown word is rarer than any known one, so that leaving a word untranslated never pays."""

# How many observations each broader estimate is worth beside the narrower counts that it smooths.
SHORTER_SUFFIX_WEIGHT = 5.0
CLASS_WEIGHT = 0.5
LOWER_CASE_WEIGHT = 1.0
PLAIN_TAG_WEIGHT = 5.0


@dataclass(frozen=True)
class Emissions:
    """P(word | tag) / P(word) for some words. Dividing by P(word) keeps long products within range."""

    by_tag: FloatArray  # [word, treebank tag]
    by_symbol: FloatArray  # [word, tag symbol]
    log_probability: FloatArray  # [word]: log P(word)


def word_classes(word: str) -> list[str]:
    """Give the classes that stand in for an unknown `word`, from broad to narrow: any word, its shape, its endings."""
    shape = _case(word)
    if any(map(str.isdigit, word)):
        shape += "0"
    if "-" in word:
        shape += "-"
    suffixes = [word[-length:].lower() for length in range(1, min(MAX_SUFFIX + 1, len(word)))]
    return ["", shape, *(f"{shape} {suffix}" for suffix in suffixes)]


def _case(word: str) -> str:
    """Give a word's case as one sign: all capitals, capitalised, lower case, or no letters."""
    if word.isupper():
        return "A"
    if word[0].isupper():
        return "C"
    return "a" if any(map(str.isalpha, word)) else "."


def _smoothed(counts: FloatArray, prior: FloatArray, weight: float) -> FloatArray:
    """Turn counts into probabilities, with a prior that is worth `weight` observations."""
    return (counts + weight * prior) / (counts.sum(-1, keepdims=True) + weight)


class TagLexicon:
    """Estimates P(tag | word), backing off to lower case and then to word classes, and turns it by Bayes' rule."""

    def __init__(self, grammar: Grammar) -> None:
        """Prepare the estimates from the counts of a `grammar`."""
        tags = grammar.tags
        tag_symbols = [symbol for symbol in grammar.symbols if symbol.kind == Kind.TAG]
        self.tag_of_symbol = np.array([tags.index(symbol.labels[0]) for symbol in tag_symbols])
        self._to_tags = np.eye(len(tags))[self.tag_of_symbol]
        self._rows = {word: row for row, word in enumerate(grammar.words)}
        entries = [*grammar.words.values(), {}]  # the last row is that of every unknown word
        counts = [float(count) for entry in entries for count in entry.values()]
        symbols = [symbol for entry in entries for symbol in entry]
        self._counts = csr_array((counts, symbols, offsets_of(map(len, entries))))
        self._tag_counts = self._counts @ self._to_tags
        self._total = self._counts.sum()
        self._symbol_prior = self._counts.sum(0) / self._total
        self._tag_prior = self._symbol_prior @ self._to_tags
        self._classes = self._estimate_classes()

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def _estimate_classes(self) -> dict[str, FloatArray]:
        """Estimate P(tag | class). Each rare word counts once, and each class is smoothed by the next broader one."""
        members: dict[str, list[int]] = {}
        broader: dict[str, str] = {}
        totals = self._tag_counts.sum(1)
        for word, row in self._rows.items():
            if word and totals[row] <= RARE_COUNT:
                classes = word_classes(word)
                broader.update(zip(classes[1:], classes, strict=False))
                for name in classes:
                    members.setdefault(name, []).append(row)
        estimates = {"": self._tag_prior}
        for name, rows in members.items():  # a class is always met before its narrower ones
            counts = (1 / totals[rows]) @ self._tag_counts[rows]
            estimates[name] = _smoothed(counts, estimates[broader.get(name, "")], SHORTER_SUFFIX_WEIGHT)
        return estimates

    def _by_class(self, word: str) -> FloatArray:
        """Give P(tag | class) for the narrowest class of a word that the treebank has."""
        return next(self._classes[name] for name in reversed(word_classes(word)) if name in self._classes)

    def emissions(self, words: Sequence[str]) -> Emissions:
        """Score some `words`, at least one, under every tag."""
        unknown = len(self._rows)
        exact = np.array([self._rows.get(word, unknown) for word in words])
        lower = np.array([self._rows.get(word.lower(), unknown) for word in words])
        tags = np.array([self._by_class(word) for word in words])
        lower_counts = self._tag_counts[np.where(lower == exact, unknown, lower)]
        # Capitals are evidence too, so the lower-cased word's counts are damped.
        tags = _smoothed(np.sqrt(lower_counts), tags, LOWER_CASE_WEIGHT)
        by_tag = _smoothed(self._tag_counts[exact], tags, CLASS_WEIGHT) / self._tag_prior
        counts = self._counts[exact].toarray()
        symbols = _smoothed(counts, by_tag[:, self.tag_of_symbol] * self._symbol_prior, PLAIN_TAG_WEIGHT)
        frequency = np.maximum(counts.sum(1), UNKNOWN_COUNT) / self._total
        return Emissions(by_tag, symbols / self._symbol_prior, np.log(frequency))
