"""Array types, and the arithmetic of ragged arrays: flat values with offsets, as in a CSR matrix."""

from collections.abc import Iterable
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays.kernels import bare_kernel

BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.floating]
IntArray = NDArray[np.integer]
KeyArray = NDArray[np.uint64]


def offsets_of(sizes: Iterable[int] | IntArray) -> IntArray:
    """Give the offsets [row + 1] of rows with these `sizes`: row i is values[offsets[i]:offsets[i + 1]]."""
    if not isinstance(sizes, np.ndarray):
        return np.array([0, *accumulate(sizes)], np.int64)
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=offsets[1:])
    return offsets


def sizes_of(offsets: IntArray) -> IntArray:
    """Give the size of each row that `offsets` delimits."""
    return offsets[1:] - offsets[:-1]


def row_of(offsets: IntArray) -> IntArray:
    """Give the row that each value belongs to, from the rows' `offsets`."""
    return np.arange(len(offsets) - 1).repeat(sizes_of(offsets))


@bare_kernel
def _positions(offsets: IntArray, rows: IntArray, taken: IntArray, positions: IntArray) -> None:
    for index in range(len(rows)):
        for step in range(taken[index + 1] - taken[index]):
            positions[taken[index] + step] = offsets[rows[index]] + step


def take_rows(offsets: IntArray, rows: IntArray) -> tuple[IntArray, IntArray]:
    """Give the positions of the values of some `rows` of `offsets`, and the offsets of those rows among them."""
    taken = offsets_of(sizes_of(offsets)[rows])
    positions = np.empty(taken[-1], np.int64)
    _positions(offsets, np.ascontiguousarray(rows, np.int64), taken, positions)
    return positions, taken


def row_sums(values: NDArray, offsets: IntArray) -> FloatArray:
    """Sum `values` along the first axis within each row of `offsets`. An empty row sums to zero."""
    filled = offsets[:-1] < offsets[1:]
    if filled.all():
        return np.add.reduceat(values, offsets[:-1], axis=0, dtype=np.float64)
    sums = np.zeros((len(offsets) - 1, *values.shape[1:]))
    sums[filled] = np.add.reduceat(values, offsets[:-1][filled], axis=0, dtype=np.float64)
    return sums


@bare_kernel
def _row_means(values: FloatArray, weights: FloatArray, offsets: IntArray, means: FloatArray) -> None:
    for row in range(len(means)):
        total = 0.0
        weight = 0.0
        for position in range(offsets[row], offsets[row + 1]):
            total += values[position] * weights[position]
            weight += weights[position]
        means[row] = total / weight if weight else 0.0


def row_means(values: NDArray, weights: NDArray, offsets: IntArray) -> FloatArray:
    """Average `values` by their `weights` within each row of `offsets`. A row without any weight gets zero."""
    means = np.empty(len(offsets) - 1)
    _row_means(np.ascontiguousarray(values, np.float64), np.ascontiguousarray(weights, np.float64), offsets, means)
    return means


def ratio(numerator: NDArray | float, denominator: NDArray | float) -> FloatArray:
    """Divide `numerator` by `denominator`, and give zero where that is zero."""
    return numerator / np.where(denominator, denominator, np.inf)


def first_maxima(values: NDArray, offsets: IntArray) -> IntArray:
    """Give the position of the first greatest of the `values` in each row of `offsets`. No row may be empty."""
    greatest = np.maximum.reduceat(values, offsets[:-1]).repeat(sizes_of(offsets))
    positions = (values == greatest).nonzero()[0]
    return positions[positions.searchsorted(offsets[:-1])]


def group_sums(values: NDArray, groups: IntArray, count: int) -> FloatArray:
    """Sum the rows of `values` by their `groups`, which are numbered from 0 to `count` - 1.

    Shapes: values [row, column], groups [row], the result [group, column].
    """
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)
