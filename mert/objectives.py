"""Corpus scores from summed sufficient statistics, on sacrebleu's scale and in its layout."""

from dataclasses import dataclass, replace

import numpy as np

from sysselect.mert.kernels import FloatArray, bare_kernel, inner_kernel

# The kinds of objective. They are plain numbers so that kernels can take them.
BLEU, CHRF, ERROR_RATE, BLEND, MEAN, SMOOTH_BLEU, SMOOTH_BLEND = range(7)
SMOOTH_KINDS = {BLEU: SMOOTH_BLEU, BLEND: SMOOTH_BLEND}

# BLEU's statistics are two lengths, the matching n-grams of each order, and all n-grams of each order.
BLEU_ORDERS = 4
HYPOTHESIS_LENGTH = 0
REFERENCE_LENGTH = 1
FIRST_MATCHES = 2
FIRST_TOTAL = FIRST_MATCHES + BLEU_ORDERS
BLEU_STATISTICS = FIRST_TOTAL + BLEU_ORDERS

# chrF's statistics are these three counts for each order in turn.
HYPOTHESIS_NGRAMS, REFERENCE_NGRAMS, MATCHING_NGRAMS = range(3)
CHRF_COUNTS = 3
# Recall counts twice as much as precision, as in sacrebleu.
CHRF_BETA = 2

# A blend's statistics are BLEU's and then chrF's. chrF has the larger share, since it varies less from one choice to
# another, and suits people better.
CHRF_SHARE = 0.7

# An error rate's statistics.
EDITS, REFERENCE_WORDS = range(2)

# The statistics of a mean of segments' scores.
SCORE_SUM, SCORE_COUNT = range(2)

# The best weights often make the output just as long as the references, where the brevity penalty has a kink that
# stalls a gradient search. Smooth BLEU rounds it off over a few times this share of the length.
BREVITY_ROUNDING = 0.0025
# The step of a finite difference, as a share of the statistic: far above rounding, and far below BREVITY_ROUNDING.
GRADIENT_STEP = 1e-6
# A bound is raised by this share, so that rounding cannot put it below the score.
BOUND_SLACK = 1e-9


@inner_kernel
def _bleu(totals: FloatArray, smooth: bool) -> float:
    """Compute BLEU with sacrebleu's default smoothing, which halves the credit for each order with no match."""
    if totals[FIRST_MATCHES] <= 0 or totals[FIRST_TOTAL + BLEU_ORDERS - 1] <= 0:
        return 0.0
    matched = 1.0
    counted = 1.0
    smoothing = 1.0
    for order in range(BLEU_ORDERS):
        matches = totals[FIRST_MATCHES + order]
        if matches <= 0:
            smoothing /= 2
            matches = smoothing
        matched *= matches
        # An expected count may be a small fraction, which the smoothing's credit would far exceed.
        counted *= max(totals[FIRST_TOTAL + order], 1.0)
    shortfall = totals[REFERENCE_LENGTH] / totals[HYPOTHESIS_LENGTH] - 1
    if smooth:
        shortfall = BREVITY_ROUNDING * np.logaddexp(0.0, shortfall / BREVITY_ROUNDING)
    brevity = np.exp(-shortfall) if shortfall > 0 else 1.0
    # Two square roots are faster than a fourth root.
    return 100 * brevity * np.sqrt(np.sqrt(matched / counted))


@inner_kernel
def _chrf(totals: FloatArray) -> float:
    """Compute chrF over the orders at which both sides have n-grams."""
    precision = 0.0
    recall = 0.0
    orders = 0
    for first in range(0, len(totals), CHRF_COUNTS):
        proposed = totals[first + HYPOTHESIS_NGRAMS]
        wanted = totals[first + REFERENCE_NGRAMS]
        if proposed > 0 and wanted > 0:
            precision += totals[first + MATCHING_NGRAMS] / proposed
            recall += totals[first + MATCHING_NGRAMS] / wanted
            orders += 1
    if precision <= 0:
        return 0.0
    return 100 * (1 + CHRF_BETA**2) * precision * recall / (CHRF_BETA**2 * precision + recall) / orders


@inner_kernel
def _error_rate(totals: FloatArray) -> float:
    """Compute edits per hundred reference words. Against an empty reference, any edit makes it 100."""
    if totals[REFERENCE_WORDS] > 0:
        return 100 * totals[EDITS] / totals[REFERENCE_WORDS]
    return 100.0 if totals[EDITS] > 0 else 0.0


