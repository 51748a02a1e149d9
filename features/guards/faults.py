"""Guards: finding the candidates that are broken, whatever a model thinks of them.

A candidate is judged against its source, against the other candidates of its segment and against the norms of
the corpus. No guard knows any phrase of any language.
"""

from enum import IntFlag, auto

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio
from sysselect.features.guards.asides import has_aside, support
from sysselect.features.guards.language import in_another_script, of_unknown_words
from sysselect.features.guards.norms import COPIED, Norms
from sysselect.features.settings import Settings
from sysselect.features.text.lemmas import dictionary_of
from sysselect.features.text.letters import COLON, OPENING, SENTENCE_ENDS
from sysselect.features.text.placeholders import BROKEN, is_translatable

PEERS_FOR_ASIDES = 4
# Chat models wrap their answers and alternatives in Markdown.
FENCE = "```"


class Fault(IntFlag):
    """Worse faults come later: where no candidate is sound, those whose worst fault is the mildest compete."""

    TOKENISED = auto()
    LOWERCASED = auto()
    MARKUP = auto()
    ASIDE = auto()
    TRUNCATED = auto()
    LOOP = auto()
    UNRELATED = auto()
    LANGUAGE = auto()
    COPY = auto()
    BLANK = auto()


def fault_names(faults: int) -> list[str]:
    return [str(fault.name).lower() for fault in Fault(faults)] if faults else []


def find_faults(analysis: Analysis, norms: Norms, voters: BoolArray) -> IntArray:
    """[candidate]: a set of Faults. `voters` leaves out duplicate engines, which would sway what is usual."""
    sizes = analysis.candidates.sizes
    faults = np.where(sizes == 0, int(Fault.BLANK), 0)
    if not analysis.settings.guards:
        return faults
    faults |= int(Fault.COPY) * _copies(analysis) | int(Fault.LOOP) * _loops(analysis)
    faults |= int(Fault.LANGUAGE) * in_another_script(analysis, norms, voters & (faults == 0))
    faults |= int(Fault.LANGUAGE) * of_unknown_words(analysis, norms, voters & (faults == 0))
    peers = voters & (faults == 0)
    expected = None if analysis.corpus.sources is None else norms.expansion * analysis.sources.sizes
    usual = analysis.corpus.median(sizes, peers, expected)
    faults |= int(Fault.TRUNCATED) * _truncated(analysis, usual, peers)
    peers = voters & (faults == 0)
    faults |= int(Fault.UNRELATED) * ((faults == 0) & (sizes > 60) & strays(analysis, peers))
    faults |= int(Fault.ASIDE) * _asides(analysis, usual, peers, faults == 0)
    faults |= int(Fault.MARKUP) * (analysis.markup_damage == BROKEN)
    return np.where(sizes == 0, int(Fault.BLANK), faults)


def _where(mask: BoolArray) -> list[int]:
    return mask.nonzero()[0].tolist()


def _copies(analysis: Analysis) -> BoolArray:
    corpus, settings = analysis.corpus, analysis.settings
    if corpus.sources is None:
        return np.zeros(len(corpus.plain), bool)
    sizes = analysis.candidates.sizes
    copies = (analysis.copied_share > COPIED) & (sizes > 0.5 * analysis.sources.sizes[corpus.segment])
    if not copies.any():
        return copies
    translated = corpus.greatest(~copies & (sizes > 0))
    for candidate in _where(copies):
        text, source = corpus.plain[candidate], set(corpus.sources[corpus.segment[candidate]].split())
        # A long address or name can make up nine tenths of a sound translation.
        words = [word for word in text.split() if word.isalpha()]
        unchanged = sum(word not in source for word in words) <= 0.25 * len(words)
        wordy = is_translatable(text) or (translated[candidate] and _is_title(text, settings))
        copies[candidate] = unchanged and wordy
    return copies


def _is_title(text: str, settings: Settings) -> bool:
    """Capitals make "Save Changes" look like a name, but its words are common ones of the source language alone."""
    words = text.lower().strip(".:!?…").split()
    if len(words) < 2 or not all(map(str.isalpha, words)):
        return False
    in_source, in_target = dictionary_of(settings.source_language), dictionary_of(settings.target_language)
    return bool(in_source and all(map(in_source, words)) and not (in_target and all(map(in_target, words))))


