"""Finding candidates that repeat a phrase over and over, as a neural decoder does when it is stuck."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from sysselect.features.arrays import BoolArray
from sysselect.features.guards.base import Fault, Guard, Inspection, marked
from sysselect.features.patterns import lazy_pattern

TRIGRAMS = 2
"""The index of their table of slots."""
# Sound text seldom repeats so many trigrams, or so large a share of them.
MIN_REPEATS = 4
MIN_REPEATED_SHARE = 0.35
# Lists and refrains repeat rightly, so a loop's share must exceed the source's or the plainest candidate's by this.
MIN_EXCESS_SHARE = 0.25
# A loop adds text, so it is at least this many times as long as its source.
MIN_GROWTH = 1.3

_DRAWN_OUT = lazy_pattern(r"([^\W\d])\1{3}", re.IGNORECASE)


def _repeated_share(words: Sequence[str]) -> float:
    trigrams = list(zip(words, words[1:], words[2:], strict=False))
    return 1 - len(set(trigrams)) / len(trigrams) if trigrams else 0.0


def _find(inspection: Inspection) -> BoolArray:
    analysis = inspection.analysis
    corpus = analysis.corpus
    lengths = analysis.candidates.tokens.lengths
    trigrams = analysis.slots[TRIGRAMS]
    repeats = trigrams.totals(trigrams.repeated)
    shares = repeats / np.maximum(lengths - TRIGRAMS, 1)
    loops = (repeats >= MIN_REPEATS) & (shares > MIN_REPEATED_SHARE)
    if not loops.any():
        return loops
    if corpus.sources is None:
        plainest = corpus.least(np.where(lengths > 0, shares, 1))
        return loops & (shares > plainest + MIN_EXCESS_SHARE)
    for candidate in marked(loops):
        segment = corpus.segment[candidate]
        longer = analysis.candidates.sizes[candidate] > MIN_GROWTH * analysis.sources.sizes[segment]
        source_share = _repeated_share(analysis.sources.tokens.words(segment))
        if _DRAWN_OUT.search(corpus.sources[segment]):
            # "Noooo" is rightly いやあああ, in which each character is a token.
            words = analysis.candidates.tokens.words(candidate)
            shares[candidate] = _repeated_share([word for word, _ in groupby(words)])
        loops[candidate] = longer and shares[candidate] > source_share + MIN_EXCESS_SHARE
    return loops


LOOPS = Guard(Fault.LOOP, _find)
