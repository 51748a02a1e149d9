"""Finding candidates that have next to nothing in common with peers which agree among themselves."""

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, ratio
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict
from sysselect.features.text.placeholders import Damage

# An unrelated text has under this share of the chrF that its peers have with each other.
UNRELATED_SHARE = 0.35
# In a shorter text, two sound wordings may share no word, so it only has a lapse.
MIN_LETTERS = 60
# Labels and exclamations do so too often even for that.
MIN_LAPSE_LETTERS = 20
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


def _sound_peers(inspection: Inspection) -> BoolArray:
    """Mark the peers with no lapse. Those that share an error would make the right candidate look like a stray."""
    return inspection.peers() & (inspection.lapses == 0)


def _find(inspection: Inspection) -> BoolArray:
    long_enough = inspection.analysis.candidates.sizes > MIN_LETTERS
    return (inspection.faults == 0) & long_enough & strays(inspection.analysis, _sound_peers(inspection))


def _find_short(inspection: Inspection) -> Verdict:
    """Give short strays a lapse. This must run last, so that all the errors of their peers are known."""
    analysis = inspection.analysis
    sizes = analysis.candidates.sizes
    is_short = (sizes > MIN_LAPSE_LETTERS) & (sizes <= MIN_LETTERS)
    peers = _sound_peers(inspection) & (analysis.markup_damage != Damage.DOUBTFUL)
    verdict = Verdict.clean(len(sizes))
    verdict.lapses[(inspection.faults == 0) & is_short & strays(analysis, peers)] = 1
    return verdict


UNRELATED = Guard(Fault.UNRELATED, _find)
SHORT_UNRELATED = Guard(Fault.UNRELATED, _find_short)
