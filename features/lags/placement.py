"""Finding, line by line, how far one file has slipped against another that should say the same.

Each line has a sketch of its character n-grams and a length. For each lag, they give the log odds that a line
belongs with the other file's line at that distance, and Viterbi's algorithm finds the likeliest run of lags.
Lengths serve across languages, as in Gale and Church (1993), so the source takes part as well.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.arrays.kernels import bare_kernel, i64
from sysselect.features.lags.crossings import Crossings
from sysselect.features.lags.sketches import BUCKETS, EMPTY, FAR, MIN_TELLING_BUCKETS, NEAR, Sketches, filled

UNRELATED = np.iinfo(np.int16).min
"""The lag of a line that belongs with no line within reach."""
MIN_LOST_LINES = 8
# It is also made where two files whose usual line has clear log odds fall under this share of them for so many lines.
CLEAR_ODDS = 2.0
GAP_SHARE = 0.1
GAP_LINES = 6

# The log odds from the share of n-grams in common. Translations share about half, and unrelated lines next to none.
ODDS_PER_OVERLAP = 12.0
CHANCE_OVERLAP = 0.04
# The standard deviation of the log length ratio of two translations, and the share that is far off all the same.
LENGTH_SPREAD = 0.15
ODD_LENGTHS = 0.1
LENGTH_STEPS = 256
STEPS_PER_LOG = 64
# Slips are rare, so a change of lag must be paid for by a few lines of clear evidence.
SLIP_COST = 9.0
# A far slip is rarer still, and catalogs repeat whole lists, such as the months.
FAR_SLIP_ODDS = 24.0
# Single words show one only if there are more of them than such a list has.
MIN_FAR_LABELS = 25
# Fewer lines than this can match their neighbours by chance, as repeated labels do.
MIN_SLIPPED_LINES = 3
# Where lines say nothing, as blank ones do, this keeps them in line.
IN_LINE_ODDS = 0.05


# Lengths can show that two files hold different segments over so many lines, if they vary as sentences do.
MIN_TELLING_LINES = 16
MIN_TELLING_SPREAD = 0.4
# Those of translations correlate at over 0.9.
MAX_CHANCE_CORRELATION = 0.35
# A line with this share of the n-grams of the line before it is a stock text, such as an error message.
STOCK_OVERLAP = 0.5


class Placement(NamedTuple):
    """How each line of one file stands to another file."""

    lags: IntArray
    """The distance to the other's line that it belongs with: 0, a slip, or UNRELATED."""
    odds: FloatArray
    """The log odds [line, lag + NEAR] that it belongs with each nearby line."""
    overlaps: FloatArray
    """Its overlap [line, lag + NEAR] with each nearby line."""
    crossings: Crossings


@bare_kernel
def _fill_odds(one: Sketches, other: Sketches, length_odds: FloatArray, overlaps: FloatArray, odds: FloatArray) -> None:
    """Fill the overlap of each line with the other file's at each lag, and the log odds that the two belong together.

    Shapes: both [line, lag + reach].
    """
    lines, lags = odds.shape
    reach = lags // 2
    for line in range(lines):
        own = one.buckets[line]
        for partner in range(max(line - reach, 0), min(line + reach + 1, lines)):
            difference = abs(one.log_lengths[line] - other.log_lengths[partner])
            if np.isnan(difference):
                continue
            theirs = other.buckets[partner]
            # With narrow counts, and a length that is no constant, LLVM compares many buckets in one instruction.
            equal = np.uint16(0)
            unused = np.uint16(0)
            for bucket in range(len(own)):
                equal = np.uint16(equal + (own[bucket] == theirs[bucket]))
                unused = np.uint16(unused + (own[bucket] & theirs[bucket] == EMPTY))
            overlap = (equal - unused) / (BUCKETS - unused)
            step = min(i64(difference * STEPS_PER_LOG), LENGTH_STEPS - 1)
            column = partner - line + reach
            overlaps[line, column] = overlap
            odds[line, column] = length_odds[step] + ODDS_PER_OVERLAP * (overlap - CHANCE_OVERLAP)


@bare_kernel
def _likeliest_states(odds: FloatArray, start: int, totals: FloatArray, stays: BoolArray, states: IntArray) -> None:
    """Fill the state of each line that has the best sum of odds [line, state], less the cost of each change.

    One more state, the last, has odds of 0 on every line. `totals` [state] holds what it costs to begin in each,
    and `stays` [line, state] is working space.
    """
    leaders = states  # Each line's leader is noted here until the way back has passed the line.
    leader = start
    for line in range(len(odds)):
        leaders[line] = leader
        after_change = totals[leader] - SLIP_COST
        for state in range(len(totals)):
            stays[line, state] = totals[state] >= after_change
            totals[state] = max(totals[state], after_change)
        for state in range(odds.shape[1]):
            totals[state] += odds[line, state]
        for state in range(len(totals)):
            if totals[state] > totals[leader]:
                leader = state
    for line in range(len(odds) - 1, -1, -1):
        state = leader
        if not stays[line, state]:
            leader = leaders[line]
        states[line] = state


def runs_of(values: IntArray | BoolArray) -> list[tuple[int, int]]:
    """Give the start and the end of each run of equal values."""
    return list(pairwise([0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]))


