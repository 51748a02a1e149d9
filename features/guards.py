"""Guards: finding the candidates that are broken, whatever a model thinks of them.

A candidate is judged against its source, against the other candidates of its segment and against the norms of
the corpus. No guard knows any phrase of any language.
"""

from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cached_property

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, ratio
from sysselect.features.asides import has_aside, support
from sysselect.features.hashing import ABSENT, KeyTable
from sysselect.features.lemmas import has_lemmas, in_dictionary
from sysselect.features.letters import CAPITALS, COLON, LETTERS, OPENING, SENTENCE_ENDS
from sysselect.features.placeholders import BROKEN, is_translatable

MIN_LINES_FOR_NORMS = 30
PEERS_FOR_ASIDES = 4
COPIED = 0.9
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

    @cached_property
    def words(self) -> KeyTable:
        return KeyTable(self.vocabulary)


def learn_norms(analysis: Analysis, voters: BoolArray) -> Norms:
    corpus, texts, words = analysis.corpus, analysis.candidates, analysis.slots[0]
    voters = voters & (texts.sizes > 0) & ~_copies(analysis)
    agreed = (words.support(corpus.shares(voters * 1.0)) > 0.501) & ~analysis.copied & ~words.repeated
    keys, counts = np.unique(texts.tokens.type_keys[analysis.slot_types[agreed]], return_counts=True)
    expansion = 1.0
    if corpus.sources is not None and len(corpus) >= MIN_LINES_FOR_NORMS and voters.any():
        expansion = float(np.median(ratio(texts.sizes, analysis.sources.sizes[corpus.segment])[voters]))
    script = LETTERS.start + int(texts.kinds[voters, LETTERS].sum(axis=0).argmax())
    return Norms(script, expansion, keys[counts > (len(corpus) >= MIN_LINES_FOR_NORMS)], len(corpus))


def find_faults(analysis: Analysis, norms: Norms, voters: BoolArray) -> IntArray:
    """[candidate]: a set of Faults. `voters` leaves out duplicate engines, which would sway what is usual."""
    sizes = analysis.candidates.sizes
    faults = np.where(sizes == 0, int(Fault.BLANK), 0)
    if not analysis.settings.guards:
        return faults
    faults |= int(Fault.COPY) * _copies(analysis) | int(Fault.LOOP) * _loops(analysis)
    faults |= int(Fault.LANGUAGE) * _foreign(analysis, norms, voters & (faults == 0))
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


def _copied_share(analysis: Analysis) -> FloatArray:
    """[candidate]: how many of its letters are in words that the source has."""
    words, letters = (
        analysis.slots[0],
        analysis.candidates.type_kinds[:, LETTERS].sum(axis=1)[analysis.slot_types],
    )
    return ratio(words.totals(letters * analysis.copied), words.totals(letters))


def _nearest(analysis: Analysis, peers: BoolArray) -> FloatArray:
    """[candidate]: its highest chrF against another of the peers."""
    pairs = analysis.pairs
    others = peers[pairs.reference] & (pairs.hypothesis != pairs.reference)
    return np.maximum.reduceat(analysis.chrf * others, pairs.rows[:-1])


def _copies(analysis: Analysis) -> BoolArray:
    corpus = analysis.corpus
    if corpus.sources is None:
        return np.zeros(len(corpus.plain), bool)
    copies = _copied_share(analysis) > COPIED
    copies &= analysis.candidates.sizes > 0.5 * analysis.sources.sizes[corpus.segment]
    for candidate in _where(copies):
        copies[candidate] = is_translatable(corpus.plain[candidate]) and not _translates_around_names(
            analysis, candidate
        )
    return copies


def _translates_around_names(analysis: Analysis, candidate: int) -> bool:
    """A long address or name can make up nine tenths of a sound translation."""
    assert analysis.corpus.sources is not None
    source = set(analysis.corpus.sources[analysis.corpus.segment[candidate]].split())
    words = [word for word in analysis.corpus.plain[candidate].split() if word.isalpha()]
    return sum(word not in source for word in words) > 0.25 * len(words)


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


def _foreign(analysis: Analysis, norms: Norms, peers: BoolArray) -> BoolArray:
    """In another script than its peers, or made of common words that the corpus does not know."""
    corpus, texts, words = analysis.corpus, analysis.candidates, analysis.slots[0]
    letters = texts.kinds[:, LETTERS].sum(axis=1)
    in_script = ratio(texts.kinds[:, norms.script], letters)
    foreign = (letters >= 12) & (in_script < 0.02)
    if foreign.any():
        foreign &= (corpus.median(in_script, peers) > 0.25) & (_copied_share(analysis) < COPIED)

    kinds = texts.type_kinds
    common = (kinds[:, LETTERS].sum(axis=1) == kinds[:, :CAPITALS].sum(axis=1)) & (kinds[:, CAPITALS] == 0)
    known = norms.words.find(texts.tokens.type_keys) != ABSENT
    counted = common[analysis.slot_types] & ~analysis.copied
    count = words.totals(counted)
    familiar = ratio(words.totals(counted & known[analysis.slot_types]), count)
    if norms.lines >= MIN_LINES_FOR_NORMS and not ((familiar < 0.35) & (count >= 3)).any():
        return foreign
    language = analysis.settings.target_language
    if dictionary := has_lemmas(language):
        # A few lines have no norms to speak of, so there the dictionary has the only word.
        trusted = known & (norms.lines >= MIN_LINES_FOR_NORMS)
        doubtful = (familiar < 0.35) & (count >= 3) | (norms.lines < MIN_LINES_FOR_NORMS)
        for word in np.unique(texts.tokens.take(np.flatnonzero(doubtful)).ids):
            trusted[word] = trusted[word] or in_dictionary(texts.tokens.types[word], language or "")
        familiar = np.where(doubtful, ratio(words.totals(counted & trusted[analysis.slot_types]), count), familiar)
    native = peers & (count >= 2) & (familiar >= 0.7)
    # A dictionary knows many short foreign words, and misses few native ones.
    limit = np.where(doubtful & (count >= 6), 0.6, 0.35) if dictionary else 0.35
    unfamiliar = (count >= (3 if dictionary else 5)) & (familiar < limit) & corpus.greatest(native)
    if unfamiliar.any():
        # Rare words are unfamiliar too, but then the candidate resembles one whose words are not.
        unfamiliar &= _nearest(analysis, native) < 0.35
    return foreign | unfamiliar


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
    nearest, texts = _nearest(analysis, peers), analysis.candidates
    # Texts in a dense script share far fewer character n-grams, by chance or otherwise.
    strayed = nearest < 0.28 * ratio(texts.characters.lengths, texts.sizes) ** 1.5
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
        others, source = (
            [corpus.plain[first + peer] for peer in nearest],
            corpus.sources and corpus.sources[segment],
        )
        asides[candidate] = bool(others) and has_aside(
            corpus.plain[candidate], others, source or "", surplus[candidate]
        )
    return asides
