from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.arrays import (
    first_maxima,
    group_sums,
    offsets_of,
    ratio,
    row_means,
    row_of,
    row_sums,
    sizes_of,
    take_rows,
)

VALUES = st.integers(0, 5)
ROWS = st.lists(st.lists(VALUES, max_size=4), min_size=1, max_size=6)


def ragged(rows):
    return np.array(list(chain(*rows)), np.int64), offsets_of(map(len, rows))


@given(ROWS)
def test_offsets_delimit_the_rows(rows):
    values, offsets = ragged(rows)
    assert [values[offsets[row] : offsets[row + 1]].tolist() for row in range(len(rows))] == rows
    assert sizes_of(offsets).tolist() == [len(row) for row in rows]
    assert offsets_of(sizes_of(offsets)).tolist() == offsets.tolist()
    assert row_of(offsets).tolist() == [number for number, row in enumerate(rows) for _ in row]


@pytest.mark.parametrize("kind", [np.int8, np.int32])
def test_offsets_do_not_overflow_the_type_of_the_sizes(kind):
    largest = int(np.iinfo(kind).max)
    assert offsets_of(np.full(2, largest, kind)).tolist() == [0, largest, 2 * largest]


@given(ROWS, st.data())
def test_rows_can_be_taken_in_any_order_and_twice(rows, data):
    values, offsets = ragged(rows)
    wanted = data.draw(st.lists(st.integers(0, len(rows) - 1)))
    positions, taken = take_rows(offsets, np.array(wanted, np.int64))
    assert values[positions].tolist() == [value for row in wanted for value in rows[row]]
    assert sizes_of(taken).tolist() == [len(rows[row]) for row in wanted]


@given(ROWS)
def test_row_sums_include_the_empty_rows(rows):
    values, offsets = ragged(rows)
    assert row_sums(values, offsets).tolist() == [sum(row) for row in rows]
    assert row_sums(np.column_stack([values, -values]), offsets).tolist() == [[sum(row), -sum(row)] for row in rows]


@given(ROWS)
def test_row_means_are_weighted_and_zero_without_weight(rows):
    weights, offsets = ragged(rows)
    expected = [sum(weight * (weight + 1) for weight in row) / sum(row) if any(row) else 0 for row in rows]
    assert row_means(weights + 1, weights, offsets).tolist() == pytest.approx(expected)


@given(st.lists(st.lists(VALUES, min_size=1, max_size=4), min_size=1))
def test_the_first_of_equal_maxima_is_found(rows):
    values, offsets = ragged(rows)
    assert (first_maxima(values, offsets) - offsets[:-1]).tolist() == [row.index(max(row)) for row in rows]


def test_group_sums_include_the_groups_without_rows():
    values = np.array([[1, 2], [3, 4], [5, 6]])
    assert group_sums(values, np.array([2, 0, 2]), 4).tolist() == [[3, 4], [0, 0], [6, 8], [0, 0]]


def test_a_ratio_with_a_zero_denominator_is_zero():
    assert ratio(np.array([3, 3, 0]), np.array([2, 0, 0])).tolist() == [1.5, 0, 0]
