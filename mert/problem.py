"""What the optimisers work on: candidates with features and sufficient statistics."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sysselect.mert.objectives import FloatArray, IntArray, Objective, kernel

MIN_SPREAD = 1e-9


@kernel
def _best_of_each(scores: FloatArray, offsets: IntArray, choices: IntArray) -> None:
    for segment in range(len(choices)):
        choices[segment] = offsets[segment]
        for candidate in range(offsets[segment], offsets[segment + 1]):
            if scores[candidate] > scores[choices[segment]]:
                choices[segment] = candidate


@dataclass(frozen=True)
class Problem:
    """Shapes: features [candidate, feature], statistics [candidate, statistic], offsets [segment + 1]."""

    features: FloatArray
    statistics: FloatArray
    offsets: IntArray
    objective: Objective

    @property
    def segments(self) -> int:
        return len(self.offsets) - 1

    def spread_over(self, values: NDArray) -> NDArray:
        """Repeat each segment's value for its candidates."""
        return np.repeat(values, np.diff(self.offsets), axis=0)

    def centred(self, values: FloatArray, shares: FloatArray | None = None) -> FloatArray:
        """Values [candidate, column] less their segment's mean, weighted by shares that sum to one in it."""
        shares = 1 / self.spread_over(np.diff(self.offsets)) if shares is None else shares
        return values - self.spread_over(np.add.reduceat(values * shares[:, None], self.offsets[:-1]))

    def shares(self, scores: FloatArray) -> FloatArray:
        """The softmax of the scores within each segment."""
        odds = np.exp(scores - self.spread_over(np.maximum.reduceat(scores, self.offsets[:-1])))
        return odds / self.spread_over(np.add.reduceat(odds, self.offsets[:-1]))

    @cached_property
    def spreads(self) -> FloatArray:
        """Each feature's standard deviation within segments; zero for one that cannot change a choice."""
        spreads = np.sqrt(np.mean(self.centred(self.features) ** 2, axis=0))
        return np.where(spreads > MIN_SPREAD * np.abs(self.features).max(axis=0), spreads, 0.0)

    def choose(self, scores: FloatArray) -> IntArray:
        """The best candidate of each segment; the first wins a tie."""
        choices = np.empty(self.segments, np.int64)
        _best_of_each(scores, self.offsets, choices)
        return choices

    def utility(self, scores: FloatArray) -> float:
        return float(self.objective.utilities(self.statistics[self.choose(scores)].sum(axis=0)))

    def keep(self, candidates: NDArray[np.bool_]) -> "Problem":
        """The problem with only some candidates; segments that lose all of theirs go."""
        offsets = np.unique(np.concatenate([[0], np.cumsum(candidates)])[self.offsets])
        return replace(
            self, features=self.features[candidates], statistics=self.statistics[candidates], offsets=offsets
        )
