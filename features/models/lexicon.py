"""Word translation tables in both directions, and the IBM1 scores that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import FloatArray, IntArray, KeyArray
from sysselect.features.arrays.hashing import ABSENT, KeyTable, mix, mix_arrays, probe
from sysselect.features.arrays.kernels import bare_kernel, in_parallel, u64
from sysselect.features.text.tokens import text_keys

NULL = "NULL"
"""IBM1's empty word, which may produce a word that translates nothing."""
FLOOR = 1e-4
"""This is added to each word's probability, so that one unknown word cannot outweigh the rest of a sentence."""
MAX_WORDS = 512
"""The work grows with the product of both sides' lengths, so only so many words of a text are read."""

# The two directions: p(target | source) and p(source | target).
FORWARD, BACKWARD = range(2)


class _WordPairTable(NamedTuple):
    """A lexicon as a hash table. The key of an entry mixes the key of its source word with that of its target."""

    cells: IntArray
    keys: KeyArray  # [entry]
    probabilities: FloatArray  # [entry, direction]
    null: np.uint64  # the key of NULL


class _SegmentWords(NamedTuple):
    """The words of each segment's source, and those of its candidates as slots that they share."""

    source_keys: KeyArray  # [source token]
    source_offsets: IntArray  # [segment + 1], of the source tokens
    slot_keys: KeyArray  # [slot]
    slot_offsets: IntArray  # [segment + 1], of the slots
    slots: IntArray  # [candidate token]
    token_offsets: IntArray  # [candidate + 1], of the candidate tokens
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
    def _table(self) -> _WordPairTable:
        target_keys = text_keys(self.target_words)
        table = KeyTable(mix_arrays(self.source_keys[self.sources], target_keys[self.targets]))
        return _WordPairTable(table.cells, table.keys, self.probabilities[table.firsts], text_keys([NULL])[0])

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
        slots = analysis.slots[0]
        source = analysis.sources.tokens.head(MAX_WORDS)
        words = _SegmentWords(
            source_keys=source.keys,
            source_offsets=source.offsets,
            slot_keys=slots.tokens.keys[slots.starts],
            slot_offsets=slots.offsets,
            slots=slots.of_token,
            token_offsets=slots.tokens.offsets,
            candidate_offsets=analysis.corpus.offsets,
        )
        table = self._table
        most_slots = slots.sizes.max(initial=0)

        def score_some(first: int, last: int) -> None:
            forward, backward = np.empty((2, most_slots + 1))
            _score(segments[first:last], words, table, forward, backward, scores)

        in_parallel(score_some, len(segments))


@bare_kernel
def _score(
    segments: IntArray,
    words: _SegmentWords,
    table: _WordPairTable,
    forward: FloatArray,
    backward: FloatArray,
    scores: FloatArray,
) -> None:
    """Look each source word up once with each of a segment's slots, on behalf of all its candidates.

    `forward` is room for p(slot | source word), summed over the source words so far, and `backward` for
    p(the present source word | slot). On both sides NULL comes after the real words.
    """
    source_keys, source_offsets, slot_keys, slot_offsets, slots, token_offsets, candidate_offsets = words
    cells, keys, probabilities, null = table
    for segment in segments:
        candidates = range(candidate_offsets[segment], candidate_offsets[segment + 1])
        first_slot = slot_offsets[segment]
        slot_count = slot_offsets[segment + 1] - first_slot
        source_length = source_offsets[segment + 1] - source_offsets[segment]
        for slot in range(slot_count + 1):
            forward[slot] = 0
        for position in range(source_length + 1):
            source_word = source_keys[source_offsets[segment] + position] if position < source_length else null
            for slot in range(slot_count + 1):
                target_word = slot_keys[first_slot + slot] if slot < slot_count else null
                entry = cells[probe(cells, keys, mix(source_word, target_word))]
                forward[slot] += probabilities[entry, FORWARD] if entry != ABSENT else 0.0
                backward[slot] = probabilities[entry, BACKWARD] if entry != ABSENT else 0.0
            if position == source_length:
                break
            for candidate in candidates:
                own_slots = slots[token_offsets[candidate] : token_offsets[candidate + 1]]
                total = backward[slot_count]
                for slot in own_slots:
                    total += backward[u64(slot - first_slot)]
                scores[candidate, BACKWARD] += np.log(total / (len(own_slots) + 1) + FLOOR) / source_length
        for slot in range(slot_count):
            forward[slot] = np.log(forward[slot] / (source_length + 1) + FLOOR)
        for candidate in candidates:
            own_slots = slots[token_offsets[candidate] : token_offsets[candidate + 1]]
            for slot in own_slots:
                scores[candidate, FORWARD] += forward[u64(slot - first_slot)] / len(own_slots)
