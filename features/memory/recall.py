"""What a translation memory says of each n-gram of the candidates.

It says how often the team has written the n-gram, how often it did so for a phrase of this source, and whether a
similar source got it. As in Callison-Burch et al. (2005), no phrase table is built: a phrase's units are looked up.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import FloatArray, IntArray, offsets_of, ratio, row_of, sizes_of, take_rows
from sysselect.features.arrays.hashing import KeyTable, mix_arrays
from sysselect.features.corpus import Corpus
from sysselect.features.memory.counting import Bags, Proposals, best_counts, proposals_of, unit_sums
from sysselect.features.memory.index import PHRASE_ORDERS, MemoryIndex, open_index
from sysselect.features.memory.postings import counts_in
from sysselect.features.memory.units import matching_keys, source_words
from sysselect.features.metrics.slots import ngram_keys

# So many of a phrase's units show its usual translation. This keeps the time of a run apart from the memory's size.
MAX_UNITS_OF_PHRASE = 24
# Each phrase is imagined in so many more units that lack the n-gram, so that one or two cases count for little.
UNSEEN_UNITS = 2
# A unit that shares less than this with the source is no fuzzy match.
MIN_SIMILARITY = 0.1
# A few words say little, so a block is imagined to have so many more phrases, with a middling relatedness.
USUAL_PHRASES = 10
USUAL_RELATEDNESS = 0.75
# Without documents, so many neighbouring lines of a dev set stand in for one.
NEIGHBOURING_LINES = 20


@dataclass(frozen=True)
class Recall:
    """What the memory says of each slot of one order."""

    count: FloatArray
    """How many units have the n-gram."""
    rate: FloatArray
    """The share of all units that have it."""
    phrase: FloatArray
    """Its highest probability in a unit that has some phrase of the source."""
    mutual: FloatArray
    """The highest product of such a probability and that of the phrase, in a unit that has the n-gram."""
    fuzzy: FloatArray
    """The similarity, from 0 to 1, of the closest fuzzy match that has it."""
    closest: FloatArray
    """The similarity of the segment's closest fuzzy match."""
    familiarity: FloatArray
    """How well the memory knows the words of the segment's source, from 0 to 1."""
    relatedness: FloatArray
    """How many of the block's phrases the memory knows, over what it would know of more text of its own kind."""


@dataclass(frozen=True)
class _Phrases:
    """The distinct phrases of each segment's source, in the order of the segments."""

    bags: Bags
    """Some of each phrase's units."""
    orders: IntArray
    totals: FloatArray
    """How many units have each phrase."""

    @cached_property
    def sizes(self) -> IntArray:
        return sizes_of(self.bags.offsets)

    def without(self, hidden: Bags, units: int) -> "_Phrases":
        """Leave out each segment's `hidden` units, which are among so many."""

        def pairs(bags: Bags) -> IntArray:
            return bags.segments[row_of(bags.offsets)] * units + bags.units

        bags = self.bags.only(~np.isin(pairs(self.bags), pairs(hidden), kind="sort"))
        return _Phrases(bags, self.orders, self.totals * ratio(sizes_of(bags.offsets), self.sizes))


def recall(analysis: Analysis) -> list[Recall]:
    """Look up the slots of each order of an `analysis` in its settings' memory, which must have been indexed."""
    assert analysis.settings.memory_index is not None
    index = open_index(analysis.settings.memory_index)
    segments = len(analysis.corpus)
    proposals, places = proposals_of(analysis.slots)
    counts = np.zeros(len(proposals.keys))
    for tallies, slots, own in zip(index.ngrams, analysis.slots, places, strict=True):
        counts[own] = counts_in(tallies, slots.keys)
    phrases = _phrases(analysis, index)
    if analysis.settings.memory_held_out:
        hidden = _own_units(analysis.corpus, index)
        counts = np.maximum(counts - best_counts(proposals, hidden, index, np.ones(segments))[0], 0)
        phrases = phrases.without(hidden, len(index))

    weights = 1 / (phrases.sizes + UNSEEN_UNITS)
    phrase, joint = best_counts(proposals, phrases.bags, index, weights, weights * ratio(phrases.totals, phrases.sizes))
    mutual = np.minimum(joint / (counts + 1), phrase)
    fuzzy, closest = _fuzzy_matches(proposals, phrases, index)
    is_word = phrases.orders == 0
    of_word = phrases.bags.segments[is_word]
    known = np.bincount(of_word, (phrases.sizes * weights)[is_word], segments)
    familiarity = ratio(known, np.bincount(of_word, minlength=segments))
    relatedness = _relatedness(phrases, analysis.corpus, index)
    return [
        Recall(
            count=counts[own],
            rate=counts[own] / len(index),
            phrase=phrase[own],
            mutual=mutual[own],
            fuzzy=fuzzy[own],
            closest=slots.spread(closest),
            familiarity=slots.spread(familiarity),
            relatedness=slots.spread(relatedness),
        )
        for slots, own in zip(analysis.slots, places, strict=True)
    ]


