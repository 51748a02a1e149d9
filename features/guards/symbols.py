"""Finding candidates that lose the source's emoji or colour codes, or have a mark or a stray control character."""

from unicodedata import category

import numpy as np

from sysselect.features.arrays import BoolArray
from sysselect.features.guards.base import Fault, Guard, Inspection, marked
from sysselect.features.guards.script import source_of
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.letters import OTHER

# The blocks of pictographs and dingbats, without the skin tones.
_EMOJI = lazy_pattern("[\u231a\u231b\u23e9-\u23fa\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001f3fa\U0001f400-\U0001faff]")
# What decoders write for a word outside their vocabulary, the replacement character, and two that are none.
UNKNOWN_MARKS = ("<unk>", "<UNK>", "[UNK]", "[unk]", "< unk >", "⁇", "\ufffd", "\ufffe", "\uffff")
# No reader can see a control character, other than these, which lay text out.
_LAYOUT = b"\t\n\v\f\r"
_NO_CONTROLS = _LAYOUT + bytes(byte for byte in range(256) if category(chr(byte)) != "Cc")
_TERMINAL_CODE = "\x1b["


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


def _controls_in(text: str) -> str:
    """Give the control characters of a text. Deleting all other bytes is several times faster than a pattern."""
    return text.encode("latin-1", "ignore").translate(None, _NO_CONTROLS).decode("latin-1")


def _find_garbled(inspection: Inspection) -> BoolArray:
    corpus = inspection.analysis.corpus
    garbled = np.zeros(len(corpus.texts), bool)
    everything = "".join(corpus.texts)
    marks = {*(mark for mark in UNKNOWN_MARKS if mark in everything), *_controls_in(everything)}
    for mark in marks:
        for candidate, text in enumerate(corpus.texts):
            if mark in text and mark not in source_of(inspection.analysis, candidate):
                garbled[candidate] = True
    return garbled


def _find_lost_codes(inspection: Inspection) -> BoolArray:
    """Mark the candidates that have another number of a terminal's codes than a source which has some."""
    corpus = inspection.analysis.corpus
    lost = np.zeros(len(corpus.plain), bool)
    for segment, source in enumerate(corpus.sources or ()):
        if _TERMINAL_CODE in source:
            for candidate in corpus.candidates_of(segment):
                lost[candidate] = corpus.plain[candidate].count(_TERMINAL_CODE) != source.count(_TERMINAL_CODE)
    return lost


EMOJI = Guard(Fault.EMOJI, _find_lost_emoji, needs_source=True)
GARBLED = Guard(Fault.GARBLED, _find_garbled)
TERMINAL_CODES = Guard(Fault.MARKUP, _find_lost_codes, needs_source=True)
