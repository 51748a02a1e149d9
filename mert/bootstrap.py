"""Bootstrap intervals and paired significance (Koehn 2004) from sufficient statistics."""

from dataclasses import dataclass

import numpy as np

from sysselect.mert.kernels import FloatArray
from sysselect.mert.objectives import Objective

# This is sacrebleu's default.
RESAMPLES = 1000
# Draws are made in batches of this many, so that memory stays flat as the corpus grows.
CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, resampled: FloatArray) -> "Estimate":
        """Give `value` the interval that holds the middle 95% of its `resampled` values."""
        low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
        return cls(float(value), low, high)


def resample(statistics: FloatArray, objective: Objective, seed: int, count: int = RESAMPLES) -> FloatArray:
    """Score each system by the `objective` on `count` corpora, whose units are drawn with replacement from `seed`.

    All systems get the same draws. Shapes: statistics [system, unit, statistic], result [system, resample].
    """
    random = np.random.default_rng(seed)
    units = statistics.shape[1]
    batch = max(1, CELLS_AT_ONCE // units)
    scores = []
    for done in range(0, count, batch):
        draws = random.integers(units, size=(min(batch, count - done), units))
        times_drawn = np.array([np.bincount(draw, minlength=units) for draw in draws], float)
        scores.append(objective.scores(times_drawn @ statistics))
    return np.hstack(scores)


def p_value(difference: float, resampled_differences: FloatArray) -> float:
    """Give how often the `resampled_differences`, centred on zero, are as large as the observed `difference`.

    The test is two-sided, like sacrebleu's `--paired-ar`. Its `--paired-bs` counts only the tail on the side of
    the observed difference, so it gives about half of this, and finds twice as many differences that are not there.
    """
    centred = np.abs(resampled_differences - resampled_differences.mean())
    return (int((centred >= abs(difference)).sum()) + 1) / (len(centred) + 1)
