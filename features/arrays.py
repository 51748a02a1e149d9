"""Array types, and the arithmetic of ragged arrays: flat values with offsets, as in a CSR matrix."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

BoolArray = NDArray[np.bool_]
FloatArray = NDArray[np.floating]
IntArray = NDArray[np.integer]
KeyArray = NDArray[np.uint64]


def offsets_of(sizes: Iterable[int] | IntArray) -> IntArray:
    """Offsets [row + 1] of rows with these sizes: row i is values[offsets[i]:offsets[i + 1]]."""
    sizes = sizes if isinstance(sizes, np.ndarray) else np.fromiter(sizes, np.int64)
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def row_of(offsets: IntArray) -> IntArray:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_rows(offsets: IntArray, rows: IntArray) -> tuple[IntArray, IntArray]:
    """The positions of the values of some rows, and the offsets of those rows among them."""
    sizes = offsets[rows + 1] - offsets[rows]
    taken = offsets_of(sizes)
    return np.repeat(offsets[rows] - taken[:-1], sizes) + np.arange(taken[-1]), taken


def row_sums(values: NDArray, offsets: IntArray) -> FloatArray:
    """The sum of each row along the first axis; an empty row sums to zero."""
    sums = np.zeros((len(offsets) - 1, *values.shape[1:]))
    filled = offsets[:-1] < offsets[1:]
    sums[filled] = np.add.reduceat(values, offsets[:-1][filled], axis=0, dtype=np.float64)
    return sums


def ratio(numerator: NDArray | float, denominator: NDArray | float) -> FloatArray:
    """The quotient, or zero where the denominator is zero."""
    return np.where(denominator != 0, numerator / np.where(denominator != 0, denominator, 1), 0.0)


def first_maxima(values: NDArray, offsets: IntArray) -> IntArray:
    """The position of the first greatest value of each row. No row may be empty."""
    greatest = np.repeat(np.maximum.reduceat(values, offsets[:-1]), np.diff(offsets))
    positions = np.flatnonzero(values == greatest)
    return positions[np.searchsorted(positions, offsets[:-1])]


def group_sums(values: NDArray, groups: IntArray, count: int) -> FloatArray:
    """[group, column]: the sums of the rows of `values` that belong to each group."""
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)
