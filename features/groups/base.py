"""What a feature group is: `fit(sample) -> state` and a pure `score(pool, state)`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, first_maxima
from sysselect.features.groups.folds import Folds
from sysselect.features.pool import Pool

State = TypeVar("State")
Columns = dict[str, FloatArray]


@dataclass(frozen=True)
class Sample:
    """A bounded sample of the input, or the dev set, to fit corpus-level state on."""

    pool: Pool
    folds: Folds
    labelled: BoolArray
    """[segment]: whether its references may be looked at."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """The default model's states by group, to shrink towards."""
    fitted: Mapping[str, Any] = field(default_factory=dict)
    """The states of the groups that come earlier in the list."""

    def central(self, count: int) -> IntArray:
        """For each segment, up to `count` sound candidates that agree best with the others."""
        pool = self.pool
        merit = np.where(pool.faults == 0, pool.mean_chrf, -1.0)
        chosen = []
        for _ in range(count):
            best = first_maxima(merit, pool.analysis.corpus.offsets)
            chosen.append(best[merit[best] >= 0])
            merit[pool.families == pool.families[best][pool.analysis.corpus.segment]] = -1
        return np.sort(np.concatenate(chosen))

    def halves(self) -> tuple[KeyArray, BoolArray]:
        """The keys of the segments in the odd folds, and [segment] which those are.

        A self-trained table comes in two, one from each half. `in_odd_half` then finds, for any segment of
        any chunk, the table that has not seen it.
        """
        odd = self.folds.folds % 2 == 1
        return np.unique(self.pool.analysis.segment_keys[odd]), odd


def in_odd_half(analysis: Analysis, odd_keys: KeyArray) -> BoolArray:
    """[segment]: if so, the even half's table must score it; any other segment is new to the odd half's."""
    keys = analysis.segment_keys
    return odd_keys.searchsorted(keys, side="right") > odd_keys.searchsorted(keys)


@dataclass(frozen=True)
class Group(Generic[State]):
    name: str
    score: Callable[[Pool, State], Columns]
    """Gives a finite value for each candidate, by feature name."""
    fit: Callable[[Sample], State] | None = None
    state: Any = None
    """The type of the state, for reading a model."""
    supervised: bool = False
    """Whether `fit` learns from references. Such state is fitted by `tune`; any other by each run."""
    needs: str = ""
    """The option that the group cannot do without."""
    available: Callable[[Analysis], bool] = lambda analysis: True
