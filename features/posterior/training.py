"""Fitting n-gram posteriors to references."""

from collections.abc import Sequence

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, first_maxima, row_of
from sysselect.features.arrays.hashing import KeyTable, mix_arrays
from sysselect.features.metrics.bleu import MATCHES, smoothed_bleu
from sysselect.features.metrics.ngrams import WORD_ORDERS
from sysselect.features.metrics.slots import ngram_keys
from sysselect.features.pool import Pool
from sysselect.features.posterior.model import (
    Evidence,
    Memory,
    PosteriorModel,
    logits_of,
    memory_signals,
    sigmoid,
    trust_of,
)
from sysselect.features.posterior.reputation import fit_reputation

MAX_ROWS = 60_000
TRUST_SHRINKAGE = 300
COEFFICIENT_SHRINKAGE = 3.0
MIN_VARIANCE = 0.15
NEWTON_STEPS = 12
WORD_COSTS = np.linspace(-0.2, 1.2, 36)


def _thinned(rows: IntArray, limit: int) -> IntArray:
    return rows[:: -(-len(rows) // limit) or 1]


def logistic_regression(design: FloatArray, labels: BoolArray, prior: FloatArray) -> FloatArray:
    """Newton's method on design [signal, row], with a Gaussian prior around the given coefficients."""
    coefficients = prior.copy()
    for _ in range(NEWTON_STEPS):
        probabilities = sigmoid(coefficients.astype(np.float32) @ design)
        gradient = design @ (probabilities - labels) + COEFFICIENT_SHRINKAGE * (coefficients - prior)
        scaled = design * np.sqrt(probabilities * (1 - probabilities) + 1e-3)
        step = np.linalg.solve(scaled @ scaled.T + COEFFICIENT_SHRINKAGE * np.eye(len(prior)), gradient)
        coefficients -= step / max(1, np.sqrt(np.mean((step @ design[:, ::16]) ** 2)) if len(labels) else 1)
        if step @ gradient < 1:
            break
    return coefficients


def _learn_trust(pool: Pool, labelled: BoolArray) -> dict[str, float]:
    """Non-negative least squares: the weighted vote that best predicts which n-grams the references have.

    Its normal equations are sums of clipped matches, which are at hand. It shrinks towards the ensemble's votes.
    """
    from scipy.optimize import nnls

    analysis = pool.analysis
    corpus, pairs, count = analysis.corpus, analysis.pairs, len(analysis.corpus.names)
    if not count:
        return {}
    counted = (pool.votes > 0) & labelled[corpus.segment]
    shared = analysis.ngrams.matches.sum(axis=1) * counted[pairs.hypothesis] * counted[pairs.reference]
    cells = corpus.systems[pairs.hypothesis] * count + corpus.systems[pairs.reference]
    gram = np.bincount(cells, shared, count**2).reshape(count, count)
    hits = np.bincount(corpus.systems, analysis.reference_statistics[:, MATCHES].sum(axis=1) * counted, count)
    votes = np.array([pool.ensemble.votes[name] for name in corpus.names])
    prior = votes * (votes @ hits + 1) / (votes @ gram @ votes + 1)
    root = np.linalg.cholesky(gram + TRUST_SHRINKAGE * np.eye(count))
    trust = nnls(root.T, np.linalg.solve(root, hits + TRUST_SHRINKAGE * prior))[0]
    return dict(zip(corpus.names, (trust / trust.sum()).tolist(), strict=True))


def _significant(tallies: FloatArray) -> FloatArray:
    """Forget the n-grams that were rarely proposed and never right: they are most of them."""
    return np.maximum(tallies, np.array([[-np.inf], [0], [0]])) * ((tallies[1] > MIN_VARIANCE) | (tallies[2] > 0.5))


def _remember(evidence: Evidence, order: int, labelled: BoolArray, units: IntArray) -> tuple[Memory, FloatArray]:
    """The memory of an order, and its signals for each slot as if the slot's document had not been seen."""
    analysis = evidence.pool.analysis
    slots, found = analysis.slots[order], analysis.in_references[order]
    reference_keys, texts = ngram_keys(analysis.references[0], order)
    keys = np.concatenate([slots.keys, reference_keys])
    segments = np.concatenate([row_of(slots.offsets), analysis.references[1][texts]])
    shown = labelled[segments]

    share, own = slots.support(evidence.trust), shown[: len(slots)]
    expected = np.clip(0.01 + share * (share[own] @ found[own]) / (share[own] @ share[own] + 1), 0, 0.97)
    events = np.zeros((3, len(keys)))
    events[:2, : len(slots)], events[2, len(slots) :] = (found - expected, expected * (1 - expected)), 1
    events *= shown
    overall, in_unit = KeyTable(keys), KeyTable(mix_arrays(keys, units[segments].astype(np.uint64)))
    totals, within = (np.array([np.bincount(table.ids, row) for row in events], float) for table in (overall, in_unit))
    elsewhere = totals.take(overall.ids[: len(slots)], axis=1) - within.take(in_unit.ids[: len(slots)], axis=1)
    kept = np.flatnonzero(_significant(totals).any(axis=0))
    memory = Memory(overall.keys[kept], np.pad(totals[:, kept], [(0, 0), (0, 1)]).astype(np.float32))
    return memory, memory_signals(_significant(elsewhere).astype(np.float32))


def _linearise(corpora: Sequence[tuple[Pool, FloatArray, BoolArray]]) -> tuple[FloatArray, float]:
    """The worth of a match of each order, and the cost of a word that gives the highest expected BLEU.

    Each corpus comes with its expected matches [candidate, order] and its labelled segments. Expected BLEU
    is far less noisy than the real one, and has the real brevity penalty all the same.
    """
    precisions = []
    for pool, expected, labelled in corpora:
        weights = pool.votes * labelled[pool.analysis.corpus.segment]
        precisions.append((weights @ expected + 1) / (weights @ pool.analysis.candidates.tokens.lengths + 2))
    worths = 1 / (WORD_ORDERS * np.mean(precisions, axis=0))
    bleu = np.zeros(len(WORD_COSTS))
    for pool, expected, labelled in corpora:
        statistics, offsets = pool.analysis.reference_statistics.copy(), pool.analysis.corpus.offsets
        statistics[:, MATCHES] = expected
        gains = np.where(pool.eligible, expected @ worths, -np.inf)
        chosen = [first_maxima(gains - cost * statistics[:, 0], offsets)[labelled] for cost in WORD_COSTS]
        bleu += smoothed_bleu(statistics[np.array(chosen)].sum(axis=1))
    return worths, float(WORD_COSTS[bleu.argmax()])


def fit_posterior(pool: Pool, labelled: BoolArray, units: IntArray, default: PosteriorModel) -> PosteriorModel:
    """Fit a model for these systems to the labelled segments, starting from the default model."""
    analysis = pool.analysis
    trust = _learn_trust(pool, labelled)
    evidence = Evidence(pool, trust_of(pool, trust))
    coefficients, memories, logits, expected = [], [], None, []
    for order, slots in enumerate(analysis.slots):
        memory, remembered = _remember(evidence, order, labelled, units)
        signals = evidence.signals(order, logits, remembered)
        rows = _thinned(np.flatnonzero(slots.spread(labelled)), MAX_ROWS)
        prior = np.pad(default.coefficients[order], (0, len(signals) - len(default.coefficients[order])))
        coefficients.append(logistic_regression(signals.take(rows, axis=1), analysis.in_references[order][rows], prior))
        memories.append(memory)
        logits = logits_of(signals, coefficients[-1])
        expected.append(slots.totals(sigmoid(logits)))
    worths, cost = _linearise([(pool, np.column_stack(expected), labelled)])
    return PosteriorModel(coefficients, worths, cost, default.reputation, trust, memories)


def fit_default_posterior(pools: Sequence[Pool], literalness: Sequence[FloatArray]) -> PosteriorModel:
    """Fit a model that knows no system and no word, giving each corpus the same number of rows at most."""
    reputation = fit_reputation(pools, literalness)
    trusts = [reputation.trust(*each) for each in zip(pools, literalness, strict=True)]
    evidence = [Evidence(pool, trust_of(pool, trust)) for pool, trust in zip(pools, trusts, strict=True)]
    coefficients, expected = [], []
    logits: Sequence[FloatArray | None] = [None] * len(pools)
    for order in range(WORD_ORDERS):
        signals = [each.signals(order, below, None) for each, below in zip(evidence, logits, strict=True)]
        rows = [_thinned(np.arange(len(each[0])), MAX_ROWS // 10) for each in signals]
        design = np.hstack([each.take(part, axis=1) for each, part in zip(signals, rows, strict=True)])
        labels = [pool.analysis.in_references[order][part] for pool, part in zip(pools, rows, strict=True)]
        coefficients.append(logistic_regression(design, np.concatenate(labels), np.zeros(len(design))))
        logits = fitted = [logits_of(each, coefficients[-1]) for each in signals]
        expected.append([b.analysis.slots[order].totals(sigmoid(z)) for b, z in zip(pools, fitted, strict=True)])
    corpora = [
        (pool, np.column_stack(columns), np.ones(len(pool.analysis.corpus), bool))
        for pool, *columns in zip(pools, *expected, strict=True)
    ]
    return PosteriorModel(coefficients, *_linearise(corpora), reputation)
