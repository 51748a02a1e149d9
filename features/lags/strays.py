"""Finding single lines that are out of place with no slip around them: swapped at a distance, or split in two."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.lags.crossings import IN_LINE_OVERLAP, SENTENCE_BUCKETS, SPLIT_DIFFERENCE
from sysselect.features.lags.placement import overlaps_within
from sysselect.features.lags.sketches import CAPITAL, COMMA, FAR, NEAR, SMALL, STOP, Sketches, filled

# Only the lines that are not seen to be in line are searched, each among so many that follow it.
SWAP_REACH = 40
# Swapping two lines back must gain so much overlap in all, and the lead on each. On the dev halves, this finds nine
# swaps in ten, and one in 10,000 lines of two sound engines.
SWAP_GAIN = 0.2
SWAP_LEAD = 0.04
# Two sentences are surely swapped if each has this lead.
PROVEN_SWAP_LEAD = 0.2
# A word that fills so few buckets matches any line that starts as it does, so it needs this overlap.
WORD_BUCKETS = 6
WORD_OVERLAP = 0.5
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


class Stray(NamedTuple):
    """Some lines that one of two files has out of place."""

    lines: IntArray
    culprits: tuple[int, ...] = (0, 1)
    """Which of the two it may be, the first being 0."""
    is_proven: bool = False
    """Whether no two sound translations would differ so."""


class _Halves(NamedTuple):
    """For each line of a file but the last, the overlaps that would show it to be split."""

    first: FloatArray
    """That of the line with its rival."""
    second: FloatArray
    """That of the next line with the same rival."""
    chance: FloatArray
    """That of the line with the next rival, which a split does not raise."""


def strays_of(one: Sketches, other: Sketches, overlaps: FloatArray) -> list[Stray]:
    """Find the lines that seem out of place in `one` file or the `other`, given their `overlaps` [line, lag + NEAR]."""
    is_loose = (overlaps[:, NEAR] < IN_LINE_OVERLAP) & np.isfinite(one.log_lengths + other.log_lengths)
    swaps = _swaps(one, other, np.flatnonzero(is_loose))
    in_place = overlaps[:-1, NEAR]
    backward = overlaps[1:, NEAR - 1]
    forward = overlaps[:-1, NEAR + 1]
    in_one = _splits(0, one, other, _Halves(in_place, backward, forward))
    in_other = _splits(1, other, one, _Halves(in_place, forward, backward))
    return [*swaps, *in_one, *in_other]


def _swaps(one: Sketches, other: Sketches, lines: IntArray) -> Iterator[Stray]:
    """Give the pairs among some lines in which each matches the other file's line in the place of its partner."""
    overlaps = overlaps_within(SWAP_REACH, one.part(lines), other.part(lines))
    in_place = overlaps[:, SWAP_REACH]
    # One of the two brings at least half of the gain.
    cells = np.flatnonzero(overlaps >= in_place[:, None] + SWAP_GAIN / 2)
    firsts, columns = np.divmod(cells, overlaps.shape[1])
    pairs = np.array([firsts, firsts + columns - SWAP_REACH])
    crossed = overlaps[pairs, [columns, 2 * SWAP_REACH - columns]]
    beside = in_place[pairs]
    is_swap = (crossed - beside).sum(axis=0) >= SWAP_GAIN
    leads = crossed.min(axis=0) - beside.max(axis=0)
    is_swap &= leads > SWAP_LEAD
    sizes = np.minimum(filled(one.buckets[lines[pairs]]), filled(other.buckets[lines[pairs]])).min(axis=0)
    is_swap &= (sizes > WORD_BUCKETS) | (crossed.min(axis=0) >= WORD_OVERLAP)
    is_swap &= np.ptp(lines[pairs], axis=0) <= FAR
    is_proven = (leads >= PROVEN_SWAP_LEAD) & (sizes >= SENTENCE_BUCKETS)
    for swap in np.flatnonzero(is_swap):
        yield Stray(np.sort(lines[pairs[:, swap]]), is_proven=bool(is_proven[swap]))


def _splits(number: int, file: Sketches, rival: Sketches, halves: _Halves) -> Iterator[Stray]:
    """Give the stretches in which the `file` of this `number` has passed the end of a line on to the next."""
    shortfalls = rival.log_lengths - file.log_lengths
    usual = np.nanmedian(np.append(shortfalls, np.zeros(PRIOR_LINES)))
    shortfalls = shortfalls[:-1] - usual
    runs_on = (file.ends[:-1] != STOP) & (file.starts[1:] != CAPITAL)
    runs_on_alone = runs_on & (rival.ends[:-1] == STOP)
    is_plain = runs_on_alone & (file.starts[1:] == SMALL) & (rival.starts[1:] == CAPITAL)
    is_plain |= runs_on & (file.ends[:-1] == COMMA) & (rival.ends[:-1] != COMMA)
    # An engine that often ends or starts its lines so just writes that way.
    is_plain &= np.count_nonzero(is_plain) <= max(FEW_SPLITS, RARE_SPLITS * len(is_plain))
    is_plain &= (shortfalls > 0) & (halves.first + halves.second >= MIN_HALVES_OVERLAP)
    needed = np.where(runs_on_alone, OPEN_SPLIT_LEAD, CLOSED_SPLIT_LEAD)
    may_show = (shortfalls >= SPLIT_DIFFERENCE) & (halves.second >= halves.chance + needed)
    lines = np.flatnonzero(is_plain | may_show)
    # A single word may be an abbreviation that does without its stop.
    for line in lines[filled(rival.buckets[lines]) > WORD_BUCKETS].tolist():
        # Neighbouring lines that are alike anyway show nothing.
        anyway = overlaps_within(0, rival.part(slice(line, line + 1)), rival.part(slice(line + 1, line + 2))).item()
        rows = slice(line, line + MAX_SPLIT_LINES)
        count = _count_until_caught_up(np.exp(file.log_lengths[rows] + usual), np.exp(rival.log_lengths[rows]))
        if count and (is_plain[line] or halves.second[line] >= anyway + needed[line]):
            culprits = (number,) if is_plain[line] or runs_on_alone[line] else (0, 1)
            yield Stray(np.arange(line, line + count), culprits)


def _count_until_caught_up(lengths: FloatArray, rival_lengths: FloatArray) -> int:
    """Count the lines, from a split one on, that lag behind a rival's. Give 0 if their lengths fit no split."""
    lags = np.cumsum(rival_lengths - lengths)
    for line in range(1, len(lags)):
        if -lags[line - 1] < lags[line] < CAUGHT_UP * min(lags[line - 1], rival_lengths[line]):
            return line + 1
        lags_a_line = abs(lags[line] - rival_lengths[line]) < CAUGHT_UP * rival_lengths[line - 1 : line + 1].max()
        if not lags_a_line:
            return line + 1 if line > 1 else 0
    return len(lags)
