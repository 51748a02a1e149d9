"""The (document, system) pairs of a corpus, and how each agrees with the other systems' translations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray, group_sums, ratio, row_of
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.pool import Pool


@dataclass(frozen=True)
class Translations:
    """Each block of a corpus as one system translated it. A block is a document or a bounded part of one."""

    pool: Pool

    @cached_property
    def _numbered(self) -> tuple[IntArray, IntArray]:
        """The cells of the matrix [block, system] that have a translation, and each candidate's place among them."""
        corpus = self.pool.analysis.corpus
        cells = row_of(corpus.blocks)[corpus.segment] * len(corpus.names) + corpus.systems
        return np.unique(cells, return_inverse=True)

    def __len__(self) -> int:
        return len(self._numbered[0])

    @property
    def of_candidate(self) -> IntArray:
        """The translation that each candidate is a part of."""
        return self._numbered[1]

    @property
    def blocks(self) -> IntArray:
        """The block of each translation."""
        return self._numbered[0] // len(self.pool.analysis.corpus.names)

    @property
    def systems(self) -> IntArray:
        """The system of each translation."""
        return self._numbered[0] % len(self.pool.analysis.corpus.names)

    def sums(self, values: FloatArray | IntArray) -> FloatArray:
        """Sum `values` [candidate, column] over each translation."""
        return group_sums(values, self.of_candidate, len(self))

    def means(self, values: FloatArray, weights: FloatArray) -> FloatArray:
        """Average `values` [candidate, column] over each translation, by the candidates' `weights`."""
        return ratio(self.sums(values * weights[:, None]), self.sums(weights[:, None]))

    @cached_property
    def weights(self) -> FloatArray:
        """The mean vote of each translation's candidates."""
        return self.means(self.pool.votes[:, None], self.pool.usual_words)[:, 0]

    def block_means(self, values: FloatArray) -> FloatArray:
        """Give each translation the mean, by vote, of `values` [translation, column] over its block."""
        count = int(self.blocks[-1]) + 1
        totals = group_sums(values * self.weights[:, None], self.blocks, count)
        block_weights = np.bincount(self.blocks, self.weights)
        return ratio(totals, block_weights[:, None])[self.blocks]

    def agreement(self) -> dict[str, FloatArray]:
        """Give each translation features that suit any language, with the other systems as pseudo-references."""
        pool = self.pool
        analysis = pool.analysis
        texts = analysis.candidates
        words = analysis.slots[0]
        nearest = np.maximum.reduceat(np.where(pool.pair_votes > 0, analysis.chrf, 0), analysis.pairs.rows[:-1])
        repeats = words.totals(words.repeated) / np.maximum(texts.tokens.lengths, 1)
        columns = {
            "mean-bleu": pool.mean_bleu,
            "mean-chrf": pool.mean_chrf,
            "nearest-chrf": nearest,
            "words": pool.relative(texts.tokens.lengths),
            "characters": pool.relative(texts.characters.lengths),
            "repeated-words": repeats,
            "broken": pool.faults > 0,
        }
        means = self.means(np.column_stack(list(columns.values())), pool.usual_words)
        features = {"cross-bleu": smoothed_bleu(self.sums(pool.cross_statistics))}
        features.update(zip(columns, means.T, strict=True))
        return features
