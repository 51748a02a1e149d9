"""MERT that holds up on small dev sets: a smooth start, a pull towards it, and averaged climbs.

Plain MERT fits the noise of a thousand sentences. How hard to pull is chosen by cross-validation.
"""

from dataclasses import dataclass

import numpy as np

from sysselect.mert.objectives import FloatArray, IntArray, Objective
from sysselect.mert.problem import Problem
from sysselect.mert.search import Optimum, climbs
from sysselect.mert.smooth import maximise_expected

STIFFNESSES = (1.0, 0.15, 0.02, 0.003)
CLIMBS = 2
# The utility is a mean over segments, so the same prior weighs more on a smaller dev set.
USUAL_SEGMENTS = 500


@dataclass(frozen=True)
class Lead:
    """How far one set of choices is ahead of another, with the standard error over documents."""

    value: float
    error: float


def lead(objective: Objective, ours: FloatArray, theirs: FloatArray, units: IntArray) -> Lead:
    """Both are statistics [segment, statistic]; `units` [segment] are the documents."""
    parts = np.bincount(units, (ours - theirs) @ objective.gradient(theirs.sum(axis=0)))[np.unique(units)]
    value = objective.utilities(ours.sum(axis=0)) - objective.utilities(theirs.sum(axis=0))
    return Lead(float(value), float(parts.std() * np.sqrt(len(parts))))


def _held_out(problem: Problem, start: FloatArray, stiffness: float, folds: IntArray) -> FloatArray:
    """Statistics [segment, statistic] of the choices made with weights fitted on the other folds."""
    scores, of_candidate = problem.features @ start, problem.spread_over(folds)
    for held in (of_candidate == fold for fold in np.unique(folds)):
        if not held.all():
            scores[held] = problem.features[held] @ maximise_expected([problem.keep(~held)], start, stiffness)
    return problem.statistics[problem.choose(scores)]


def choose_stiffness(problem: Problem, start: FloatArray, folds: IntArray, units: IntArray) -> tuple[float, FloatArray]:
    """Loosen the pull while that gains more than a standard error. Also gives the held-out statistics."""
    best, *looser = (each * max(1, USUAL_SEGMENTS / problem.segments) for each in STIFFNESSES)
    statistics = _held_out(problem, start, best, folds)
    for stiffness in looser:
        trial = _held_out(problem, start, stiffness, folds)
        gain = lead(problem.objective, trial, statistics, units)
        if gain.value > gain.error:
            best, statistics = stiffness, trial
        elif gain.value < 0:
            break
    return best, statistics


def regularised_mert(problem: Problem, start: FloatArray, stiffness: float, seed: int) -> Optimum:
    """The curve is the utility at the start, after the smooth step, and after each sweep of the first climb."""
    smooth = maximise_expected([problem], start, stiffness)
    pull = stiffness * float(np.sum((smooth * problem.spreads) ** 2)) or stiffness
    optima = climbs(problem, smooth, CLIMBS - 1, seed, pull)
    weights = np.mean([optimum.weights for optimum in optima], axis=0)
    return Optimum(weights, (problem.utility(problem.features @ start), *optima[0].curve))
