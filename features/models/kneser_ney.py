"""Interpolated modified Kneser-Ney language models (Chen and Goodman 1998), in back-off form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, offsets_of, ratio, row_sums
from sysselect.features.arrays.hashing import ABSENT, SEED, KeyTable, mix, mix_arrays, probe
from sysselect.features.arrays.kernels import bare_kernel, in_parallel
from sysselect.features.text.tokenizers import tokenize
from sysselect.features.text.tokens import Tokens, join_tokens

DEFAULT_ORDER = 4
MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, BEGIN, END = range(3)
IMPOSSIBLE = -99
"""This is the log10 probability that ARPA files give to <s>, which is never predicted."""

LAST_DISCOUNT = 3
"""Counts of 1 and 2 have a discount each, and all from this one on share a third."""
FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])
"""These serve counts of 0, 1, 2 and more where the text allows no estimate. They are KenLM's."""

TEXTS_PER_TASK = 128
"""Fewer texts are scored sooner than they are handed to another thread."""

# The columns of a text's scores.
LOG_PROBABILITY, UNKNOWN_WORDS = range(2)


class _BackoffTable(NamedTuple):
    """A language model as a hash table. An n-gram's key mixes the key of its prefix with that of its last word."""

    cells: IntArray
    keys: KeyArray  # [entry]
    probabilities: FloatArray  # [entry]
    backoffs: FloatArray  # [entry]
    marker_keys: KeyArray  # [marker]
    order: int


@dataclass(frozen=True)
class LanguageModel:
    """The n-grams of all orders, starting with the markers, and their log10 values as an ARPA file has them."""

    order: int
    marker_keys: KeyArray
    keys: KeyArray
    probabilities: FloatArray
    backoffs: FloatArray

    @cached_property
    def table(self) -> KeyTable:
        """The table that finds an n-gram's entry by its key."""
        return KeyTable(self.keys)

    def score(self, tokens: Tokens, texts: IntArray) -> FloatArray:
        """Score the `texts` of `tokens` that have these numbers.

        Each gets a row of its log10 probability, with the end marker's, and its number of unknown words.
        """
        scores = np.zeros((len(texts), 2))
        cells = self.table.cells
        table = _BackoffTable(cells, self.table.keys, self.probabilities, self.backoffs, self.marker_keys, self.order)
        words = tokens.keys

        def score_some(first: int, last: int) -> None:
            contexts = np.zeros(self.order + 1, np.int64)
            _score(texts[first:last], words, tokens.offsets, table, contexts, scores[first:last])

        in_parallel(score_some, len(texts), grain=TEXTS_PER_TASK)
        return scores


@bare_kernel
def _score(
    texts: IntArray, words: KeyArray, offsets: IntArray, table: _BackoffTable, contexts: IntArray, scores: FloatArray
) -> None:
    """Give each word the probability of the longest known n-gram that ends in it, and the back-offs of longer ones.

    The first `depth` of the `contexts` are the entries of the n-grams that end at the previous word, shortest first.
    """
    cells, keys, probabilities, backoffs, marker_keys, order = table
    for row in range(len(texts)):
        contexts[0] = BEGIN
        depth = 1
        end = offsets[texts[row] + 1]
        for token in range(offsets[texts[row]], end + 1):
            word = words[token] if token < end else marker_keys[END]
            entry = cells[probe(cells, keys, mix(SEED, word))]
            if entry in (ABSENT, UNKNOWN):
                entry = UNKNOWN
                word = marker_keys[UNKNOWN]
                scores[row, UNKNOWN_WORDS] += 1
            matched = 0
            while matched < depth:
                longer = cells[probe(cells, keys, mix(keys[contexts[matched]], word))]
                if longer == ABSENT:
                    break
                contexts[matched] = entry
                entry = longer
                matched += 1
            scores[row, LOG_PROBABILITY] += probabilities[entry]
            for unmatched in range(matched, depth):
                scores[row, LOG_PROBABILITY] += backoffs[contexts[unmatched]]
            contexts[matched] = entry
            depth = min(matched + 1, order - 1)


@dataclass(frozen=True)
class Level:
    """The n-grams of one order. Each array has a value for each of them."""

    keys: KeyArray
    prefixes: IntArray
    """The n-gram without its last word, as a place in the level below."""
    suffixes: IntArray
    """The n-gram without its first word, likewise."""
    words: IntArray
    """Its last word."""
    counts: IntArray
    initial: BoolArray
    """Whether it starts a sentence, so that no word can extend it to the left."""


@dataclass(frozen=True)
class TrainedModel:
    """A model with the words of its n-grams, which only a file needs."""

    model: LanguageModel
    vocabulary: Sequence[str]
    levels: list[Level]

    def arpa(self) -> Iterator[str]:
        """Give the lines of an ARPA file."""
        yield "\\data\\\n"
        for size, level in enumerate(self.levels, 1):
            yield f"ngram {size}={len(level.keys)}\n"
        phrases = [""]
        offsets = offsets_of(len(level.keys) for level in self.levels)
        for size, level in enumerate(self.levels, 1):
            space = " " if size > 1 else ""
            parts = zip(level.prefixes.tolist(), level.words.tolist(), strict=True)
            phrases = [f"{phrases[prefix]}{space}{self.vocabulary[word]}" for prefix, word in parts]
            rows = slice(offsets[size - 1], offsets[size])
            probabilities = self.model.probabilities[rows].tolist()
            yield f"\n\\{size}-grams:\n"
            if size < len(self.levels):
                yield from map(
                    "{:.7g}\t{}\t{:.7g}\n".format, probabilities, phrases, self.model.backoffs[rows].tolist()
                )
            else:
                yield from map("{:.7g}\t{}\n".format, probabilities, phrases)
        yield "\n\\end\\\n"


