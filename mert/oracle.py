"""Choosing candidates by their own statistics: the oracles, and the greedy consensus."""

import numpy as np

from sysselect.mert.objectives import FloatArray, IntArray, Objective, kernel, utility
from sysselect.mert.problem import Problem

MAX_PASSES = 20


@kernel
def _pass(statistics: FloatArray, offsets: IntArray, kind: int, totals: FloatArray, choices: IntArray) -> bool:
    """Give each segment in turn the candidate that is best for the totals; return whether any choice changed.

    The totals include the present choices; a negative one stands for none yet.
    """
    changed, trial = False, totals.copy()
    for segment in range(len(choices)):
        present = choices[segment]
        best = -np.inf
        if present >= 0:
            best = utility(kind, totals) + 1e-12
            for column in range(len(totals)):
                totals[column] -= statistics[present, column]
        for candidate in range(offsets[segment], offsets[segment + 1]):
            for column in range(len(totals)):
                trial[column] = totals[column] + statistics[candidate, column]
            value = utility(kind, trial)
            if value > best:
                best, choices[segment] = value, candidate
        for column in range(len(totals)):
            totals[column] += statistics[choices[segment], column]
        changed |= choices[segment] != present
    return changed


def greedy(statistics: FloatArray, offsets: IntArray, objective: Objective, totals: FloatArray) -> IntArray:
    """One pass that sees only the segments so far (section 3.2 of Vilar et al. 2011). It adds to `totals`."""
    choices = np.full(len(offsets) - 1, -1)
    _pass(statistics, offsets, objective.kind, totals, choices)
    return choices


def iterated(problem: Problem, start: IntArray | None = None) -> IntArray:
    """Coordinate ascent on the corpus score, from the greedy choices or the given ones."""
    statistics, offsets = problem.statistics, problem.offsets
    choices = (
        greedy(statistics, offsets, problem.objective, np.zeros(statistics.shape[1])) if start is None else start.copy()
    )
    totals = statistics[choices].sum(axis=0)
    for _ in range(MAX_PASSES):
        if not _pass(statistics, offsets, problem.objective.kind, totals, choices):
            break
    return choices
