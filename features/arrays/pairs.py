"""The layout of values that belong to a pair of texts of one segment."""

from dataclasses import dataclass
from functools import cached_property

from sysselect.features.arrays.ragged import FloatArray, IntArray, offsets_of, row_means, row_of, sizes_of, take_rows


@dataclass(frozen=True)
class Pairs:
    """Each segment's [hypothesis, reference] matrix, diagonal included, flattened and laid end to end."""

    segments: IntArray
    """Offsets [segment + 1] of the texts."""

    def __len__(self) -> int:
        return int(self.rows[-1])

    @cached_property
    def rows(self) -> IntArray:
        """Offsets [text + 1] of the pairs in which each text is the hypothesis."""
        sizes = sizes_of(self.segments)
        return offsets_of(sizes.repeat(sizes))

    @cached_property
    def hypothesis(self) -> IntArray:
        return row_of(self.rows)

    @cached_property
    def reference(self) -> IntArray:
        return take_rows(self.segments, row_of(self.segments))[0]

    def mean(self, values: FloatArray, weights: FloatArray) -> FloatArray:
        """For each hypothesis, the weighted mean of its pairs' values; zero if they have no weight."""
        return row_means(values, weights, self.rows)
