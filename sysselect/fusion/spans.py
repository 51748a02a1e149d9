"""Finding the spans that other candidates offer between shared anchors.

An anchor is a run of at least two words that a donor shares with the choice, or an end of the text. With one
on either side, each trigram of the result lies within the donor or within the choice.
"""

import numpy as np
from numpy.typing import NDArray

from sysselect.features.analysis import Texts
from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.arrays.hashing import KeyTable, hash_spans, mix_arrays
from sysselect.features.arrays.kernels import kernel
from sysselect.features.documents.cohesion import MIN_CONTENT_LETTERS
from sysselect.features.text.languages import UNSPACED_TOKENIZERS
from sysselect.features.text.lemmas import PREFIX_LETTERS
from sysselect.features.text.letters import DIGITS, LETTERS, SCRIPT
from sysselect.features.text.tokens import text_keys
from sysselect.fusion.alignment import UNMATCHED, Alignment

WORD_ANCHOR = 2
CHARACTER_ANCHOR = 3
MAX_WORDS = 2
MAX_CHARACTERS = 4
MIN_ENGINES = 2

# The columns of a swap: the choice's tokens START:END give way to the donor's DONOR_START:DONOR_END.
# No other swap may touch the ANCHOR words on either side; a swap of whole sentences has none.
DONOR, START, END, DONOR_START, DONOR_END, ANCHOR = range(6)


@kernel
def _find(
    partners: IntArray, offsets: IntArray, pivots: IntArray, donors: BoolArray, anchor: int, swaps: IntArray
) -> int:
    """Fill swaps [swap, column], donor by donor; return their number."""
    count = 0
    for donor in range(len(donors)):
        if not donors[donor]:
            continue
        base, size = offsets[pivots[donor]], offsets[pivots[donor] + 1] - offsets[pivots[donor]]
        first, last = offsets[donor], offsets[donor + 1]
        token, start, donor_start = first, 0, first
        while token <= last:
            partner, run = partners[token] if token < last else size, 0
            while partner != UNMATCHED and token + run < last and partners[token + run] == partner + run:
                run += 1
            at_an_end = (token == first and partner == 0) or (token + run == last and partner + run == size)
            if partner != UNMATCHED and (run >= anchor or at_an_end):
                if partner > start or token > donor_start:
                    for column, value in enumerate((donor, base + start, base + partner, donor_start, token, anchor)):
                        swaps[count, column] = value
                    count += 1
                start, donor_start = partner + run, token + run
            token += max(run, 1)
    return count


@kernel
def _tally(words: IntArray, swap: IntArray, side: int, counts: IntArray, step: int) -> None:
    for token in range(swap[START + 2 * side], swap[END + 2 * side]):
        counts[side, words[token]] += step


@kernel
def _mark_half_moves(swaps: IntArray, words: IntArray, content: BoolArray, halves: BoolArray) -> None:
    """Mark each swap that drops a word which its donor has in another swap, or adds one that another drops.

    It is one half of a reordering, and alone would lose or repeat the word.
    """
    everywhere, here = np.zeros((2, len(content)), np.int32), np.zeros((2, len(content)), np.int32)
    first = 0
    while first < len(swaps):
        last = first
        while last < len(swaps) and swaps[last, DONOR] == swaps[first, DONOR]:
            last += 1
        for swap in swaps[first:last]:
            for side in range(2):
                _tally(words, swap, side, everywhere, 1)
        for index in range(first, last):
            for side in range(2):
                _tally(words, swaps[index], side, here, 1)
            for side in range(2):
                for word in words[swaps[index, START + 2 * side] : swaps[index, END + 2 * side]]:
                    unpaired = here[side, word] > here[1 - side, word]
                    halves[index] |= content[word] and unpaired and everywhere[1 - side, word] > here[1 - side, word]
            for side in range(2):
                _tally(words, swaps[index], side, here, -1)
        for swap in swaps[first:last]:
            for side in range(2):
                _tally(words, swap, side, everywhere, -1)
        first = last


def side_sums(swaps: IntArray, values: NDArray) -> tuple[NDArray, NDArray]:
    """[swap]: the sums of values [token] over what goes out, and over what comes in."""
    sums = np.concatenate([np.zeros(1, values.dtype), np.cumsum(values)])
    return sums[swaps[:, END]] - sums[swaps[:, START]], sums[swaps[:, DONOR_END]] - sums[swaps[:, DONOR_START]]


def _keep_grammar(swaps: IntArray, texts: Texts, longest: int) -> BoolArray:
    """Content words for as many content words, or marks for marks.

    Insertions, deletions, function words and endings depend on words outside the swap. Allowing them gains
    more BLEU, and often breaks the sentence.
    """
    tokens, kinds = texts.tokens, texts.type_kinds
    letters = kinds[:, LETTERS].sum(axis=1)
    content = (letters >= MIN_CONTENT_LETTERS) | (kinds[:, SCRIPT["CJK"]] > 0)
    fixed = (letters > 0) & ~content | (kinds[:, DIGITS].sum(axis=1) > 0)
    stems = text_keys([word[:PREFIX_LETTERS].lower() for word in tokens.types])
    halves = np.zeros(len(swaps), bool)
    _mark_half_moves(swaps, tokens.ids, content, halves)
    size = swaps[:, END] - swaps[:, START]
    return (
        ~halves
        & (size == swaps[:, DONOR_END] - swaps[:, DONOR_START])
        & (size <= longest)
        & np.equal(*side_sums(swaps, content[tokens.ids] * 1))
        & (np.add(*side_sums(swaps, fixed[tokens.ids] * 1)) == 0)
        & np.not_equal(*side_sums(swaps, stems[tokens.ids]))
    )


def span_swaps(alignment: Alignment, wanted: BoolArray) -> IntArray:
    """[swap, column], for the wanted segments: those that are safe, and that several engines propose."""
    pool = alignment.pool
    corpus, texts = pool.analysis.corpus, pool.analysis.candidates
    tokens, unspaced = texts.tokens, texts.tokenizer in UNSPACED_TOKENIZERS
    anchor, longest = (CHARACTER_ANCHOR, MAX_CHARACTERS) if unspaced else (WORD_ANCHOR, MAX_WORDS)
    swaps = np.empty((len(tokens.ids) // anchor + 2 * len(tokens), ANCHOR + 1), np.int64)
    donors = alignment.donors & wanted[corpus.segment] & pool.voters
    swaps = swaps[: _find(alignment.partners, tokens.offsets, alignment.choices[corpus.segment], donors, anchor, swaps)]
    swaps = swaps[_keep_grammar(swaps, texts, longest)]
    phrases = hash_spans(tokens.ids, swaps[:, DONOR_START].copy(), swaps[:, DONOR_END].copy())
    proposals = KeyTable(mix_arrays(phrases, swaps[:, START].astype(np.uint64))).ids
    return swaps[np.bincount(proposals)[proposals] >= MIN_ENGINES]
