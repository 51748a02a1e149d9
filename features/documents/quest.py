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
from sysselect.features.models.kneser_ney import LanguageModel, estimate
from sysselect.features.text.letters import MARKS
from sysselect.features.text.tokens import Tokens

LM_ORDER = 3
NGRAM_NAMES = ("unigrams", "bigrams", "trigrams")


@dataclass(frozen=True)
class Lookup:
    keys: KeyArray
    values: FloatArray
    """[key + 1, column]; the last row, of zeros, is that of any other key."""

    @classmethod
    def of(cls, keys: KeyArray, *columns: NDArray) -> "Lookup":
        return cls(keys, np.pad(np.column_stack(columns).astype(np.float32), [(0, 1), (0, 0)]))

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    def means(self, keys: KeyArray, texts: IntArray, count: int) -> list[FloatArray]:
        """[column][text]: the mean value of each text's keys."""
        sizes = np.bincount(texts, minlength=count)
        return [ratio(np.bincount(texts, column, count), sizes) for column in self.values[self._table.find(keys)].T]


def _quartiles(tokens: Tokens, order: int) -> Lookup:
    """Whether an n-gram is among the rarest, and the commonest, that make up a quarter of the text; and 1."""
    table = KeyTable(ngram_keys(tokens, order)[0])
    counts = np.bincount(table.ids, minlength=len(table))
    low, high = np.percentile(counts[table.ids], [25, 75]) if len(table) else (0, 0)
    return Lookup.of(table.keys, counts <= low, counts > high, np.ones(len(table)))


@dataclass(frozen=True)
class QuestResources:
    source_lm: LanguageModel
    target_lm: LanguageModel
    translations: Lookup
    quartiles: Sequence[Lookup]

    @classmethod
    def train(cls, source: Tokens, target: Tokens) -> "QuestResources":
        """From a parallel corpus."""
        lexicon, types = train_ibm1(source, target), len(source.types)
        likely, possible = (
            np.bincount(lexicon.sources, lexicon.probabilities[:, 0] > t, types + 1)[:types] for t in (0.2, 0.01)
        )
        translations = Lookup.of(source.type_keys, likely, ratio(possible, np.bincount(source.ids, minlength=types)))
        source_lm, target_lm = (estimate(side, LM_ORDER).model for side in (source, target))
        return cls(source_lm, target_lm, translations, [_quartiles(source, order) for order in range(len(NGRAM_NAMES))])

    def source_features(self, texts: Texts) -> dict[str, FloatArray]:
        tokens, count = texts.tokens, len(texts.plain)
        likely, possible = self.translations.means(tokens.keys, row_of(tokens.offsets), count)
        features = _either_side(texts, self.source_lm) | {
            "token-length": ratio(texts.characters.lengths, tokens.lengths),
            "translations": likely,
            "translations-by-rarity": possible,
        }
        for order, name in enumerate(NGRAM_NAMES):
            rare, common, seen = self.quartiles[order].means(*ngram_keys(tokens, order), count)
            features |= {f"{name}-q1": rare, f"{name}-q4": common} | ({} if order else {"unigrams-seen": seen})
        return features

    def target_features(self, texts: Texts, types: FloatArray) -> dict[str, FloatArray]:
        """`types` [text] is the number of distinct words."""
        return _either_side(texts, self.target_lm) | {"occurrences": ratio(texts.tokens.lengths, types)}


def _either_side(texts: Texts, model: LanguageModel) -> dict[str, FloatArray]:
    return {
        "tokens": texts.tokens.lengths * 1.0,
        "logprob": model.score(texts.tokens, np.arange(len(texts.plain)))[:, 0],
        "punctuation": texts.kinds[:, MARKS].sum(axis=1) * 1.0,
    }
