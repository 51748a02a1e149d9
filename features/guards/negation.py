"""Finding candidates that drop a negation which the source and other candidates have, or that add one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sysselect.features.analysis import Analysis, Texts
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, row_means, row_sums
from sysselect.features.facts.negation import Negations, negations_of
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

_LATIN_WORD = lazy_pattern(r"[A-Za-z][A-Za-z-]*")


class Counts(NamedTuple):
    """How many negations each text has."""

    plain: FloatArray | IntArray
    total: FloatArray | IntArray
    """With the implied ones."""


def _count_in(texts: Sequence[str], negations: Negations) -> Counts:
    # Only the Turkish dotted capital would change its length in lower case.
    joined = "\n".join(texts).replace("İ", "i").lower()
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    matches = list(negations.pattern.finditer(joined))
    owners = np.searchsorted(ends, [match.start() for match in matches], side="right")
    is_plain = np.array([match.lastindex is not None for match in matches], bool)
    return Counts(np.bincount(owners[is_plain], minlength=len(texts)), np.bincount(owners, minlength=len(texts)))


def count_negations(texts: Texts, negations: Negations) -> Counts:
    """Count the negations of each text."""
    if not negations.spaced or texts.tokenizer not in WORD_TOKENIZERS:
        return _count_in(texts.plain, negations)
    tokens = texts.tokens
    by_type = _count_in(tokens.types, negations)
    return Counts(*(row_sums(counts[tokens.ids], tokens.offsets) for counts in by_type))


def _without_kept_words(source: str, translations: Sequence[str], in_source: Negations, in_target: Negations) -> str:
    """Take out of a source each negation that most translations keep as a name, such as "None" or "no-cache"."""

    joined = "\n".join(translations)

    def unless_kept(match: re.Match[str]) -> str:
        word = match[0]
        may_be_name = len(word) >= MIN_KEPT_LETTERS or (match.start() > 0 and not word.islower())
        if not may_be_name or word not in joined:
            return word
        if not in_source.pattern.search(word.lower()) or in_target.pattern.fullmatch(word.lower()):
            return word
        keepers = sum(word in text and word in _LATIN_WORD.findall(text) for text in translations)
        return " " if 2 * keepers > len(translations) else word

    return _LATIN_WORD.sub(unless_kept, source)


def _count_in_sources(analysis: Analysis, negations: Negations, in_target: Negations) -> Counts:
    """Count the sources' negations. Those in idioms and markup, and those that most engines copy, are only implied."""
    corpus = analysis.corpus
    counts = count_negations(analysis.sources, negations)
    plain = counts.plain.copy()
    for segment in marked(plain > 0):
        source = analysis.sources.plain[segment]
        translations = [corpus.plain[each] for each in corpus.candidates_of(segment)]
        rest = without_citations(PLACEHOLDER.sub(" ", source), translations)
        rest = _without_kept_words(rest, translations, negations, in_target)
        if rest != source:
            plain[segment] = _count_in([rest], negations).plain[0]
        if negations.idioms is not None:
            plain[segment] -= len(negations.idioms.findall(rest.lower()))
    return Counts(np.maximum(plain, 0), counts.total)


def _contradicted(analysis: Analysis, own: Counts, peers: BoolArray) -> BoolArray:
    """Mark the candidates that differ from a peer by a plain negation, in a way that wording hardly explains.

    Either the two are much alike, or they are short and one has no negation of any kind. Shapes: peers [pair].
    """
    first = analysis.pairs.hypothesis
    second = analysis.pairs.reference
    differ = peers & ((own.plain[first] - own.plain[second]) * (own.total[first] - own.total[second]) > 0)
    is_bare = (own.total == 0) & (analysis.candidates.sizes <= SENTENCE_LETTERS)
    is_telling = (analysis.chrf > CLOSE) | is_bare[first] | is_bare[second]
    return np.logical_or.reduceat(differ & is_telling, analysis.pairs.rows[:-1])


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    verdict = Verdict.clean(len(corpus.plain))
    in_target = negations_of(inspection.target_language)
    in_source = negations_of(inspection.source_language)
    if in_target is None:
        return verdict
    own = count_negations(analysis.candidates, in_target)
    pairs = analysis.pairs
    peers = inspection.peers()[pairs.reference] & (pairs.hypothesis != pairs.reference)
    plain_lead = own.plain[pairs.hypothesis] - own.plain[pairs.reference]
    total_lead = own.total[pairs.hypothesis] - own.total[pairs.reference]
    # Even a peer's implied negation counts against a text that has none of either kind.
    has_fewer = (total_lead < 0) & ((plain_lead < 0) | (own.total[pairs.hypothesis] == 0))
    has_more = (plain_lead > 0) & (total_lead > 0)
    keepers = row_means(has_fewer, peers, pairs.rows)
    abstainers = row_means(has_more, peers, pairs.rows)
    is_contradicted = _contradicted(analysis, own, peers)
    if corpus.sources is None or in_source is None:
        verdict.dissent[:] = is_contradicted & ((keepers >= MAJORITY) | (abstainers >= MAJORITY))
        return verdict

    source = Counts(*(counts[corpus.segment] for counts in _count_in_sources(analysis, in_source, in_target)))
    nearest_keeper = np.maximum.reduceat(analysis.chrf * (has_fewer & peers & (plain_lead < 0)), pairs.rows[:-1])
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
    unmatched: BoolArray = ((source.plain > 0) & (own.total == 0)) | (exceeds & is_contradicted)
    verdict.dissent[:] = doubted | unmatched | lacks_implied | (dropped & is_contradicted)
    return verdict


NEGATION = Guard(Fault.NEGATION, _find)
