"""Finding two lines that an engine has joined into one, and made up for with a blank."""

from collections.abc import Iterator

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.lags.resemblance import Resemblance
from sysselect.features.lags.sketches import EMPTY, Sketches
from sysselect.features.lags.split_odds import JOINED_LATE_BUCKETS, JOINED_LENGTHS, joined_length
from sysselect.features.lags.strays import Certainty, Stray

# These are the log odds that a file's only blank comes of a join. They fall as blanks grow common.
PRIOR = -1.0
# Short of these, a join leaves no system out.
LIKELY_ODDS = 3.5


def joins_of(one: Sketches, other: Sketches, source: Sketches) -> Iterator[Stray]:
    """Give the lines of `one` file or the `other` that also hold the text of a blank beside them, with that blank."""
    for culprit, (file, rival) in enumerate([(one, other), (other, one)]):
        is_lacking = np.isnan(file.log_lengths) & np.isfinite(rival.log_lengths)
        if np.isfinite(source.log_lengths).any():
            is_lacking &= np.isfinite(source.log_lengths)
        if not is_lacking.any():
            continue
        blanks = np.flatnonzero(is_lacking).repeat(2)
        lines = np.clip(blanks + np.resize([-1, 1], len(blanks)), 0, len(is_lacking) - 1)
        odds = PRIOR - np.log(is_lacking.sum()) + _evidence(file, rival, lines, blanks)
        for join in np.flatnonzero(odds > 0):
            certainty = Certainty.LIKELY if odds[join] >= LIKELY_ODDS else Certainty.POSSIBLE
            yield Stray(np.sort([lines[join], blanks[join]]), (culprit,), certainty)


def _evidence(file: Sketches, rival: Sketches, lines: IntArray, blanks: IntArray) -> FloatArray:
    """Give the log odds that some `lines` of a `file` hold the text that its `rival` has there and at the `blanks`."""
    of_lengths = Resemblance.of(file, rival).of_lengths
    own = file.log_lengths[lines]
    beside = rival.log_lengths[lines]
    lengths = of_lengths(own, joined_length(beside, rival.log_lengths[blanks])) - of_lengths(own, beside)
    wanted = rival.buckets[blanks]
    is_moved = (wanted == file.buckets[lines]) & (wanted != rival.buckets[lines]) & (wanted != EMPTY)
    evidence = JOINED_LENGTHS * lengths + JOINED_LATE_BUCKETS * np.sqrt(is_moved.sum(axis=1))
    return np.where(np.isnan(own + beside), -np.inf, evidence)
