"""The linear classifier over hashed features that all the discourse models share.

An instance is a choice of rows in a table of integers, one row for each role: the next token, say, or the
top of a stack. A feature joins a few cells of those rows. Its hash is a slot in one flat array, where its
weights for the classes lie side by side.
"""

from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import IntArray, offsets_of
from sysselect.features.arrays.hashing import HALF, MULTIPLIER
from sysselect.features.arrays.kernels import kernel

NO_ROW = -1
SLOT_BITS = 19
"""Half a million slots leave few collisions among the features that get a weight, and the file stays small."""
UNITS_PER_LOGIT = 24
"""Weights are bytes, and a weight of this size adds one to a logit."""


@dataclass(frozen=True)
class Templates:
    """Kinds of feature: template i joins the cells (role, column) at offsets[i]:offsets[i + 1]."""

    roles: tuple[str, ...]
    columns: tuple[str, ...]
    cells: IntArray
    offsets: IntArray

    @classmethod
    def parse(cls, text: str) -> "Templates":
        """Read a `text` of templates such as `word@0+tag@-1`, set apart by spaces. A bias is added to them."""
        roles: dict[str, int] = {}
        columns: dict[str, int] = {}
        cells = []
        sizes = [0]  # The bias comes first, and joins no cells.
        for template in text.split():
            own_cells = template.split("+")
            sizes.append(len(own_cells))
            for cell in own_cells:
                column, role = cell.split("@")
                cells.append((roles.setdefault(role, len(roles)), columns.setdefault(column, len(columns))))
        return cls(tuple(roles), tuple(columns), np.array(cells), offsets_of(sizes))

    def slots(self, table: IntArray, rows: IntArray) -> IntArray:
        """Give the features [instance, template] of some `rows` [instance, role] of a `table` [row, column]."""
        return _hash_cells(table, rows, self.cells, self.offsets)


@dataclass(frozen=True)
class Classifier:
    """Multinomial logistic regression with weights [2**SLOT_BITS + classes - 1] rounded to bytes."""

    weights: IntArray

    def scores(self, slots: IntArray) -> IntArray:
        """Give the logits [instance, class], times `UNITS_PER_LOGIT`, of the features `slots` [instance, template]."""
        classes = len(self.weights) - 2**SLOT_BITS + 1
        return _add_weights(self.weights, slots, classes)


@kernel
def _hash_cells(table: IntArray, rows: IntArray, cells: IntArray, offsets: IntArray) -> IntArray:
    slots = np.empty((len(rows), len(offsets) - 1), np.int32)
    for instance in range(len(rows)):
        for template in range(len(offsets) - 1):
            key = np.uint64(template + 1) * MULTIPLIER
            for cell in range(offsets[template], offsets[template + 1]):
                row = rows[instance, cells[cell, 0]]
                value = NO_ROW if row == NO_ROW else table[row, cells[cell, 1]]
                key = (key ^ (key >> HALF) ^ np.uint64(value)) * MULTIPLIER
            slots[instance, template] = key >> np.uint64(64 - SLOT_BITS)
    return slots


@kernel
def _add_weights(weights: IntArray, slots: IntArray, classes: int) -> IntArray:
    scores = np.zeros((len(slots), classes), np.int32)
    for instance in range(len(slots)):
        for slot in slots[instance]:
            window = weights[slot : slot + classes]
            for label in range(classes):
                scores[instance, label] += window[label]
    return scores
