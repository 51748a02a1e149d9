"""Hjerson's error classes (Popović 2011): inflection, reordering, missing, extra and lexical errors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray, first_maxima, offsets_of, row_sums, sizes_of
from sysselect.features.arrays.kernels import i64, in_parallel, kernel
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.edits import MATCH, SUBSTITUTION, UNALIGNED, align
from sysselect.features.text.tokens import Tokens

CLASSES = ("x", "infl", "reord", "miss", "ext", "lex")
CORRECT, INFLECTION, REORDERING, MISSING, EXTRA, LEXICAL = range(len(CLASSES))
POSITION_INDEPENDENT = len(CLASSES)
HYPOTHESIS, REFERENCE = range(2)

# The rows of a text's workspace: its words, their base forms, their edit labels, whether the other side lacks
# each word, and a row of flags that each step uses for itself.
WORD, BASE, EDIT, UNMATCHED, SCRATCH = range(5)

EMPTY_LENGTH = 1e-8
"""An empty reference counts as this long, so that it is closest to an empty hypothesis and to no other."""
LAST_RESORT = -1e300
"""A text's closeness to itself: below that of any allowed reference, and above that of a forbidden one."""
PAIRS_PER_TASK = 128
"""Each task clears arrays as long as the vocabulary, which fewer pairs would not repay."""

POSITION_INDEPENDENT_RATES = {"Rper": (REFERENCE, POSITION_INDEPENDENT), "Hper": (HYPOTHESIS, POSITION_INDEPENDENT)}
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
    """Hypotheses, each set against its closest reference. A side is HYPOTHESIS or REFERENCE."""

    texts: IntArray
    """The number [side, hypothesis] of each hypothesis and of its reference among all texts."""
    distances: IntArray
    """The edit distance of each hypothesis from its reference."""
    offsets: IntArray
    """The offsets [side, hypothesis + 1] of each text's tokens in `classes`."""
    classes: IntArray
    """The class [side, token] of each token, as a place in CLASSES."""
    tallies: IntArray
    """The counts [side, hypothesis, class] of tokens, with the position-independent errors after the last class."""

    def counts(self) -> dict[str, tuple[IntArray, IntArray]]:
        """Give Hjerson's token counts by name, each with the length that turns it into a rate."""
        counts = {"Wer": (self.distances, sizes_of(self.offsets[REFERENCE]))}
        for name, (side, kind) in (POSITION_INDEPENDENT_RATES | CLASS_RATES).items():
            counts[name] = (self.tallies[side, :, kind], sizes_of(self.offsets[side]))
        return counts

    def block_counts(self) -> dict[str, tuple[IntArray, IntArray]]:
        """Count as `counts` does, but each run of adjacent tokens of one class only once."""
        blocks = {}
        for name, (side, kind) in CLASS_RATES.items():
            offsets = self.offsets[side]
            in_class = self.classes[side, : offsets[-1]] == kind
            follows_one = np.concatenate([[False], in_class])
            follows_one[offsets] = False
            opens_block = in_class & ~follows_one[:-1]
            blocks[f"b{name}"] = (row_sums(opens_block, offsets).astype(int), sizes_of(offsets))
        return blocks


class _ComparedTexts(NamedTuple):
    """The words of all texts, and which of the texts are set against each other."""

    words: IntArray  # [token]
    offsets: IntArray  # [text + 1]
    bases: IntArray  # [type]
    texts: IntArray  # [side, pair]


@kernel
def _claim(keys: IntArray, is_open: IntArray, other_keys: IntArray, other_is_open: IntArray, supply: IntArray) -> None:
    """From left to right, close each open token for which the other side still has an open one with its key.

    The flags are 0 or 1, and are added to spare unpredictable branches. `supply` [key] is zero, and is left so.
    """
    for token in range(len(other_keys)):
        supply[other_keys[token]] += other_is_open[token]
    for token in range(len(keys)):
        found = is_open[token] & (supply[keys[token]] > 0)
        supply[keys[token]] -= found
        is_open[token] -= found
    for key in other_keys:
        supply[key] = 0


