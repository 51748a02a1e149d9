"""Fitting SVRs to the table of pairs, and measuring them."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio
from sysselect.features.arrays.kernels import THREADS
from sysselect.features.exceptions import InputError
from sysselect.features.groups.extraction import group_of
from sysselect.features.groups.folds import FOLDS
from sysselect.features.models.svr import Svr, fit_svr, grid_search
from sysselect.qe.table import DocumentTable, Labels
from sysselect.tables import Cell, Table

ALL_SYSTEMS = ""
MAX_SEARCH_PAIRS = 700
MAX_PAIRS = 5_000
# The choices that cross-validation has when the user names no feature sets; None is every set.
MENU = (("consensus", "pseudo"), ("consensus", "pseudo", "baseline"), None)


@dataclass(frozen=True)
class Regressor:
    names: Sequence[str]
    fills: FloatArray
    """The training mean of each feature, which stands in where one is undefined."""
    svr: Svr

    def predict(self, table: DocumentTable, rows: BoolArray) -> FloatArray:
        if missing := [name for name in self.names if name not in table.names]:
            raise InputError(f"the model needs {', '.join(missing)}, which this input cannot give")
        values = table.values[rows][:, [table.names.index(name) for name in self.names]]
        return self.svr.predict(np.where(np.isfinite(values), values, self.fills))


def _thinned(rows: IntArray, groups: IntArray, limit: int) -> IntArray:
    """At most `limit` rows, spread evenly over the groups."""
    return rows[np.argsort(groups[rows], kind="stable")][
        np.linspace(0, len(rows) - 1, min(limit, len(rows))).astype(int)
    ]


def fit_regressor(
    table: DocumentTable, labels: FloatArray, rows: BoolArray, groups: IntArray, menu: Sequence[Sequence[str] | None]
) -> Regressor:
    """Choose the feature sets and the SVR's settings by cross-validation that keeps each of `groups` [pair] whole."""
    known = np.isfinite(table.values[rows])
    fills = ratio(np.nan_to_num(table.values[rows]).sum(axis=0), known.sum(axis=0))
    values = np.where(np.isfinite(table.values), table.values, fills)
    searched, fitted = (_thinned(np.flatnonzero(rows), groups, limit) for limit in (MAX_SEARCH_PAIRS, MAX_PAIRS))
    folds = np.unique(groups[searched], return_inverse=True)[1] % FOLDS
    offers = [[at for at, name in enumerate(table.names) if sets is None or group_of(name) in sets] for sets in menu]
    offers = [list(columns) for columns in dict.fromkeys(map(tuple, offers)) if columns]
    with ThreadPoolExecutor(THREADS) as executor:
        results = list(
            executor.map(lambda columns: grid_search(values[searched][:, columns], labels[searched], folds), offers)
        )
    best = int(np.argmin([error for _, error in results]))
    columns, point = offers[best], results[best][0]
    return Regressor(
        [table.names[at] for at in columns], fills[columns], fit_svr(values[fitted][:, columns], labels[fitted], point)
    )


def fit_regressors(
    table: DocumentTable, labels: FloatArray, rows: BoolArray, per_system: bool, menu: Sequence[Sequence[str] | None]
) -> dict[str, Regressor]:
    """By system; that of ALL_SYSTEMS serves any system that has none of its own."""
    systems, documents = np.array([system for _, system in table.pairs]), table.numbers(0)
    subsets = {ALL_SYSTEMS: rows} | {
        str(name): rows & (systems == name) for name in np.unique(systems[rows]) if per_system
    }
    return {name: fit_regressor(table, labels, own, documents, menu) for name, own in subsets.items()}


def predict(regressors: Mapping[str, Regressor], table: DocumentTable) -> FloatArray:
    keys = np.array([system if system in regressors else ALL_SYSTEMS for _, system in table.pairs])
    predictions = np.zeros(len(keys))
    for key in np.unique(keys):
        predictions[keys == key] = regressors[key].predict(table, keys == key)
    return predictions


@dataclass(frozen=True)
class Accuracy:
    label: str
    mae: float
    mean_baseline: float
    """The MAE of always predicting the training mean."""
    p_value: float
    """Of a paired t-test between the two sets of absolute errors."""
    spearman: float
    """Between predicted and true scores of the systems within a document, averaged."""
    best_found: float
    """The percentage of documents whose best system is ranked first."""

    def table(self, note: str = "") -> Table:
        header = ["label", "MAE", "Mean baseline's MAE", "t-test p", "Spearman in a document", "best found %"]
        row: list[Cell] = [self.label, self.mae, self.mean_baseline, self.p_value, self.spearman, self.best_found]
        return Table("Accuracy", header, [row], note=note)


def measure(
    labels: Labels, truth: FloatArray, predictions: FloatArray, baseline: FloatArray | float, documents: IntArray
) -> Accuracy:
    from scipy.stats import spearmanr, ttest_rel

    errors, baseline_errors = np.abs(predictions - truth), np.abs(baseline - truth)
    correlations, found = [], []
    for rows in np.split(np.argsort(documents, kind="stable"), np.cumsum(np.bincount(documents))[:-1]):
        if len(rows) > 1 and np.ptp(truth[rows]) > 0:
            correlations.append(spearmanr(predictions[rows], truth[rows])[0] if np.ptp(predictions[rows]) > 0 else 0.0)
            merits = labels.sign * truth[rows]
            found.append(merits[(labels.sign * predictions[rows]).argmax()] == merits.max())
    p_value = ttest_rel(errors, baseline_errors)[1] if np.ptp(errors - baseline_errors) > 0 else np.nan
    ranking = (float(np.mean(correlations)), 100 * float(np.mean(found))) if found else (np.nan, np.nan)
    return Accuracy(labels.name, float(errors.mean()), float(baseline_errors.mean()), float(p_value), *ranking)
