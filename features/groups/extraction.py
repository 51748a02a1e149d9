"""From a pool to a table of features: fitting the groups' states, scoring, and cross-fitting."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.arrays.kernels import THREADS
from sysselect.features.groups import GROUPS
from sysselect.features.groups.base import Columns, Sample
from sysselect.features.groups.folds import FOLDS
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.pool import Pool
from sysselect.features.posterior.model import PosteriorModel

States = Mapping[str, Any]
"""The fitted state of each group that is in use, by the group's name."""


def fit_states(sample: Sample, groups: Iterable[str]) -> dict[str, Any]:
    """Fit the named groups to a sample, in their order. A group that has nothing to fit gets None."""
    states = {}
    for name in groups:
        fit = GROUPS[name].fit
        states[name] = fit(sample) if fit else None
    return states


def extract(pool: Pool, states: States) -> Columns:
    """Compute the features of the groups in `states`, under their full names."""
    return {
        GROUPS[name].qualified(feature): values
        for name, state in states.items()
        for feature, values in GROUPS[name].score(pool, state).items()
    }


class CrossFitting:
    """Feature tables of a dev set in which no value comes from a state that saw the segment's references."""

    def __init__(self, sample: Sample, groups: Sequence[str], nested: bool) -> None:
        """Fit the named groups. With `nested`, also prepare the tables that hide a whole fold, to cross-validate."""
        self.sample = sample
        self.states = fit_states(sample, groups)
        """The states that are fitted on everything."""
        self._supervised = [name for name in groups if GROUPS[name].supervised and sample.labelled.any()]
        self._columns = extract(sample.pool, self.states)
        self.names = tuple(self._columns)
        self.candidate_folds = sample.folds.folds[sample.pool.corpus.segment]
        hidden = [frozenset({fold}) for fold in range(FOLDS)]
        if nested:
            hidden += map(frozenset, combinations(range(FOLDS), 2))
        with ThreadPoolExecutor(THREADS) as executor:
            self._without = dict(zip(hidden, executor.map(self._fit_without, hidden), strict=True))

    def _fit_without(self, folds: frozenset[int]) -> tuple[PosteriorModel | None, Columns]:
        shown = self.sample.labelled & ~np.isin(self.sample.folds.folds, list(folds))
        states = fit_states(replace(self.sample, labelled=shown), self._supervised)
        columns = extract(self.sample.pool, states)
        # States can be large, and only the posteriors that lack a single fold are asked for again.
        return (states.get(POSTERIOR.name) if len(folds) == 1 else None), columns

    def posterior_without(self, fold: int) -> PosteriorModel:
        """Give the state of the posterior group that has seen none of a fold's references."""
        posterior, _ = self._without[frozenset({fold})]
        return posterior or self.states[POSTERIOR.name]

    def table(self, hidden: int | None = None, names: Sequence[str] | None = None) -> FloatArray:
        """Give the values [candidate, feature], none of which depends on the references of the `hidden` fold.

        The features are those with these `names`, or else all.
        """
        names = self.names if names is None else names
        table = np.array([self._columns[name] for name in names], float).T
        for fold in range(FOLDS):
            rows = self.candidate_folds == fold
            _, columns = self._without[frozenset({fold, fold if hidden is None else hidden})]
            for place, name in enumerate(names):
                if name in columns:
                    table[rows, place] = columns[name][rows]
        return table
