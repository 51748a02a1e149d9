"""N-gram posteriors: how likely each n-gram of the candidates is to be in a human translation.

A logistic regression for each order weighs who proposes the n-gram, how well the segment's candidates agree,
how likely its two parts are, and what a dev set remembers of it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sysselect.features.arrays import FloatArray, KeyArray
from sysselect.features.arrays.hashing import KeyTable
from sysselect.features.arrays.kernels import kernel
from sysselect.features.exceptions import InputError
from sysselect.features.pool import Pool
from sysselect.features.posterior.reputation import Reputation
from sysselect.features.text.letters import CAPITALS, CURLY_QUOTE, MARKS, STRAIGHT_QUOTE

VOTES_IN_TRUST = 0.02


@dataclass(frozen=True)
class Memory:
    """What the references of a dev set said about the n-grams of one order."""

    keys: KeyArray
    tallies: FloatArray
    """[3, n-gram + 1]: references' surplus over expectation, its variance, and their count. The last is zero."""

    @cached_property
    def table(self) -> KeyTable:
        return KeyTable(self.keys)

    @cached_property
    def signals(self) -> FloatArray:
        return memory_signals(self.tallies)


@dataclass(frozen=True)
class PosteriorModel:
    coefficients: Sequence[FloatArray]
    """[order][signal], for as many of the signals as the model was fitted with."""
    worths: FloatArray
    """[order]: what a matching n-gram adds to corpus BLEU, to first order (Tromble et al. 2008)."""
    word_cost: float
    """What a word takes from it, whether it matches or not."""
    reputation: Reputation
    trust: Mapping[str, float] = field(default_factory=dict)
    """Each system's share of the evidence; where there are no systems, the votes serve."""
    memories: Sequence[Memory] = ()


def memory_signals(tallies: FloatArray) -> FloatArray:
    surplus, variance, count = tallies
    signals = (surplus / (variance + 2), surplus / (variance + 20), np.log1p(variance), np.log1p(count), count > 0)
    return np.array(signals, np.float32)


def sigmoid(logits: FloatArray) -> FloatArray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def trust_of(pool: Pool, trust: Mapping[str, float]) -> FloatArray:
    """[candidate], summing to one in a segment. A little of the votes serves where only new systems are sound."""
    if not trust:
        return pool.votes
    corpus = pool.analysis.corpus
    learnt = corpus.by_system(trust, 0.0) * corpus.by_system(pool.analysis.settings.weights, 1.0)
    return corpus.shares(learnt * (pool.votes > 0) + VOTES_IN_TRUST * pool.votes)


@dataclass(frozen=True)
class Evidence:
    """The signals about the n-grams of a pool."""

    pool: Pool
    trust: FloatArray

    @cached_property
    def trusted_bleu(self) -> FloatArray:
        """[candidate]: against all candidates, itself included, by trust."""
        pairs = self.pool.analysis.pairs
        return np.add.reduceat(self.pool.analysis.bleu * self.trust[pairs.reference], pairs.rows[:-1])

    @cached_property
    def _context(self) -> tuple[FloatArray, FloatArray]:
        """How well each segment's candidates agree, and how central each candidate is, times its vote."""
        pool, corpus = self.pool, self.pool.analysis.corpus
        centrality = pool.mean_chrf - corpus.mean(pool.mean_chrf, pool.votes)[corpus.segment]
        return corpus.mean(self.trusted_bleu, self.trust), centrality * pool.votes

    def signals(self, order: int, below: FloatArray | None, remembered: FloatArray | None) -> FloatArray:
        """[signal, slot]. `below` are the logits of the order below; `remembered` the memory's signals."""
        analysis = self.pool.analysis
        slots, (agreement, centrality) = analysis.slots[order], self._context
        share, agreement = slots.support(self.trust), slots.spread(agreement)
        votes = slots.support(self.pool.votes)
        signals = [
            np.ones(len(share), np.float32),
            share,
            np.log(share + 0.02),
            share * share,
            agreement,
            agreement * share,
        ]
        signals += [slots.support(centrality) / (votes + 1e-6), slots.repeated]
        if below is None:
            kinds = analysis.candidates.type_kinds
            marks = (kinds[:, MARKS].sum(axis=1) > 0)[analysis.slot_types]
            styles = (kinds[:, [STRAIGHT_QUOTE, CURLY_QUOTE, CAPITALS]] > 0).T[:, analysis.slot_types]
            length = np.log(kinds[:, :CAPITALS].sum(axis=1), dtype=np.float32)[analysis.slot_types]
            signals += [analysis.copied, analysis.copied * share, marks, marks * share, *styles, length]
        else:
            parts = analysis.slots[order - 1].of_token
            left, right = below[parts[slots.starts]], below[parts[slots.starts + 1]]
            signals += [np.minimum(left, right), np.maximum(left, right)]
        if remembered is not None:
            signals += [votes, np.log(votes + 0.02), *remembered, remembered[0] * share, remembered[2] * share]
        return np.array(signals, np.float32)


@kernel
def _accumulate(signals: FloatArray, coefficients: FloatArray, logits: FloatArray) -> None:
    for signal in range(len(coefficients)):
        coefficient = np.float32(coefficients[signal])
        for slot in range(len(logits)):
            logits[slot] += coefficient * signals[signal, slot]


def logits_of(signals: FloatArray, coefficients: FloatArray) -> FloatArray:
    """Not a matrix product, which would round differently for another size of chunk."""
    if len(signals) != len(coefficients):
        raise InputError("the model's posteriors are damaged")
    logits = np.zeros(signals.shape[1], np.float32)
    _accumulate(signals, coefficients, logits)
    return logits


def posteriors(evidence: Evidence, model: PosteriorModel) -> list[FloatArray]:
    """[order][slot]"""
    probabilities, logits = [], None
    for order, slots in enumerate(evidence.pool.analysis.slots):
        remembered = None
        if model.memories:
            memory = model.memories[order]
            remembered = memory.signals.take(memory.table.find(slots.keys), axis=1)
        logits = logits_of(evidence.signals(order, logits, remembered), model.coefficients[order])
        probabilities.append(sigmoid(logits))
    return probabilities
