"""What a feature group is: `fit(sample) -> state`, a pure `score(pool, state)`, and what it declares of itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, first_maxima
from sysselect.features.groups.folds import Folds, assign_folds
from sysselect.features.pool import Pool
from sysselect.features.posterior.habits import NgramHabits

State = TypeVar("State")
Columns = dict[str, FloatArray]
"""A value for each candidate, by the name of the feature."""


@dataclass(frozen=True)
class Sample:
    """A bounded sample of the input, or the dev set, to fit corpus-level state on."""

    pool: Pool
    folds: Folds
    labelled: BoolArray
    """Whether each segment's references may be looked at."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """The default model's states by group, to shrink towards."""
    habits_beyond: Sequence[NgramHabits] = ()
    """Each order's habits in the lines of a dev set that is too large to be the sample."""

    @classmethod
    def unlabelled(cls, pool: Pool, defaults: Mapping[str, Any] | None = None) -> "Sample":
        """Make a sample none of whose references may be looked at."""
        return cls(pool, assign_folds(pool.analysis), np.zeros(len(pool.corpus), bool), defaults or {})

    def central(self, count: int) -> IntArray:
        """Pick, in each segment, up to `count` sound candidates that agree best with the others."""
        pool = self.pool
        merit = np.where(pool.faults == 0, pool.mean_chrf, -1.0)
        chosen = []
        for _ in range(count):
            best = first_maxima(merit, pool.corpus.offsets)
            chosen.append(best[merit[best] >= 0])
            merit[pool.families == pool.families[best][pool.corpus.segment]] = -1
        return np.sort(np.concatenate(chosen))

    def halves(self) -> tuple[KeyArray, BoolArray]:
        """Give the keys of the segments in the odd folds, and mark those segments.

        A self-trained table comes in two, one from each half. `in_odd_half` then finds, for any segment of
        any chunk, the table that has not seen it.
        """
        odd = self.folds.folds % 2 == 1
        return np.unique(self.pool.analysis.segment_keys[odd]), odd


def in_odd_half(analysis: Analysis, odd_keys: KeyArray) -> BoolArray:
    """Mark the segments that the even half's table must score. Any other segment is new to the odd half's."""
    keys = analysis.segment_keys
    return odd_keys.searchsorted(keys, side="right") > odd_keys.searchsorted(keys)


@dataclass(frozen=True)
class Group(Generic[State]):
    """Related features, with all that the rest of the program needs to know about them."""

    name: str
    score: Callable[[Pool, State], Columns]
    """Gives a finite value for each candidate, which does not depend on what else is in the chunk."""
    fit: Callable[[Sample], State] | None = None
    state: Any = None
    """The type of the state, for reading a model."""
    supervised: bool = False
    """Whether `fit` learns from references, so that `tune` must cross-fit it."""
    on_request: bool = False
    """Whether it costs more than it gains, and so is no default unless the user brings a resource for it."""
    needs: str = ""
    """What the group cannot do without, in the words of a message."""
    available: Callable[[Analysis], bool] = lambda analysis: True
    """Tells whether the input has what the group needs."""
    names_systems: bool = False
    """Whether its features belong to particular systems, and so mean nothing until they are tuned."""
    start_weights: Mapping[str, float] = field(default_factory=dict)
    """The weights that tuning starts from; 0 for a feature that is not here."""
    brought_by: Callable[[Analysis], str | None] = lambda analysis: None
    """Names the option with which the user has brought a resource for this group, if they have."""
    untuned_points: Callable[[str], float] = lambda feature: 0.0
    """Gives the points that a standard deviation of such a resource's feature is worth, until it is tuned."""
    missing: Callable[[Analysis, Sequence[str]], str | None] = lambda analysis, features: None
    """Says what the input lacks of the things without which these tuned features make a model unusable."""

    def qualified(self, feature: str) -> str:
        """Give a feature's full name, under which models store its weight."""
        return f"{self.name}.{feature}"


def has_source(analysis: Analysis) -> bool:
    """Tell whether the input has the source text."""
    return analysis.corpus.sources is not None
