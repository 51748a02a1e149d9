"""From a pool to a table of features: fitting the groups' states, scoring, and cross-fitting."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.arrays.kernels import THREADS
from sysselect.features.groups import GROUPS
from sysselect.features.groups.base import Columns, Sample
from sysselect.features.groups.folds import FOLDS
from sysselect.features.pool import Pool

States = Mapping[str, Any]


def fit_states(sample: Sample, groups: Iterable[str]) -> dict[str, Any]:
    states: dict[str, Any] = {}
    for name in groups:
        fit = GROUPS[name].fit
        states[name] = fit(replace(sample, fitted={**sample.fitted, **states})) if fit else None
    return states


def extract(pool: Pool, states: States) -> Columns:
    """The features of the groups in `states`, named `group.feature`."""
    return {
        f"{group}.{name}": values
        for group, state in states.items()
        for name, values in GROUPS[group].score(pool, state).items()
    }


def group_of(feature: str) -> str:
    return feature.partition(".")[0]


class CrossFitting:
    """Feature tables of a dev set in which no value comes from a state that saw the segment's references."""

    def __init__(self, sample: Sample, groups: Sequence[str], nested: bool) -> None:
        """With `nested`, also prepare the tables that hide a whole fold, for outer cross-validation."""
        self.sample = sample
        supervised = [name for name in groups if GROUPS[name].supervised and sample.labelled.any()]
        self.states = fit_states(sample, groups)
        """Fitted on everything."""
        self._columns = extract(sample.pool, self.states)
        self.names = tuple(self._columns)
        self.candidate_folds = sample.folds.folds[sample.pool.analysis.corpus.segment]

        def without(folds: frozenset[int]) -> tuple[States, Columns]:
            shown = sample.labelled & ~np.isin(sample.folds.folds, list(folds))
            states = fit_states(replace(sample, labelled=shown), supervised)
            return states, extract(sample.pool, states)

        hidden = list({frozenset({a, b if nested else a}) for a in range(FOLDS) for b in range(FOLDS)})
        with ThreadPoolExecutor(THREADS) as executor:
            self._without = dict(zip(hidden, executor.map(without, hidden), strict=True))

    def states_without(self, fold: int) -> States:
        return {**self.states, **self._without[frozenset({fold})][0]}

    def table(self, hidden: int | None = None) -> FloatArray:
        """[candidate, feature]. No value at all depends on the references of the `hidden` fold."""
        table = np.column_stack(list(self._columns.values())).astype(float)
        for fold in range(FOLDS):
            rows = self.candidate_folds == fold
            for name, values in self._without[frozenset({fold, fold if hidden is None else hidden})][1].items():
                table[rows, self.names.index(name)] = values[rows]
        return table
