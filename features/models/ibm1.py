"""Training IBM Model 1 (Brown et al. 1993) by expectation maximisation.

The loops run over one given word at a time, with its row of the table spread into a dense array that stays
in the cache. That needs no hashing, and memory for nothing but the table and a number for each token.
"""

from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray, offsets_of, row_of
from sysselect.features.arrays.hashing import SEED, KeyTable, mix_arrays
from sysselect.features.arrays.kernels import kernel, u32, u64
from sysselect.features.models.lexicon import MAX_WORDS, NULL, Lexicon
from sysselect.features.text.tokens import Tokens

ITERATIONS = 5
MIN_PROBABILITY = 1e-3


@kernel
def _cooccur(
    sentences: IntArray,
    starts: IntArray,
    words: IntArray,
    offsets: IntArray,
    types: int,
    rows: IntArray,
    columns: IntArray,
) -> None:
    """Fill the offsets of the table's rows, and its columns too if there is room for them."""
    latest, count = np.zeros(types, np.int32), 0
    for given in range(len(starts) - 1):
        for sentence in sentences[starts[given] : starts[given + 1]]:
            for word in words[offsets[sentence] : offsets[sentence + 1]]:
                if latest[u32(word)] <= given:
                    latest[u32(word)] = given + 1
                    if len(columns):
                        columns[count] = word
                    count += 1
        rows[given + 1] = count


@kernel
def _iterate(
    sentences: IntArray,
    starts: IntArray,
    words: IntArray,
    offsets: IntArray,
    types: int,
    rows: IntArray,
    columns: IntArray,
    table: FloatArray,
) -> None:
    dense, totals = np.zeros(types), np.zeros(len(words), np.float32)
    for given in range(len(starts) - 1):
        for entry in range(rows[given], rows[given + 1]):
            dense[u32(columns[entry])] = table[entry]
        for sentence in sentences[starts[given] : starts[given + 1]]:
            for token in range(u64(offsets[sentence]), u64(offsets[sentence + 1])):
                totals[token] += dense[u32(words[token])]
    for token in range(len(words)):
        totals[token] = 1 / totals[token]
    for given in range(len(starts) - 1):
        for entry in range(rows[given], rows[given + 1]):
            dense[u32(columns[entry])] = 0
        for sentence in sentences[starts[given] : starts[given + 1]]:
            for token in range(u64(offsets[sentence]), u64(offsets[sentence + 1])):
                dense[u32(words[token])] += totals[token]
        mass = 0.0
        for entry in range(rows[given], rows[given + 1]):
            table[entry] *= dense[u32(columns[entry])]
            mass += table[entry]
        for entry in range(rows[given], rows[given + 1]):
            table[entry] /= mass


@dataclass(frozen=True)
class Direction:
    """p(word | given) by entry. The type after the given side's last is NULL."""

    given: IntArray
    words: IntArray
    probabilities: FloatArray


def train_direction(given: Tokens, produced: Tokens, iterations: int, threshold: float) -> Direction:
    """Train on sentence pairs, from a uniform start; keep the probabilities of at least `threshold`."""
    null, types = len(given.types), len(produced.types)
    by_word = row_of(given.offsets).astype(np.int32)[np.argsort(given.ids, kind="stable")]
    sentences = np.concatenate([by_word, np.arange(len(given), dtype=np.int32)])
    starts = offsets_of(np.append(np.bincount(given.ids, minlength=null), len(given)))
    rows = np.zeros_like(starts)
    text = sentences, starts, produced.ids, produced.offsets, types, rows
    _cooccur(*text, np.empty(0, np.int32))
    columns, table = np.empty(rows[-1], np.int32), np.ones(rows[-1], np.float32)
    _cooccur(*text, columns)
    for _ in range(iterations):
        _iterate(*text, columns, table)
    kept = np.flatnonzero(table >= threshold)
    return Direction(np.searchsorted(rows, kept, side="right") - 1, columns[kept], table[kept])


def train_ibm1(source: Tokens, target: Tokens, iterations: int = ITERATIONS) -> Lexicon:
    """Train both directions on the first MAX_WORDS words of each side of the sentence pairs."""
    source, target = source.head(MAX_WORDS), target.head(MAX_WORDS)
    forward = train_direction(source, target, iterations, MIN_PROBABILITY)
    backward = train_direction(target, source, iterations, MIN_PROBABILITY)
    return join_directions([*source.types, NULL], [*target.types, NULL], forward, backward)


def join_directions(
    source_words: list[str], target_words: list[str], forward: Direction, backward: Direction
) -> Lexicon:
    sources = np.concatenate([forward.given, backward.words]).astype(np.int32)
    targets = np.concatenate([forward.words, backward.given]).astype(np.int32)
    entries = KeyTable(mix_arrays(mix_arrays(SEED, sources.astype(np.uint64)), targets.astype(np.uint64)))
    probabilities = np.zeros((len(entries), 2), np.float32)
    probabilities[entries.ids[: len(forward.words)], 0] = forward.probabilities
    probabilities[entries.ids[len(forward.words) :], 1] = backward.probabilities
    return Lexicon(source_words, target_words, sources[entries.firsts], targets[entries.firsts], probabilities)
