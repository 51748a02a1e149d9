"""A swap, in which some words of a segment's choice give way to the words of another candidate, the donor."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays import IntArray


class Swap(NamedTuple):
    """The choice's tokens start:end give way to donor_start:donor_end. Both count over all candidates' tokens."""

    donor: int
    start: int
    end: int
    donor_start: int
    donor_end: int
    anchor: int
    """No other swap may touch so many words on either side. For whole sentences it is NO_ANCHOR."""


NO_ANCHOR = 0

SWAP = np.dtype([(name, np.int64) for name in Swap._fields])
"""A swap as a record of an array, for the kernels."""
SwapArray = NDArray[np.void]


def dropped_sizes(swaps: SwapArray) -> IntArray:
    """Count the words that each of the `swaps` takes out of the choice."""
    return swaps["end"] - swaps["start"]


def added_sizes(swaps: SwapArray) -> IntArray:
    """Count the words that each of the `swaps` puts in."""
    return swaps["donor_end"] - swaps["donor_start"]


def side_sums(swaps: SwapArray, values: NDArray) -> tuple[NDArray, NDArray]:
    """Sum `values` [token] over the words that each of the `swaps` takes out, and over those that it puts in."""
    running = np.cumsum(values)
    sums = np.concatenate([np.zeros(1, running.dtype), running])
    return sums[swaps["end"]] - sums[swaps["start"]], sums[swaps["donor_end"]] - sums[swaps["donor_start"]]
