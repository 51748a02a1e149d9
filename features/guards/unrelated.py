"""Finding candidates that have next to nothing in common with peers which agree among themselves."""

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, ratio
from sysselect.features.guards.base import Fault, Guard, Inspection

# An unrelated text has under this share of the chrF that its peers have with each other.
UNRELATED_SHARE = 0.35
# In a shorter text, two sound wordings may share no word.
MIN_LETTERS = 60
# Peers that agree well have about this chrF, which bounds that of a stray before any median is taken.
GOOD_AGREEMENT = 0.8
# The peers' chrF and the share add up to at least this: the less a stray must differ, the better they must agree.
MIN_AGREEMENT_AND_SHARE = 0.85
# Texts in a dense script share far fewer character n-grams, so the bound falls with this power of their density.
DENSITY_POWER = 1.5


def strays(analysis: Analysis, peers: BoolArray, share: float = UNRELATED_SHARE) -> BoolArray:
    """Mark the candidates whose agreement with their peers is poor, and under a share of theirs with each other."""
    texts = analysis.candidates
    nearest = analysis.nearest(peers)
    strayed = nearest < GOOD_AGREEMENT * share * ratio(texts.characters.lengths, texts.sizes) ** DENSITY_POWER
    if strayed.any():
        usual = analysis.corpus.median(nearest, peers)
        strayed &= (usual > MIN_AGREEMENT_AND_SHARE - share) & (nearest < share * usual)
    return strayed


def _find(inspection: Inspection) -> BoolArray:
    long_enough = inspection.analysis.candidates.sizes > MIN_LETTERS
    # Peers that may all have dropped a sentence would make the complete candidate look like a stray.
    peers = inspection.peers() & (inspection.lapses == 0)
    return (inspection.faults == 0) & long_enough & strays(inspection.analysis, peers)


UNRELATED = Guard(Fault.UNRELATED, _find)
