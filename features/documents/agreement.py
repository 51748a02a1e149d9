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
        corpus = self.pool.analysis.corpus
        cells = row_of(corpus.blocks)[corpus.segment] * len(corpus.names) + corpus.systems
        return np.unique(cells, return_inverse=True)

    def __len__(self) -> int:
        return len(self._numbered[0])

    @property
    def of_candidate(self) -> IntArray:
        return self._numbered[1]

    @property
    def blocks(self) -> IntArray:
        return self._numbered[0] // len(self.pool.analysis.corpus.names)

    @property
    def systems(self) -> IntArray:
        return self._numbered[0] % len(self.pool.analysis.corpus.names)

    def sums(self, values: FloatArray | IntArray) -> FloatArray:
        """[translation, column] from [candidate, column]."""
        return group_sums(values, self.of_candidate, len(self))

    def means(self, values: FloatArray, weights: FloatArray) -> FloatArray:
        """[translation, column] from [candidate, column]."""
        return ratio(self.sums(values * weights[:, None]), self.sums(weights[:, None]))

    @cached_property
    def weights(self) -> FloatArray:
        """[translation]: the mean vote of its candidates."""
        return self.means(self.pool.votes[:, None], self.pool.usual_words)[:, 0]

    def block_means(self, values: FloatArray) -> FloatArray:
        """[translation, column]: the mean of all translations of its block, by vote."""
        count = int(self.blocks[-1]) + 1
        totals = group_sums(values * self.weights[:, None], self.blocks, count)
        return ratio(totals, np.bincount(self.blocks, self.weights)[:, None])[self.blocks]

    def agreement(self) -> dict[str, FloatArray]:
        """Features that suit any language, with all the other systems as pseudo-references."""
        pool, analysis = self.pool, self.pool.analysis
        texts, pairs = analysis.candidates, analysis.pairs
        nearest = np.maximum.reduceat(analysis.chrf * (pool.pair_votes > 0), pairs.rows[:-1])
        repeats = analysis.slots[0].totals(analysis.slots[0].repeated) / np.maximum(texts.tokens.lengths, 1)
        columns = {
            "mean-bleu": pool.mean_bleu,
            "mean-chrf": pool.mean_chrf,
            "nearest-chrf": nearest,
            "words": pool.relative(texts.tokens.lengths),
            "characters": pool.relative(texts.characters.lengths),
            "repeated-words": repeats,
            "broken": pool.faults > 0,
        }
        means = self.means(np.column_stack(list(columns.values())), self.pool.usual_words)
        return {"cross-bleu": smoothed_bleu(self.sums(pool.cross_statistics))} | dict(
            zip(columns, means.T, strict=True)
        )
