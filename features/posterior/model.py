"""N-gram posteriors: how likely each n-gram of the candidates is to be in a human translation.

A logistic regression for each order weighs who proposes the n-gram, how well the segment's candidates agree,
how likely its two parts are, and what habit a dev set's translators have of it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.arrays.kernels import bare_kernel
from sysselect.features.exceptions import InputError
from sysselect.features.memory.recall import recall
from sysselect.features.pool import Pool
from sysselect.features.posterior.habits import LOG_VARIANCE, QUICK_HABIT, NgramHabits
from sysselect.features.posterior.memory import memory_signals
from sysselect.features.posterior.reputation import Reputation
from sysselect.features.text.letters import CAPITALS, CURLY_QUOTE, MARKS, STRAIGHT_QUOTE

# This much of the votes is added to the trust, to serve where only new or untrusted systems are sound.
VOTES_IN_TRUST = 0.02
# This is added to a share before its logarithm is taken, since an n-gram of broken candidates has a share of zero.
SHARE_FLOOR = 0.02
# This keeps a mean over no votes at zero.
VOTE_FLOOR = 1e-6

# Signals by name, each with a value for every slot. A model stores its coefficients in their order, without the names.
Signals = dict[str, np.ndarray]


@dataclass(frozen=True)
class PosteriorModel:
    """The regressions, and what turns their probabilities into a candidate's expected BLEU."""

    coefficients: Sequence[FloatArray]
    """For each order, a coefficient for each signal. A model without habits has none for their signals."""
    worths: FloatArray
    """For each order, what a matching n-gram adds to corpus BLEU, to first order (Tromble et al. 2008)."""
    word_cost: float
    """What a word takes from corpus BLEU, whether it matches or not."""
    reputation: Reputation
    trust: Mapping[str, float] = field(default_factory=dict)
    """Each system's share of the evidence. Where there are no systems, the votes serve."""
    memories: Sequence[NgramHabits] = ()
    """The habits of each order, or none in a model that has seen no dev set. They are not a translation memory."""
    memory_coefficients: Sequence[FloatArray] = ()
    """For each order, a coefficient for each signal of a translation memory. A model tuned without one has none."""


def sigmoid(logits: FloatArray) -> FloatArray:
    """Turn `logits` into probabilities, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def trust_of(pool: Pool, trust: Mapping[str, float]) -> FloatArray:
    """Share the systems' `trust` among the candidates of a `pool` that have a vote. It sums to one in a segment."""
    if not trust:
        return pool.votes
    corpus = pool.corpus
    learnt = corpus.by_system(trust, 0.0) * corpus.by_system(pool.analysis.settings.weights, 1.0)
    return corpus.shares(np.where(pool.votes > 0, learnt, 0.0) + VOTES_IN_TRUST * pool.votes)


