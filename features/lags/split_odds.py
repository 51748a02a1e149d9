"""The log odds that a file has split a line in two, and then lags behind until it joins two other lines.

As in Gale and Church (1993), two lines of one file are matched with one of another. The evidence is the lines'
lengths, the characters at the break, and the n-grams that turn up a line late. The weights come from a logistic
regression on splits that were made at random in the dev halves and in Django's catalogs.
"""

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.lags.resemblance import Resemblance
from sysselect.features.lags.sketches import CAPITAL, EMPTY, LENGTH_SMOOTHING, STOP, Sketches

# A split and the join that makes up for it take up to so many lines.
MAX_SPLIT_LINES = 8
# A break after a stop, or before a capital, counts for this share of one in mid-sentence.
CLOSED_BREAK = 0.45
# A line is only looked into if it and the next give more than this evidence of a split.
MIN_EVIDENCE = -1.0

# These weigh a split whose tail has gone to the front of the next line. Late buckets count by the root of their number.
JOINED_PRIOR = -6.5
JOINED_LENGTHS = 1.2
JOINED_BREAK = 1.6
JOINED_LATE_BUCKETS = 1.6

# These weigh a split whose tail has a line of its own. Each line that would lag has a cost, and so has its overlap with
# the line beside it.
LAGGING_PRIOR = -5.0
LAGGING_LENGTHS = 0.9
LAGGING_BREAK = 0.55
LAGGING_LATE_BUCKETS = 1.8
LAGGING_LINE = -1.4
LAGGING_OVERLAP = -4.9
# A file may also catch up by losing a line, so the length of a join counts no worse than this.
MIN_ODDS_OF_JOIN = -1.0

PRIORS = np.array([JOINED_PRIOR, *[LAGGING_PRIOR] * (MAX_SPLIT_LINES - 2)])[:, None]
"""The log odds [lagging lines, 1] of a split before any evidence."""

# These pick each line but the last, and the line after it.
_THIS = slice(None, -1)
_NEXT = slice(1, None)


class SplitEvidence:
    """What a rival adds to the log odds of each split that a file could have. Beside a blank, that may be NaN."""

    def __init__(self, file: Sketches, rival: Sketches, overlaps: FloatArray, resemblance: Resemblance) -> None:
        """Compare a `file` with a `rival`, given the `overlaps` of each line with the one beside it."""
        own = file.log_lengths.astype(np.float32)
        rivals = rival.log_lengths.astype(np.float32)
        twos = joined_length(own[_THIS], own[_NEXT])
        rival_twos = joined_length(rivals[_THIS], rivals[_NEXT])
        of_lengths = resemblance.of_lengths
        in_place = of_lengths(own, rivals)
        late = np.sqrt(_count_late(file, rival))
        breaks = _weigh_breaks(file, rival, resemblance)

        # The two lines have the length of their rivals together, and the break may lie anywhere in the first.
        shortfalls = rivals[_THIS] + resemblance.log_ratio - own[_THIS]
        lengths = of_lengths(twos, rival_twos) + own[_NEXT] - twos - shortfalls - in_place[_THIS] - in_place[_NEXT]
        evidence = JOINED_LENGTHS * lengths + JOINED_BREAK * breaks + JOINED_LATE_BUCKETS * late
        self._joined_at_once = np.where(shortfalls > 0, evidence, -np.inf)

        late *= LAGGING_LATE_BUCKETS
        halves = of_lengths(twos, rivals[_THIS]) + own[_THIS] + own[_NEXT] - 2 * twos - in_place[_THIS]
        self._halves = LAGGING_LENGTHS * halves + LAGGING_BREAK * breaks + late

        # The rival's text on a line after the split is delayed by a line, or joined to the next, or else lost.
        displaced = LAGGING_LINE + LAGGING_OVERLAP * overlaps - LAGGING_LENGTHS * in_place
        joins = np.maximum(of_lengths(own[_NEXT], rival_twos) - in_place[_NEXT], MIN_ODDS_OF_JOIN)
        self._delayed = np.append(displaced[_THIS] + late + LAGGING_LENGTHS * of_lengths(own[_NEXT], rivals[_THIS]), 0)
        self._joined = np.append(displaced[_THIS] + late + LAGGING_LENGTHS * joins, displaced[-1])

    def likeliest_lines(self) -> IntArray:
        """Give the lines that may be split, going by themselves and the next."""
        return np.flatnonzero((self._joined_at_once > MIN_EVIDENCE) | (self._halves > MIN_EVIDENCE))

    def at(self, lines: IntArray) -> FloatArray:
        """Give the evidence [lagging lines, line] that each of some `lines` is split."""
        lagging = lines + np.arange(1, MAX_SPLIT_LINES - 1)[:, None]
        delayed = self._delayed.take(lagging, mode="clip")
        evidence = self._halves[lines] + delayed.cumsum(axis=0) - delayed + self._joined.take(lagging, mode="clip")
        evidence[lagging >= len(self._joined)] = -np.inf
        return np.vstack([self._joined_at_once[lines], evidence])


def runs_on(file: Sketches) -> BoolArray:
    """Mark the lines, but the last, that end with no stop and are followed by no capital."""
    return (file.ends[_THIS] != STOP) & (file.starts[_NEXT] != CAPITAL)


def _weigh_breaks(file: Sketches, rival: Sketches, resemblance: Resemblance) -> FloatArray:
    """Give the log odds that each line break of a `file` is not its `rival`'s, going by the characters beside it."""
    has_rival = np.isfinite(rival.log_lengths)
    ends = resemblance.end_cost * ((file.ends != rival.ends) & has_rival)
    starts = resemblance.start_cost * ((file.starts != rival.starts) & has_rival)
    return (ends[_THIS] + starts[_NEXT]) * np.where(runs_on(file), 1, CLOSED_BREAK)


def joined_length(firsts: FloatArray, seconds: FloatArray) -> FloatArray:
    """Give the log lengths of lines that are joined with a space, from those of the `firsts` and the `seconds`."""
    return np.log(np.exp(firsts) + np.exp(seconds) - LENGTH_SMOOTHING + 1)


def _count_late(file: Sketches, rival: Sketches) -> FloatArray:
    """Count the buckets of each of a `rival`'s lines but the last that only the next line of a `file` has."""
    wanted = rival.buckets[_THIS]
    is_next = (wanted == file.buckets[_NEXT]) & (wanted != EMPTY)
    is_elsewhere = (wanted == file.buckets[_THIS]) | (wanted == rival.buckets[_NEXT])
    return (is_next & ~is_elsewhere) @ np.ones(wanted.shape[1], np.float32)
