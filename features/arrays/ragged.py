"""Array types, and the arithmetic of ragged arrays: flat values with offsets, as in a CSR matrix."""

from collections.abc import Iterable
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays.kernels import kernel

BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.floating]
IntArray = NDArray[np.integer]
KeyArray = NDArray[np.uint64]


def offsets_of(sizes: Iterable[int] | IntArray) -> IntArray:
    """Offsets [row + 1] of rows with these sizes: row i is values[offsets[i]:offsets[i + 1]]."""
    if not isinstance(sizes, np.ndarray):
        return np.array([0, *accumulate(sizes)], np.int64)
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=offsets[1:])
    return offsets


def sizes_of(offsets: IntArray) -> IntArray:
    return offsets[1:] - offsets[:-1]


def row_of(offsets: IntArray) -> IntArray:
    """The row that each value belongs to."""
    return np.arange(len(offsets) - 1).repeat(sizes_of(offsets))


@kernel
def _positions(offsets: IntArray, rows: IntArray, taken: IntArray, positions: IntArray) -> None:
    for index in range(len(rows)):
        for step in range(taken[index + 1] - taken[index]):
            positions[taken[index] + step] = offsets[rows[index]] + step


def take_rows(offsets: IntArray, rows: IntArray) -> tuple[IntArray, IntArray]:
    """The positions of the values of some rows, and the offsets of those rows among them."""
    taken = offsets_of(sizes_of(offsets)[rows])
    positions = np.empty(taken[-1], np.int64)
    _positions(offsets, np.ascontiguousarray(rows, np.int64), taken, positions)
    return positions, taken


def row_sums(values: NDArray, offsets: IntArray) -> FloatArray:
    """The sum of each row along the first axis; an empty row sums to zero."""
    filled = offsets[:-1] < offsets[1:]
    if filled.all():
        return np.add.reduceat(values, offsets[:-1], axis=0, dtype=np.float64)
    sums = np.zeros((len(offsets) - 1, *values.shape[1:]))
    sums[filled] = np.add.reduceat(values, offsets[:-1][filled], axis=0, dtype=np.float64)
    return sums


@kernel
def _row_means(values: FloatArray, weights: FloatArray, offsets: IntArray, means: FloatArray) -> None:
    for row in range(len(means)):
        total = weight = 0.0
        for position in range(offsets[row], offsets[row + 1]):
            total += values[position] * weights[position]
            weight += weights[position]
        means[row] = total / weight if weight else 0.0


def row_means(values: NDArray, weights: NDArray, offsets: IntArray) -> FloatArray:
    """The weighted mean of each row; zero for one that has no weight."""
    means = np.empty(len(offsets) - 1)
    _row_means(np.ascontiguousarray(values, np.float64), np.ascontiguousarray(weights, np.float64), offsets, means)
    return means


def ratio(numerator: NDArray | float, denominator: NDArray | float) -> FloatArray:
    """The quotient, or zero where the denominator is zero."""
    return numerator / np.where(denominator, denominator, np.inf)


def first_maxima(values: NDArray, offsets: IntArray) -> IntArray:
    """The position of the first greatest value of each row. No row may be empty."""
    greatest = np.maximum.reduceat(values, offsets[:-1]).repeat(sizes_of(offsets))
    positions = (values == greatest).nonzero()[0]
    return positions[positions.searchsorted(offsets[:-1])]


def group_sums(values: NDArray, groups: IntArray, count: int) -> FloatArray:
    """[group, column]: the sums of the rows of `values` that belong to each group."""
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)
