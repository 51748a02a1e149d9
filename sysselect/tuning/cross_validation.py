"""Fitting the weights to a dev set's table of features, and measuring that fit on folds that it has not seen."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.checks import objective_named
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, group_sums
from sysselect.features.arrays.kernels import THREADS
from sysselect.features.groups.extraction import CrossFitting
from sysselect.features.groups.systems import indicator_of
from sysselect.mert.bootstrap import Estimate, resample
from sysselect.mert.objectives import Objective
from sysselect.mert.problem import Problem
from sysselect.mert.regression import fit_leads
from sysselect.mert.regularised import choose_stiffness, lead, regularised_mert
from sysselect.progress import progress
from sysselect.tuning.distillation import LIKENESS, only
from sysselect.tuning.following import following
from sysselect.tuning.goal import Goal

# Selection usually gains about a point, so a loss must exceed this many times its variance to convince.
DOUBT = 3.0
# The features predict about half a standard deviation of a judge's scores, so with this weight a judge sways the
# choices as much as the references do. A judge that they cannot predict sways them less.
JUDGE_WEIGHT = 2.0
# On fewer lines, each fold picks its best system by chance, which flatters the model; the best on all lines serves.
MIN_LINES_FOR_BASELINES = 20
# The search takes time in the square of the number of weights, so only this many of the best systems get their own.
MAX_WEIGHED_SYSTEMS = 32


@dataclass(frozen=True)
class Fit:
    """The weights that some segments gave."""

    weights: dict[str, float]
    baseline: int
    """The best single system on those segments."""
    follows: bool = False
    """Whether selection lost to that system, so that the weights just follow it."""
    curve: tuple[float, ...] = ()
    """The score at each step of the search."""


def _named(names: Sequence[str], weights: FloatArray) -> dict[str, float]:
    return dict(zip(names, weights.tolist(), strict=True))


@dataclass(frozen=True)
class Fitter:
    """Fits the weights of some features to a dev set, or to all of it but one fold."""

    goal: Goal
    crossing: CrossFitting
    seed: int
    names: Sequence[str]
    """The features to use."""
    leads: FloatArray | None = None
    """A judge's scores, if the weights are to serve it too. They are leads in standard deviations, or NaN."""

    def _weighed(self, ranking: IntArray) -> list[str]:
        """List the features that get a weight: all but those of the systems that come late in a `ranking`."""
        systems = self.goal.dev.systems
        late = [systems[system] for system in ranking[MAX_WEIGHED_SYSTEMS:]]
        left_out = {*map(indicator_of, late), *(LIKENESS + system for system in late)}
        return [name for name in self.names if name not in left_out]

    def fit(self, hidden: int | None = None) -> Fit:
        """Choose the settings and fit the weights, without a look at the `hidden` fold."""
        sample = self.crossing.sample
        objective = self.goal.objective
        seen: BoolArray = sample.labelled & (sample.folds.folds != hidden)
        ranking = self.goal.ranking(seen)
        baseline = int(ranking[0])
        names = self._weighed(ranking)
        start = self.goal.start(names)
        if not seen.any():
            return Fit(_named(names, start), baseline)

        offsets = sample.pool.corpus.offsets
        problem = Problem(self.crossing.table(hidden, names), self.goal.statistics(), offsets, objective)
        judged = None
        if self.leads is not None:
            judged = fit_leads(problem.features, only(self.leads, self.crossing.candidate_folds != hidden), offsets)
        problem = problem.keep(sample.pool.eligible & problem.spread_over(seen))
        units = sample.folds.units[seen]
        stiffness, held_out = choose_stiffness(problem, start, sample.folds.folds[seen], units)
        optimum = regularised_mert(problem, start, stiffness, self.seed)
        weights = optimum.weights
        if judged is not None:
            weights = weights + JUDGE_WEIGHT * (problem.spread_of(weights) or 1.0) * judged
        fit = Fit(_named(names, weights), baseline, curve=tuple(objective.sign * value for value in optimum.curve))
        follower = following(_named(names, start), self.goal.dev.systems[baseline])
        if judged is not None or follower is None:
            return fit
        # The guards apply to a model that follows as well, so what they cost is no reason to follow.
        followed = problem.statistics[problem.choose(problem.features @ np.array(list(follower.values())))]
        gain = lead(objective, held_out, followed, units)
        return self.following(fit) if gain.value < -DOUBT * gain.error**2 else fit

    def following(self, fit: Fit) -> Fit:
        """Make a fit follow its best system, if the features tell the systems apart."""
        weights = following(fit.weights, self.goal.dev.systems[fit.baseline])
        return fit if weights is None else replace(fit, weights=weights, follows=True)

    def fit_each(self, hidden: Sequence[int | None]) -> list[Fit]:
        """Fit once without each of the `hidden` folds, where None hides nothing, on all cores."""
        # The threads share the statistics, so these must be at hand before they start.
        _ = self.goal.by_system
        fits = []
        with ThreadPoolExecutor(THREADS) as executor, progress("Tuning", len(hidden)) as advance:
            for fit in executor.map(self.fit, hidden):
                fits.append(fit)
                advance(1)
        return fits

    def baseline_statistics(self, metric: str, fits: Sequence[Fit]) -> FloatArray:
        """Give each segment a metric's statistics of the best system in the one of the `fits` without its fold."""
        sample = self.crossing.sample
        best = np.array([fit.baseline for fit in fits])[sample.folds.folds]
        if sample.labelled.sum() < MIN_LINES_FOR_BASELINES:
            best[:] = self.goal.ranking(sample.labelled)[0]
        return self.goal.by_system[metric][best, np.arange(len(best))]

    def held_out_scores(self, fits: Sequence[Fit]) -> FloatArray:
        """Score each candidate under the one of the `fits` that has not seen its fold."""
        scores = [
            self.crossing.table(fold, list(fit.weights)) @ np.array(list(fit.weights.values()))
            for fold, fit in enumerate(fits)
        ]
        return np.choose(self.crossing.candidate_folds, scores)

    def gain(self, metric: str, ours: FloatArray, fits: Sequence[Fit]) -> Estimate:
        """Measure how far a metric's statistics `ours` [segment, statistic] are from the `fits`' best systems'."""
        theirs = self.baseline_statistics(metric, fits)
        return difference(objective_named(metric), ours, theirs, self.crossing.sample.folds.units, self.seed)


def difference(objective: Objective, ours: FloatArray, theirs: FloatArray, units: IntArray, seed: int) -> Estimate:
    """Give the difference in score of two sets of statistics [segment, statistic], resampled over their `units`."""
    statistics = np.array([group_sums(each, units, units.max() + 1) for each in (ours, theirs)])
    our_draws, their_draws = resample(statistics, objective, seed)
    return Estimate.of(objective.score(ours) - objective.score(theirs), our_draws - their_draws)
