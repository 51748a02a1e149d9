"""QuEst's 17 baseline features (Specia et al. 2013), as Scarton and Specia (2015) list them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sysselect.features.analysis import Texts
from sysselect.features.arrays import FloatArray, IntArray, KeyArray, ratio, row_of
from sysselect.features.arrays.hashing import KeyTable
from sysselect.features.metrics.slots import ngram_keys
from sysselect.features.models.ibm1 import train_ibm1
from sysselect.features.models.kneser_ney import LOG_PROBABILITY, LanguageModel, estimate
from sysselect.features.models.lexicon import FORWARD
from sysselect.features.text.letters import MARKS
from sysselect.features.text.tokens import Tokens

LM_ORDER = 3
NGRAM_NAMES = ("unigrams", "bigrams", "trigrams")

# QuEst counts a source word's translations above each of these probabilities.
LIKELY_TRANSLATION = 0.2
POSSIBLE_TRANSLATION = 0.01


@dataclass(frozen=True)
class Lookup:
    """A few values for each of some words or n-grams, which are known by their hash keys."""

    keys: KeyArray
    values: FloatArray
    """The values [key + 1, column]. The last row, of zeros, is that of any other key."""

    @classmethod
    def of(cls, keys: KeyArray, *columns: NDArray) -> "Lookup":
        """Build a lookup from `columns` that have a value for each of the `keys`."""
        values = np.zeros((len(keys) + 1, len(columns)), np.float32)
        values[:-1] = np.column_stack(columns)
        return cls(keys, values)

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    def means(self, keys: KeyArray, texts: IntArray, count: int) -> list[FloatArray]:
        """For each column, average the values of `keys` over each of `count` texts. `texts` gives each key's text."""
        sizes = np.bincount(texts, minlength=count)
        found = self.values[self._table.find(keys)]
        return [ratio(np.bincount(texts, column, count), sizes) for column in found.T]


def _quartiles(tokens: Tokens, order: int) -> Lookup:
    """Note whether each n-gram is in the rarest quarter of the text, in the commonest quarter, and in it at all."""
    keys, _ = ngram_keys(tokens, order)
    table = KeyTable(keys)
    counts = np.bincount(table.ids, minlength=len(table))
    low, high = np.percentile(counts[table.ids], [25, 75]) if len(table) else (0, 0)
    return Lookup.of(table.keys, counts <= low, counts > high, np.ones(len(table)))


def _translation_counts(source: Tokens, target: Tokens) -> Lookup:
    """Count each source word's likely translations, and its possible ones divided by its frequency."""
    lexicon = train_ibm1(source, target)
    types = len(source.types)

    def translations_above(probability: float) -> IntArray:
        sources = lexicon.sources[lexicon.probabilities[:, FORWARD] > probability]
        return np.bincount(sources, minlength=types)[:types]  # NULL comes after the types, and is cut off.

    by_rarity = ratio(translations_above(POSSIBLE_TRANSLATION), np.bincount(source.ids, minlength=types))
    return Lookup.of(source.type_keys, translations_above(LIKELY_TRANSLATION), by_rarity)


@dataclass(frozen=True)
class QuestResources:
    """What the features need to know of a parallel corpus."""

    source_lm: LanguageModel
    target_lm: LanguageModel
    translations: Lookup
    quartiles: Sequence[Lookup]
    """The source's n-grams, with one lookup for each of NGRAM_NAMES."""

    @classmethod
    def train(cls, source: Tokens, target: Tokens) -> "QuestResources":
        """Learn the resources from the parallel texts `source` and `target`."""
        return cls(
            source_lm=estimate(source, LM_ORDER).model,
            target_lm=estimate(target, LM_ORDER).model,
            translations=_translation_counts(source, target),
            quartiles=[_quartiles(source, order) for order in range(len(NGRAM_NAMES))],
        )

    def source_features(self, texts: Texts) -> dict[str, FloatArray]:
        """Give each of the source `texts` its 13 features."""
        tokens = texts.tokens
        likely, possible = self.translations.means(tokens.keys, row_of(tokens.offsets), len(tokens))
        features = _either_side(texts, self.source_lm)
        features["token-length"] = ratio(texts.characters.lengths, tokens.lengths)
        features["translations"] = likely
        features["translations-by-rarity"] = possible
        for order, name in enumerate(NGRAM_NAMES):
            keys, text_of_key = ngram_keys(tokens, order)
            rare, common, seen = self.quartiles[order].means(keys, text_of_key, len(tokens))
            features[f"{name}-q1"] = rare
            features[f"{name}-q4"] = common
            if order == 0:
                features["unigrams-seen"] = seen
        return features

    def target_features(self, texts: Texts, types: FloatArray) -> dict[str, FloatArray]:
        """Give each of the translated `texts` its four features. `types` holds each one's number of distinct words."""
        return _either_side(texts, self.target_lm) | {"occurrences": ratio(texts.tokens.lengths, types)}


def _either_side(texts: Texts, model: LanguageModel) -> dict[str, FloatArray]:
    """Give the features that sources and translations both have."""
    return {
        "tokens": texts.tokens.lengths.astype(float),
        "logprob": model.score(texts.tokens, np.arange(len(texts.plain)))[:, LOG_PROBABILITY],
        "punctuation": texts.kinds[:, MARKS].sum(axis=1).astype(float),
    }