@dataclass(frozen=True)
class Evidence:
    """The signals about the n-grams of a pool."""

    pool: Pool
    trust: FloatArray
    """Each candidate's share of its segment's trust."""

    def trusted_mean(self, values: FloatArray) -> FloatArray:
        """Average each candidate's pairwise `values` against all of its segment, itself included, by trust."""
        pairs = self.pool.analysis.pairs
        return np.add.reduceat(values * self.trust[pairs.reference], pairs.rows[:-1])

    @cached_property
    def trusted_bleu(self) -> FloatArray:
        """Each candidate's mean BLEU against those of its segment, by trust."""
        return self.trusted_mean(self.pool.analysis.bleu)

    def signals(self, order: int, below: FloatArray | None, habits: FloatArray | None) -> FloatArray:
        """Give the signals [signal, slot] of one `order` (0 for words).

        `below` has the logits of the order below, and is None for words. `habits` has the habits' signals,
        and is None for a model without any.
        """
        slots = self.pool.analysis.slots[order]
        share = slots.support(self.trust)
        votes = slots.support(self.pool.votes)
        agreement = slots.spread(self._agreement)
        signals: Signals = {
            "bias": np.ones(len(slots), np.float32),
            "share of trust": share,
            "log share": np.log(share + SHARE_FLOOR),
            "squared share": share * share,
            "agreement": agreement,
            "agreement by share": agreement * share,
            "centrality of its proposers": slots.support(self._centrality) / (votes + VOTE_FLOOR),
            "repeated": slots.repeated,
        }
        signals |= self._word_signals(share) if below is None else self._part_signals(order, below)
        rows = list(signals.values())
        if habits is not None:
            # Learnt trust can rest on one system, so a tuned model sees the plain votes as well.
            rows += [votes, np.log(votes + SHARE_FLOOR)]
            rows += [*habits, habits[QUICK_HABIT] * share, habits[LOG_VARIANCE] * share]
        return np.array(rows, np.float32)

    def memory_signals(self, order: int, below: FloatArray | None) -> FloatArray:
        """Give the translation memory's signals [signal, slot] of one `order`. `below` has the order below's shifts."""
        analysis = self.pool.analysis
        slots = analysis.slots[order]
        signals = memory_signals(analysis.once(recall)[order], slots.support(self.trust), slots.repeated)
        if below is not None:
            signals |= self._part_signals(order, below)
        return np.array(list(signals.values()), np.float32)

    @cached_property
    def _agreement(self) -> FloatArray:
        """How well each segment's candidates agree."""
        return self.pool.corpus.mean(self.trusted_bleu, self.trust)

    @cached_property
    def _centrality(self) -> FloatArray:
        """Each candidate's lead in agreement with the others, times its vote."""
        pool = self.pool
        usual = pool.corpus.mean(pool.mean_chrf, pool.votes)[pool.corpus.segment]
        return (pool.mean_chrf - usual) * pool.votes

    def _word_signals(self, share: FloatArray) -> Signals:
        """Say what kind of word each slot holds."""
        analysis = self.pool.analysis
        kinds = analysis.candidates.type_kinds
        types = analysis.slot_types
        punctuation = (kinds[:, MARKS].sum(axis=1) > 0)[types]
        return {
            "in the source": analysis.copied,
            "in the source by share": analysis.copied * share,
            "punctuation": punctuation,
            "punctuation by share": punctuation * share,
            "straight quote": (kinds[:, STRAIGHT_QUOTE] > 0)[types],
            "curly quote": (kinds[:, CURLY_QUOTE] > 0)[types],
            "capitals": (kinds[:, CAPITALS] > 0)[types],
            "log length": np.log(kinds[:, :CAPITALS].sum(axis=1), dtype=np.float32)[types],
        }

    def _part_signals(self, order: int, below: FloatArray) -> Signals:
        """Say how likely the two shorter n-grams within each n-gram are."""
        slots = self.pool.analysis.slots
        parts = slots[order - 1].of_token
        left = below[parts[slots[order].starts]]
        right = below[parts[slots[order].starts + 1]]
        return {"weaker part": np.minimum(left, right), "stronger part": np.maximum(left, right)}


@bare_kernel
def _accumulate(signals: FloatArray, coefficients: FloatArray, logits: FloatArray) -> None:
    for signal in range(len(coefficients)):
        coefficient = np.float32(coefficients[signal])
        for slot in range(len(logits)):
            logits[slot] += coefficient * signals[signal, slot]


def logits_of(signals: FloatArray, coefficients: FloatArray) -> FloatArray:
    """Give each slot's sum of `signals` [signal, slot], weighed by the `coefficients`."""
    if len(signals) != len(coefficients):
        raise InputError("the model's posteriors are damaged")
    logits = np.zeros(signals.shape[1], np.float32)
    # A matrix product would round differently for another size of chunk.
    _accumulate(signals, coefficients, logits)
    return logits


def engine_logits(evidence: Evidence, model: PosteriorModel) -> list[FloatArray]:
    """Give, for each order, the `model`'s logit of each slot of the `evidence`'s pool, with no translation memory."""
    logits: list[FloatArray] = []
    for order, slots in enumerate(evidence.pool.analysis.slots):
        habits = model.memories[order].recall(slots.keys) if model.memories else None
        signals = evidence.signals(order, logits[-1] if logits else None, habits)
        logits.append(logits_of(signals, model.coefficients[order]))
    return logits


def with_memory(logits: Sequence[FloatArray], evidence: Evidence, model: PosteriorModel) -> list[FloatArray]:
    """Shift each order's `logits` by what the `model` makes of the translation memory of the `evidence`, if any."""
    if not (evidence.pool.analysis.settings.memory_index and model.memory_coefficients):
        return list(logits)
    shifted: list[FloatArray] = []
    shifts = None
    for order, coefficients in enumerate(model.memory_coefficients):
        shifts = logits_of(evidence.memory_signals(order, shifts), coefficients)
        shifted.append(logits[order] + shifts)
    return shifted