@kernel
def _classify_side(
    own: IntArray, other: IntArray, unaligned_class: int, supply: IntArray, classes: IntArray, tally: IntArray
) -> None:
    """Classify the tokens of the workspace `own`. The EDIT and UNMATCHED rows of both sides are filled."""
    # An unmatched word whose base form finds a partner is an error of inflection.
    for token in range(len(classes)):
        own[SCRATCH, token] = own[UNMATCHED, token]
        tally[POSITION_INDEPENDENT] += own[UNMATCHED, token]
    _claim(own[BASE], own[SCRATCH], other[BASE], other[UNMATCHED], supply)
    for token in range(len(classes)):
        if not own[SCRATCH, token]:
            classes[token] = INFLECTION if own[UNMATCHED, token] else CORRECT
        elif own[EDIT, token] == UNALIGNED:
            classes[token] = unaligned_class
        else:
            classes[token] = LEXICAL if own[EDIT, token] == SUBSTITUTION else CORRECT
        own[SCRATCH, token] = own[EDIT, token] != MATCH

    # An edited word that is also among the other side's edited words has only moved.
    for token in range(other.shape[1]):
        other[SCRATCH, token] = other[EDIT, token] != MATCH
    _claim(own[WORD], own[SCRATCH], other[WORD], other[SCRATCH], supply)
    for token in range(len(classes)):
        if own[EDIT, token] != MATCH and not own[SCRATCH, token]:
            classes[token] = REORDERING
        tally[classes[token]] += 1


@kernel
def _workspace(words: IntArray, bases: IntArray) -> IntArray:
    """Set up the rows WORD to SCRATCH for one text, with all its tokens open."""
    rows = np.zeros((SCRATCH + 1, len(words)), np.int32)
    for token in range(len(words)):
        rows[WORD, token] = words[token]
        rows[BASE, token] = bases[words[token]]
        rows[UNMATCHED, token] = 1
        rows[SCRATCH, token] = 1
    return rows


@kernel
def _classify(
    first: int, last: int, compared: _ComparedTexts, class_offsets: IntArray, classes: IntArray, tallies: IntArray
) -> None:
    """Fill in ErrorAnalysis's classes and tallies for some pairs."""
    words, offsets, bases, texts = compared
    masks = np.zeros(len(bases), np.uint64)
    supply = np.zeros(len(bases), np.int32)
    for pair in range(first, last):
        bounds = offsets[texts[HYPOTHESIS, pair] : texts[HYPOTHESIS, pair] + 2]
        reference_text = texts[REFERENCE, pair]
        hypothesis = _workspace(words[bounds[0] : bounds[1]], bases)
        reference = _workspace(words[offsets[reference_text] : offsets[reference_text + 1]], bases)
        align(reference[WORD], words, bounds, masks, reference[EDIT], hypothesis[EDIT])
        _claim(hypothesis[WORD], hypothesis[UNMATCHED], reference[WORD], reference[SCRATCH], supply)
        _claim(reference[WORD], reference[UNMATCHED], hypothesis[WORD], hypothesis[SCRATCH], supply)
        for side in range(2):
            labels = classes[side, class_offsets[side, pair] : class_offsets[side, pair + 1]]
            if side == HYPOTHESIS:
                _classify_side(hypothesis, reference, i64(EXTRA), supply, labels, tallies[side, pair])
            else:
                _classify_side(reference, hypothesis, i64(MISSING), supply, labels, tallies[side, pair])


def classify_errors(
    tokens: Tokens,
    bases: IntArray,
    pairs: Pairs,
    distances: IntArray,
    allowed: BoolArray,
    wanted: BoolArray | None = None,
) -> ErrorAnalysis:
    """Set each text of `tokens` against the allowed reference with the lowest error rate; the first wins a tie.

    `bases` [type] numbers the base forms. `distances` and `allowed` have a value for each of the `pairs`. A text with
    no allowed reference is set against itself. `wanted` [text] limits the hypotheses.
    """
    rates = distances / np.maximum(tokens.lengths, EMPTY_LENGTH)[pairs.reference]
    if_not_allowed = np.where(pairs.hypothesis == pairs.reference, LAST_RESORT, -np.inf)
    closest = first_maxima(np.where(allowed, -rates, if_not_allowed), pairs.rows)
    if wanted is not None:
        closest = closest[wanted]
    texts = np.array([pairs.hypothesis[closest], pairs.reference[closest]])
    offsets = np.array([offsets_of(lengths) for lengths in tokens.lengths[texts]])
    classes = np.zeros((2, offsets[:, -1].max()), np.uint8)
    tallies = np.zeros((2, len(closest), len(CLASSES) + 1), np.int64)
    compared = _ComparedTexts(tokens.ids, tokens.offsets, bases, texts)
    in_parallel(_classify, len(closest), compared, offsets, classes, tallies, grain=PAIRS_PER_TASK)
    return ErrorAnalysis(texts, distances[closest], offsets, classes, tallies)
