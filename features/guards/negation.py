"""Finding candidates that drop a negation which the source and other candidates have, or that add one."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from sysselect.features.analysis import Analysis, Texts
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio, row_sums, take_rows
from sysselect.features.facts.negation import Negations, negations_of
from sysselect.features.facts.opposites import count_absorbed, count_unfolded
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict, marked
from sysselect.features.guards.gaps import SENTENCE_LETTERS
from sysselect.features.guards.untranslated import without_citations
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.placeholders import PLACEHOLDER

# These tokenisers leave each word whole, so that each distinct word needs only one look.
WORD_TOKENIZERS = ("13a", "none")
# The source is on their side, so this share of the peers is enough to show that a negation belongs in the text.
MIN_KEEPERS = 0.3
# Translators often turn "stay shut" into "do not open", so a negation is spare only where nearly all do without it.
MIN_ABSTAINERS = 0.85
# Where the source does not decide, a candidate stands out if it differs from this share of its peers.
MAJORITY = 0.6
# A peer that is this alike and has the negation shows that it was dropped, and not put in other words.
CLOSE = 0.7
# Two candidates with this chrF have much the same wording.
ALIKE = 0.55
# A source with so many negations of either kind has several clauses.
MANY = 3
# A shorter word may be one of the target language by chance, as "no" is in Portuguese.
MIN_KEPT_LETTERS = 4
# So many words cover nearly all of a running text.
CACHED_WORDS = 1 << 15

_LATIN_WORD = lazy_pattern(r"[A-Za-z][A-Za-z-]*")


class Counts(NamedTuple):
    """How many negations each text has."""

    plain: FloatArray | IntArray
    total: FloatArray | IntArray
    """With the implied ones."""


def _lowered(text: str) -> str:
    # Only the Turkish dotted capital would change its length in lower case.
    return text.replace("İ", "i").lower()


def _count_in(texts: Sequence[str], negations: Negations) -> Counts:
    joined = _lowered("\n".join(texts))
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    matches = list(negations.pattern.finditer(joined))
    owners = np.searchsorted(ends, [match.start() for match in matches], side="right")
    is_plain = np.array([match.lastindex is not None for match in matches], bool)
    return Counts(np.bincount(owners[is_plain], minlength=len(texts)), np.bincount(owners, minlength=len(texts)))


@cache
def _word_test(negations: Negations) -> Callable[[str], bool]:
    """Make the test of whether a word holds a negation. It keeps its answers from one chunk to the next."""
    return lru_cache(CACHED_WORDS)(lambda word: negations.pattern.search(_lowered(word)) is not None)


def count_negations(texts: Texts, negations: Negations) -> Counts:
    """Count the negations of each text."""
    if not negations.spaced or texts.tokenizer not in WORD_TOKENIZERS:
        return _count_in(texts.plain, negations)
    tokens = texts.tokens
    is_negation = np.fromiter(map(_word_test(negations), tokens.types), bool, len(tokens.types))
    positions = np.flatnonzero(is_negation[tokens.ids])
    types, numbers = np.unique(tokens.ids[positions], return_inverse=True)
    by_type = _count_in([tokens.types[each] for each in types.tolist()], negations)
    offsets = np.searchsorted(positions, tokens.offsets)
    return Counts(*(row_sums(counts[numbers], offsets) for counts in by_type))


@lru_cache(maxsize=4096)
def _is_foreign_negation(word: str, in_source: Negations, in_target: Negations) -> bool:
    return bool(in_source.pattern.search(word.lower())) and not in_target.pattern.fullmatch(word.lower())


def _without_kept_words(source: str, translations: Sequence[str], in_source: Negations, in_target: Negations) -> str:
    """Take out of a source each negation that most translations keep as a name, such as "None" or "no-cache"."""
    negations = {word for word in _LATIN_WORD.findall(source) if _is_foreign_negation(word, in_source, in_target)}
    kept = set()
    for word in negations:
        holders = [text for text in translations if word in text]
        if 2 * len(holders) > len(translations) and (len(word) >= MIN_KEPT_LETTERS or not word.islower()):
            keepers = sum(word in _LATIN_WORD.findall(text) for text in holders)
            if 2 * keepers > len(translations):
                kept.add(word)

    def unless_kept(match: re.Match[str]) -> str:
        # A capital at the start is no sign of a name.
        is_name = match[0] in kept and (len(match[0]) >= MIN_KEPT_LETTERS or match.start() > 0)
        return " " if is_name else match[0]

    return _LATIN_WORD.sub(unless_kept, source) if kept else source


def _count_in_sources(analysis: Analysis, negations: Negations, in_target: Negations) -> Counts:
    """Count the sources' negations. Those in idioms and markup, and those that most engines copy, are only implied."""
    corpus = analysis.corpus
    counts = count_negations(analysis.sources, negations)
    plain = counts.plain.copy()
    for segment in marked(plain > 0):
        source = analysis.sources.plain[segment]
        translations = corpus.plain[corpus.offsets[segment] : corpus.offsets[segment + 1]]
        rest = without_citations(PLACEHOLDER.sub(" ", source), translations)
        rest = _without_kept_words(rest, translations, negations, in_target)
        if rest != source:
            plain[segment] = _count_in([rest], negations).plain[0]
        if negations.idioms is not None:
            plain[segment] -= len(negations.idioms.findall(rest.lower()))
    return Counts(np.maximum(plain, 0), counts.total)


