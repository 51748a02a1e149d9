"""Finding single lines that belong with another file's neighbouring line, which is too short a slip for a run."""

from collections.abc import Iterator

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.lags.sketches import EMPTY, FAR, MIN_TELLING_BUCKETS, NEAR, Sketches, filled

# A line shows a slip by itself if it has under this overlap with all nearby lines but one, and so much more with that.
MAX_RIVAL_OVERLAP = 0.2
MIN_LEAD_NEARBY = 0.3
# A blank where its partner should be bears it out, so half of that will do for a line that fills so many buckets.
MIN_LEAD_BESIDE_BLANK = 0.15
SENTENCE_BUCKETS = 22
# No other line of its own file may resemble it by this share of that.
PATTERN_SHARE = 0.8


def crossings(one: Sketches, other: Sketches, overlaps: FloatArray) -> Iterator[tuple[int, int]]:
    """Give the pairs of nearby lines, one from each file, that match each other and no other line around them."""
    in_place = overlaps[:, NEAR]
    for line, column in np.argwhere(overlaps - in_place[:, None] >= MIN_LEAD_BESIDE_BLANK).tolist():
        partner = line + column - NEAR
        blanks = np.isnan([one.log_lengths[partner], other.log_lengths[line]])
        if blanks.all():
            continue  # Each file has a gap, and the two segments may simply be alike.
        size = min(filled(one.buckets[line]), filled(other.buckets[partner]))
        needed = MIN_LEAD_BESIDE_BLANK if blanks.any() and size >= SENTENCE_BUCKETS else MIN_LEAD_NEARBY
        rival = max(*np.delete(overlaps[line], column), in_place[partner])
        if size < MIN_TELLING_BUCKETS or rival >= MAX_RIVAL_OVERLAP or overlaps[line, column] - rival < needed:
            continue
        # Lines that follow one pattern match each other wherever two engines happen to word it alike.
        if max(_likeness_within(one, line), _likeness_within(other, partner)) < PATTERN_SHARE * overlaps[line, column]:
            yield line, partner


def _likeness_within(file: Sketches, line: int) -> float:
    """Give the greatest share of a line's buckets that another line of its own file has, within FAR lines."""
    own = file.buckets[line]
    others = np.concatenate([file.buckets[max(line - FAR, 0) : line], file.buckets[line + 1 : line + FAR]])
    shared = np.count_nonzero((others == own) & (own != EMPTY), axis=1)
    return float(shared.max(initial=0) / filled(own))
