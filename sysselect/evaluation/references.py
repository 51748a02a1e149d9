"""An input with references, held in memory, with the metrics' statistics of its candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.features.metrics.statistics import metric_statistics
from sysselect.features.settings import Settings
from sysselect.mert.objectives import OBJECTIVES, Objective
from sysselect.mert.problem import Problem
from sysselect.selection.preparation import SampledInput

FIRST_CANDIDATE = "first candidate"


def objective_named(metric: str) -> Objective:
    if metric not in OBJECTIVES:
        raise InputError(f"there is no metric {metric!r}; choose from {', '.join(OBJECTIVES)}")
    return OBJECTIVES[metric]


@dataclass(frozen=True)
class ReferencedSet:
    sampled: SampledInput
    _statistics: dict[str, FloatArray] = field(default_factory=dict)

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings) -> "ReferencedSet":
        sampled = SampledInput.of(dataset, settings, whole=True)
        counts = [len(given) for given in sampled.analysis.corpus.references]
        if not all(counts):
            where = f"segment {counts.index(0) + 1} has none" if any(counts) else "give them with -r"
            raise InputError(f"this needs references: {where}")
        return cls(sampled)

    @property
    def corpus(self) -> Corpus:
        return self.sampled.analysis.corpus

    @property
    def systems(self) -> tuple[str, ...]:
        """Candidates that have no systems have one baseline, the first of each segment."""
        return self.corpus.names or (FIRST_CANDIDATE,)

    @property
    def labelled(self) -> BoolArray:
        """[segment]: whether a reference says anything."""
        return np.array([any(map(str.strip, given)) for given in self.corpus.references])

    def statistics(self, metric: str) -> FloatArray:
        """[candidate, statistic]"""
        if metric not in self._statistics:
            corpus, tokenizer = self.corpus, self.sampled.analysis.settings.tokenizer
            objective_named(metric)
            self._statistics[metric] = metric_statistics(
                metric, corpus.texts, corpus.offsets, corpus.references, tokenizer
            )
        return self._statistics[metric]

    def statistics_of(self, texts: Sequence[str], metric: str) -> FloatArray:
        """[segment, statistic] of a text for each segment."""
        tokenizer = self.sampled.analysis.settings.tokenizer
        return metric_statistics(metric, texts, np.arange(len(texts) + 1), self.corpus.references, tokenizer)

    def by_system(self, metric: str) -> FloatArray:
        """[system, segment, statistic]. Where a system is absent, its line is blank."""
        corpus, statistics = self.corpus, self.statistics(metric)
        if not corpus.names:
            return statistics[None, corpus.positions == corpus.offsets[corpus.segment]]
        table = np.zeros((len(corpus.names), len(corpus), statistics.shape[1]))
        if len(statistics) < len(corpus.names) * len(corpus):
            table[:] = self.statistics_of([""] * len(corpus), metric)
        table[corpus.systems, corpus.segment] = statistics
        return table

    def problem(self, metric: str, features: FloatArray | None = None) -> Problem:
        features = np.zeros((len(self.corpus.plain), 0)) if features is None else features
        return Problem(features, self.statistics(metric), self.corpus.offsets, objective_named(metric))
