"""How close predictions come to the true quality of documents."""

from dataclasses import dataclass, replace

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.arrays.ranks import rank_correlations
from sysselect.qe.labels import Labels
from sysselect.tables import P_VALUE_DIGITS, Cell, Table

P_VALUE_COLUMN = 3


@dataclass(frozen=True)
class Accuracy:
    """The error of some predictions, and how well they rank the systems within a document. NaN is for undefined."""

    label: str
    spearman: float
    """Between the predicted and the true scores of the systems within a document, averaged over documents."""
    best_found: float
    """The percentage of documents whose best system is ranked first."""
    mae: float = np.nan
    mean_baseline: float = np.nan
    """The MAE of always predicting the training mean."""
    p_value: float = np.nan
    """That of a paired t-test between the two sets of absolute errors."""

    def table(self, note: str = "") -> Table:
        """Present the figures, with a note on how they were measured."""
        header = ["label", "MAE", "Mean baseline's MAE", "t-test p", "Spearman in a document", "best found %"]
        row: list[Cell] = [self.label, self.mae, self.mean_baseline, self.p_value, self.spearman, self.best_found]
        return Table("Accuracy", header, [row], note=note, column_digits={P_VALUE_COLUMN: P_VALUE_DIGITS})


def measure_ranking(labels: Labels, truth: FloatArray, merits: FloatArray, documents: IntArray) -> Accuracy:
    """Measure how well `merits`, of which higher is better, rank the pairs of each document by their true labels."""
    correlations = []
    found = []
    for rows in np.split(np.argsort(documents, kind="stable"), np.cumsum(np.bincount(documents))[:-1]):
        true_merits = labels.sign * truth[rows]
        if len(rows) > 1 and np.ptp(true_merits) > 0:
            correlations.append(rank_correlations(np.array([merits[rows], true_merits]))[0, 1])
            found.append(true_merits[merits[rows].argmax()] == true_merits.max())
    if not found:
        return Accuracy(labels.name, np.nan, np.nan)
    return Accuracy(labels.name, float(np.mean(correlations)), 100 * float(np.mean(found)))


def measure(
    labels: Labels, truth: FloatArray, predictions: FloatArray, baseline: FloatArray | float, documents: IntArray
) -> Accuracy:
    """Measure the predictions of some pairs' true labels against a baseline's, and within the pairs' documents."""
    from scipy.stats import ttest_rel

    errors = np.abs(predictions - truth)
    baseline_errors = np.abs(baseline - truth)
    p_value = ttest_rel(errors, baseline_errors)[1] if np.ptp(errors - baseline_errors) > 0 else np.nan
    return replace(
        measure_ranking(labels, truth, labels.sign * predictions, documents),
        mae=float(errors.mean()),
        mean_baseline=float(baseline_errors.mean()),
        p_value=float(p_value),
    )