def _phrases(analysis: Analysis, index: MemoryIndex) -> _Phrases:
    words = source_words(analysis.sources.plain, analysis.sources.tokenizer)
    parts = []
    for order, postings in enumerate(index.phrases):
        keys, segments = ngram_keys(words, order)
        distinct = KeyTable(mix_arrays(keys, segments.astype(np.uint64))).firsts
        units, offsets, totals = postings.units(keys[distinct], MAX_UNITS_OF_PHRASE)
        parts.append((segments[distinct], np.full(len(distinct), order), totals, sizes_of(offsets), units))
    segments, orders, totals, sizes, units = map(np.concatenate, zip(*parts, strict=True))
    by_segment = np.argsort(segments, kind="stable")
    places, offsets = take_rows(offsets_of(sizes), by_segment)
    return _Phrases(
        Bags(segments[by_segment], offsets, units[places]), orders[by_segment], totals[by_segment].astype(float)
    )


def _own_units(corpus: Corpus, index: MemoryIndex) -> Bags:
    """Give each line of a dev set the units that have the source or a reference of any line of its document.

    New text will have neither its own translation in the memory nor that of its neighbours.
    """
    lines = np.arange(len(corpus))
    documents = row_of(corpus.blocks) if corpus.documents else lines // NEIGHBOURING_LINES
    references = [text for own in corpus.references for text in own]
    pairs = []
    for postings, texts, owners in (
        (index.sources, corpus.sources or (), lines),
        (index.targets, references, row_of(offsets_of(map(len, corpus.references)))),
    ):
        units, offsets, _ = postings.units(matching_keys(texts))
        pairs.append(documents[owners[row_of(offsets)]] * len(index) + units)
    of_unit, units = np.divmod(np.unique(np.concatenate(pairs)), len(index))
    places, offsets = take_rows(offsets_of(np.bincount(of_unit, minlength=documents[-1] + 1)), documents)
    return Bags(lines, offsets, units[places])


def _relatedness(phrases: _Phrases, corpus: Corpus, index: MemoryIndex) -> FloatArray:
    """Give each segment the relatedness of its block. Single words do not count, since any text shares most of them."""
    block = row_of(corpus.blocks)
    is_long = phrases.orders > 0
    blocks = block[phrases.bags.segments[is_long]]
    coverages = np.array([postings.coverage for postings in index.phrases])
    known = np.bincount(blocks, phrases.sizes[is_long] > 0, block[-1] + 1)
    expected = np.bincount(blocks, coverages[phrases.orders[is_long]], block[-1] + 1)
    return ((known + USUAL_RELATEDNESS * USUAL_PHRASES) / (expected + USUAL_PHRASES))[block]


def _fuzzy_matches(proposals: Proposals, phrases: _Phrases, index: MemoryIndex) -> tuple[FloatArray, FloatArray]:
    """Give the similarity of the closest match that has each n-gram, and that of each segment's closest match.

    Similarity is the share of the source's phrases that a unit has, as a mean over their lengths. Rare phrases weigh
    more, and one of whose units only some were looked up weighs less.
    """
    bags = phrases.bags
    looked_up = (phrases.sizes + 1) / (phrases.totals + 1)
    weights = np.log((len(index) + 2) / (phrases.totals + 1)) * looked_up
    rows = bags.segments * PHRASE_ORDERS + phrases.orders
    similarities = unit_sums(bags, ratio(weights, PHRASE_ORDERS * np.bincount(rows, weights)[rows]), index)
    places = np.flatnonzero(similarities >= MIN_SIMILARITY)
    segments = bags.segments[bags.offsets.searchsorted(places, side="right") - 1]
    matches = Bags(segments, np.arange(len(places) + 1), bags.units[places])
    closest = np.zeros(len(proposals.offsets) - 1)
    np.maximum.at(closest, segments, similarities[places])
    return best_counts(proposals, matches, index, similarities[places])[0], closest
