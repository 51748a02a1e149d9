"""Fitting the weights to a dev set's table of features, and measuring that fit on folds that it has not seen."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.arrays import BoolArray, FloatArray, group_sums
from sysselect.features.arrays.kernels import THREADS
from sysselect.features.groups import GROUPS
from sysselect.features.groups.extraction import CrossFitting
from sysselect.features.groups.folds import FOLDS
from sysselect.features.groups.systems import indicator_of
from sysselect.mert.bootstrap import Estimate, resample
from sysselect.mert.regularised import choose_stiffness, lead, regularised_mert
from sysselect.progress import progress

# With this weight on its indicator, a system wins wherever it is sound.
FOLLOW_POINTS = 100.0
# Selection usually gains about a point, so a loss must exceed this many times its variance to convince.
DOUBT = 3.0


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


@dataclass(frozen=True)
class Fitter:
    """Fits the weights of some features to a dev set, or to all of it but one fold."""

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

    @cached_property
    def _start(self) -> FloatArray:
        declared = {
            group.qualified(feature): weight
            for group in GROUPS.values()
            for feature, weight in group.start_weights.items()
        }
        return np.array([declared.get(name, 0.0) for name in self.names])

    def fit(self, hidden: int | None = None) -> Fit:
        """Choose the settings and fit the weights, without a look at the `hidden` fold."""
        sample = self.crossing.sample
        objective = objective_named(self.metric)
        seen: BoolArray = sample.labelled & (sample.folds.folds != hidden)
        baseline = int(objective.utilities(self._by_system[:, seen].sum(axis=1)).argmax())
        if not seen.any():
            return Fit(dict(zip(self.names, self._start.tolist(), strict=True)), baseline)

        problem = self.dev.problem(self.metric, self._table(hidden))
        problem = problem.keep(sample.pool.eligible & problem.spread_over(seen))
        units = sample.folds.units[seen]
        stiffness, held_out = choose_stiffness(problem, self._start, sample.folds.folds[seen], units)
        optimum = regularised_mert(problem, self._start, stiffness, self.seed)
        weights = dict(zip(self.names, optimum.weights.tolist(), strict=True))
        indicator = indicator_of(self.dev.systems[baseline])
        follows = False
        if indicator in weights:
            # The guards apply to a model that follows as well, so what they cost is no reason to follow.
            own = problem.features[:, self.names.index(indicator)]
            following = problem.statistics[problem.choose(problem.features @ self._start + FOLLOW_POINTS * own)]
            gain = lead(objective, held_out, following, units)
            follows = gain.value < -DOUBT * gain.error**2
        if follows:
            weights[indicator] += FOLLOW_POINTS
        return Fit(weights, baseline, follows, tuple(objective.sign * value for value in optimum.curve))

    def fit_each(self, hidden: Sequence[int | None]) -> list[Fit]:
        """Fit once without each of the `hidden` folds, where None hides nothing, on all cores."""
        fits = []
        with ThreadPoolExecutor(THREADS) as executor, progress("Tuning", len(hidden)) as advance:
            for fit in executor.map(self.fit, hidden):
                fits.append(fit)
                advance(1)
        return fits

    def baseline_statistics(self, fits: Sequence[Fit]) -> FloatArray:
        """Give each segment the statistics of the system that was best in the one of the `fits` without its fold."""
        best = np.array([fit.baseline for fit in fits])[self.crossing.sample.folds.folds]
        return self._by_system[best, np.arange(len(best))]

    def held_out_scores(self, fits: Sequence[Fit]) -> FloatArray:
        """Score each candidate under the one of the `fits` that has not seen its fold."""
        scores = [self._table(fold) @ np.array(list(fits[fold].weights.values())) for fold in range(FOLDS)]
        return np.choose(self.crossing.candidate_folds, scores)

    def gain(self, ours: FloatArray, theirs: FloatArray) -> Estimate:
        """Give the difference in score of two sets of statistics [segment, statistic], resampled over documents."""
        units = self.crossing.sample.folds.units
        objective = objective_named(self.metric)
        statistics = np.array([group_sums(each, units, units.max() + 1) for each in (ours, theirs)])
        our_draws, their_draws = resample(statistics, objective, self.seed)
        return Estimate.of(objective.score(ours) - objective.score(theirs), our_draws - their_draws)
