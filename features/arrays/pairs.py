"""The layout of values that belong to a pair of texts of one segment."""

from dataclasses import dataclass
from functools import cached_property

from sysselect.features.arrays.ragged import FloatArray, IntArray, offsets_of, row_means, row_of, sizes_of, take_rows


@dataclass(frozen=True)
class Pairs:
    """Each segment's [hypothesis, reference] matrix, diagonal included, flattened and laid end to end."""

    segments: IntArray
    """The offsets [segment + 1] of each segment's texts."""

    def __len__(self) -> int:
        return int(self.rows[-1])

    @cached_property
    def rows(self) -> IntArray:
        """The offsets [text + 1] of the pairs in which each text is the hypothesis."""
        sizes = sizes_of(self.segments)
        return offsets_of(sizes.repeat(sizes))

    @cached_property
    def hypothesis(self) -> IntArray:
        """The text that is each pair's hypothesis."""
        return row_of(self.rows)

    @cached_property
    def reference(self) -> IntArray:
        """The text that is each pair's reference."""
        texts, _ = take_rows(self.segments, row_of(self.segments))
        return texts

    def mean(self, values: FloatArray, weights: FloatArray) -> FloatArray:
        """Average the pairs' `values` by their `weights` for each hypothesis; one without any weight gets zero."""
        return row_means(values, weights, self.rows)
