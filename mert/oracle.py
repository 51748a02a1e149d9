"""Choosing candidates by their own statistics: the oracles, and the greedy consensus."""

import numpy as np

from sysselect.mert.kernels import FloatArray, IntArray, bare_kernel
from sysselect.mert.objectives import Objective, utility
from sysselect.mert.problem import Problem

# Every pass gains, so the ascent ends by itself; this only bounds its time.
MAX_PASSES = 20
# A rival must beat the present choice by more than rounding, or two equals could take turns for ever.
MIN_GAIN = 1e-12
NO_CHOICE = -1


@bare_kernel
def _pass(
    statistics: FloatArray, offsets: IntArray, kind: int, totals: FloatArray, trial: FloatArray, choices: IntArray
) -> bool:
    """Give each segment in turn the candidate that is best for the totals, and say whether any choice changed.

    The totals include the present choices, and are kept up to date. `trial` is room for a copy of them.
    """
    changed = False
    for segment in range(len(choices)):
        present = choices[segment]
        best = -np.inf
        if present != NO_CHOICE:
            best = utility(kind, totals) + MIN_GAIN
            for column in range(len(totals)):
                totals[column] -= statistics[present, column]
        for candidate in range(offsets[segment], offsets[segment + 1]):
            for column in range(len(totals)):
                trial[column] = totals[column] + statistics[candidate, column]
            value = utility(kind, trial)
            if value > best:
                best = value
                choices[segment] = candidate
        for column in range(len(totals)):
            totals[column] += statistics[choices[segment], column]
        if choices[segment] != present:
            changed = True
    return changed


def greedy(statistics: FloatArray, offsets: IntArray, objective: Objective, totals: FloatArray) -> IntArray:
    """Choose for each segment what is best for the `objective` over the segments so far (Vilar et al. 2011, 3.2).

    `totals` holds the statistics of any earlier choices, and those of the new ones are added to it.
    Shapes: statistics [candidate, statistic], offsets [segment + 1].
    """
    choices = np.full(len(offsets) - 1, NO_CHOICE)
    _pass(statistics, offsets, objective.kind, totals, np.empty_like(totals), choices)
    return choices


def iterated(problem: Problem, start: IntArray | None = None) -> IntArray:
    """Improve the choices `start`, or else the greedy ones, until no single change raises the `problem`'s utility."""
    statistics = problem.statistics
    if start is None:
        start = greedy(statistics, problem.offsets, problem.objective, np.zeros(statistics.shape[1]))
    choices = start.copy()
    totals = statistics[choices].sum(axis=0)
    for _ in range(MAX_PASSES):
        if not _pass(statistics, problem.offsets, problem.objective.kind, totals, np.empty_like(totals), choices):
            break
    return choices
