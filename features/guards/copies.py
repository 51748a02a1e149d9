"""Finding candidates that repeat the source in place of translating it."""

import numpy as np

from sysselect.features.arrays import BoolArray
from sysselect.features.guards.base import Fault, Guard, Inspection, marked
from sysselect.features.guards.norms import COPIED
from sysselect.features.settings import Settings
from sysselect.features.text.lemmas import dictionary_of
from sysselect.features.text.placeholders import is_translatable

# A copy of less than this share of the source is a fragment, which the guard against truncation handles.
MIN_SIZE_SHARE = 0.5
# A long address or name can make up nine tenths of a sound translation, so the words are counted as well.
MAX_NEW_WORDS = 0.25


def _find(inspection: Inspection) -> BoolArray:
    analysis = inspection.analysis
    corpus = analysis.corpus
    if corpus.sources is None:
        return np.zeros(len(corpus.plain), bool)
    sizes = analysis.candidates.sizes
    copies = (analysis.copied_share > COPIED) & (sizes > MIN_SIZE_SHARE * analysis.sources.sizes[corpus.segment])
    if not copies.any():
        return copies
    translated = corpus.greatest(~copies & (sizes > 0))
    for candidate in marked(copies):
        text = corpus.plain[candidate]
        source_words = set(corpus.sources[corpus.segment[candidate]].split())
        words = [word for word in text.split() if word.isalpha()]
        unchanged = sum(word not in source_words for word in words) <= MAX_NEW_WORDS * len(words)
        wordy = is_translatable(text) or (translated[candidate] and _is_title(text, analysis.settings))
        copies[candidate] = unchanged and wordy
    return copies


def _is_title(text: str, settings: Settings) -> bool:
    """Tell a title such as "Save Changes" from a name: its words are common ones of the source language alone."""
    words = text.lower().strip(".:!?…").split()
    if len(words) < 2 or not all(map(str.isalpha, words)):
        return False
    in_source = dictionary_of(settings.source_language)
    in_target = dictionary_of(settings.target_language)
    return bool(in_source and all(map(in_source, words)) and not (in_target and all(map(in_target, words))))


COPIES = Guard(Fault.COPY, _find)
