"""What tuning on references maximises, where its search starts, and in which metrics it reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.references import ReferencedSet
from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.exceptions import InputError
from sysselect.features.groups import GROUPS
from sysselect.mert.objectives import BLEU_AND_CHRF, OBJECTIVES, Objective

BLEND = "bleu+chrf"
TUNING_OBJECTIVES = {BLEND: BLEU_AND_CHRF, **OBJECTIVES}

EXPECTED_BLEU = "posterior.gain"
# These weights turn the expected BLEU into the expected blend. One dev set is too small to find them, so they are
# fitted to the dev halves of the public sets together, and then rounded.
TOWARDS_CHRF = {
    "posterior.chrf": 10.0,
    "pairwise.bleu": -6.0,
    "length.characters": 9.0,
    "length.words": -6.0,
    "prior.document": 10.0,
}


def tuning_objective(metric: str) -> Objective:
    """Give the objective of a metric or of the blend, or refuse a name that is neither."""
    if metric not in TUNING_OBJECTIVES:
        raise InputError(f"there is no metric {metric!r}; choose from {', '.join(TUNING_OBJECTIVES)}")
    return TUNING_OBJECTIVES[metric]


def metrics_in(metric: str) -> list[str]:
    """List the metrics that a name stands for. The first is the main one, by which the best system is found."""
    return metric.split("+")


@dataclass(frozen=True)
class Goal:
    """A metric, or the blend of BLEU and chrF, on one dev set."""

    dev: ReferencedSet
    metric: str

    @property
    def objective(self) -> Objective:
        """What the search maximises."""
        return tuning_objective(self.metric)

    @property
    def metrics(self) -> list[str]:
        """The metrics to report, with the main one first."""
        return metrics_in(self.metric)

    @cached_property
    def by_system(self) -> dict[str, FloatArray]:
        """Each metric's statistics [system, segment, statistic]."""
        return {metric: self.dev.by_system(metric) for metric in self.metrics}

    def ranking(self, seen: BoolArray) -> IntArray:
        """Order the systems from the best to the worst, by the main metric on the `seen` segments."""
        main = self.metrics[0]
        utilities = objective_named(main).utilities(self.by_system[main][:, seen].sum(axis=1))
        return np.argsort(-utilities, kind="stable")

    def statistics(self) -> FloatArray:
        """Give the objective's statistics [candidate, statistic]."""
        return np.hstack([self.dev.statistics(metric) for metric in self.metrics])

    def statistics_of(self, texts: Sequence[str]) -> FloatArray:
        """Give the objective's statistics [segment, statistic] of one text for each segment."""
        return np.hstack([self.dev.statistics_of(texts, metric) for metric in self.metrics])

    def by_metric(self, statistics: FloatArray) -> dict[str, FloatArray]:
        """Split the objective's `statistics` [segment, statistic] into those of each metric."""
        ends = np.cumsum([self.dev.statistics(metric).shape[1] for metric in self.metrics])
        return dict(zip(self.metrics, np.hsplit(statistics, ends), strict=False))

    def start(self, names: Sequence[str]) -> FloatArray:
        """Give the weights from which the search starts, for the features with these `names`."""
        weights = {
            group.qualified(feature): weight
            for group in GROUPS.values()
            for feature, weight in group.start_weights.items()
        }
        if self.metric == BLEND and EXPECTED_BLEU in names:
            weights |= TOWARDS_CHRF
        return np.array([weights.get(name, 0.0) for name in names])
