"""Training IBM Model 1 (Brown et al. 1993) by expectation maximisation.

The loops run over one given word at a time, with its row of the table spread into a dense array that stays
in the cache. That needs no hashing, and memory for nothing but the table and a number for each token.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray, offsets_of, row_of
from sysselect.features.arrays.hashing import SEED, KeyTable, mix_arrays
from sysselect.features.arrays.kernels import bare_kernel, u32, u64
from sysselect.features.models.lexicon import BACKWARD, FORWARD, MAX_WORDS, NULL, Lexicon
from sysselect.features.text.tokens import Tokens

ITERATIONS = 5
"""This is the customary number for Model 1; later iterations mostly overfit the rare words."""
MIN_PROBABILITY = 1e-3
"""Most pairs of words that ever meet are less likely than this. Dropping them keeps a table small."""

# Training visits every pair of a source and a target word within a segment. `in_pieces` allows it so many pairs for
# each word, which sentences never reach, and in any case so many in all, which a test set of paragraphs stays under.
PAIRS_PER_WORD = 64
FREE_PAIRS = 10_000_000


class _Bitext(NamedTuple):
    """Sentence pairs: an index of the given side, and the text of the side that it produces."""

    sentences: IntArray  # the sentence of each occurrence of a given word, word by word
    starts: IntArray  # [given word + 1], of those occurrences
    words: IntArray  # [produced token]
    offsets: IntArray  # [sentence + 1], of the produced tokens


@dataclass(frozen=True)
class Direction:
    """The probabilities p(word | given), with a value in each array for each entry."""

    given: IntArray
    words: IntArray
    probabilities: FloatArray


@bare_kernel
def _cooccur(bitext: _Bitext, met_until: IntArray, rows: IntArray, columns: IntArray) -> None:
    """Find the words that meet each given word. Fill in the offsets `rows`, and `columns` too unless it is empty.

    `met_until` [word] starts at zero, and holds one more than the last given word that each word met.
    """
    sentences, starts, words, offsets = bitext
    count = 0
    for given in range(len(starts) - 1):
        for sentence in sentences[starts[given] : starts[given + 1]]:
            for word in words[offsets[sentence] : offsets[sentence + 1]]:
                if met_until[u32(word)] <= given:
                    met_until[u32(word)] = given + 1
                    if len(columns):
                        columns[count] = word
                    count += 1
        rows[given + 1] = count


@bare_kernel
def _iterate(
    bitext: _Bitext, rows: IntArray, columns: IntArray, dense: FloatArray, scales: FloatArray, table: FloatArray
) -> None:
    """Improve the probabilities `table` of a sparse matrix [given word, word] by one step.

    `dense` [word] is working space, and so is `scales` [token], which starts at zero.
    """
    sentences, starts, words, offsets = bitext

    # Each token is shared among the given words of its sentence, so first find one over their summed probabilities.
    for given in range(len(starts) - 1):
        for entry in range(rows[given], rows[given + 1]):
            dense[u32(columns[entry])] = table[entry]
        for sentence in sentences[starts[given] : starts[given + 1]]:
            for token in range(u64(offsets[sentence]), u64(offsets[sentence + 1])):
                scales[token] += dense[u32(words[token])]
    for token in range(len(words)):
        scales[token] = 1 / scales[token]

    # An entry's expected count is its probability times the scales of the tokens that it could have produced.
    for given in range(len(starts) - 1):
        for entry in range(rows[given], rows[given + 1]):
            dense[u32(columns[entry])] = 0
        for sentence in sentences[starts[given] : starts[given + 1]]:
            for token in range(u64(offsets[sentence]), u64(offsets[sentence + 1])):
                dense[u32(words[token])] += scales[token]
        mass = 0.0
        for entry in range(rows[given], rows[given + 1]):
            table[entry] *= dense[u32(columns[entry])]
            mass += table[entry]
        for entry in range(rows[given], rows[given + 1]):
            table[entry] /= mass


def _index(given: Tokens, produced: Tokens) -> _Bitext:
    """List the sentences of each given word. NULL comes after the last type, and occurs once in every sentence."""
    by_word = row_of(given.offsets).astype(np.int32)[np.argsort(given.ids, kind="stable")]
    sentences = np.concatenate([by_word, np.arange(len(given), dtype=np.int32)])
    occurrences = np.append(np.bincount(given.ids, minlength=len(given.types)), len(given))
    return _Bitext(sentences, offsets_of(occurrences), produced.ids, produced.offsets)


def train_direction(given: Tokens, produced: Tokens, iterations: int, threshold: float) -> Direction:
    """Train on the parallel sentences `given` and `produced` for so many `iterations`, from a uniform start.

    Probabilities below `threshold` are dropped. In the result, the number after the given side's last type is NULL.
    """
    bitext = _index(given, produced)
    types = len(produced.types)
    rows = np.zeros_like(bitext.starts)
    # The first pass only counts the entries, so that the second has an array of the right size to fill.
    _cooccur(bitext, np.zeros(types, np.int32), rows, np.empty(0, np.int32))
    columns = np.empty(rows[-1], np.int32)
    _cooccur(bitext, np.zeros(types, np.int32), rows, columns)
    table = np.ones(len(columns), np.float32)
    for _ in range(iterations):
        _iterate(bitext, rows, columns, np.zeros(types), np.zeros(len(produced.ids), np.float32), table)
    kept = np.flatnonzero(table >= threshold)
    given_words = np.searchsorted(rows, kept, side="right") - 1
    return Direction(given_words, columns[kept], table[kept])


def train_ibm1(source: Tokens, target: Tokens, iterations: int = ITERATIONS) -> Lexicon:
    """Train both directions for so many `iterations`, on the first MAX_WORDS of each `source` and `target` text."""
    source = source.head(MAX_WORDS)
    target = target.head(MAX_WORDS)
    forward = train_direction(source, target, iterations, MIN_PROBABILITY)
    backward = train_direction(target, source, iterations, MIN_PROBABILITY)
    return join_directions([*source.types, NULL], [*target.types, NULL], forward, backward)


def in_pieces(source: Tokens, target: Tokens) -> tuple[Tokens, Tokens]:
    """Cut the longest of the parallel texts `source` and `target` into pieces, if training on them would cost too much.

    Both sides are cut at the same shares of their lengths, since a translation keeps the order of its sentences.
    The work of training, and the size of the table, then grow no faster than the text.
    """
    source = source.head(MAX_WORDS)
    target = target.head(MAX_WORDS)
    word_pairs = source.lengths * target.lengths
    shorter = np.minimum(source.lengths, target.lengths)
    allowed = max(FREE_PAIRS, PAIRS_PER_WORD * np.maximum(source.lengths, target.lengths).sum())
    pieces = np.ones(len(source), np.int64)
    longest_piece = MAX_WORDS
    while (word_pairs // pieces).sum() > allowed:
        longest_piece //= 2
        pieces = np.maximum(np.ceil(shorter / longest_piece), 1).astype(np.int64)
    return _cut(source, pieces), _cut(target, pieces)


def _cut(tokens: Tokens, pieces: IntArray) -> Tokens:
    """Cut each text into its number of equal `pieces`."""
    piece_offsets = offsets_of(pieces)
    text = row_of(piece_offsets)
    place = np.arange(len(text)) - piece_offsets[text]
    starts = tokens.offsets[text] + tokens.lengths[text] * place // pieces[text]
    return replace(tokens, offsets=np.append(starts, tokens.offsets[-1]))


def join_directions(
    source_words: list[str], target_words: list[str], forward: Direction, backward: Direction
) -> Lexicon:
    """Make one lexicon of the directions `forward`, which is given the source, and `backward`.

    Their numbers are places in `source_words` and `target_words`. A pair that one direction lacks gets zero there.
    """
    sources = np.concatenate([forward.given, backward.words]).astype(np.int32)
    targets = np.concatenate([forward.words, backward.given]).astype(np.int32)
    source_keys = mix_arrays(SEED, sources.astype(np.uint64))
    entries = KeyTable(mix_arrays(source_keys, targets.astype(np.uint64)))
    forward_entries, backward_entries = np.split(entries.ids, [len(forward.words)])
    probabilities = np.zeros((len(entries), 2), np.float32)
    probabilities[forward_entries, FORWARD] = forward.probabilities
    probabilities[backward_entries, BACKWARD] = backward.probabilities
    return Lexicon(source_words, target_words, sources[entries.firsts], targets[entries.firsts], probabilities)
