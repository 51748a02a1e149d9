"""Finding systems whose whole output is tokenised or lower-cased, where at least half of the systems' is not."""

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import ratio
from sysselect.features.guards.base import Fault
from sysselect.features.text.letters import CAPITALS, LETTERS

# A system's style shows in so many lines.
LINES = 300
# Tokenised text has a space before most stops and commas, and ordinary text before few.
MIN_SPACED_SHARE = 0.6
MAX_USUAL_SPACED_SHARE = 0.2
# A lower-cased system has capitals on under this share of the lines expected, of which there must be a few.
MAX_CAPITALISED_SHARE = 0.05
MIN_EXPECTED_LINES = 3


def style_faults(analysis: Analysis) -> dict[str, int]:
    """Give the faults of each system that has any."""
    corpus = analysis.corpus
    kinds = analysis.candidates.kinds
    spaced, capitalised, filled = np.zeros((3, len(corpus.names)))
    for system in range(len(corpus.names)):
        lines = np.flatnonzero(corpus.systems == system)[:LINES]
        text = " ".join(corpus.plain[line] for line in lines) + " "
        spaced[system] = (text.count(" . ") + text.count(" , ")) / (text.count(". ") + text.count(", ") + 1)
        capitalised[system] = kinds[lines, CAPITALS].astype(bool).sum()
        filled[system] = kinds[lines, LETTERS].any(axis=1).sum()
    middle = (len(corpus.names) - 1) // 2
    tokenised = (spaced > MIN_SPACED_SHARE) & (np.sort(spaced)[middle] < MAX_USUAL_SPACED_SHARE)
    expected = np.sort(ratio(capitalised, filled))[::-1][middle] * filled
    lowercased = (expected >= MIN_EXPECTED_LINES) & (capitalised < MAX_CAPITALISED_SHARE * expected)
    faults = Fault.TOKENISED.value * tokenised | Fault.LOWERCASED.value * lowercased
    return {name: int(fault) for name, fault in zip(corpus.names, faults, strict=True) if fault}
