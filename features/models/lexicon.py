"""Word translation tables in both directions, and the IBM1 scores that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import FloatArray, IntArray, KeyArray
from sysselect.features.arrays.hashing import ABSENT, KeyTable, mix, mix_arrays, probe
from sysselect.features.arrays.kernels import in_parallel, kernel
from sysselect.features.text.tokens import text_keys

NULL = "NULL"
FLOOR = 1e-4
MAX_WORDS = 512


@dataclass(frozen=True)
class Lexicon:
    """Entries pair a source and a target word, either of which may be NULL."""

    source_words: Sequence[str]
    target_words: Sequence[str]
    sources: IntArray
    targets: IntArray
    probabilities: FloatArray
    """[entry, 2]: p(target | source) and p(source | target)."""

    @cached_property
    def source_keys(self) -> KeyArray:
        return text_keys(self.source_words)

    @cached_property
    def _lookup(self) -> tuple[IntArray, KeyArray, FloatArray, np.uint64]:
        table = KeyTable(mix_arrays(self.source_keys[self.sources], text_keys(self.target_words)[self.targets]))
        return table.cells, table.keys, self.probabilities[table.firsts], text_keys([NULL])[0]

    def lines(self) -> Iterator[str]:
        columns = (
            map(self.source_words.__getitem__, self.sources),
            map(self.target_words.__getitem__, self.targets),
            *self.probabilities.T,
        )
        return map("{}\t{}\t{:.5g}\t{:.5g}\n".format, *columns)

    def score(self, analysis: Analysis, segments: IntArray, scores: FloatArray) -> None:
        """Fill scores [candidate, 2] for some segments: mean log p(target word) and mean log p(source word)."""
        words, source = analysis.slots[0], analysis.sources.tokens.head(MAX_WORDS)
        tokens = words.tokens
        target = (tokens.keys[words.starts], words.offsets, words.of_token, tokens.offsets, analysis.corpus.offsets)
        in_parallel(_score, len(segments), segments, source.keys, source.offsets, *target, *self._lookup, scores)


@kernel
def _score(
    first: int,
    last: int,
    segments: IntArray,
    source: KeyArray,
    source_offsets: IntArray,
    slot_words: KeyArray,
    slot_offsets: IntArray,
    slots: IntArray,
    token_offsets: IntArray,
    candidates: IntArray,
    cells: IntArray,
    keys: KeyArray,
    probabilities: FloatArray,
    null: np.uint64,
    scores: FloatArray,
) -> None:
    for segment in segments[first:last]:
        base, size = slot_offsets[segment], slot_offsets[segment + 1] - slot_offsets[segment]
        length = source_offsets[segment + 1] - source_offsets[segment]
        # Each distinct word of the segment is looked up once for all candidates; NULL comes last.
        forward, backward = np.zeros(size + 1), np.zeros(size + 1)
        for position in range(length + 1):
            given = source[source_offsets[segment] + position] if position < length else null
            for slot in range(size + 1):
                entry = cells[probe(cells, keys, mix(given, slot_words[base + slot] if slot < size else null))]
                forward[slot] += probabilities[entry, 0] if entry != ABSENT else 0.0
                backward[slot] = probabilities[entry, 1] if entry != ABSENT else 0.0
            for candidate in range(candidates[segment], candidates[segment + 1] if position < length else 0):
                total, start, end = backward[size], token_offsets[candidate], token_offsets[candidate + 1]
                for slot in slots[start:end]:
                    total += backward[np.uint64(slot - base)]
                scores[candidate, 1] += np.log(total / (end - start + 1) + FLOOR) / length
        for slot in range(size):
            forward[slot] = np.log(forward[slot] / (length + 1) + FLOOR)
        for candidate in range(candidates[segment], candidates[segment + 1]):
            start, end = token_offsets[candidate], token_offsets[candidate + 1]
            for slot in slots[start:end]:
                scores[candidate, 0] += forward[np.uint64(slot - base)] / (end - start)
