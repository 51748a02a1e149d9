"""The sentences of a window of subtitles. Text that an engine moves within one of them is no slip."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.lags.sketches import NEAR, STOP, Sketches
from sysselect.features.patterns import lazy_pattern

# A longer run of lines without a stop is more likely a list than a sentence.
MAX_SENTENCE_LINES = 8

# Subtitles have tags and dashes around their text, and some mark a break in a sentence with dots.
_AT_EDGE = r"(?:<[^<>]{0,80}>|\{\\[^{}]{0,80}\}|[-–…♪\s]|\.\.\.)"
_BEFORE_TEXT = lazy_pattern(rf"{_AT_EDGE}*+")
_AFTER_TEXT = lazy_pattern(rf"{_AT_EDGE}{{1,8}}\Z")
_EDGE_CHARACTERS = 200
# The name that such a title calls for is on the next line.
_TITLES = ("Mr.", "Mrs.", "Ms.", "Dr.", "Dra.", "Prof.", "Sr.", "Sra.", "Hr.", "Sig.")


def trimmed(line: str) -> str:
    """Give a `line` so that its first and last characters show whether its sentence starts and ends there."""
    text = _BEFORE_TEXT.sub("", line, count=1)
    text = text[:-_EDGE_CHARACTERS] + _AFTER_TEXT.sub("", text[-_EDGE_CHARACTERS:])
    return f"{text[:-1]}," if text.endswith(_TITLES) else text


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

    def explain(self, lines: IntArray, lags: IntArray, overlaps: FloatArray) -> bool:
        """Tell whether some `lines` only seem to be at these `lags` because words have moved within their sentences.

        A run of lags can spread past a sentence's end, so the lines that it takes across one must match better there.
        `overlaps` [line, lag + NEAR] are those of all the lines with another file's.
        """
        if not len(self.numbers) or len(lines) > MAX_SENTENCE_LINES or np.abs(lags).max() > NEAR:
            return self.hold(np.append(lines, lines + lags))
        gain = 0.0
        for line, lag in zip(lines.tolist(), lags.tolist(), strict=True):
            if not self.hold([line, line + lag]):
                within = [each + NEAR for each in range(-NEAR, NEAR + 1) if self.hold([line, line + each])]
                gain += overlaps[line, lag + NEAR] - overlaps[line, within].max()
        return gain <= 0


NO_SENTENCES = CueSentences(np.zeros(0, np.int64))
"""These hold no lines, as befits text in which each line stands alone."""