def _length_odds(one: FloatArray, other: FloatArray) -> FloatArray:
    """Give the log odds for each step of length difference, against the differences of neighbouring lines."""
    by_chance = one[1:] - other[:-1]
    by_chance = by_chance[np.isfinite(by_chance)]
    chance_spread = max(float(by_chance.std()) if len(by_chance) else 0.0, LENGTH_SPREAD)
    squares = (np.arange(LENGTH_STEPS) / STEPS_PER_LOG) ** 2
    densities = chance_spread / LENGTH_SPREAD * np.exp(squares / 2 * (chance_spread**-2 - LENGTH_SPREAD**-2))
    return np.log((1 - ODD_LENGTHS) * densities + ODD_LENGTHS)


def _compare(reach: int, one: Sketches, other: Sketches, length_odds: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Give the overlaps and the log odds [line, lag + reach] of two files."""
    overlaps = np.zeros((len(one.buckets), 2 * reach + 1), np.float32)
    odds = np.zeros_like(overlaps)
    _fill_odds(one, other, length_odds, overlaps, odds)
    odds[:, reach] += IN_LINE_ODDS
    return overlaps, odds


def overlaps_within(reach: int, one: Sketches, other: Sketches) -> FloatArray:
    """Give the overlaps [line, lag + reach] of the lines of `one` file with those of an `other` within `reach`."""
    overlaps, _ = _compare(reach, one, other, np.zeros(LENGTH_STEPS))
    return overlaps


def _likeliest_lags(by_lag: FloatArray, file: Sketches) -> IntArray:
    lines = len(by_lag)
    reach = by_lag.shape[1] // 2
    states = np.empty(lines, np.int64)
    totals = np.full(by_lag.shape[1] + 1, -SLIP_COST)
    totals[reach] = 0
    _likeliest_states(by_lag, reach, totals, np.empty((lines, len(totals)), bool), states)
    lags = np.append(np.arange(-reach, reach + 1), UNRELATED)[states]
    for first, last in runs_of(states):
        if lags[first] in (0, UNRELATED):
            continue
        is_short_list = last - first < MIN_FAR_LABELS and filled(file.buckets[first:last]).max() < MIN_TELLING_BUCKETS
        if (abs(lags[first]) > NEAR and is_short_list) or not _stands_out(by_lag[first:last], states[first]):
            lags[first:last] = UNRELATED
    return lags


def _stands_out(by_lag: FloatArray, column: int) -> bool:
    """Tell whether one lag fits some lines by more than chance, given their log odds [line, lag + reach].

    Among many lags one always fits rubbish a little, and all the lags near it fit a list of labels of one size.
    """
    own = by_lag[:, column]
    beside = [by_lag[:, other].sum() for other in (column - 1, column + 1) if 0 <= other < by_lag.shape[1]]
    needed = SLIP_COST if abs(column - by_lag.shape[1] // 2) <= NEAR else FAR_SLIP_ODDS
    return bool(own.sum() - max(0, *beside) >= needed and np.count_nonzero(own > 0) >= MIN_SLIPPED_LINES)


def place_lines(one: Sketches, other: Sketches) -> Placement:
    """Find the line of the other file that each line of one file belongs with."""
    differences = one.log_lengths - other.log_lengths
    differences = differences[np.isfinite(differences)]
    if not len(differences):
        nothing = np.zeros((len(one.buckets), 2 * NEAR + 1))
        lags = np.full(len(nothing), UNRELATED)
        return Placement(lags, nothing, nothing, Crossings(one, other, nothing))
    # A run of short notes or of long remarks in one file would pull a mean far from the usual ratio.
    other = other._replace(log_lengths=other.log_lengths + np.median(differences))
    length_odds = _length_odds(one.log_lengths, other.log_lengths)
    overlaps, odds = _compare(NEAR, one, other, length_odds)
    lags = _likeliest_lags(odds, one)
    if np.count_nonzero(lags == UNRELATED) >= MIN_LOST_LINES or _has_a_gap(odds[:, NEAR]):
        _, far_odds = _compare(FAR, one, other, length_odds)
        lags = _likeliest_lags(far_odds, one)
    crossings = Crossings(one, other, overlaps)
    for line, partner, _ in crossings.proven():
        if lags[line] in (0, UNRELATED):
            lags[line] = partner - line
    return Placement(lags, odds, overlaps, crossings)


def _has_a_gap(odds: FloatArray) -> bool:
    """Tell whether two files that clearly match, given the log odds of each line, fail to for a stretch."""
    usual = np.median(odds)
    running_means = np.convolve(odds, np.ones(GAP_LINES) / GAP_LINES, "valid")
    return bool(usual > CLEAR_ODDS and running_means.min() < GAP_SHARE * usual)


def lengths_differ(one: Sketches, other: Sketches) -> bool:
    """Tell whether the lengths of some lines of two files show that they are not translations of the same text."""
    telling = _has_own_text(one) & _has_own_text(other)
    if np.count_nonzero(telling) < MIN_TELLING_LINES:
        return False
    ones = one.log_lengths[telling]
    others = other.log_lengths[telling]
    if min(ones.std(), others.std()) < LENGTH_SPREAD or (ones - others).std() < MIN_TELLING_SPREAD:
        return False
    return bool(np.corrcoef(ones, others)[0, 1] < MAX_CHANCE_CORRELATION)


def _has_own_text(file: Sketches) -> BoolArray:
    """Mark the lines that are neither empty nor much like the line before."""
    used = file.buckets != EMPTY
    repeated = used & (file.buckets == np.roll(file.buckets, 1, axis=0))
    return repeated.sum(axis=1) < STOCK_OVERLAP * used.sum(axis=1)
