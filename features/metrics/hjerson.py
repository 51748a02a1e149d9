"""Hjerson's error classes (Popović 2011): inflection, reordering, missing, extra and lexical errors."""

from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray, first_maxima, offsets_of, row_sums
from sysselect.features.arrays.kernels import in_parallel, kernel
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.edits import MATCH, SUBSTITUTION, UNALIGNED, align
from sysselect.features.text.tokens import Tokens

CLASSES = ("x", "infl", "reord", "miss", "ext", "lex")
CORRECT, INFLECTION, REORDERING, MISSING, EXTRA, LEXICAL = range(len(CLASSES))
HYPOTHESIS, REFERENCE = 0, 1
POSITION_INDEPENDENT = len(CLASSES)
WORD, BASE, EDIT, UNMATCHED, SCRATCH = range(5)

CLASS_RATES = {
    "refINFer": (REFERENCE, INFLECTION),
    "hypINFer": (HYPOTHESIS, INFLECTION),
    "refRer": (REFERENCE, REORDERING),
    "hypRer": (HYPOTHESIS, REORDERING),
    "MISer": (REFERENCE, MISSING),
    "EXTer": (HYPOTHESIS, EXTRA),
    "refLEXer": (REFERENCE, LEXICAL),
    "hypLEXer": (HYPOTHESIS, LEXICAL),
}


@dataclass(frozen=True)
class ErrorAnalysis:
    """Hypotheses, each set against its closest reference. The first axis of a pair of things is the side."""

    texts: IntArray
    """[side, hypothesis]: the index of each hypothesis and of its reference."""
    distances: IntArray
    offsets: IntArray
    """[side, hypothesis + 1]: offsets into `classes`."""
    classes: IntArray
    """[side, token]"""
    tallies: IntArray
    """[side, hypothesis, class], with the position-independent errors after the last class."""

    def counts(self) -> dict[str, tuple[IntArray, IntArray]]:
        """Hjerson's token counts by name, each with the length that turns it into a rate."""
        lengths = self.offsets[:, 1:] - self.offsets[:, :-1]
        rates = {"Rper": (REFERENCE, POSITION_INDEPENDENT), "Hper": (HYPOTHESIS, POSITION_INDEPENDENT)}
        return {"Wer": (self.distances, lengths[REFERENCE])} | {
            name: (self.tallies[side, :, kind], lengths[side]) for name, (side, kind) in (rates | CLASS_RATES).items()
        }

    def block_counts(self) -> dict[str, tuple[IntArray, IntArray]]:
        """Like `counts`, for runs of adjacent tokens of one class."""
        blocks = {}
        for name, (side, kind) in CLASS_RATES.items():
            offsets = self.offsets[side]
            member = self.classes[side, : offsets[-1]] == kind
            continues = np.concatenate([[False], member])
            continues[offsets] = False
            blocks[f"b{name}"] = row_sums(member & ~continues[:-1], offsets).astype(int), np.diff(offsets)
        return blocks


@kernel
def _claim(keys: IntArray, open_: IntArray, other_keys: IntArray, other_open: IntArray, pool: IntArray) -> None:
    """Left to right, close each open token for which the other side still has an open one with its key."""
    for token in range(len(other_keys)):
        pool[other_keys[token]] += other_open[token]
    for token in range(len(keys)):
        found = open_[token] & (pool[keys[token]] > 0)
        pool[keys[token]] -= found
        open_[token] -= found
    for key in other_keys:
        pool[key] = 0


