"""The one assignment of segments to folds that serves every cross-fitted feature and cross-validation."""

from dataclasses import dataclass

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import IntArray
from sysselect.features.arrays.hashing import KeyTable
from sysselect.features.text.tokens import text_keys

FOLDS = 4
# With fewer units than this, the folds would differ widely in size.
MIN_UNITS = 2 * FOLDS
# Without documents, so many neighbouring lines stand in for one.
BLOCK_LINES = 20


@dataclass(frozen=True)
class Folds:
    """The unit and the fold of each segment."""

    units: IntArray
    """Its document, or its block of lines where documents are absent, huge or too few."""
    folds: IntArray


def _units(analysis: Analysis) -> IntArray:
    """Number each segment's unit. A repeated source line joins the unit of its first occurrence."""
    lines = len(analysis.corpus)
    units = np.arange(lines) // np.clip(lines // MIN_UNITS, 1, BLOCK_LINES)
    documents = KeyTable(text_keys(analysis.corpus.documents or ()))
    if len(documents) >= MIN_UNITS:
        huge = np.bincount(documents.ids)[documents.ids] > lines / FOLDS
        units = np.where(huge, len(documents) + units, documents.ids)
    repeats = KeyTable(analysis.segment_keys)
    return np.unique(units[repeats.firsts[repeats.ids]], return_inverse=True)[1]


def assign_folds(analysis: Analysis) -> Folds:
    """Deal whole units to the folds, the largest first and each to the lightest fold."""
    units = _units(analysis)
    sizes = np.bincount(units)
    loads = [0] * FOLDS
    folds = np.empty(len(sizes), np.int64)
    for unit in np.argsort(-sizes, kind="stable").tolist():
        lightest = loads.index(min(loads))
        folds[unit] = lightest
        loads[lightest] += sizes[unit]
    return Folds(units, folds[units])
