"""Array types, ragged arrays, hash keys and the compiling of kernels."""

from sysselect.features.arrays.ragged import (
    BoolArray,
    FloatArray,
    IntArray,
    KeyArray,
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

__all__ = [
    "BoolArray",
    "FloatArray",
    "IntArray",
    "KeyArray",
    "first_maxima",
    "group_sums",
    "offsets_of",
    "ratio",
    "row_means",
    "row_of",
    "row_sums",
    "sizes_of",
    "take_rows",
]
