"""Word translation tables in both directions, and the IBM1 scores that they give.

Scoring takes one source word at a time, with its row of the table spread into a dense array that stays in the
cache. Looking up each pair of words would miss the cache nearly every time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import FloatArray, IntArray, KeyArray, offsets_of, row_means, row_of
from sysselect.features.arrays.hashing import ABSENT, KeyTable
from sysselect.features.arrays.kernels import bare_kernel, u32, u64
from sysselect.features.text.tokens import Tokens, text_keys

NULL = "NULL"
"""IBM1's empty word, which may produce a word that translates nothing."""
FLOOR = 1e-4
"""This is added to each word's probability, so that one unknown word cannot outweigh the rest of a sentence."""
MAX_WORDS = 512
"""The work grows with the product of both sides' lengths, so only so many words of a text are read."""

# The two directions: p(target | source) and p(source | target).
FORWARD, BACKWARD = range(2)


class _Rows(NamedTuple):
    """A lexicon's entries by source word. Each side's distinct words are numbered, with one more for any other."""

    offsets: IntArray  # [source word + 1], of the entries
    entries: IntArray
    targets: IntArray  # [entry]: a place in the lexicon's target words
    numbers: IntArray  # [place]: the number of that target word
    probabilities: FloatArray  # [entry, direction]


class _SourceWords(NamedTuple):
    """Each distinct word of each segment's source, NULL included, in the order of their numbers in the lexicon."""

    words: IntArray
    segments: IntArray
    counts: IntArray  # how often the segment has the word
    shares: FloatArray  # its share of the segment's words, which is zero for NULL


class _CandidateWords(NamedTuple):
    """The words of each segment's candidates, as slots that they share."""

    words: IntArray  # [slot]: its number in the lexicon
    null: int  # the number of NULL
    slot_offsets: IntArray  # [segment + 1], of the slots
    slots: IntArray  # [token]
    token_offsets: IntArray  # [candidate + 1], of the tokens
    candidate_offsets: IntArray  # [segment + 1], of the candidates


@dataclass(frozen=True)
class Lexicon:
    """A translation table. Each entry pairs a source and a target word, either of which may be NULL."""

    source_words: Sequence[str]
    target_words: Sequence[str]
    sources: IntArray
    """Each entry's place in `source_words`."""
    targets: IntArray
    """Each entry's place in `target_words`."""
    probabilities: FloatArray
    """Each entry's probabilities [entry, FORWARD or BACKWARD]."""

    @cached_property
    def source_keys(self) -> KeyArray:
        """The hash key of each of the source words."""
        return text_keys(self.source_words)

    @cached_property
    def _source_numbers(self) -> KeyTable:
        return KeyTable(self.source_keys)

    @cached_property
    def _target_numbers(self) -> KeyTable:
        return KeyTable(text_keys(self.target_words))

    @cached_property
    def _rows(self) -> _Rows:
        words = len(self._source_numbers)
        # numpy sorts integers of up to 16 bits in linear time.
        sources = self._source_numbers.ids.astype(np.min_scalar_type(words))[self.sources]
        return _Rows(
            offsets=offsets_of(np.bincount(sources, minlength=words + 1)),
            entries=np.argsort(sources, kind="stable").astype(np.int32),
            targets=np.require(self.targets, np.int32, ["C", "W"]),
            numbers=self._target_numbers.ids,
            probabilities=np.require(self.probabilities, np.float32, ["C", "W"]),
        )

    def lines(self) -> Iterator[str]:
        """Give the lines of a table file: the source word, the target word and both probabilities."""
        sources = map(self.source_words.__getitem__, self.sources)
        targets = map(self.target_words.__getitem__, self.targets)
        forward, backward = self.probabilities.T
        return map("{}\t{}\t{:.5g}\t{:.5g}\n".format, sources, targets, forward, backward)

    def score(self, analysis: Analysis, segments: IntArray, scores: FloatArray) -> None:
        """Score the candidates of some `segments` of an `analysis`, and add the results to `scores`.

        A FORWARD score is the mean log-probability of the candidate's words, and a BACKWARD one that of the source's.

        Shapes: scores [candidate, direction].
        """
        corpus = analysis.corpus
        slots = analysis.slots[0]
        source = analysis.sources.tokens.head(MAX_WORDS)
        candidates = _CandidateWords(
            words=_numbers_in(self._target_numbers, slots.tokens.type_keys)[analysis.slot_types],
            null=int(_numbers_in(self._target_numbers, text_keys([NULL]))[0]),
            slot_offsets=slots.offsets,
            slots=slots.of_token,
            token_offsets=slots.tokens.offsets,
            candidate_offsets=corpus.offsets,
        )
        dense = np.zeros((2, len(self._target_numbers) + 1), np.float32)
        sums = np.zeros(len(slots))
        _score(self._source_words(source, segments), candidates, self._rows, dense, sums, scores)

        logs = np.log(sums / (source.lengths + 1).repeat(slots.sizes) + FLOOR)
        means = row_means(logs[slots.of_token], np.ones(len(slots.of_token)), slots.tokens.offsets)
        scored = np.isin(corpus.segment, segments)
        scores[scored, FORWARD] += means[scored]

    def _source_words(self, source: Tokens, segments: IntArray) -> _SourceWords:
        """List the words of the `source` of some `segments`."""
        taken = source.take(segments)
        numbers = _numbers_in(self._source_numbers, source.type_keys)[taken.ids].astype(np.int64)
        occurrences, counts = np.unique(numbers * len(source) + segments[row_of(taken.offsets)], return_counts=True)
        words, owners = np.divmod(occurrences, len(source))
        nulls = _numbers_in(self._source_numbers, text_keys([NULL])).repeat(len(segments))
        return _SourceWords(
            words=np.concatenate([words, nulls]),
            segments=np.concatenate([owners, segments]),
            counts=np.concatenate([counts, np.ones(len(segments), np.int64)]),
            shares=np.concatenate([counts / source.lengths[owners], np.zeros(len(segments))]),
        )


