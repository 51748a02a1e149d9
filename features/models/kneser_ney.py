"""Interpolated modified Kneser-Ney language models (Chen and Goodman 1998), in back-off form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray, KeyArray, offsets_of, ratio, row_sums
from sysselect.features.arrays.hashing import ABSENT, SEED, KeyTable, mix, mix_arrays, probe
from sysselect.features.arrays.kernels import in_parallel, kernel
from sysselect.features.text.tokens import Tokens, join_tokens, tokenize

DEFAULT_ORDER = 4
MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, BEGIN, END = range(3)
FALLBACK_DISCOUNTS = np.array([0, 0.5, 1, 1.5])
IMPOSSIBLE = -99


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
        return KeyTable(self.keys)

    def score(self, tokens: Tokens, texts: IntArray) -> FloatArray:
        """[text, 2]: the log10 probability of some texts, end marker included, and their unknown words."""
        scores = np.zeros((len(texts), 2))
        model = (self.table.cells, self.table.keys, self.probabilities, self.backoffs, self.marker_keys, self.order)
        in_parallel(_score, len(texts), texts, tokens.keys, tokens.offsets, *model, scores, grain=128)
        return scores


@kernel
def _score(
    first: int,
    last: int,
    texts: IntArray,
    words: KeyArray,
    offsets: IntArray,
    cells: IntArray,
    keys: KeyArray,
    probabilities: FloatArray,
    backoffs: FloatArray,
    markers: KeyArray,
    order: int,
    scores: FloatArray,
) -> None:
    # The entries of the known n-grams that end at the previous word, shortest first.
    contexts = np.zeros(order + 1, np.int64)
    for row in range(first, last):
        contexts[0], depth, end = BEGIN, 1, offsets[texts[row] + 1]
        for token in range(offsets[texts[row]], end + 1):
            word = words[token] if token < end else markers[END]
            entry = cells[probe(cells, keys, mix(SEED, word))]
            if entry == ABSENT:
                entry, word = UNKNOWN, markers[UNKNOWN]
            scores[row, 1] += entry == UNKNOWN
            matched = 0
            while matched < depth:
                longer = cells[probe(cells, keys, mix(keys[contexts[matched]], word))]
                if longer == ABSENT:
                    break
                contexts[matched], entry, matched = entry, longer, matched + 1
            scores[row, 0] += probabilities[entry]
            for unmatched in range(matched, depth):
                scores[row, 0] += backoffs[contexts[unmatched]]
            contexts[matched], depth = entry, min(matched + 1, order - 1)


@dataclass(frozen=True)
class Level:
    """The n-grams of one order. Prefixes and suffixes index the order below."""

    keys: KeyArray
    prefixes: IntArray
    suffixes: IntArray
    words: IntArray
    counts: IntArray
    initial: IntArray
    """Whether the n-gram starts a sentence, so that no word can extend it to the left."""


def _count(words: IntArray, offsets: IntArray, word_keys: KeyArray, order: int) -> list[Level]:
    vocabulary = np.arange(len(word_keys))
    root, counts = np.zeros_like(vocabulary), np.bincount(words, minlength=len(vocabulary))
    levels = [Level(mix_arrays(SEED, word_keys), root, root, vocabulary, counts, vocabulary == BEGIN)]
    place = np.arange(len(words)) - np.repeat(offsets[:-1], np.diff(offsets))
    ending = words
    for size in range(1, order):
        ends, below = np.flatnonzero(place >= size), levels[-1]
        table = KeyTable(mix_arrays(below.keys[ending[ends - 1]], word_keys[words[ends]]))
        at = ends[table.firsts]
        levels.append(
            Level(table.keys, ending[at - 1], ending[at], words[at], np.bincount(table.ids), place[at] == size)
        )
        ending = np.zeros_like(words)
        ending[ends] = table.ids
    return levels


def _discounts(counts: IntArray) -> FloatArray:
    """For counts of 0, 1, 2 and more. Small or repetitive text does not allow the estimate."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if not n[1:5].all():
        return FALLBACK_DISCOUNTS
    k = np.arange(1, 4)
    discounts = k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]
    return np.concatenate([[0], discounts]) if (discounts > 0).all() else FALLBACK_DISCOUNTS


@dataclass(frozen=True)
class TrainedModel:
    """A model with the words of its n-grams, which only a file needs."""

    model: LanguageModel
    vocabulary: Sequence[str]
    levels: list[Level]

    def arpa(self) -> Iterator[str]:
        """The lines of an ARPA file."""
        yield "\\data\\\n"
        yield from (f"ngram {size}={len(level.keys)}\n" for size, level in enumerate(self.levels, 1))
        phrases, first = [""], 0
        for size, level in enumerate(self.levels, 1):
            space, rows = " " * (size > 1), slice(first, first + len(level.keys))
            parts = zip(level.prefixes.tolist(), level.words.tolist(), strict=True)
            phrases = [f"{phrases[prefix]}{space}{self.vocabulary[word]}" for prefix, word in parts]
            columns = [self.model.probabilities[rows].tolist(), phrases, self.model.backoffs[rows].tolist()]
            yield f"\n\\{size}-grams:\n"
            line = "{:.7g}\t{}\t{:.7g}\n" if size < len(self.levels) else "{:.7g}\t{}\n"
            yield from map(line.format, *columns)
            first = rows.stop
        yield "\n\\end\\\n"


def estimate(tokens: Tokens, order: int = DEFAULT_ORDER) -> TrainedModel:
    """Estimate a model from sentences. Sentence markers in the text are dropped, as they are added here."""
    known = join_tokens([tokenize([" ".join(MARKERS)], "none"), tokens])
    words = known.ids[len(MARKERS) :]
    kept = (words != BEGIN) & (words != END)
    offsets = offsets_of(row_sums(kept, tokens.offsets).astype(int) + 2)
    marked = np.zeros(offsets[-1], np.int32)
    marked[offsets[:-1]], marked[offsets[1:] - 1] = BEGIN, END
    marked[marked == UNKNOWN] = words[kept]
    levels = _count(marked, offsets, known.type_keys, order)

    probabilities: list[FloatArray] = [np.array([1 / (len(known.types) - 1)])]
    backoffs: list[FloatArray] = []
    for size, level in enumerate(levels, 1):
        counts = level.counts
        if size < order:
            counts = np.where(level.initial, counts, np.bincount(levels[size].suffixes, minlength=len(counts)))
        counts = np.where(level.words == BEGIN, 0, counts)
        discounts, contexts = _discounts(counts)[np.minimum(counts, 3)], len(probabilities[-1])
        totals = np.bincount(level.prefixes, counts, contexts)
        backoffs.append(np.where(totals > 0, ratio(np.bincount(level.prefixes, discounts, contexts), totals), 1))
        lower = backoffs[-1][level.prefixes] * probabilities[-1][level.suffixes]
        probabilities.append(ratio(counts - discounts, totals[level.prefixes]) + lower)

    logs = np.log10(np.concatenate(probabilities[1:])).astype(np.float32)
    logs[BEGIN] = IMPOSSIBLE
    log_backoffs = np.log10(np.concatenate([*backoffs[1:], np.ones(len(levels[-1].keys))])).astype(np.float32)
    keys = np.concatenate([level.keys for level in levels])
    model = LanguageModel(order, known.type_keys[: len(MARKERS)].copy(), keys, logs, log_backoffs)
    return TrainedModel(model, known.types, levels)
