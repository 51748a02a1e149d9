"""The norms of a corpus, which the guards hold each candidate against."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, KeyArray, ratio
from sysselect.features.arrays.hashing import KeyTable
from sysselect.features.text.letters import LETTERS
from sysselect.features.text.scripts import script_shown

# Fewer lines show neither a language's common words nor how long its translations are.
MIN_LINES = 30
# A candidate with more than this share of its letters in words of the source may be a copy of it.
COPIED = 0.9
# A majority is more than half of the votes, by a margin that rounding cannot make.
MAJORITY = 0.501
# A word that only one of many segments has may be a stray, so the vocabulary takes those of at least so many.
MIN_SEGMENTS_OF_A_WORD = 2


@dataclass(frozen=True)
class Norms:
    """What the sound translations of a corpus are like. A model stores these fields."""

    script: int
    """The commonest script, as a column of `letters`."""
    expansion: float
    """The size of a translation over that of its source."""
    vocabulary: KeyArray
    """The keys of the words that most candidates of a segment agree on."""
    lines: int
    """The number of segments that the norms were learnt from."""
    shown_script: str | None = None
    """The ISO 15924 code of the script that the corpus keeps to, if the target's tag leaves that open."""

    @property
    def reliable(self) -> bool:
        """Whether there were enough lines to show the language's common words."""
        return self.lines >= MIN_LINES

    @cached_property
    def words(self) -> KeyTable:
        """The vocabulary, ready for looking words up."""
        return KeyTable(self.vocabulary)


def learn_norms(analysis: Analysis, voters: BoolArray) -> Norms:
    """Learn the norms from a sample's candidates that vote, leaving out blanks and copies of the source."""
    corpus = analysis.corpus
    texts = analysis.candidates
    settings = analysis.settings
    voters = voters & (texts.sizes > 0) & (analysis.copied_share <= COPIED)
    return Norms(
        script=LETTERS.start + int(texts.kinds[voters, LETTERS].sum(axis=0).argmax()),
        expansion=_expansion(analysis, voters),
        vocabulary=_vocabulary(analysis, voters),
        lines=len(corpus),
        shown_script=script_shown(
            settings.target_tag or settings.target_language, list(compress(corpus.plain, voters))
        ),
    )


def _expansion(analysis: Analysis, voters: BoolArray) -> float:
    corpus = analysis.corpus
    if corpus.sources is None or len(corpus) < MIN_LINES or not voters.any():
        return 1.0
    ratios = ratio(analysis.candidates.sizes, analysis.sources.sizes[corpus.segment])
    return float(np.median(ratios[voters]))


def _vocabulary(analysis: Analysis, voters: BoolArray) -> KeyArray:
    words = analysis.slots[0]
    support = words.support(analysis.corpus.shares(voters.astype(float)))
    agreed = (support > MAJORITY) & ~analysis.copied & ~words.repeated
    keys, segments = np.unique(analysis.candidates.tokens.type_keys[analysis.slot_types[agreed]], return_counts=True)
    return keys[segments >= MIN_SEGMENTS_OF_A_WORD] if len(analysis.corpus) >= MIN_LINES else keys
