"""The norms of a corpus, which the guards hold each candidate against."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, KeyArray, ratio
from sysselect.features.arrays.hashing import KeyTable
from sysselect.features.text.letters import LETTERS

MIN_LINES = 30
COPIED = 0.9


@dataclass(frozen=True)
class Norms:
    """What the sound translations of a corpus are like."""

    script: int
    """The commonest, as a column of `letters`."""
    expansion: float
    """The size of a translation over that of its source."""
    vocabulary: KeyArray
    """Words that most candidates of a segment agree on."""
    lines: int

    @property
    def reliable(self) -> bool:
        return self.lines >= MIN_LINES

    @cached_property
    def words(self) -> KeyTable:
        return KeyTable(self.vocabulary)


def learn_norms(analysis: Analysis, voters: BoolArray) -> Norms:
    corpus, texts, words = analysis.corpus, analysis.candidates, analysis.slots[0]
    voters = voters & (texts.sizes > 0) & (analysis.copied_share <= COPIED)
    agreed = (words.support(corpus.shares(voters * 1.0)) > 0.501) & ~analysis.copied & ~words.repeated
    keys, counts = np.unique(texts.tokens.type_keys[analysis.slot_types[agreed]], return_counts=True)
    expansion = 1.0
    if corpus.sources is not None and len(corpus) >= MIN_LINES and voters.any():
        expansion = float(np.median(ratio(texts.sizes, analysis.sources.sizes[corpus.segment])[voters]))
    script = LETTERS.start + int(texts.kinds[voters, LETTERS].sum(axis=0).argmax())
    return Norms(script, expansion, keys[counts > (len(corpus) >= MIN_LINES)], len(corpus))