def _loops(analysis: Analysis) -> BoolArray:
    """Many repeated trigrams, and far more than the source has or, with no source, the plainest candidate."""
    corpus, tokens, trigrams = analysis.corpus, analysis.candidates.tokens, analysis.slots[2]
    repeats = trigrams.totals(trigrams.repeated)
    shares = repeats / np.maximum(tokens.lengths - 2, 1)
    loops = (repeats >= 4) & (shares > 0.35)
    if not loops.any():
        return loops
    plainest = -corpus.greatest(np.where(tokens.lengths > 0, -shares, -1))
    loops &= (shares > plainest + 0.25) | (corpus.sources is not None)
    for candidate in _where(loops) if corpus.sources is not None else ():
        words = analysis.sources.tokens.words(corpus.segment[candidate])
        found = list(zip(words, words[1:], words[2:], strict=False))
        longer = analysis.candidates.sizes[candidate] > 1.3 * analysis.sources.sizes[corpus.segment[candidate]]
        loops[candidate] = longer and shares[candidate] > 1.25 - len(set(found) or {()}) / max(len(found), 1)
    return loops


def _truncated(analysis: Analysis, usual: FloatArray, peers: BoolArray) -> BoolArray:
    """Far shorter than is usual; or clearly shorter, and stopping in the middle of a sentence that its peers finish."""
    corpus, sizes = analysis.corpus, analysis.candidates.sizes
    truncated = (sizes < 0.5 * usual) & (usual - sizes > 20)
    for candidate in _where((sizes < 0.8 * usual) & (usual - sizes > 7) & (sizes > 0) & ~truncated):
        text, segment = corpus.plain[candidate], corpus.segment[candidate]
        if text[-1].isalnum() or text[-1] in ",，、":
            members = range(*corpus.offsets[segment : segment + 2])
            others = [corpus.plain[peer] for peer in members if peers[peer] and sizes[peer] > sizes[candidate]]
            context = [*others, *filter(None, [corpus.sources[segment]] if corpus.sources else [])]
            finished = 2 * sum(not each[-1].isalnum() for each in context) >= len(context)
            truncated[candidate] = finished and support(text, " ".join(others)) > 0.6
    return truncated


def strays(analysis: Analysis, peers: BoolArray, share: float = 0.35) -> BoolArray:
    """[candidate]: its agreement with its peers is poor, and under a share of theirs with each other."""
    nearest, texts = analysis.nearest(peers), analysis.candidates
    # Texts in a dense script share far fewer character n-grams, by chance or otherwise.
    strayed = nearest < 0.8 * share * ratio(texts.characters.lengths, texts.sizes) ** 1.5
    if strayed.any():
        usual = analysis.corpus.median(nearest, peers)
        strayed &= (usual > 0.85 - share) & (nearest < share * usual)
    return strayed


def _asides(analysis: Analysis, usual: FloatArray, peers: BoolArray, judged: BoolArray) -> BoolArray:
    corpus, sizes, kinds = analysis.corpus, analysis.candidates.sizes, analysis.candidates.kinds
    fenced = np.array([FENCE in text for text in corpus.plain])
    if fenced.any():
        fenced &= (
            ~np.array([FENCE in text for text in corpus.sources])[corpus.segment]
            if corpus.sources
            else corpus.median(fenced * 1, peers) < 1
        )
    asides = judged & (fenced | (sizes > 2 * usual + 25))
    # An aside makes a text longer and brings its own punctuation; only such texts get a closer look.
    breaks = kinds[:, SENTENCE_ENDS].sum(axis=1) + kinds[:, COLON] + kinds[:, OPENING]
    colons = kinds[:, COLON]
    if corpus.sources is None:
        spare_colon = colons > corpus.mean(colons, peers)[corpus.segment] + 0.3
    else:
        spare_colon = colons > analysis.sources.kinds[corpus.segment, COLON]
    surplus = 1 - ratio(usual, sizes)
    longer = (sizes > 1.08 * usual + 8) & (breaks > corpus.mean(breaks, peers)[corpus.segment])
    for candidate in _where(judged & ~asides & (longer | spare_colon & (sizes > usual))):
        segment = corpus.segment[candidate]
        first, last = corpus.offsets[segment : segment + 2]
        likeness = analysis.chrf[analysis.pairs.rows[candidate] : analysis.pairs.rows[candidate + 1]]
        without = peers[first:last] & (breaks[first:last] < breaks[candidate])
        nearest = [peer for peer in np.argsort(-likeness, kind="stable") if without[peer]][:PEERS_FOR_ASIDES]
        others = [corpus.plain[first + peer] for peer in nearest]
        source = corpus.sources[segment] if corpus.sources else ""
        asides[candidate] = bool(others) and has_aside(corpus.plain[candidate], others, source, surplus[candidate])
    return asides
