"""The one assignment of segments to folds that serves every cross-fitted feature and cross-validation."""

from dataclasses import dataclass

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import IntArray
from sysselect.features.arrays.hashing import KeyTable
from sysselect.features.text.tokens import text_keys

FOLDS = 4
MIN_UNITS = 2 * FOLDS
BLOCK_LINES = 20


@dataclass(frozen=True)
class Folds:
    units: IntArray
    """[segment]: its document, or its block of lines where documents are absent, huge or too few."""
    folds: IntArray
    """[segment]"""


def assign_folds(analysis: Analysis) -> Folds:
    """Deal whole units to the folds, largest first. A repeated source line joins its first occurrence."""
    documents, lines = analysis.corpus.documents, len(analysis.corpus)
    blocks = np.arange(lines) // np.clip(lines // MIN_UNITS, 1, BLOCK_LINES)
    units = blocks
    if documents is not None and len(table := KeyTable(text_keys(documents))) >= MIN_UNITS:
        huge = np.bincount(table.ids)[table.ids] > lines / FOLDS
        units = np.where(huge, len(table) + blocks, table.ids)
    repeats = KeyTable(analysis.segment_keys)
    units = np.unique(units[repeats.firsts[repeats.ids]], return_inverse=True)[1]

    sizes = np.bincount(units)
    loads, folds = [0] * FOLDS, np.empty(len(sizes), np.int64)
    for unit in np.argsort(-sizes, kind="stable").tolist():
        folds[unit] = lightest = loads.index(min(loads))
        loads[lightest] += sizes[unit]
    return Folds(units, folds[units])
