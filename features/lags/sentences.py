"""The sentences of a window of subtitles. Text that an engine moves within one of them is no slip."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.lags.sketches import STOP, Sketches

# A longer run of lines without a stop is more likely a list than a sentence.
MAX_SENTENCE_LINES = 8


class CueSentences(NamedTuple):
    """Which lines of a window make up one sentence."""

    numbers: IntArray
    """The number of each line's sentence."""

    @classmethod
    def of(cls, window: Sketches) -> "CueSentences":
        """Go by the stops of a `window`'s source or, where that has no text, by those of any system."""
        source = len(window.buckets) - 2
        has_text = np.isfinite(window.log_lengths)
        has_stop = has_text & (window.ends == STOP)
        is_last = np.where(has_text[source], has_stop[source], has_stop[:source].any(axis=0))
        return cls(np.cumsum(is_last) - is_last)

    def hold(self, lines: Sequence[int] | IntArray) -> bool:
        """Tell whether some `lines` all lie in one sentence."""
        first, last = min(lines), max(lines)
        is_near = first >= 0 and last < min(len(self.numbers), first + MAX_SENTENCE_LINES)
        return bool(is_near and self.numbers[first] == self.numbers[last])


NO_SENTENCES = CueSentences(np.zeros(0, np.int64))
"""These hold no lines, as befits text in which each line stands alone."""