@inner_kernel
def utility(kind: int, totals: FloatArray) -> float:
    """Give the corpus score of this `kind` for the summed statistics `totals`, negated where lower is better."""
    if kind in (BLEU, SMOOTH_BLEU):
        return _bleu(totals, kind == SMOOTH_BLEU)
    if kind == CHRF:
        return _chrf(totals)
    if kind in (BLEND, SMOOTH_BLEND):
        bleu = _bleu(totals, kind == SMOOTH_BLEND)
        return (1 - CHRF_SHARE) * bleu + CHRF_SHARE * _chrf(totals[BLEU_STATISTICS:])
    if kind == MEAN:
        return totals[SCORE_SUM] / totals[SCORE_COUNT] if totals[SCORE_COUNT] > 0 else 0.0
    return -_error_rate(totals)


@inner_kernel
def may_reach(kind: int, totals: FloatArray, goal: float) -> bool:
    """Tell whether the utility of this `kind` for the summed statistics `totals` may be as high as `goal`.

    For BLEU, a bound that takes no root, division or exponential rules out nearly all that fall short.
    """
    if kind != BLEU or goal <= 0:
        return True
    matched = 1.0
    counted = 1.0
    for order in range(BLEU_ORDERS):
        matched *= max(totals[FIRST_MATCHES + order], 1.0)
        counted *= totals[FIRST_TOTAL + order]
    # The brevity penalty is at most the ratio of the lengths.
    most = 100 * (1 + BOUND_SLACK) * totals[HYPOTHESIS_LENGTH]
    needed = goal * max(totals[HYPOTHESIS_LENGTH], totals[REFERENCE_LENGTH])
    return matched * most**BLEU_ORDERS >= counted * needed**BLEU_ORDERS


@bare_kernel
def _utilities(kind: int, totals: FloatArray, values: FloatArray) -> None:
    for row in range(len(values)):
        values[row] = utility(kind, totals[row])


@dataclass(frozen=True)
class Objective:
    """A corpus metric. Its score is what is reported; its utility is the same, signed so that higher is better."""

    label: str
    kind: int

    @property
    def sign(self) -> int:
        """The sign is 1 where a higher score is better, and -1 otherwise."""
        return -1 if self.kind == ERROR_RATE else 1

    @property
    def smooth(self) -> "Objective":
        """The objective with any kink rounded off."""
        return replace(self, kind=SMOOTH_KINDS.get(self.kind, self.kind))

    def utilities(self, totals: FloatArray) -> FloatArray:
        """Give the utility of each set of summed statistics along the last axis of `totals`."""
        rows = np.ascontiguousarray(totals, np.float64).reshape(-1, totals.shape[-1])
        values = np.empty(len(rows))
        _utilities(self.kind, rows, values)
        return values.reshape(totals.shape[:-1])

    def scores(self, totals: FloatArray) -> FloatArray:
        """Give the score of each set of summed statistics along the last axis of `totals`."""
        # Adding zero turns -0.0 into 0.0.
        return self.sign * self.utilities(totals) + 0.0

    def score(self, statistics: FloatArray) -> float:
        """Give the corpus score of `statistics` [segment, statistic]."""
        return float(self.scores(statistics.sum(axis=0)))

    def gradient(self, totals: FloatArray) -> FloatArray:
        """Give the smooth utility's slope in each of the summed statistics `totals`, by central differences."""
        steps = GRADIENT_STEP * np.maximum(totals, 1)
        moves = np.diag(steps)
        smooth = self.smooth
        slopes = (smooth.utilities(totals + moves) - smooth.utilities(totals - moves)) / (2 * steps)
        if self.kind in (MEAN, ERROR_RATE):
            return slopes
        # BLEU and chrF jump where a count leaves zero, as that of 4-grams may in a set of labels.
        return np.where(totals > steps, slopes, 0)


OBJECTIVES = {"bleu": Objective("BLEU", BLEU), "chrf": Objective("chrF", CHRF), "ter": Objective("TER", ERROR_RATE)}
BLEU_AND_CHRF = Objective("BLEU+chrF", BLEND)
MEAN_SCORE = Objective("mean score", MEAN)


def mean_statistics(scores: FloatArray) -> FloatArray:
    """Give the statistics of MEAN_SCORE for each of the `scores`, along a new last axis. NaN counts for nothing."""
    return np.stack([np.nan_to_num(scores), np.isfinite(scores)], axis=-1)
