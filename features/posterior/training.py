"""Fitting n-gram posteriors to references."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, first_maxima
from sysselect.features.metrics.bleu import MATCHES, smoothed_bleu
from sysselect.features.metrics.ngrams import WORD_ORDERS
from sysselect.features.pool import Pool
from sysselect.features.posterior.habits import NgramHabits, learn_habits
from sysselect.features.posterior.model import Evidence, PosteriorModel, logits_of, sigmoid, trust_of
from sysselect.features.posterior.regression import logistic_regression
from sysselect.features.posterior.reputation import fit_reputation
from sysselect.features.posterior.trust import learn_trust

# This many slots settle two dozen coefficients, and more would only take time.
MAX_ROWS = 60_000
# The default model learns from dozens of corpora, so each gives fewer.
MAX_ROWS_OF_EACH = 6_000
# The costs to try. A word of the usual precision earns about 1, and the brevity penalty can make its cost negative.
WORD_COSTS = np.linspace(-0.2, 1.2, 36)


@dataclass(frozen=True)
class _Forecast:
    """The matches [candidate, order] that the posteriors expect in a pool, and the segments that count."""

    pool: Pool
    matches: FloatArray
    labelled: BoolArray

    def precisions(self) -> FloatArray:
        """Give the expected matches of each order for a word, smoothed so that none is zero."""
        weights = np.where(self.labelled[self.pool.corpus.segment], self.pool.votes, 0.0)
        return (weights @ self.matches + 1) / (weights @ self.pool.analysis.candidates.tokens.lengths + 2)

    def bleu_by_cost(self, worths: FloatArray) -> FloatArray:
        """Give the expected BLEU of the choices under each of the word costs."""
        analysis = self.pool.analysis
        lengths = analysis.candidates.tokens.lengths
        statistics = analysis.reference_statistics.copy()
        statistics[:, MATCHES] = self.matches
        gains = np.where(self.pool.eligible, self.matches @ worths, -np.inf)
        chosen = [first_maxima(gains - cost * lengths, analysis.corpus.offsets)[self.labelled] for cost in WORD_COSTS]
        return smoothed_bleu(statistics[np.array(chosen)].sum(axis=1))


def _linearise(forecasts: Sequence[_Forecast]) -> tuple[FloatArray, float]:
    """Give the worth of a match of each order, and the cost of a word that leads to the highest expected BLEU.

    Expected BLEU is far less noisy than the real one, and has the real brevity penalty all the same.
    """
    worths = 1 / (WORD_ORDERS * np.mean([forecast.precisions() for forecast in forecasts], axis=0))
    bleu = np.sum([forecast.bleu_by_cost(worths) for forecast in forecasts], axis=0)
    return worths, float(WORD_COSTS[bleu.argmax()])


def _thinned(rows: IntArray, limit: int) -> IntArray:
    """Keep evenly spaced rows, no more than the limit."""
    return rows[:: max(1, math.ceil(len(rows) / limit))]


def fit_posterior(
    pool: Pool, labelled: BoolArray, units: IntArray, default: PosteriorModel, beyond: Sequence[NgramHabits] = ()
) -> PosteriorModel:
    """Fit a model for the systems of a `pool` to its `labelled` segments, shrinking towards the `default` model.

    `units` gives each segment's document. The regression sees the habits of other documents only,
    as it will on new text. If the pool is a sample, `beyond` has each order's habits in the rest of the dev set.
    """
    analysis = pool.analysis
    trust = learn_trust(pool, labelled)
    evidence = Evidence(pool, trust_of(pool, trust))
    coefficients = []
    habits = []
    matches = []
    all_logits = []
    logits = None
    for order, slots in enumerate(analysis.slots):
        learnt, elsewhere = learn_habits(
            analysis, order, evidence.trust, labelled, units, beyond[order] if beyond else None
        )
        signals = evidence.signals(order, logits, elsewhere)
        rows = _thinned(np.flatnonzero(slots.spread(labelled)), MAX_ROWS)
        prior = np.pad(default.coefficients[order], (0, len(signals) - len(default.coefficients[order])))
        fitted = logistic_regression(signals.take(rows, axis=1), analysis.in_references[order][rows], prior)
        logits = logits_of(signals, fitted)
        coefficients.append(fitted)
        habits.append(learnt)
        all_logits.append(logits)
        matches.append(slots.totals(sigmoid(logits)))
    worths, word_cost = _linearise([_Forecast(pool, np.column_stack(matches), labelled)])
    of_memory = []
    if analysis.settings.memory_index:
        of_memory = fit_memory([MemoryLesson(evidence, all_logits, labelled)], default.memory_coefficients)
    return PosteriorModel(coefficients, worths, word_cost, default.reputation, trust, habits, of_memory)


@dataclass(frozen=True)
class MemoryLesson:
    """A dev set with a translation memory."""

    evidence: Evidence
    logits: Sequence[FloatArray]
    """For each order, those of the slots without the memory."""
    labelled: BoolArray


def fit_memory(lessons: Sequence[MemoryLesson], priors: Sequence[FloatArray] = ()) -> list[FloatArray]:
    """Fit each order's coefficients for a memory's signals to the `lessons`, shrinking towards `priors` or to zero."""
    limit = max(MAX_ROWS // len(lessons), MAX_ROWS_OF_EACH)
    coefficients = []
    shifts: Sequence[FloatArray | None] = [None] * len(lessons)
    for order in range(WORD_ORDERS):
        signals = []
        parts = []
        for lesson, below in zip(lessons, shifts, strict=True):
            analysis = lesson.evidence.pool.analysis
            rows = _thinned(np.flatnonzero(analysis.slots[order].spread(lesson.labelled)), limit)
            signals.append(lesson.evidence.memory_signals(order, below))
            parts.append((signals[-1][:, rows], analysis.in_references[order][rows], lesson.logits[order][rows]))
        design, labels, logits = map(np.hstack, zip(*parts, strict=True))
        prior = priors[order] if priors else np.zeros(len(design))
        # Two more signals, which are then dropped, take up what is amiss in the logits for reasons of their own.
        design = np.vstack([design, np.ones_like(logits), logits])
        coefficients.append(logistic_regression(design, labels, np.pad(prior, (0, 2)), logits)[: len(prior)])
        shifts = [logits_of(own, coefficients[order]) for own in signals]
    return coefficients


def _fit_pooled(pools: Sequence[Pool], signals: Sequence[FloatArray], order: int) -> FloatArray:
    """Fit one order's regression to a sample of each pool's slots."""
    designs = []
    labels = []
    for pool, table in zip(pools, signals, strict=True):
        rows = _thinned(np.arange(table.shape[1]), MAX_ROWS_OF_EACH)
        designs.append(table.take(rows, axis=1))
        labels.append(pool.analysis.in_references[order][rows])
    return logistic_regression(np.hstack(designs), np.concatenate(labels), np.zeros(len(signals[0])))


def fit_default_posterior(pools: Sequence[Pool], literalness: Sequence[FloatArray]) -> PosteriorModel:
    """Fit a model that knows no system and no word to several `pools` with references, given their `literalness`."""
    reputation = fit_reputation(pools, literalness)
    evidence = [
        Evidence(pool, trust_of(pool, reputation.trust(pool, literal)))
        for pool, literal in zip(pools, literalness, strict=True)
    ]
    coefficients = []
    matches = [np.empty((len(pool.votes), WORD_ORDERS)) for pool in pools]
    logits: list[FloatArray | None] = [None] * len(pools)
    for order in range(WORD_ORDERS):
        signals = [each.signals(order, below, None) for each, below in zip(evidence, logits, strict=True)]
        coefficients.append(_fit_pooled(pools, signals, order))
        for index, pool in enumerate(pools):
            fitted = logits_of(signals[index], coefficients[order])
            logits[index] = fitted
            matches[index][:, order] = pool.analysis.slots[order].totals(sigmoid(fitted))
    forecasts = [
        _Forecast(pool, expected, np.ones(len(pool.corpus), bool))
        for pool, expected in zip(pools, matches, strict=True)
    ]
    worths, word_cost = _linearise(forecasts)
    return PosteriorModel(coefficients, worths, word_cost, reputation)
