"""A run of segments held in memory: one flat array of candidates with segment offsets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio, row_means, row_of, row_sums

NO_SYSTEM = -1


def plain_form(text: str) -> str:
    """The text without the differences that no reader sees, which must not sway a choice."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ").strip()


@dataclass(frozen=True)
class Corpus:
    """Within a segment, candidates are sorted by their plain form, so no tie depends on the input's order."""

    texts: Sequence[str]
    """[candidate], as they came."""
    plain: Sequence[str]
    """[candidate], as the features see them."""
    offsets: IntArray
    """[segment + 1]"""
    positions: IntArray
    """[candidate]: where it stood among all candidates before they were sorted."""
    systems: IntArray
    """[candidate]: an index into `names`, or NO_SYSTEM."""
    names: tuple[str, ...]
    sources: Sequence[str] | None
    """[segment], in plain form."""
    references: Sequence[Sequence[str]]
    """[segment][reference], as they came."""
    documents: Sequence[str] | None
    """[segment]"""
    blocks: IntArray
    """Offsets [block + 1] of segments. A block is a document, or a bounded part of a long one."""
    scores: Mapping[str, FloatArray]
    """Outside features [candidate]; NaN where missing."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def segment(self) -> IntArray:
        """[candidate]"""
        return row_of(self.offsets)

    def candidates_of(self, segment: int) -> range:
        """Give the indices of a segment's candidates."""
        return range(self.offsets[segment], self.offsets[segment + 1])

    def output_of(self, system: int) -> list[str | None]:
        """[segment]: a system's plain text, or None where it is absent."""
        texts: list[str | None] = [None] * len(self)
        for candidate in np.flatnonzero(self.systems == system).tolist():
            texts[self.segment[candidate]] = self.plain[candidate]
        return texts

    def by_system(self, values: Mapping[str, float], default: float) -> FloatArray:
        """[candidate]: the value that each candidate's system has."""
        return np.array([*(values.get(name, default) for name in self.names), default])[self.systems]

    def mean(self, values: NDArray, weights: NDArray) -> FloatArray:
        """[segment]: the weighted mean of the candidates' values."""
        return row_means(values, weights, self.offsets)

    def median(self, values: NDArray, counted: BoolArray, extra: FloatArray | None = None) -> FloatArray:
        """[candidate]: the median of its segment's counted values and the segment's `extra` one; else 0."""
        segments, values = self.segment[counted], values[counted]
        if extra is not None:
            segments, values = np.concatenate([segments, np.arange(len(self))]), np.concatenate([values, extra])
        sizes = np.bincount(segments, minlength=len(self))
        starts, ordered = sizes.cumsum() - sizes, np.concatenate([values[np.lexsort((values, segments))], [0]])
        return ((ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2 * (sizes > 0))[self.segment]

    def shares(self, weights: FloatArray) -> FloatArray:
        """[candidate]: the weights, scaled to sum to one in each segment."""
        return ratio(weights, row_sums(weights, self.offsets)[self.segment])

    def greatest(self, values: NDArray) -> NDArray:
        """[candidate]: the greatest value in each candidate's segment."""
        return np.maximum.reduceat(values, self.offsets[:-1])[self.segment]

    def least(self, values: NDArray) -> NDArray:
        """Give each candidate the least value in its segment."""
        return np.minimum.reduceat(values, self.offsets[:-1])[self.segment]
