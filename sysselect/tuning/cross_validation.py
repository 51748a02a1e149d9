"""Fitting the weights to a dev set's table of features, and measuring that fit on folds that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.arrays import BoolArray, FloatArray, group_sums
from sysselect.features.groups.extraction import CrossFitting
from sysselect.features.groups.folds import FOLDS
from sysselect.mert.bootstrap import Estimate, resample
from sysselect.mert.regularised import choose_stiffness, lead, regularised_mert

# Expected BLEU, in points, is nearly the whole model; the other features correct it.
START = {"posterior.gain": 30.0}
FOLLOW_POINTS = 100.0
DOUBT = 3.0


@dataclass(frozen=True)
class Fit:
    weights: dict[str, float]
    baseline: int
    """The best single system on the segments that were seen."""
    follows: bool
    """Whether selection lost to that system, so that the weights just follow it."""
    curve: tuple[float, ...]


@dataclass(frozen=True)
class Fitter:
    dev: ReferencedSet
    crossing: CrossFitting
    metric: str
    seed: int
    names: Sequence[str]
    """The features to use."""

    def _table(self, hidden: int | None) -> FloatArray:
        return self.crossing.table(hidden)[:, [self.crossing.names.index(name) for name in self.names]]

    @cached_property
    def _by_system(self) -> FloatArray:
        return self.dev.by_system(self.metric)

    def fit(self, hidden: int | None = None) -> Fit:
        """Choose the settings and fit the weights, without a look at the hidden fold."""
        sample, objective = self.crossing.sample, objective_named(self.metric)
        seen: BoolArray = sample.labelled & (sample.folds.folds != hidden)
        start = np.array([START.get(name, 0.0) for name in self.names])
        baseline = int(objective.utilities(self._by_system[:, seen].sum(axis=1)).argmax())
        if not seen.any():
            return Fit(dict(zip(self.names, start.tolist(), strict=True)), baseline, False, ())

        problem = self.dev.problem(self.metric, self._table(hidden))
        problem = problem.keep(sample.pool.eligible & problem.spread_over(seen))
        units = sample.folds.units[seen]
        stiffness, held_out = choose_stiffness(problem, start, sample.folds.folds[seen], units)
        optimum = regularised_mert(problem, start, stiffness, self.seed)
        weights = dict(zip(self.names, optimum.weights.tolist(), strict=True))
        indicator, follows = f"systems.is.{self.dev.systems[baseline]}", False
        if indicator in weights:
            # The guards apply to a model that follows as well, so what they cost is no reason to follow.
            own = problem.features[:, self.names.index(indicator)]
            following = problem.statistics[problem.choose(problem.features @ start + FOLLOW_POINTS * own)]
            gain = lead(objective, held_out, following, units)
            # Selection usually gains about a point, so the noisier a loss is, the larger it must be to convince.
            follows = gain.value < -DOUBT * gain.error**2
            weights[indicator] += FOLLOW_POINTS * follows
        return Fit(weights, baseline, follows, tuple(objective.sign * value for value in optimum.curve))

    def scores(self, fit: Fit, hidden: int | None) -> FloatArray:
        """[candidate], from cross-fitted features."""
        return self._table(hidden) @ np.array(list(fit.weights.values()))

    def baseline_statistics(self, fits: Sequence[Fit]) -> FloatArray:
        """[segment, statistic] of the system that was best without the segment's fold."""
        best = np.array([fit.baseline for fit in fits])[self.crossing.sample.folds.folds]
        return self._by_system[best, np.arange(len(best))]

    def held_out_scores(self, fits: Sequence[Fit]) -> FloatArray:
        """[candidate]: each under the fit that has not seen its fold."""
        scores = [self.scores(fits[fold], fold) for fold in range(FOLDS)]
        return np.choose(self.crossing.candidate_folds, scores)

    def gain(self, ours: FloatArray, theirs: FloatArray) -> Estimate:
        """The difference in score of two sets of statistics [segment, statistic], resampled over documents."""
        units, objective = self.crossing.sample.folds.units, objective_named(self.metric)
        statistics = np.array([group_sums(each, units, units.max() + 1) for each in (ours, theirs)])
        resampled = resample(statistics, objective, self.seed)
        return Estimate.of(objective.score(ours) - objective.score(theirs), resampled[0] - resampled[1])
