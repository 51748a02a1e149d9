"""Single lines that are out of place with no slip around them, and finding those that are swapped at a distance."""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.lags.crossings import IN_LINE_OVERLAP, SENTENCE_BUCKETS
from sysselect.features.lags.placement import overlaps_within
from sysselect.features.lags.sketches import FAR, NEAR, Sketches, filled

# Only the lines that are not seen to be in line, or have under this share of the usual overlap, are searched, each
# among so many that follow it.
MAX_USUAL_SHARE = 0.45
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
# One of the two is enough if it has this lead, since the other may well be a synonym.
LONE_LEAD = 0.45


class Certainty(IntEnum):
    """How sure it is that some lines are out of place."""

    POSSIBLE = auto()
    """A person should look, but no system is left out."""
    LIKELY = auto()
    PROVEN = auto()
    """No two sound translations would differ so."""


class Stray(NamedTuple):
    """Some lines that one of two files has out of place."""

    lines: IntArray
    culprits: tuple[int, ...] = (0, 1)
    """Which of the two it may be, the first being 0."""
    certainty: Certainty = Certainty.LIKELY


def swaps_of(one: Sketches, other: Sketches, nearby: FloatArray) -> Iterator[Stray]:
    """Give the pairs of lines of which one or both match the other file's line in the place of their partner.

    `nearby` has the overlaps [line, lag + NEAR] of the lines of `one` file with those of the `other`.
    """
    bound = max(IN_LINE_OVERLAP, MAX_USUAL_SHARE * nearby[:, NEAR].mean())
    has_text = np.isfinite(one.log_lengths + other.log_lengths)
    lines = np.flatnonzero((nearby[:, NEAR] < bound) & has_text)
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
    is_swap &= (leads > SWAP_LEAD) & (beside.max(axis=0) < IN_LINE_OVERLAP)
    sizes = np.minimum(filled(one.buckets[lines[pairs]]), filled(other.buckets[lines[pairs]])).min(axis=0)
    is_swap &= (sizes > WORD_BUCKETS) | (crossed.min(axis=0) >= WORD_OVERLAP)
    is_swap |= crossed.max(axis=0) - beside.max(axis=0) >= LONE_LEAD
    is_swap &= np.ptp(lines[pairs], axis=0) <= FAR
    certainties = np.where(leads >= 0, Certainty.LIKELY, Certainty.POSSIBLE)
    certainties[(leads >= PROVEN_SWAP_LEAD) & (sizes >= SENTENCE_BUCKETS)] = Certainty.PROVEN
    for swap in np.flatnonzero(is_swap):
        yield Stray(np.sort(lines[pairs[:, swap]]), certainty=Certainty(certainties[swap]))