@kernel
def _classify_side(
    own: IntArray, other: IntArray, unaligned: int, pool: IntArray, classes: IntArray, tally: IntArray
) -> None:
    """`own` and `other` are [WORD..SCRATCH, token], with the surface pass done on both."""
    for token in range(len(classes)):
        own[SCRATCH, token] = own[UNMATCHED, token]
        tally[POSITION_INDEPENDENT] += own[UNMATCHED, token]
    _claim(own[BASE], own[SCRATCH], other[BASE], other[UNMATCHED], pool)
    for token in range(len(classes)):
        if not own[SCRATCH, token]:
            classes[token] = INFLECTION if own[UNMATCHED, token] else CORRECT
        elif own[EDIT, token] == UNALIGNED:
            classes[token] = unaligned
        else:
            classes[token] = LEXICAL if own[EDIT, token] == SUBSTITUTION else CORRECT
        own[SCRATCH, token] = own[EDIT, token] != MATCH
    for token in range(other.shape[1]):
        other[SCRATCH, token] = other[EDIT, token] != MATCH
    _claim(own[WORD], own[SCRATCH], other[WORD], other[SCRATCH], pool)
    for token in range(len(classes)):
        if own[EDIT, token] != MATCH and not own[SCRATCH, token]:
            classes[token] = REORDERING
        tally[classes[token]] += 1


@kernel
def _workspace(words: IntArray, bases: IntArray) -> IntArray:
    rows = np.zeros((SCRATCH + 1, len(words)), np.int32)
    for token in range(len(words)):
        rows[WORD, token], rows[BASE, token] = words[token], bases[words[token]]
        rows[UNMATCHED, token] = rows[SCRATCH, token] = 1
    return rows


@kernel
def _classify(
    first: int,
    last: int,
    words: IntArray,
    offsets: IntArray,
    bases: IntArray,
    texts: IntArray,
    places: IntArray,
    classes: IntArray,
    tallies: IntArray,
) -> None:
    masks, pool = np.zeros(len(bases), np.uint64), np.zeros(len(bases), np.int32)
    for pair in range(first, last):
        h, r = texts[HYPOTHESIS, pair], texts[REFERENCE, pair]
        hypothesis = _workspace(words[offsets[h] : offsets[h + 1]], bases)
        reference = _workspace(words[offsets[r] : offsets[r + 1]], bases)
        align(reference[WORD], words, offsets[h : h + 2], masks, reference[EDIT], hypothesis[EDIT])
        _claim(hypothesis[WORD], hypothesis[UNMATCHED], reference[WORD], reference[SCRATCH], pool)
        _claim(reference[WORD], reference[UNMATCHED], hypothesis[WORD], hypothesis[SCRATCH], pool)
        for side in range(2):
            own, other = (hypothesis, reference) if side == HYPOTHESIS else (reference, hypothesis)
            labels = classes[side, places[side, pair] : places[side, pair + 1]]
            _classify_side(own, other, EXTRA if side == HYPOTHESIS else MISSING, pool, labels, tallies[side, pair])


def classify_errors(
    tokens: Tokens,
    bases: IntArray,
    pairs: Pairs,
    distances: IntArray,
    allowed: BoolArray,
    wanted: BoolArray | None = None,
) -> ErrorAnalysis:
    """Set each text against the allowed reference with the lowest error rate; the first wins a tie.

    `bases` [type] numbers the base forms; `distances` and `allowed` are by pair. A text with no allowed
    reference is set against itself. `wanted` [text] limits the hypotheses.
    """
    rates = distances / np.maximum(tokens.lengths, 1e-8)[pairs.reference]
    itself = np.where(pairs.hypothesis == pairs.reference, -1e300, -np.inf)
    closest = first_maxima(np.where(allowed, -rates, itself), pairs.rows)
    closest = closest if wanted is None else closest[wanted]
    texts = np.array([pairs.hypothesis[closest], pairs.reference[closest]])
    places = np.array([offsets_of(lengths) for lengths in tokens.lengths[texts]])
    classes = np.zeros((2, places[:, -1].max()), np.uint8)
    tallies = np.zeros((2, len(closest), len(CLASSES) + 1), np.int64)
    in_parallel(_classify, len(closest), tokens.ids, tokens.offsets, bases, texts, places, classes, tallies, grain=128)
    return ErrorAnalysis(texts, distances[closest], places, classes, tallies)
