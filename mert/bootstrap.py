"""Bootstrap intervals and paired significance (Koehn 2004) from sufficient statistics."""

from dataclasses import dataclass

import numpy as np

from sysselect.mert.objectives import FloatArray, Objective

RESAMPLES = 1000
CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, resampled: FloatArray) -> "Estimate":
        low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
        return cls(float(value), low, high)


def resample(statistics: FloatArray, objective: Objective, seed: int, count: int = RESAMPLES) -> FloatArray:
    """Scores [system, resample] from statistics [system, unit, statistic]; all systems get the same draws."""
    random, units = np.random.default_rng(seed), statistics.shape[1]
    batch, scores = max(1, CELLS_AT_ONCE // units), []
    for done in range(0, count, batch):
        draws = random.integers(units, size=(min(batch, count - done), units))
        times = np.array([np.bincount(draw, minlength=units) for draw in draws], float)
        scores.append(objective.scores(times @ statistics))
    return np.hstack(scores)


def p_value(difference: float, resampled_differences: FloatArray) -> float:
    """Two-sided: how often the resampled difference, centred on zero, is as large as the observed one."""
    centred = np.abs(resampled_differences - resampled_differences.mean())
    return (int((centred >= abs(difference)).sum()) + 1) / (len(centred) + 1)
