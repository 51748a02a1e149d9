"""Finding lines that repeat another line of their file, as one does that was pasted in the wrong place."""

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.lags.crossings import IN_LINE_OVERLAP, SENTENCE_BUCKETS
from sysselect.features.lags.placement import overlaps_within
from sysselect.features.lags.sketches import Sketches, filled


def repeats_in(file: Sketches, source: Sketches, is_borne_out: BoolArray) -> tuple[IntArray, IntArray]:
    """Give the lines of a `file` that are surely misplaced repeats, and those that may be.

    Such a line is not borne out by another engine, but has the text of a line that is. It may be misplaced unless the
    `source` repeats itself too. A sentence surely is if the source has unlike texts at the two places.
    """
    keys = np.ascontiguousarray(file.buckets).view(np.uint64).sum(axis=1)
    places = np.flatnonzero(is_borne_out)
    lines = np.flatnonzero(~is_borne_out & np.isin(keys, keys[places], kind="sort"))
    places = places[keys[places].argsort(kind="stable")]
    originals = places[np.searchsorted(keys[places], keys[lines])]
    overlaps = overlaps_within(0, source.part(lines), source.part(originals))[:, 0]
    has_source = np.isfinite(source.log_lengths[lines] + source.log_lengths[originals])
    is_sentence = filled(file.buckets[lines]) >= SENTENCE_BUCKETS
    return lines[has_source & is_sentence & (overlaps < IN_LINE_OVERLAP)], lines[overlaps < 1]