class PeerNegations(NamedTuple):
    """How each candidate's negations compare with those of its peers."""

    keepers: FloatArray
    """The share of the peers that have more."""
    abstainers: FloatArray
    """The share of the peers that have fewer."""
    nearest_keeper: FloatArray
    """The highest chrF against a peer that has more, and more plain ones."""
    is_contradicted: BoolArray
    """Whether a peer differs by a plain negation, and the two are much alike, or short and one has no negation."""


def _compare(inspection: Inspection, own: Counts) -> PeerNegations:
    analysis = inspection.analysis
    corpus = analysis.corpus
    size = len(corpus.plain)
    # Only pairs that differ in their totals count, and most segments have none.
    varied = np.flatnonzero(corpus.greatest(own.total) > corpus.least(own.total))
    pairs, _ = take_rows(analysis.pairs.rows, varied)
    is_peer = inspection.peers()
    pairs = pairs[is_peer[analysis.pairs.reference[pairs]]]
    first = analysis.pairs.hypothesis[pairs]
    second = analysis.pairs.reference[pairs]
    chrf = analysis.chrf[pairs]

    plain_lead = own.plain[first] - own.plain[second]
    total_lead = own.total[first] - own.total[second]
    has_fewer_plain = (plain_lead < 0) & (total_lead < 0)
    has_more = (plain_lead > 0) & (total_lead > 0)
    # Even a peer's implied negation counts against a text that has none of either kind.
    has_fewer = has_fewer_plain | ((total_lead < 0) & (own.total[first] == 0))
    peers = row_sums(is_peer, corpus.offsets)[corpus.segment] - is_peer
    nearest_keeper = np.zeros(size, chrf.dtype)
    np.maximum.at(nearest_keeper, first[has_fewer_plain], chrf[has_fewer_plain])
    is_bare = (own.total == 0) & (analysis.candidates.sizes <= SENTENCE_LETTERS)
    is_telling = (chrf > CLOSE) | is_bare[first] | is_bare[second]
    return PeerNegations(
        keepers=ratio(np.bincount(first[has_fewer], minlength=size), peers),
        abstainers=ratio(np.bincount(first[has_more], minlength=size), peers),
        nearest_keeper=nearest_keeper,
        is_contradicted=np.bincount(first[(has_fewer_plain | has_more) & is_telling], minlength=size) > 0,
    )


def _is_reworded(inspection: Inspection, candidate: int, lead: float) -> bool:
    """Tell whether the meaning of words explains a candidate's `lead` in negations over its source, or its lag."""
    corpus = inspection.analysis.corpus
    segment = corpus.segment[candidate]
    source = inspection.analysis.sources.plain[segment]
    texts = (source, inspection.source_language, corpus.plain[candidate], inspection.target_language)
    if lead > 0:
        return count_unfolded(*texts) >= lead
    others = [corpus.plain[each] for each in corpus.candidates_of(segment) if each != candidate]
    return count_absorbed(*texts, others) >= max(-lead, 1)


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    verdict = Verdict.clean(len(corpus.plain))
    in_target = negations_of(inspection.target_language)
    in_source = negations_of(inspection.source_language)
    if in_target is None:
        return verdict
    own = count_negations(analysis.candidates, in_target)
    keepers, abstainers, nearest_keeper, is_contradicted = _compare(inspection, own)
    if corpus.sources is None or in_source is None:
        verdict.dissent[:] = is_contradicted & ((keepers >= MAJORITY) | (abstainers >= MAJORITY))
        return verdict

    source = Counts(*(counts[corpus.segment] for counts in _count_in_sources(analysis, in_source, in_target)))
    falls_short = (source.plain > 0) & ((own.plain < source.plain) | (own.total < source.total))
    # A source such as "unavailable" only implies a negation, so most peers must have one, a like one in so many words.
    lacks_implied = (source.total > 0) & (own.total == 0) & (nearest_keeper > ALIKE)
    falls_short |= lacks_implied & (keepers >= MAJORITY)
    dropped = falls_short & (keepers >= MIN_KEEPERS)
    exceeds = (source.plain == 0) & (own.plain > source.total)
    if in_target.idioms is not None:
        for candidate in marked(exceeds):
            in_idioms = len(in_target.idioms.findall(corpus.plain[candidate].lower()))
            exceeds[candidate] = own.plain[candidate] - in_idioms > source.total[candidate]
    added = exceeds & (abstainers >= MIN_ABSTAINERS)
    # Long and unlike wordings differ by a negation or two, so one of any kind will do for each of the source's.
    is_within_range = (source.total >= MANY) & (own.total >= source.plain) & (nearest_keeper <= ALIKE)

    verdict.faulty[:] = dropped & (source.plain > 0) & (nearest_keeper > CLOSE) & (keepers == 1) & (own.total == 0)
    doubted = (dropped & ~is_within_range) | added
    verdict.lapses[:] = doubted & ~inspection.is_common(dropped)
    leads = np.where(added, own.plain - source.total, np.minimum(own.plain - source.plain, 0))
    for candidate in marked(verdict.faulty | (verdict.lapses > 0)):
        if _is_reworded(inspection, candidate, leads[candidate]):
            verdict.faulty[candidate] = False
            verdict.lapses[candidate] = 0
    unmatched: BoolArray = ((source.plain > 0) & (own.total == 0)) | (exceeds & is_contradicted)
    verdict.dissent[:] = doubted | unmatched | lacks_implied | (dropped & is_contradicted)
    return verdict


NEGATION = Guard(Fault.NEGATION, _find)
