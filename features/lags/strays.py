"""Finding single lines that are out of place with no slip around them: swapped at a distance, or split in two."""

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.lags.crossings import IN_LINE_OVERLAP, MIN_LEAD
from sysselect.features.lags.placement import overlaps_within
from sysselect.features.lags.sketches import COMMAS, FAR, LENGTH_SMOOTHING, NEAR, Sketches, filled

# Only the lines that are not seen to be in line are searched, each among so many that follow it.
SWAP_REACH = 40
# Swapping two lines back must gain so much overlap in all, and the lead on each. On the dev halves, this finds nine
# swaps in ten, and one in 10,000 lines of two sound engines.
SWAP_GAIN = 0.2
SWAP_LEAD = 0.04
# A word that fills so few buckets matches any line that starts as it does, so it needs this overlap.
WORD_BUCKETS = 6
WORD_OVERLAP = 0.5
# The log of the length of a split line's two halves is within this of another engine's whole line.
SPLIT_LENGTH_SPREAD = 0.3


def strays_of(one: Sketches, other: Sketches, overlaps: FloatArray) -> BoolArray:
    """Mark the lines of `one` file and of the `other` that seem out of place. A swap counts against both files.

    Shapes: `overlaps` [line, lag + NEAR] of the first file's lines with the other's, and the result [file, line].
    """
    in_place = overlaps[:, NEAR]
    is_loose = (in_place < IN_LINE_OVERLAP) & np.isfinite(one.log_lengths + other.log_lengths)
    strays = np.zeros((2, len(overlaps)), bool)
    strays[:, _swapped(one, other, np.flatnonzero(is_loose))] = True
    # The second half of a split line matches the other file's line before it.
    with_previous = (overlaps[1:, NEAR - 1], overlaps[:-1, NEAR + 1])
    for own, file, rival, overlap in zip(strays, (one, other), (other, one), with_previous, strict=True):
        for line in np.flatnonzero(is_loose[1:] & (overlap >= in_place[1:] + MIN_LEAD)).tolist():
            if _is_split(file, rival, line):
                own[line : line + 2] = True
    return strays


def _swapped(one: Sketches, other: Sketches, lines: IntArray) -> IntArray:
    """Give those of some lines that pair up so that each matches the other file's line in the place of its partner."""
    overlaps = overlaps_within(SWAP_REACH, one.part(lines), other.part(lines))
    in_place = overlaps[:, SWAP_REACH]
    # One of the two brings at least half of the gain.
    cells = np.flatnonzero(overlaps >= in_place[:, None] + SWAP_GAIN / 2)
    firsts, columns = np.divmod(cells, overlaps.shape[1])
    pairs = np.array([firsts, firsts + columns - SWAP_REACH])
    crossed = overlaps[pairs, [columns, 2 * SWAP_REACH - columns]]
    beside = in_place[pairs]
    is_swap = (crossed - beside).sum(axis=0) >= SWAP_GAIN
    is_swap &= crossed.min(axis=0) > beside.max(axis=0) + SWAP_LEAD
    is_word = np.minimum(filled(one.buckets[lines[pairs]]), filled(other.buckets[lines[pairs]])) <= WORD_BUCKETS
    is_swap &= ~is_word.any(axis=0) | (crossed.min(axis=0) >= WORD_OVERLAP)
    is_swap &= np.ptp(lines[pairs], axis=0) <= FAR
    return lines[pairs[:, is_swap]].ravel()


def _is_split(file: Sketches, rival: Sketches, line: int) -> bool:
    """Tell whether a file's line runs on into the next, and the two are as long as a rival's line that does not."""
    runs_on = _is_open(file.edges[line, 1]) and not chr(file.edges[line + 1, 0]).isupper()
    joined = np.log(np.exp(file.log_lengths[line : line + 2]).sum() - LENGTH_SMOOTHING)
    is_as_long = bool(abs(joined - rival.log_lengths[line]) <= SPLIT_LENGTH_SPREAD)
    return runs_on and is_as_long and not _is_open(rival.edges[line, 1])


def _is_open(last_point: int) -> bool:
    """Tell whether a sentence goes on after the character with this code point."""
    last = chr(last_point)
    return last.isalnum() or last.isspace() or last in COMMAS
