"""The chunk function: from segments to scores and choices. It is pure, so any thread or machine may run it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import FloatArray, IntArray, first_maxima
from sysselect.features.ensemble import Ensemble
from sysselect.features.groups.base import Columns
from sysselect.features.groups.extraction import States, extract
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.pool import Pool, build_pool
from sysselect.features.settings import Settings
from sysselect.fusion.fuser import Fuser
from sysselect.mert.pairwise import NaiveBayes
from sysselect.model.fusion import Fusion
from sysselect.pipeline.chunks import Block, build_corpus
from sysselect.selection.choices import Scored

METHODS = ("model", "greedy", "mbr-bleu", "mbr-chrf")
POINTS_PER_LOG_WEIGHT = 2.0
REASONS = 4


@dataclass(frozen=True)
class Scorer:
    """A model made ready for one input."""

    settings: Settings
    names: tuple[str, ...]
    ensemble: Ensemble
    states: States
    weights: Mapping[str, float]
    bayes: NaiveBayes | None = None
    method: str = "model"
    fusion: Fusion | None = None
    with_reasons: bool = False

    def pool(self, blocks: Sequence[Block]) -> Pool:
        return build_pool(Analysis(build_corpus(blocks, self.names), self.settings), self.ensemble)

    def choose(self, pool: Pool) -> Scored:
        columns = extract(pool, self.states) if self.method == "model" else {}
        scores = self.weigh(pool, columns) if self.method == "model" else self._consensus(pool)
        scored = Scored.of(pool, scores, best_eligible(pool, scores))
        if self.method == "greedy":
            scored = replace(scored, statistics=pool.cross_statistics)
        if self.with_reasons and columns and not self.bayes:
            scored = replace(scored, reasons=self._reasons(pool, columns, scored))
        if self.fusion:
            scored = replace(
                scored, fused=Fuser(pool, scores, scored.choices, self.states["posterior"]).fuse(self.fusion)
            )
        return scored

    def weigh(self, pool: Pool, columns: Columns) -> FloatArray:
        """[candidate]. A feature that is absent, such as a missing system's, adds nothing."""
        corpus = pool.analysis.corpus
        scores: FloatArray = np.zeros(len(corpus.plain))
        if self.bayes:
            table = np.column_stack([columns.get(name, scores) for name in self.weights])
            scores = self.bayes.scores(table, corpus.offsets, pool.votes > 0)
        else:
            for name, values in columns.items():
                scores += self.weights.get(name, 0.0) * values
        if self.settings.weights:
            scores += POINTS_PER_LOG_WEIGHT * np.log(np.maximum(corpus.by_system(self.settings.weights, 1.0), 1e-9))
        return scores

    def _consensus(self, pool: Pool) -> FloatArray:
        analysis = pool.analysis
        if self.method == "greedy":
            return 100 * smoothed_bleu(pool.cross_statistics)
        corpus, pairs = analysis.corpus, analysis.pairs
        votes = corpus.by_system(self.settings.weights, 1.0)
        if self.settings.guards:
            votes = votes * (pool.votes > 0) * pool.voters
        return 100 * pairs.mean(analysis.bleu if self.method == "mbr-bleu" else analysis.chrf, votes[pairs.reference])

    def _reasons(self, pool: Pool, columns: Columns, scored: Scored) -> list[list[tuple[str, float]]]:
        corpus = pool.analysis.corpus
        plain = np.array(corpus.plain, object)
        differs = pool.eligible & (plain != plain[scored.choices][corpus.segment])
        rivals = first_maxima(np.where(differs, scored.scores, -np.inf), corpus.offsets)
        rivals = np.where(differs[rivals], rivals, scored.choices)
        names = list(columns)
        leads = np.column_stack(
            [self.weights.get(n, 0.0) * (columns[n][scored.choices] - columns[n][rivals]) for n in names]
        )
        return [[(names[at], float(row[at])) for at in np.argsort(-np.abs(row))[:REASONS] if row[at]] for row in leads]


def best_eligible(pool: Pool, scores: FloatArray) -> IntArray:
    """[segment]. Rounding lets equal scores tie, so that the canonical order decides and not a rounding error."""
    return first_maxima(np.where(pool.eligible, scores.round(9), -np.inf), pool.analysis.corpus.offsets)
