"""Corpus scores from summed sufficient statistics, on sacrebleu's scale and in its layout."""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating]
IntArray = NDArray[np.integer]

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")

BLEU, CHRF, ERROR_RATE = range(3)


@kernel
def _bleu(totals: FloatArray) -> float:
    if totals[2] <= 0 or totals[9] <= 0:
        return 0.0
    matched = counted = smoothing = 1.0
    for order in range(4):
        smoothing *= 1.0 if totals[2 + order] > 0 else 0.5
        matched *= totals[2 + order] if totals[2 + order] > 0 else smoothing
        counted *= totals[6 + order]
    brevity = np.exp(1 - totals[1] / totals[0]) if totals[0] < totals[1] else 1.0
    return 100 * brevity * np.sqrt(np.sqrt(matched / counted))


@kernel
def _chrf(totals: FloatArray) -> float:
    precision = recall = orders = 0.0
    for at in range(0, len(totals), 3):
        if totals[at] > 0 and totals[at + 1] > 0:
            precision += totals[at + 2] / totals[at]
            recall += totals[at + 2] / totals[at + 1]
            orders += 1
    return 100 * 5 * precision * recall / (4 * precision + recall) / orders if precision > 0 else 0.0


@kernel
def utility(kind: int, totals: FloatArray) -> float:
    """The corpus score, negated where lower is better."""
    if kind == BLEU:
        return _bleu(totals)
    if kind == CHRF:
        return _chrf(totals)
    return -100 * totals[0] / totals[1] if totals[1] > 0 else -100.0 * (totals[0] > 0)


@kernel
def _utilities(kind: int, totals: FloatArray, values: FloatArray) -> None:
    for row in range(len(values)):
        values[row] = utility(kind, totals[row])


@dataclass(frozen=True)
class Objective:
    label: str
    kind: int

    @property
    def sign(self) -> int:
        """1 where a higher score is better, else -1."""
        return -1 if self.kind == ERROR_RATE else 1

    def utilities(self, totals: FloatArray) -> FloatArray:
        """[...] from totals [..., statistic]; higher is better."""
        rows = np.ascontiguousarray(totals, np.float64).reshape(-1, totals.shape[-1])
        values = np.empty(len(rows))
        _utilities(self.kind, rows, values)
        return values.reshape(totals.shape[:-1])

    def scores(self, totals: FloatArray) -> FloatArray:
        """[...] from totals [..., statistic], as the metric is reported."""
        return self.sign * self.utilities(totals) + 0.0

    def score(self, statistics: FloatArray) -> float:
        """The corpus score of statistics [segment, statistic]."""
        return float(self.scores(statistics.sum(axis=0)))

    def gradient(self, totals: FloatArray) -> FloatArray:
        """The utility's slope in each statistic. The step is wide enough to round off BLEU's brevity kink."""
        steps = 0.005 * np.maximum(totals, 1)
        moves = np.diag(steps)
        return (self.utilities(totals + moves) - self.utilities(totals - moves)) / (2 * steps)


OBJECTIVES = {"bleu": Objective("BLEU", BLEU), "chrf": Objective("chrF", CHRF), "ter": Objective("TER", ERROR_RATE)}
