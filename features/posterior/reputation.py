"""Guessing which systems are good, with no references.

A good engine agrees with the others, invents few words, is seldom broken and, at equal agreement, translates
less word for word. A linear model of those signals, fitted on dev sets, tilts the votes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import FloatArray, group_sums, ratio
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.pool import Pool

SHARPNESS = 4
HALF_CERTAIN_LINES = 40
MAX_LEAD = 0.3


@dataclass(frozen=True)
class Reputation:
    scales: FloatArray
    coefficients: FloatArray
    """[without or with literalness, signal]: they predict a system's BLEU relative to the ensemble's."""

    def trust(self, pool: Pool, literalness: FloatArray | None) -> dict[str, float]:
        corpus = pool.analysis.corpus
        if not corpus.names:
            return {}
        leads = _squashed(_signals(pool, literalness), self.scales) @ self.coefficients[int(literalness is not None)]
        trust = _votes(pool) * np.exp(SHARPNESS * leads * len(corpus) / (len(corpus) + HALF_CERTAIN_LINES))
        return dict(zip(corpus.names, (trust / trust.sum()).tolist(), strict=True))


def _votes(pool: Pool) -> FloatArray:
    votes = np.array([pool.ensemble.votes[name] for name in pool.analysis.corpus.names])
    return votes / votes.sum()


def _squashed(signals: FloatArray, scales: FloatArray) -> FloatArray:
    return 2 * np.tanh(signals / scales / 2)


def _signals(pool: Pool, literalness: FloatArray | None) -> FloatArray:
    """[system, signal], each against the ensemble's mean."""
    analysis = pool.analysis
    corpus, words, count = analysis.corpus, analysis.slots[0], len(analysis.corpus.names)
    uses = np.bincount(analysis.slot_types, words.support(pool.voters * (pool.faults == 0) * 1.0))
    invented = words.totals(uses[analysis.slot_types] < 1.5) / np.maximum(words.tokens.lengths, 1)
    columns = [pool.mean_chrf, invented, np.zeros_like(invented) if literalness is None else literalness]
    leads = np.column_stack([each - corpus.mean(each, pool.votes)[corpus.segment] for each in columns])
    weights = (pool.usual_words * (pool.faults == 0))[:, None]
    means = ratio(group_sums(leads * weights, corpus.systems, count), group_sums(weights, corpus.systems, count))
    broken = np.log(np.bincount(corpus.systems, pool.faults > 0, count) / len(corpus) + 0.005)
    signals = np.column_stack([broken, means])
    return signals - _votes(pool) @ signals


def fit_reputation(pools: Sequence[Pool], literalness: Sequence[FloatArray]) -> Reputation:
    """Ridge regression over the systems of several dev sets."""
    signals = [_signals(*each) for each in zip(pools, literalness, strict=True)]
    votes, leads = [_votes(pool) for pool in pools], []
    for pool, shares in zip(pools, votes, strict=True):
        analysis = pool.analysis
        bleu = smoothed_bleu(group_sums(analysis.reference_statistics, analysis.corpus.systems, len(shares)))
        leads.append(np.clip(bleu / (shares @ bleu) - 1, -MAX_LEAD, MAX_LEAD))
    scales = np.median([np.sqrt(shares @ each**2) for shares, each in zip(votes, signals, strict=True)], axis=0) + 1e-9
    design, weights = _squashed(np.vstack(signals), scales), np.concatenate(votes)

    def ridge(columns: FloatArray) -> FloatArray:
        weighted = columns.T * weights
        return np.linalg.solve(weighted @ columns + np.eye(len(scales)), weighted @ np.concatenate(leads))

    return Reputation(scales, np.array([ridge(design * [1, 1, 1, 0]), ridge(design)]))
