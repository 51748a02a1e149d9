"""What the optimisers work on: candidates with features and sufficient statistics."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sysselect.mert.kernels import BoolArray, FloatArray, IntArray, bare_kernel
from sysselect.mert.objectives import Objective

# A feature whose spread is a smaller share of its greatest value varies by rounding alone.
MIN_SPREAD = 1e-9


@bare_kernel
def _best_of_each(scores: FloatArray, offsets: IntArray, choices: IntArray) -> None:
    for segment in range(len(choices)):
        choices[segment] = offsets[segment]
        for candidate in range(offsets[segment], offsets[segment + 1]):
            if scores[candidate] > scores[choices[segment]]:
                choices[segment] = candidate


def centred(values: FloatArray, offsets: IntArray, shares: FloatArray) -> FloatArray:
    """Take from `values` [candidate, column] their segment's mean by the `shares`, which sum to one in a segment."""
    return values - np.repeat(np.add.reduceat(values * shares[:, None], offsets[:-1]), np.diff(offsets), axis=0)


def softmax(scores: FloatArray, offsets: IntArray) -> FloatArray:
    """Give the softmax of the candidates' `scores` within each of the segments that `offsets` mark."""
    sizes = np.diff(offsets)
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, offsets[:-1]), sizes))
    return odds / np.repeat(np.add.reduceat(odds, offsets[:-1]), sizes)


@dataclass(frozen=True)
class Problem:
    """The candidates of a dev set, and the objective by which a choice among them is judged.

    Shapes: features [candidate, feature], statistics [candidate, statistic], offsets [segment + 1].
    """

    features: FloatArray
    statistics: FloatArray
    offsets: IntArray
    objective: Objective

    @property
    def segments(self) -> int:
        """The number of segments."""
        return len(self.offsets) - 1

    def spread_over(self, values: NDArray) -> NDArray:
        """Repeat each of the segments' `values` for its candidates."""
        return np.repeat(values, np.diff(self.offsets), axis=0)

    def centred(self, values: FloatArray, shares: FloatArray | None = None) -> FloatArray:
        """Take their segment's mean from `values` [candidate, column].

        The mean is weighted by the candidates' `shares`, which sum to one in a segment and are equal by default.
        """
        if shares is None:
            shares = 1 / self.spread_over(np.diff(self.offsets))
        return centred(values, self.offsets, shares)

    def shares(self, scores: FloatArray) -> FloatArray:
        """Give the softmax of the candidates' `scores` within each segment."""
        return softmax(scores, self.offsets)

    @cached_property
    def spreads(self) -> FloatArray:
        """Each feature's standard deviation within segments, or zero for one that cannot change a choice."""
        spreads = np.sqrt(np.mean(self.centred(self.features) ** 2, axis=0))
        return np.where(spreads > MIN_SPREAD * np.abs(self.features).max(axis=0), spreads, 0.0)

    def spread_of(self, weights: FloatArray) -> float:
        """Give the standard deviation, within segments, of the scores under some `weights`."""
        return float(self.centred((self.features @ weights)[:, None]).std())

    def choose(self, scores: FloatArray) -> IntArray:
        """Pick the candidate of each segment that has the highest of the `scores`; the first wins a tie."""
        choices = np.empty(self.segments, np.int64)
        _best_of_each(scores, self.offsets, choices)
        return choices

    def utility(self, scores: FloatArray) -> float:
        """Give the utility of the choices that the candidates' `scores` lead to."""
        return float(self.objective.utilities(self.statistics[self.choose(scores)].sum(axis=0)))

    def keep(self, candidates: BoolArray) -> "Problem":
        """Give the problem with only the marked `candidates`. A segment that loses all of its own is dropped."""
        kept_before = np.concatenate([[0], np.cumsum(candidates)])
        offsets = np.unique(kept_before[self.offsets])
        return replace(
            self, features=self.features[candidates], statistics=self.statistics[candidates], offsets=offsets
        )
