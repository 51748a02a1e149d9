"""MERT that holds up on small dev sets: a smooth start, a pull towards it, and averaged climbs.

Plain MERT fits the noise of a thousand sentences. How hard to pull is chosen by cross-validation.
"""

from dataclasses import dataclass

import numpy as np

from sysselect.mert.kernels import FloatArray, IntArray
from sysselect.mert.objectives import Objective
from sysselect.mert.problem import Problem
from sysselect.mert.search import Optimum, climbs
from sysselect.mert.smooth import maximise_expected

# The penalties to try, in points for a squared move of one. They run from nearly fixed weights to nearly free ones.
STIFFNESSES = (1.0, 0.15, 0.02, 0.003)
# Each climb fits some noise of its own, and their mean has less of it.
CLIMBS = 2
# The climbs' steps are multiples of this share of the weights' length. A step to the exact middle of an interval
# would pass on the rounding errors of its corners, enlarged, and after dozens of steps two CPUs would part ways.
GRAIN = 2**-7
# The utility is a mean over segments, so the same prior weighs more on a dev set that is smaller than this.
USUAL_SEGMENTS = 500


@dataclass(frozen=True)
class Lead:
    """How far one set of choices is ahead of another, with the standard error over documents."""

    value: float
    error: float


def lead(objective: Objective, ours: FloatArray, theirs: FloatArray, units: IntArray) -> Lead:
    """Measure by the `objective` how far the statistics `ours` are ahead of `theirs`.

    The error comes from each document's part in the lead, to first order; `units` gives each segment's document.
    Shapes: ours and theirs [segment, statistic].
    """
    by_segment = (ours - theirs) @ objective.gradient(theirs.sum(axis=0))
    by_unit = np.bincount(units, by_segment)[np.unique(units)]
    value = objective.utilities(ours.sum(axis=0)) - objective.utilities(theirs.sum(axis=0))
    return Lead(float(value), float(by_unit.std() * np.sqrt(len(by_unit))))


def _held_out(problem: Problem, start: FloatArray, stiffness: float, folds: IntArray) -> FloatArray:
    """Give the statistics [segment, statistic] of the choices made with weights fitted on the other folds."""
    scores = problem.features @ start
    candidate_folds = problem.spread_over(folds)
    for fold in np.unique(folds):
        held = candidate_folds == fold
        if not held.all():
            weights = maximise_expected([problem.keep(~held)], start, stiffness)
            scores[held] = problem.features[held] @ weights
    return problem.statistics[problem.choose(scores)]


def choose_stiffness(problem: Problem, start: FloatArray, folds: IntArray, units: IntArray) -> tuple[float, FloatArray]:
    """Loosen the pull towards the weights `start` while that gains more than a standard error on held-out folds.

    `folds` and `units` give the fold and the document of each of the `problem`'s segments. The result is the
    stiffness, and the statistics [segment, statistic] of the held-out choices under it.
    """
    scale = max(1, USUAL_SEGMENTS / problem.segments)
    best, *looser = (stiffness * scale for stiffness in STIFFNESSES)
    statistics = _held_out(problem, start, best, folds)
    for stiffness in looser:
        trial = _held_out(problem, start, stiffness, folds)
        gain = lead(problem.objective, trial, statistics, units)
        if gain.value > gain.error:
            best = stiffness
            statistics = trial
        elif gain.value < 0:
            break
    return best, statistics


def regularised_mert(problem: Problem, start: FloatArray, stiffness: float, seed: int) -> Optimum:
    """Fit weights to `problem`: a smooth step from `start`, and then climbs in directions drawn from `seed`.

    Both pay `stiffness` for each unit of their squared move. The curve is the utility at the start, after
    the smooth step, and after each sweep of the first climb.
    """
    smooth = maximise_expected([problem], start, stiffness)
    # The climbs scale their start to unit length, so the penalty must grow to match.
    pull = stiffness * float(np.sum((smooth * problem.spreads) ** 2)) or stiffness
    optima = climbs(problem, smooth, CLIMBS - 1, seed, pull, GRAIN)
    weights = np.mean([optimum.weights for optimum in optima], axis=0)
    return Optimum(weights, (problem.utility(problem.features @ start), *optima[0].curve))
