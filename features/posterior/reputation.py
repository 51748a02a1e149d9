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

# A system's signals, in the order in which models store their scales and coefficients.
REPUTATION_SIGNALS = 4
BROKEN, AGREEMENT, INVENTION, LITERALNESS = range(REPUTATION_SIGNALS)

# A predicted lead of 10% in BLEU multiplies a system's vote by about one and a half.
SHARPNESS = 4
# A few lines say little of a system. With this many, a predicted lead counts half.
HALF_CERTAIN_LINES = 40
# Leads in BLEU are clipped at this share, and signals at this many scales, so that no freak system sets the fit.
MAX_LEAD = 0.3
MAX_SIGNAL = 2
# This is added to the share of broken lines before its logarithm is taken, since a good system has none.
BROKEN_FLOOR = 0.005
# This keeps the scale of a signal that never varies above zero.
SCALE_FLOOR = 1e-9


@dataclass(frozen=True)
class Reputation:
    """A linear model of a system's BLEU, relative to the ensemble's."""

    scales: FloatArray
    """The usual spread of each signal among the systems of an ensemble."""
    coefficients: FloatArray
    """Two rows with a coefficient for each signal: one for use without literalness, and one for use with it."""

    def trust(self, pool: Pool, literalness: FloatArray | None) -> dict[str, float]:
        """Give each system of the `pool` its share of the trust, using the candidates' `literalness` if it is known."""
        corpus = pool.corpus
        if not corpus.names:
            return {}
        coefficients = self.coefficients[0 if literalness is None else 1]
        leads = _squashed(_signals(pool, literalness), self.scales) @ coefficients
        trust = system_votes(pool) * np.exp(SHARPNESS * leads * len(corpus) / (len(corpus) + HALF_CERTAIN_LINES))
        return shares_by_name(pool, trust)


def system_votes(pool: Pool) -> FloatArray:
    """Give each system's share of the votes in the `pool`'s ensemble."""
    votes = np.array([pool.ensemble.votes[name] for name in pool.corpus.names])
    return votes / votes.sum()


def shares_by_name(pool: Pool, weights: FloatArray) -> dict[str, float]:
    """Scale the `weights` of the `pool`'s systems to sum to one, and name them."""
    return dict(zip(pool.corpus.names, (weights / weights.sum()).tolist(), strict=True))


def _squashed(signals: FloatArray, scales: FloatArray) -> FloatArray:
    return MAX_SIGNAL * np.tanh(signals / scales / MAX_SIGNAL)


def _invention(pool: Pool) -> FloatArray:
    """Give the share of each candidate's words that the sound candidates of the whole corpus use once at most."""
    words = pool.analysis.slots[0]
    types = pool.analysis.slot_types
    counted = pool.voters & (pool.faults == 0)
    uses = np.bincount(types, words.support(counted.astype(float)))
    return words.totals(uses[types] <= 1) / np.maximum(words.tokens.lengths, 1)


def _signals(pool: Pool, literalness: FloatArray | None) -> FloatArray:
    """Give the signals [system, signal], each less the ensemble's mean."""
    corpus = pool.corpus
    count = len(corpus.names)
    if literalness is None:
        literalness = np.zeros(len(pool.votes))
    columns = [pool.mean_chrf, _invention(pool), literalness]
    leads = np.column_stack([column - corpus.mean(column, pool.votes)[corpus.segment] for column in columns])
    weights = np.where(pool.faults == 0, pool.usual_words, 0.0)[:, None]
    means = ratio(group_sums(leads * weights, corpus.systems, count), group_sums(weights, corpus.systems, count))
    broken = np.log(np.bincount(corpus.systems, pool.faults > 0, count) / len(corpus) + BROKEN_FLOOR)
    signals = np.column_stack([broken, means])
    return signals - system_votes(pool) @ signals


def _bleu_leads(pool: Pool) -> FloatArray:
    """Give each system's lead in BLEU, as a share of the ensemble's mean."""
    corpus = pool.corpus
    bleu = smoothed_bleu(group_sums(pool.analysis.reference_statistics, corpus.systems, len(corpus.names)))
    return np.clip(bleu / (system_votes(pool) @ bleu) - 1, -MAX_LEAD, MAX_LEAD)


def _ridge(design: FloatArray, targets: FloatArray, weights: FloatArray) -> FloatArray:
    weighted = design.T * weights
    return np.linalg.solve(weighted @ design + np.eye(design.shape[1]), weighted @ targets)


def fit_reputation(pools: Sequence[Pool], literalness: Sequence[FloatArray]) -> Reputation:
    """Fit a ridge regression over the systems of several `pools` with references, given each one's `literalness`."""
    signals = [_signals(pool, literal) for pool, literal in zip(pools, literalness, strict=True)]
    votes = [system_votes(pool) for pool in pools]
    spreads = [np.sqrt(shares @ table**2) for shares, table in zip(votes, signals, strict=True)]
    scales = np.median(spreads, axis=0) + SCALE_FLOOR

    design = _squashed(np.vstack(signals), scales)
    without_literalness = design.copy()
    without_literalness[:, LITERALNESS] = 0
    leads = np.concatenate([_bleu_leads(pool) for pool in pools])
    weights = np.concatenate(votes)
    return Reputation(scales, np.array([_ridge(without_literalness, leads, weights), _ridge(design, leads, weights)]))
