"""Finding candidates in the wrong language: by their script, by the corpus's vocabulary, and by a dictionary."""

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, ratio
from sysselect.features.arrays.hashing import ABSENT
from sysselect.features.guards.base import Fault, Guard, Inspection
from sysselect.features.guards.norms import COPIED
from sysselect.features.text.lemmas import dictionary_of
from sysselect.features.text.letters import CAPITALS, LETTERS, SCRIPT

FAMILIAR = 0.7
UNFAMILIAR = 0.35


def _in_another_script(inspection: Inspection) -> BoolArray:
    analysis, norms, peers = inspection.analysis, inspection.norms, inspection.peers()
    corpus, kinds = analysis.corpus, analysis.candidates.kinds
    letters, japanese = kinds[:, LETTERS].sum(axis=1), analysis.settings.target_language == "ja"
    in_script = ratio(kinds[:, SCRIPT["KANA"] if japanese else norms.script], letters)
    foreign = (letters >= 12) & (in_script < 0.02)
    if foreign.any():
        foreign &= (corpus.median(in_script, peers) > 0.25) & (analysis.copied_share < COPIED)
    # Japanese may do without kana, but not with characters that only Chinese has.
    for candidate in np.flatnonzero((in_script == 0) & (kinds[:, SCRIPT["CJK"]] > 0)).tolist() if japanese else ():
        han = "".join(letter for letter in corpus.plain[candidate] if "\u4e00" <= letter <= "\u9fff")
        foreign[candidate] |= b"?" in han.encode("cp932", "replace")
    return foreign


def _known_share(analysis: Analysis, counted: BoolArray, known: BoolArray) -> tuple[FloatArray, FloatArray]:
    """[candidate]: how many of its words count, and the share of those that is known. Both masks are by type."""
    words, counted = analysis.slots[0], counted[analysis.slot_types] & ~analysis.copied
    count = words.totals(counted)
    return count, ratio(words.totals(counted & known[analysis.slot_types]), count)


def _of_unknown_words(inspection: Inspection) -> BoolArray:
    """Its words are unfamiliar, and it does not resemble a peer whose words are familiar, as rare words would."""
    analysis, norms, peers = inspection.analysis, inspection.norms, inspection.peers()
    tokens, kinds = analysis.candidates.tokens, analysis.candidates.type_kinds
    spelt = kinds[:, LETTERS].sum(axis=1) == kinds[:, :CAPITALS].sum(axis=1)
    common, known = spelt & (kinds[:, CAPITALS] == 0), norms.words.find(tokens.type_keys) != ABSENT
    count, familiar = _known_share(analysis, common, known)
    doubtful = (familiar < UNFAMILIAR) & (count >= 3)
    if norms.reliable and not doubtful.any():
        return doubtful
    knows = dictionary_of(analysis.settings.target_language)
    if knows is None:
        doubtful &= count >= 5
    elif norms.reliable:
        for word in np.unique(tokens.take(np.flatnonzero(doubtful)).ids).tolist():
            known[word] |= knows(tokens.types[word])
        # A dictionary knows many short foreign words, and misses few native ones.
        doubtful &= _known_share(analysis, common, known)[1] < np.where(count >= 6, 0.6, UNFAMILIAR)
    else:
        # On a few lines the majority's words prove nothing, so the dictionary alone decides.
        count, familiar = _known_share(analysis, spelt, np.array([knows(word) for word in tokens.types], bool))
        doubtful = (familiar < FAMILIAR) & (count * (1 - familiar) > 1.5)
    native = peers & (count >= 2) & (familiar >= FAMILIAR)
    return doubtful & analysis.corpus.greatest(native) & (analysis.nearest(native) < 0.35)


FOREIGN_SCRIPT = Guard(Fault.LANGUAGE, _in_another_script)
FOREIGN_WORDS = Guard(Fault.LANGUAGE, _of_unknown_words)