def estimate(tokens: Tokens, order: int = DEFAULT_ORDER) -> TrainedModel:
    """Estimate a model of n-grams of up to `order` words from the sentences of `tokens`."""
    # With the markers in front, they get the numbers UNKNOWN, BEGIN and END.
    known = join_tokens([tokenize([" ".join(MARKERS)], "none"), tokens])
    words, offsets = _with_markers(known.ids[len(MARKERS) :], tokens.offsets)
    levels = _count(words, offsets, known.type_keys, order)
    probabilities, backoffs = _interpolate(levels)
    log_probabilities = np.log10(probabilities).astype(np.float32)
    log_probabilities[BEGIN] = IMPOSSIBLE
    log_backoffs = np.log10(backoffs).astype(np.float32)
    keys = np.concatenate([level.keys for level in levels])
    model = LanguageModel(order, known.type_keys[: len(MARKERS)].copy(), keys, log_probabilities, log_backoffs)
    return TrainedModel(model, known.types, levels)


def _with_markers(words: IntArray, offsets: IntArray) -> tuple[IntArray, IntArray]:
    """Put each sentence between BEGIN and END, dropping any that the text has; give the words and their offsets."""
    kept = (words != BEGIN) & (words != END)
    marked_offsets = offsets_of(row_sums(kept, offsets).astype(int) + 2)
    marked = np.full(marked_offsets[-1], UNKNOWN, np.int32)
    marked[marked_offsets[:-1]] = BEGIN
    marked[marked_offsets[1:] - 1] = END
    marked[marked == UNKNOWN] = words[kept]
    return marked, marked_offsets


def _count(words: IntArray, offsets: IntArray, word_keys: KeyArray, order: int) -> list[Level]:
    """Count the n-grams of each order. Those of one order are the ones of the order below, extended by a word."""
    vocabulary = np.arange(len(word_keys))
    empty_phrase = np.zeros_like(vocabulary)
    counts = np.bincount(words, minlength=len(vocabulary))
    levels = [Level(mix_arrays(SEED, word_keys), empty_phrase, empty_phrase, vocabulary, counts, vocabulary == BEGIN)]
    words_before = np.arange(len(words)) - np.repeat(offsets[:-1], np.diff(offsets))
    ending_at = words  # the n-gram of the latest level that ends at each token
    for prefix_size in range(1, order):
        ends = np.flatnonzero(words_before >= prefix_size)
        prefix_keys = levels[-1].keys[ending_at[ends - 1]]
        table = KeyTable(mix_arrays(prefix_keys, word_keys[words[ends]]))
        first_ends = ends[table.firsts]
        level = Level(
            keys=table.keys,
            prefixes=ending_at[first_ends - 1],
            suffixes=ending_at[first_ends],
            words=words[first_ends],
            counts=np.bincount(table.ids),
            initial=words_before[first_ends] == prefix_size,
        )
        levels.append(level)
        ending_at = np.zeros_like(words)
        ending_at[ends] = table.ids
    return levels


def _interpolate(levels: list[Level]) -> tuple[FloatArray, FloatArray]:
    """Give the probability and the back-off weight of each n-gram of all levels."""
    # Below the single words lies the uniform distribution over all of them but BEGIN.
    probabilities: list[FloatArray] = [np.array([1 / (len(levels[0].keys) - 1)])]
    backoffs: list[FloatArray] = []
    for size, level in enumerate(levels, 1):
        counts = level.counts
        if size < len(levels):
            distinct_words_before = np.bincount(levels[size].suffixes, minlength=len(counts))
            counts = np.where(level.initial, counts, distinct_words_before)
        counts = np.where(level.words == BEGIN, 0, counts)
        discounts = _discounts(counts)[np.minimum(counts, LAST_DISCOUNT)]
        contexts = len(probabilities[-1])
        totals = np.bincount(level.prefixes, counts, contexts)
        set_aside = np.bincount(level.prefixes, discounts, contexts)
        backoffs.append(np.where(totals > 0, ratio(set_aside, totals), 1))
        from_below = backoffs[-1][level.prefixes] * probabilities[-1][level.suffixes]
        probabilities.append(ratio(counts - discounts, totals[level.prefixes]) + from_below)
    backoffs.append(np.ones(len(levels[-1].keys)))
    # The first of each belongs to the empty phrase, which is no entry.
    return np.concatenate(probabilities[1:]), np.concatenate(backoffs[1:])


def _discounts(counts: IntArray) -> FloatArray:
    """Estimate the discounts for counts of 0, 1, 2 and more. Small or repetitive text does not allow it."""
    ceiling = LAST_DISCOUNT + 2
    with_count = np.bincount(np.minimum(counts, ceiling), minlength=ceiling + 1)
    if not with_count[1:ceiling].all():
        return FALLBACK_DISCOUNTS
    count = np.arange(1, LAST_DISCOUNT + 1)
    once, twice = with_count[1:3]
    discounts = count - (count + 1) * once / (once + 2 * twice) * with_count[count + 1] / with_count[count]
    return np.concatenate([[0], discounts]) if (discounts > 0).all() else FALLBACK_DISCOUNTS
