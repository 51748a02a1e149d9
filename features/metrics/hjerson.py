"""Hjerson's error classes (Popović 2011): inflection, reordering, missing, extra and lexical errors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray, first_maxima, offsets_of, row_sums, sizes_of
from sysselect.features.arrays.kernels import bare_kernel, in_parallel, inner_kernel
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.edits import MATCH, SUBSTITUTION, UNALIGNED, AlignmentSpace, align, alignment_space
from sysselect.features.text.tokens import Tokens

CLASSES = ("x", "infl", "reord", "miss", "ext", "lex")
CORRECT, INFLECTION, REORDERING, MISSING, EXTRA, LEXICAL = range(len(CLASSES))
POSITION_INDEPENDENT = len(CLASSES)
SIDES = 2
HYPOTHESIS, REFERENCE = range(SIDES)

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


class _ClassifyingSpace(NamedTuple):
    """Room for classifying one pair at a time."""

    work: IntArray  # [side, WORD to SCRATCH, token]
    lengths: IntArray  # [side]
    supply: IntArray  # [type]
    alignment: AlignmentSpace

    @classmethod
    def of(cls, lengths: IntArray, types: int) -> "_ClassifyingSpace":
        """Make room for texts of these `lengths` [side, pair], with so many `types` of words."""
        longest = lengths.max(axis=1, initial=0)
        work = np.empty((SIDES, SCRATCH + 1, longest.max()), np.int32)
        alignment = alignment_space(types, longest[REFERENCE], longest[HYPOTHESIS])
        return cls(work, np.empty(SIDES, np.int64), np.zeros(types, np.int32), alignment)


@inner_kernel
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
    for token in range(len(other_keys)):
        supply[other_keys[token]] = 0


@inner_kernel
def _classify_side(
    side: int, work: IntArray, lengths: IntArray, supply: IntArray, classes: IntArray, tally: IntArray
) -> None:
    """Classify the tokens of one side of `work`. The EDIT and UNMATCHED rows of both sides are filled."""
    own = work[side]
    other = work[1 - side]
    length = lengths[side]
    other_length = lengths[1 - side]

    # An unmatched word whose base form finds a partner is an error of inflection.
    for token in range(length):
        own[SCRATCH, token] = own[UNMATCHED, token]
        tally[POSITION_INDEPENDENT] += own[UNMATCHED, token]
    _claim(own[BASE, :length], own[SCRATCH], other[BASE, :other_length], other[UNMATCHED], supply)
    for token in range(length):
        if not own[SCRATCH, token]:
            classes[token] = INFLECTION if own[UNMATCHED, token] else CORRECT
        elif own[EDIT, token] == UNALIGNED:
            classes[token] = EXTRA if side == HYPOTHESIS else MISSING
        else:
            classes[token] = LEXICAL if own[EDIT, token] == SUBSTITUTION else CORRECT
        own[SCRATCH, token] = own[EDIT, token] != MATCH

    # An edited word that is also among the other side's edited words has only moved.
    for token in range(other_length):
        other[SCRATCH, token] = other[EDIT, token] != MATCH
    _claim(own[WORD, :length], own[SCRATCH], other[WORD, :other_length], other[SCRATCH], supply)
    for token in range(length):
        if own[EDIT, token] != MATCH and not own[SCRATCH, token]:
            classes[token] = REORDERING
        tally[classes[token]] += 1


@bare_kernel
def _classify(
    first: int,
    last: int,
    compared: _ComparedTexts,
    space: _ClassifyingSpace,
    class_offsets: IntArray,
    classes: IntArray,
    tallies: IntArray,
) -> None:
    """Fill in ErrorAnalysis's classes and tallies for some pairs."""
    words, offsets, bases, texts = compared
    work, lengths, supply, alignment = space
    for pair in range(first, last):
        for side in range(SIDES):
            start = offsets[texts[side, pair]]
            lengths[side] = offsets[texts[side, pair] + 1] - start
            for token in range(lengths[side]):
                work[side, WORD, token] = words[start + token]
                work[side, BASE, token] = bases[words[start + token]]
                work[side, UNMATCHED, token] = 1
                work[side, SCRATCH, token] = 1
        reference = work[REFERENCE, WORD, : lengths[REFERENCE]]
        bounds = offsets[texts[HYPOTHESIS, pair] : texts[HYPOTHESIS, pair] + 2]
        align(reference, words, bounds, alignment, work[REFERENCE, EDIT], work[HYPOTHESIS, EDIT])
        for side in range(SIDES):
            own_words = work[side, WORD, : lengths[side]]
            other_words = work[1 - side, WORD, : lengths[1 - side]]
            _claim(own_words, work[side, UNMATCHED], other_words, work[1 - side, SCRATCH], supply)
        for side in range(SIDES):
            labels = classes[side, class_offsets[side, pair] :]
            _classify_side(side, work, lengths, supply, labels, tallies[side, pair])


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
    lengths = tokens.lengths[texts]
    offsets = np.array([offsets_of(side) for side in lengths])
    classes = np.zeros((SIDES, offsets[:, -1].max()), np.uint8)
    tallies = np.zeros((SIDES, len(closest), len(CLASSES) + 1), np.int64)
    compared = _ComparedTexts(tokens.ids, tokens.offsets, bases, texts)

    def classify(first: int, last: int) -> None:
        _classify(
            first, last, compared, _ClassifyingSpace.of(lengths[:, first:last], len(bases)), offsets, classes, tallies
        )

    in_parallel(classify, len(closest), grain=PAIRS_PER_TASK)
    return ErrorAnalysis(texts, distances[closest], offsets, classes, tallies)
