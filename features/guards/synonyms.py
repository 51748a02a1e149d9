"""Choosing among the several right translations that a glossary may give a term."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.corpus import Corpus
from sysselect.features.guards.glossary import Entry, TermUse
from sysselect.features.settings import Term, TermStatus

# An engine knows the team's terms if it misses at most this share of what a usual other engine misses.
MAX_MISSED_SHARE = 0.6
# Its lead must also be so many standard deviations of those counts, which chance does not give.
MIN_LEAD = 3.0


def find_term_experts(corpus: Corpus, uses: Mapping[int, TermUse]) -> tuple[str, ...]:
    """Name the systems that keep the glossary far better than the rest, as one does that was trained on its terms."""
    if not uses or len(corpus.names) < 2:
        return ()
    hits = np.zeros(len(corpus.names))
    attainable: set[tuple[int, Entry]] = set()
    for candidate, use in uses.items():
        kept = [entry for entry in use.entries if not use.used.isdisjoint(entry)]
        hits[corpus.systems[candidate]] += len(kept)
        # A term that no engine has is likely meant in another sense, and tells nothing about them.
        attainable.update((corpus.segment[candidate], entry) for entry in kept)
    misses = len(attainable) - hits
    experts = []
    for system, name in enumerate(corpus.names):
        own = misses[system]
        usual = np.median(np.delete(misses, system))
        if own <= MAX_MISSED_SHARE * usual and usual - own > MIN_LEAD * np.sqrt(usual + own):
            experts.append(name)
    return tuple(experts)


def lesser_synonyms(
    corpus: Corpus, uses: Mapping[int, TermUse], experts: Collection[str], sound: BoolArray
) -> IntArray:
    """Count the terms for which each candidate lacks the best translation, to decide between those that miss as many.

    The best are the preferred ones and, among those, any that a `sound` candidate of the `experts` has. To miss a term
    altogether counts only if an expert has it, since the source may mean it in another sense.
    """
    is_expert = sound & (corpus.by_system(dict.fromkeys(experts, 1.0), 0.0) > 0)
    of_experts: dict[int, set[Term]] = defaultdict(set)
    for candidate, use in uses.items():
        if is_expert[candidate]:
            of_experts[corpus.segment[candidate]] |= use.used
    counts = np.zeros(len(corpus.plain), np.int64)
    for candidate, use in uses.items():
        for entry in use.entries:
            preferred = {term for term in entry if term.status == TermStatus.PREFERRED} or set(entry)
            advised = of_experts[corpus.segment[candidate]] & preferred
            if advised or not use.used.isdisjoint(entry):
                counts[candidate] += use.used.isdisjoint(advised or preferred)
    return counts
