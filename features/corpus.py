"""A run of segments held in memory: one flat array of candidates with segment offsets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio, row_means, row_of, row_sums
from sysselect.features.limits import LengthLimit

if TYPE_CHECKING:
    from sysselect.features.mending import Mended

NO_SYSTEM = -1
JUDGED = "judge="
"""Starts the name of a segment's scores that come from a judge's table, and so are no feature to be tuned."""


def plain_form(text: str) -> str:
    """Remove the differences that no reader sees, which must not sway a choice."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ").strip()


@dataclass(frozen=True)
class Corpus:
    """Segments and their candidates, which are sorted by plain form so that no tie depends on the input's order."""

    texts: Sequence[str]
    """Each candidate as it would be written."""
    plain: Sequence[str]
    """Each candidate as the features see it."""
    offsets: IntArray
    """Where each segment's candidates start, and where the last one's end."""
    positions: IntArray
    """Where each candidate stood among all of them before they were sorted."""
    systems: IntArray
    """Each candidate's index into `names`, or NO_SYSTEM."""
    names: tuple[str, ...]
    sources: Sequence[str] | None
    """Each segment's source, in plain form."""
    references: Sequence[Sequence[str]]
    """Each segment's references, as they came."""
    documents: Sequence[str] | None
    """The id of each segment's document."""
    blocks: IntArray
    """Where each block's segments start, and the end. A block is a document, or a bounded part of a long one."""
    scores: Mapping[str, FloatArray]
    """Outside features by name, with a value for each candidate that is NaN where it is missing."""
    mended: Mapping[int, "Mended"]
    """The candidates whose texts were mended, by their positions."""
    protected: BoolArray
    """Whether a person has signed off each segment's texts, so that one must ship exactly as it is."""
    given_sources: Sequence[str | None]
    """Each segment's source as it came, or None."""
    judged: Mapping[str, FloatArray]
    """The scores from each judge's table, in the same form as `scores`."""
    limits: Mapping[int, LengthLimit] = field(default_factory=dict)
    """The length limit of each segment that has one."""
    other_sources: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """For the segments that have any, wordings of the source whose placeholders a candidate may have instead."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def segment(self) -> IntArray:
        """The segment that each candidate belongs to."""
        return row_of(self.offsets)

    @cached_property
    def text_numbers(self) -> IntArray:
        """A rising number for each candidate, which those of a segment share whose plain forms are equal."""
        is_new = np.array([True, *(text != before for before, text in pairwise(self.plain))])
        is_new[self.offsets[:-1]] = True
        return is_new.cumsum() - 1

    def candidates_of(self, segment: int) -> range:
        """Give the indices of a segment's candidates."""
        return range(self.offsets[segment], self.offsets[segment + 1])

    def output_of(self, system: int) -> list[str | None]:
        """Give a system's plain text for each segment, or None where it is absent."""
        texts: list[str | None] = [None] * len(self)
        for candidate in np.flatnonzero(self.systems == system).tolist():
            texts[self.segment[candidate]] = self.plain[candidate]
        return texts

    def by_system(self, values: Mapping[str, float], default: float) -> FloatArray:
        """Give each candidate the value of its system, or the default if that has none."""
        return np.array([*(values.get(name, default) for name in self.names), default])[self.systems]

    def mean(self, values: NDArray, weights: NDArray) -> FloatArray:
        """Give each segment the weighted mean of its candidates' values."""
        return row_means(values, weights, self.offsets)

    def median(self, values: NDArray, counted: BoolArray, extra: FloatArray | None = None) -> FloatArray:
        """Give each candidate the median of its segment's counted values and the segment's `extra` one, or else 0."""
        segments = self.segment[counted]
        values = values[counted]
        if extra is not None:
            segments = np.concatenate([segments, np.arange(len(self))])
            values = np.concatenate([values, extra])
        sizes = np.bincount(segments, minlength=len(self))
        starts = sizes.cumsum() - sizes
        # The spare value at the end serves last segments that have none.
        ordered = np.concatenate([values[np.lexsort((values, segments))], [0]])
        medians = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
        return np.where(sizes > 0, medians, 0)[self.segment]

    def shares(self, weights: FloatArray) -> FloatArray:
        """Scale the candidates' weights to sum to one in each segment."""
        return ratio(weights, row_sums(weights, self.offsets)[self.segment])

    def greatest(self, values: NDArray) -> NDArray:
        """Give each candidate the greatest value in its segment."""
        return np.maximum.reduceat(values, self.offsets[:-1])[self.segment]

    def least(self, values: NDArray) -> NDArray:
        """Give each candidate the least value in its segment."""
        return np.minimum.reduceat(values, self.offsets[:-1])[self.segment]
