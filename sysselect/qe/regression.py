"""Fitting support vector regressions to the table of pairs."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio
from sysselect.features.arrays.kernels import THREADS
from sysselect.features.exceptions import InputError
from sysselect.features.groups.folds import FOLDS
from sysselect.features.models.svr import Svr, fit_svr, grid_search
from sysselect.qe.features import BASELINE, CONSENSUS, PSEUDO, SETS, set_of
from sysselect.qe.table import DocumentTable

Menu = Sequence[Sequence[str]]
"""The combinations of feature sets that cross-validation may choose from."""

ALL_SYSTEMS = ""
# Fitting takes quadratic time, and the search fits a hundred times.
MAX_SEARCH_PAIRS = 700
MAX_PAIRS = 5_000
MENU: Menu = ((CONSENSUS, PSEUDO), (CONSENSUS, PSEUDO, BASELINE), SETS)


@dataclass(frozen=True)
class Regressor:
    """A regression from some features of a pair to its label."""

    names: Sequence[str]
    fills: FloatArray
    """The training mean of each feature, which stands in where one is undefined."""
    svr: Svr

    def predict(self, table: DocumentTable, rows: BoolArray) -> FloatArray:
        """Predict the labels of the marked rows of a table."""
        if missing := [name for name in self.names if name not in table.names]:
            raise InputError(f"the model needs {', '.join(missing)}, which this input cannot give")
        values = table.values[rows][:, [table.names.index(name) for name in self.names]]
        return self.svr.predict(np.where(np.isfinite(values), values, self.fills))


def _thinned(rows: IntArray, groups: IntArray, limit: int) -> IntArray:
    """Keep at most `limit` rows, spread evenly over the groups."""
    by_group = rows[np.argsort(groups[rows], kind="stable")]
    return by_group[np.linspace(0, len(rows) - 1, min(limit, len(rows))).astype(int)]


def fit_regressor(table: DocumentTable, labels: FloatArray, rows: BoolArray, groups: IntArray, menu: Menu) -> Regressor:
    """Fit to the labels of a table's marked rows.

    Cross-validation that keeps each of the pairs' `groups` whole chooses from the menu, and the SVR's settings.
    """
    fills = ratio(np.nan_to_num(table.values[rows]).sum(axis=0), np.isfinite(table.values[rows]).sum(axis=0))
    values = np.where(np.isfinite(table.values), table.values, fills)
    searched = _thinned(np.flatnonzero(rows), groups, MAX_SEARCH_PAIRS)
    folds = np.unique(groups[searched], return_inverse=True)[1] % FOLDS
    subsets = (tuple(at for at, name in enumerate(table.names) if set_of(name) in sets) for sets in menu)
    offers = [list(columns) for columns in dict.fromkeys(subsets) if columns]
    with ThreadPoolExecutor(THREADS) as executor:
        searches = executor.map(
            lambda columns: grid_search(values[searched][:, columns], labels[searched], folds), offers
        )
        points, errors = zip(*searches, strict=True)
    best = int(np.argmin(errors))
    columns = offers[best]
    fitted = _thinned(np.flatnonzero(rows), groups, MAX_PAIRS)
    svr = fit_svr(values[fitted][:, columns], labels[fitted], points[best])
    return Regressor([table.names[at] for at in columns], fills[columns], svr)


def fit_regressors(
    table: DocumentTable, labels: FloatArray, rows: BoolArray, per_system: bool, menu: Menu
) -> dict[str, Regressor]:
    """Fit as `fit_regressor` does for ALL_SYSTEMS and, with `per_system`, for each system by itself."""
    subsets = {ALL_SYSTEMS: rows}
    if per_system:
        subsets |= {str(name): rows & (table.systems == name) for name in np.unique(table.systems[rows])}
    return {name: fit_regressor(table, labels, own, table.documents, menu) for name, own in subsets.items()}


def predict(regressors: Mapping[str, Regressor], table: DocumentTable) -> FloatArray:
    """Predict each pair of a table with its system's regressor, or else with that of ALL_SYSTEMS."""
    keys = np.array([system if system in regressors else ALL_SYSTEMS for _, system in table.pairs])
    predictions = np.zeros(len(keys))
    for key in np.unique(keys):
        predictions[keys == key] = regressors[key].predict(table, keys == key)
    return predictions