def _numbers_in(table: KeyTable, keys: KeyArray) -> IntArray:
    """Give the number of each of the `keys`. Those that the table lacks share the one after its last."""
    numbers = table.find(keys)
    numbers[numbers == ABSENT] = len(table)
    return numbers


@bare_kernel
def _score(
    sources: _SourceWords,
    candidates: _CandidateWords,
    rows: _Rows,
    dense: FloatArray,
    sums: FloatArray,
    scores: FloatArray,
) -> None:
    """Add p(slot | source word) to each slot's `sums`, and each source word's part to the BACKWARD `scores`.

    `dense` [direction, target word] is working space that starts at zero.
    """
    words, null, slot_offsets, slots, token_offsets, candidate_offsets = candidates
    start = 0
    end = 0
    for index in range(len(sources.words)):
        word = sources.words[index]
        if index == 0 or word != sources.words[index - 1]:
            for place in range(start, end):
                target = rows.numbers[rows.targets[rows.entries[place]]]
                dense[FORWARD, target] = 0
                dense[BACKWARD, target] = 0
            start = rows.offsets[word]
            end = rows.offsets[word + 1]
            # Of two entries for one pair of words, the first counts.
            for place in range(end - 1, start - 1, -1):
                entry = rows.entries[place]
                target = rows.numbers[rows.targets[entry]]
                dense[FORWARD, target] = rows.probabilities[entry, FORWARD]
                dense[BACKWARD, target] = rows.probabilities[entry, BACKWARD]
        segment = sources.segments[index]
        count = np.float64(sources.counts[index])
        for slot in range(u64(slot_offsets[segment]), u64(slot_offsets[segment + 1])):
            sums[slot] += count * dense[FORWARD, u32(words[slot])]
        for candidate in range(candidate_offsets[segment], candidate_offsets[segment + 1]):
            total = np.float64(dense[BACKWARD, null])
            for token in range(u64(token_offsets[candidate]), u64(token_offsets[candidate + 1])):
                total += dense[BACKWARD, u32(words[u32(slots[token])])]
            length = token_offsets[candidate + 1] - token_offsets[candidate]
            scores[candidate, BACKWARD] += sources.shares[index] * np.log(total / (length + 1) + FLOOR)
