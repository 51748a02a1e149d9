"""Finding candidates that lose the source's emoji, or show the mark of a character that an engine could not write."""

import numpy as np

from sysselect.features.arrays import BoolArray
from sysselect.features.guards.base import Fault, Guard, Inspection, marked
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.letters import OTHER

# The blocks of pictographs and dingbats, without the skin tones.
_EMOJI = lazy_pattern("[\u231a\u231b\u23e9-\u23fa\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001f3fa\U0001f400-\U0001faff]")
# What decoders write for a word outside their vocabulary, and the replacement character.
UNKNOWN_MARKS = ("<unk>", "<UNK>", "[UNK]", "[unk]", "< unk >", "⁇", "\ufffd")


def has_emoji(text: str) -> bool:
    """Tell whether a text has an emoji."""
    return _EMOJI.search(text) is not None


def loses_emoji(source: str, translation: str) -> bool:
    """Tell whether a translation lacks one of the emoji of its source."""
    return any(emoji not in translation for emoji in _EMOJI.findall(source))


def _find_lost_emoji(inspection: Inspection) -> BoolArray:
    corpus = inspection.analysis.corpus
    lost = np.zeros(len(corpus.plain), bool)
    for segment in marked(inspection.analysis.sources.kinds[:, OTHER] > 0):
        source = inspection.analysis.sources.plain[segment]
        if has_emoji(source):
            for candidate in corpus.candidates_of(segment):
                lost[candidate] = loses_emoji(source, corpus.plain[candidate])
    return lost


def _find_garbled(inspection: Inspection) -> BoolArray:
    corpus = inspection.analysis.corpus
    garbled = np.zeros(len(corpus.plain), bool)
    for candidate, text in enumerate(corpus.plain):
        if "<" in text or "[" in text or "⁇" in text or "\ufffd" in text:
            source = corpus.sources[corpus.segment[candidate]] if corpus.sources else ""
            garbled[candidate] = any(mark in text and mark not in source for mark in UNKNOWN_MARKS)
    return garbled


EMOJI = Guard(Fault.EMOJI, _find_lost_emoji, needs_source=True)
GARBLED = Guard(Fault.GARBLED, _find_garbled)
