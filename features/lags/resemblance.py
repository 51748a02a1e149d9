"""How closely the lines of two files usually agree in length, and in their first and last characters."""

import math
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.lags.sketches import Sketches

# In a tiny file, a slip would set what is usual, so some ordinary lines are added: so many with this difference in log
# length, and so many of which this share agree at an edge.
PRIOR_LENGTHS = 4
PRIOR_DIFFERENCE = 0.1
PRIOR_EDGES = 10
PRIOR_AGREEMENT = 0.9
# The differences in log length follow Student's t with so many degrees of freedom. Its scale is their median deviation
# times this factor, and has a floor for engines that are nearly identical.
FREEDOM = 3
SCALE_PER_DEVIATION = 1.3
MIN_SCALE = 0.065
PEAK_DENSITY = 0.368
# An engine that cuts a line short, or adds a remark, may give it any length.
MIN_LOG_DENSITY = -3.0


class Resemblance(NamedTuple):
    """What is usual between the lines of one file and those beside them in another."""

    log_ratio: float
    """That of the first file's lengths to the other's."""
    scale: float
    start_cost: float
    """The log odds against two lines that belong together starting with different kinds of character."""
    end_cost: float

    @classmethod
    def of(cls, one: Sketches, other: Sketches) -> "Resemblance":
        """Learn it from the lines on which `one` file and the `other` both have a text."""
        differences = one.log_lengths - other.log_lengths
        has_text = np.isfinite(differences)
        log_ratio = _median(differences[has_text], 0)
        deviation = _median(np.abs(differences[has_text] - log_ratio), PRIOR_DIFFERENCE)
        start_cost = _cost_of_differing(one.starts[has_text], other.starts[has_text])
        end_cost = _cost_of_differing(one.ends[has_text], other.ends[has_text])
        return cls(log_ratio, max(SCALE_PER_DEVIATION * deviation, MIN_SCALE), start_cost, end_cost)

    def reversed(self) -> "Resemblance":
        """Give that of the other file to the first."""
        return self._replace(log_ratio=-self.log_ratio)

    def of_lengths(self, ones: FloatArray, others: FloatArray) -> FloatArray:
        """Give the log density of some log lengths of the first file, given the other's. A blank has 0."""
        squares = ((ones - others - self.log_ratio) / self.scale) ** 2
        densities = math.log(PEAK_DENSITY / self.scale) - (FREEDOM + 1) / 2 * np.log(1 + squares / FREEDOM)
        return np.where(np.isnan(densities), 0, np.maximum(densities, MIN_LOG_DENSITY))


def _median(values: FloatArray, prior: float) -> float:
    values = np.append(values, np.full(PRIOR_LENGTHS, prior))
    middle = len(values) // 2
    return float(np.partition(values, middle)[middle])


def _cost_of_differing(ones: IntArray, others: IntArray) -> float:
    """Give the log odds that two files' kinds of character agree, or 0 where they seldom do, as across scripts."""
    agreement = (np.count_nonzero(ones == others) + PRIOR_AGREEMENT * PRIOR_EDGES) / (len(ones) + PRIOR_EDGES)
    return max(math.log(agreement / (1 - agreement)), 0.0)
