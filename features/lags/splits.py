"""Finding lines that are split in two, after which a file lags behind until two other lines are joined."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.lags.crossings import IN_LINE_OVERLAP, SPLIT_DIFFERENCE
from sysselect.features.lags.placement import overlaps_within
from sysselect.features.lags.sketches import CAPITAL, COMMA, NEAR, SMALL, STOP, Sketches, filled
from sysselect.features.lags.strays import WORD_BUCKETS, Stray

# The second half of a split line matches another engine's whole line with at least this lead over chance. It needs the
# higher one unless the first half breaks off in mid-sentence.
OPEN_SPLIT_LEAD = 0.04
CLOSED_SPLIT_LEAD = 0.12
# Punctuation and case show a split by themselves if the two halves have this overlap with the whole line in all,
# and if they do not do so on more lines than this number and this share.
MIN_HALVES_OVERLAP = 0.15
FEW_SPLITS = 3
RARE_SPLITS = 0.02
# The lines after a split have caught up once they lag by less than this share of a line. They do so within so many.
CAUGHT_UP = 0.5
MAX_SPLIT_LINES = 8
# In a tiny file, a split would set the usual ratio of the lengths, so this many lines of equal length are added.
PRIOR_LINES = 4


def splits_of(one: Sketches, other: Sketches, overlaps: FloatArray) -> Iterator[Stray]:
    """Give the stretches in which `one` file or the `other` has passed the end of a line on to the next.

    Shapes: `overlaps` [line, lag + NEAR] of the first file's lines with the other's.
    """
    differences = one.log_lengths - other.log_lengths
    usual = np.median(np.append(differences[np.isfinite(differences)], np.zeros(PRIOR_LINES)))
    other = other._replace(log_lengths=other.log_lengths + usual)
    backward = overlaps[1:, NEAR - 1]
    forward = overlaps[:-1, NEAR + 1]
    yield from _Suspect(0, one, other, overlaps[:, NEAR], backward, forward).splits()
    yield from _Suspect(1, other, one, overlaps[:, NEAR], forward, backward).splits()


class _Suspect(NamedTuple):
    """A file that may have split some lines, beside a rival whose lengths are on the same scale."""

    number: int
    file: Sketches
    rival: Sketches
    in_place: FloatArray
    """The overlap of each line with its rival."""
    of_tail: FloatArray
    """For each line but the last, the overlap of the next line with this one's rival, which a split raises."""
    by_chance: FloatArray
    """The overlap the other way round, which it does not."""

    def splits(self) -> Iterator[Stray]:
        """Give the stretches that start with a split line."""
        file = self.file
        rival = self.rival
        shortfalls = (rival.log_lengths - file.log_lengths)[:-1]
        runs_on = (file.ends[:-1] != STOP) & (file.starts[1:] != CAPITAL)
        breaks_off = runs_on & (rival.ends[:-1] == STOP)
        is_plain = self._plainly_split(runs_on, breaks_off) & (shortfalls > 0)
        needed = np.where(breaks_off, OPEN_SPLIT_LEAD, CLOSED_SPLIT_LEAD)
        may_show = (shortfalls >= SPLIT_DIFFERENCE) & (self.of_tail >= self.by_chance + needed)
        lines = np.flatnonzero(is_plain | may_show)
        if not len(lines):
            return
        # Neighbouring lines that are alike anyway show nothing.
        shows = (
            self.of_tail[lines] >= overlaps_within(0, rival.part(lines), rival.part(lines + 1))[:, 0] + needed[lines]
        )
        # A single word may be an abbreviation that does without its stop.
        for line in lines[(is_plain[lines] | shows) & (filled(rival.buckets[lines]) > WORD_BUCKETS)].tolist():
            if count := self._count_lagging(line, is_plain[line]):
                culprits = (self.number,) if is_plain[line] or breaks_off[line] else (0, 1)
                yield Stray(np.arange(line, line + count), culprits)

    def _plainly_split(self, runs_on: BoolArray, breaks_off: BoolArray) -> BoolArray:
        """Mark the lines that go on in the next, by their comma or its small letter, where the rival's do not."""
        is_plain = breaks_off & (self.file.starts[1:] == SMALL) & (self.rival.starts[1:] == CAPITAL)
        is_plain |= runs_on & (self.file.ends[:-1] == COMMA) & (self.rival.ends[:-1] != COMMA)
        is_habit = np.count_nonzero(is_plain) > max(FEW_SPLITS, RARE_SPLITS * len(is_plain))
        return is_plain & (self.in_place[:-1] + self.of_tail >= MIN_HALVES_OVERLAP) & (not is_habit)

    def _count_lagging(self, first: int, is_plain: bool) -> int:
        """Count the lines, from a `first` that is split, until the file has caught up. Give 0 if they fit no split."""
        lengths = np.exp(self.file.log_lengths[first : first + MAX_SPLIT_LINES])
        rivals = np.exp(self.rival.log_lengths[first : first + MAX_SPLIT_LINES])
        lags = np.cumsum(rivals - lengths)
        for line in range(1, len(lags)):
            has_caught_up = -lags[line - 1] < lags[line] < CAUGHT_UP * min(lags[line - 1], rivals[line])
            if has_caught_up and (line > 1 or is_plain or np.log(lengths[1] / rivals[1]) >= SPLIT_DIFFERENCE):
                return line + 1
            lags_a_line = abs(lags[line] - rivals[line]) < CAUGHT_UP * rivals[line - 1 : line + 1].max()
            if not lags_a_line or self.in_place[first + line] >= IN_LINE_OVERLAP:
                return line + 1 if line > 1 else 0
        return len(lags)
