"""How much error a choice is likely to have, which orders the review queue. benchmarks/risk.py fits the weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.pool import MIN_DISSENT, Pool

# A sentence of this many letters, on which the engines differ this much, is put in the middle of the scale.
USUAL_LETTERS = 100
USUAL_DISAGREEMENT = 0.3
MIDDLE_RANK = 0.5
# The weights of the terms of `RiskSignals`, fitted to people's error points on the dev halves.
WEIGHTS = (0.44, 1.21)
WEIGHTS_WITH_JUDGE = (0.51, 1.53, -1.86)
# People found two and a half times the usual errors in the few choices that a judge ranks lower than this.
POOR_RANK = 0.05
# People found a third more errors where the guards overrule more than this share of the votes on a fact. It is above
# a half so that one of two engines is no majority.
OVERRULED_SHARE = 0.55


class RiskSignals(NamedTuple):
    """What tells of a choice's errors, short of a guard's finding."""

    letters: float = USUAL_LETTERS
    """The usual length of the segment's translations, where a Chinese character or a syllable counts for several."""
    disagreement: float = USUAL_DISAGREEMENT
    """From 0 to 1: how far the choice is from the other candidates by chrF, and how far those are from each other."""
    judge_rank: float | None = None
    """The share of the input's sampled candidates that the judges score below the choice. None without a judge."""

    @property
    def is_judged_poor(self) -> bool:
        """Whether the judges score the choice among the very worst candidates of the input."""
        return self.judge_rank is not None and self.judge_rank < POOR_RANK

    def terms(self) -> tuple[float, ...]:
        """Give the values that the weights apply to. They are 0 for a usual sentence."""
        unjudged = (math.log((1 + self.letters) / (1 + USUAL_LETTERS)), self.disagreement - USUAL_DISAGREEMENT)
        return unjudged if self.judge_rank is None else (*unjudged, self.judge_rank - MIDDLE_RANK)

    def expected_errors(self) -> float:
        """Give the error points to expect, as a multiple of a usual sentence's."""
        weights = WEIGHTS if self.judge_rank is None else WEIGHTS_WITH_JUDGE
        return math.exp(sum(weight * term for weight, term in zip(weights, self.terms(), strict=True)))


def risk_of(expected_errors: float, is_flagged: bool, is_doubtful: bool) -> float:
    """Give a risk from 0 to 1. Flagged choices have the top third, and the other doubtful ones the middle third.

    A wrong fact or a lost placeholder is grave however short the text, so the `expected_errors` only order each third.
    """
    within = expected_errors / (1 + expected_errors)
    if is_flagged:
        return (2 + within) / 3
    if is_doubtful:
        return (1 + within) / 3
    return within / 3


def disagreements(pool: Pool) -> FloatArray:
    """Give each candidate of a `pool` the disagreement that it would have as the choice."""
    among_all = pool.corpus.mean(pool.mean_chrf, pool.votes)[pool.corpus.segment]
    return 1 - (pool.mean_chrf + among_all) / 2


def unsettled_disputes(pool: Pool) -> BoolArray:
    """Mark the candidates of a `pool` that, as the choice, would leave a number or a negation in doubt.

    Such a candidate is itself at odds with the source or the rest, or enough of its rivals are, or a majority that
    the guards have overruled. One dissenter among many engines is no reason for doubt.
    """
    corpus = pool.corpus
    dissent = pool.dissent & (pool.faults == 0)
    is_open = corpus.mean(dissent & pool.eligible, pool.votes) >= MIN_DISSENT
    is_overruled = corpus.mean(dissent, pool.votes) > OVERRULED_SHARE
    return dissent | (is_open | is_overruled)[corpus.segment]


@dataclass(frozen=True)
class JudgeRanking:
    """The scores that each judge gave in a sample, in rising order. Ranks among them are free of a judge's scale."""

    known: Sequence[FloatArray]

    @classmethod
    def of(cls, columns: Sequence[FloatArray]) -> "JudgeRanking":
        """Keep each judge's scores in `columns`, which have NaN where there is none."""
        return cls([np.sort(scores[np.isfinite(scores)]) for scores in columns])

    def ranks(self, columns: Sequence[FloatArray]) -> FloatArray:
        """Give each candidate its mean rank from 0 to 1 by the scores in `columns`, or the middle if it has none."""
        ranks = []
        for known, scores in zip(self.known, columns, strict=True):
            below = (np.searchsorted(known, scores, "left") + np.searchsorted(known, scores, "right")) / 2
            # The score counts itself in, so that a small sample gives no extreme rank.
            ranks.append(np.where(np.isfinite(scores), (below + MIDDLE_RANK) / (len(known) + 1), MIDDLE_RANK))
        return np.mean(ranks, axis=0)
