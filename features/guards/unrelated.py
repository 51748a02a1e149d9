"""Finding candidates that have next to nothing in common with the others, and so may translate another line."""

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, IntArray, ratio
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict, marked
from sysselect.features.guards.norms import MAJORITY
from sysselect.features.guards.script import source_of
from sysselect.features.text.overlap import character_runs, dice, support
from sysselect.features.text.placeholders import Damage

# An unrelated text has under this share of the chrF that its peers have with each other.
UNRELATED_SHARE = 0.35
# In a shorter text, two sound wordings may share no word, so it only has a lapse.
MIN_LETTERS = 60
# Labels and exclamations do so too often even for that.
MIN_LAPSE_LETTERS = 20
# So do Japanese texts of up to so many characters.
MIN_DENSE_CHARACTERS = 12
# Peers that agree well have about this chrF, which bounds that of a stray before any median is taken.
GOOD_AGREEMENT = 0.8
# The peers' chrF and the share add up to at least this: the less a stray must differ, the better they must agree.
MIN_AGREEMENT_AND_SHARE = 0.85
# Texts in a dense script share far fewer character n-grams, so the bound falls with this power of their density.
DENSITY_POWER = 1.5
# A candidate with one of these faults translates no line, so it is no rival.
NO_TRANSLATION = Fault.LOOP | Fault.UNRELATED | Fault.LANGUAGE | Fault.COPY | Fault.STOCK | Fault.BLANK
# Translations of different lines nearly always have a lower chrF than this.
CHANCE_CHRF = 0.33
# Peers that have this chrF surely translate the same line.
FAIR_AGREEMENT = 0.4
# On the dev halves, about 95% of translations of different lines have less support than this, where the longer has
# so many letters.
CHANCE_SIZES = (MIN_LAPSE_LETTERS, MIN_LETTERS, 300)
CHANCE_SUPPORTS = (0.08, 0.2, 0.3)
# Labels are compared by their runs of so many characters, or by single ones in a dense script. As many of those of
# different lines have under the first coefficient, and a label with the second surely translates its source.
LABEL_RUN = 3
CHANCE_DICE = 0.2
COGNATE_DICE = 0.4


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


def isolated(
    analysis: Analysis, faults: IntArray, voters: BoolArray, among: BoolArray, as_labels: bool = False
) -> BoolArray:
    """Mark those `among` some candidates that share no more with their nearest rival than different lines do.

    A rival is another of the `voters`, whose `faults` leave it a translation of some line. Labels are only marked
    `as_labels`, and then nothing else is, since two sound ones often share nothing.
    """
    corpus = analysis.corpus
    translations = faults & NO_TRANSLATION == 0
    rivals = voters & translations
    found = np.zeros(len(rivals), bool)
    texts = analysis.candidates
    is_label = (texts.sizes <= MIN_LAPSE_LETTERS) | (texts.characters.lengths <= MIN_DENSE_CHARACTERS)
    if as_labels:
        among = among & is_label
    if not among.any():
        return found
    for candidate in marked(among & translations & (analysis.nearest(rivals) < CHANCE_CHRF)):
        segment = corpus.segment[candidate]
        first, last = corpus.offsets[segment : segment + 2]
        others = [place for place in marked(rivals[first:last]) if first + place != candidate]
        if not others:
            continue
        rival = first + others[analysis.chrf[analysis.pairs.rows[candidate] + others].argmax()]
        shorter, longer = sorted((candidate, rival), key=texts.sizes.__getitem__)
        if as_labels:
            found[candidate] = _is_lone_label(analysis, candidate, rival)
        elif not is_label[longer]:
            found[candidate] = _share_nothing(analysis, shorter, longer)
    if found.any():
        # An engine's duplicate shares its fate.
        found |= ~voters & (analysis.nearest(found) > GOOD_AGREEMENT)
    return found


def _share_nothing(analysis: Analysis, shorter: int, longer: int) -> bool:
    size = analysis.candidates.sizes[longer]
    characters = analysis.candidates.characters.lengths[longer]
    shared = support(analysis.corpus.plain[shorter].lower(), analysis.corpus.plain[longer].lower())
    # Texts in a dense script share less, by chance and as translations.
    return shared < np.interp(size, CHANCE_SIZES, CHANCE_SUPPORTS) * characters / size


def _is_lone_label(analysis: Analysis, label: int, rival: int) -> bool:
    """Tell whether a `label` shares next to nothing with a `rival`, and is no cognate of its source."""
    texts = analysis.candidates
    size = 1 if texts.sizes[label] > texts.characters.lengths[label] else LABEL_RUN

    def runs_of(text: str) -> set[str]:
        return character_runs(f" {text} " if size > 1 else text, size)

    own = runs_of(analysis.corpus.plain[label])
    if dice(own, runs_of(analysis.corpus.plain[rival])) >= CHANCE_DICE:
        return False
    return dice(own, runs_of(source_of(analysis, label))) < COGNATE_DICE


def _find_likely(inspection: Inspection) -> Verdict:
    """Give a lapse to short strays, and to candidates that are isolated among peers which agree.

    This must run last, so that all the errors of their peers are known.
    """
    analysis = inspection.analysis
    sizes = analysis.candidates.sizes
    is_short = (sizes > MIN_LAPSE_LETTERS) & (sizes <= MIN_LETTERS)
    peers = _sound_peers(inspection) & (analysis.markup_damage != Damage.DOUBTFUL)
    verdict = Verdict.clean(len(sizes))
    verdict.lapses[(inspection.faults == 0) & is_short & strays(analysis, peers)] = 1
    agree = analysis.corpus.mean(analysis.nearest(peers) > FAIR_AGREEMENT, peers) > MAJORITY
    is_outvoted = agree[analysis.corpus.segment] & (inspection.faults == 0)
    verdict.lapses[isolated(analysis, inspection.faults, inspection.voters, is_outvoted)] = 1
    return verdict


UNRELATED = Guard(Fault.UNRELATED, _find)
LIKELY_UNRELATED = Guard(Fault.UNRELATED, _find_likely)
