from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.arrays import offsets_of
from sysselect.features.arrays.pairs import Pairs


@given(st.lists(st.integers(0, 4), max_size=5))
def test_each_text_is_paired_with_each_of_its_segment(sizes):
    offsets = offsets_of(sizes)
    expected = [pair for start, end in pairwise(offsets) for pair in product(range(start, end), repeat=2)]
    pairs = Pairs(offsets)
    assert len(pairs) == len(expected)
    assert list(zip(pairs.hypothesis, pairs.reference, strict=True)) == expected


def test_a_mean_is_over_the_pairs_of_one_hypothesis():
    pairs = Pairs(offsets_of([2, 1]))
    assert pairs.mean(np.array([1, 5, 2, 8, 9]), np.array([1, 3, 0, 1, 0])).tolist() == [4, 8, 0]
