"""Finding the spans that other candidates offer between shared anchors.

An anchor is a run of at least two words that a donor shares with the choice, or an end of the text. With one
on either side, each trigram of the result lies within the donor or within the choice.
"""

import numpy as np

from sysselect.features.analysis import Texts
from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.arrays.hashing import KeyTable, hash_spans, mix_arrays
from sysselect.features.arrays.kernels import bare_kernel, i64, inner_kernel
from sysselect.features.documents.cohesion import MIN_CONTENT_LETTERS
from sysselect.features.text.languages import UNSPACED_TOKENIZERS
from sysselect.features.text.lemmas import PREFIX_LETTERS
from sysselect.features.text.letters import DIGITS, LETTERS, SCRIPT
from sysselect.features.text.tokens import text_keys
from sysselect.fusion.alignment import UNMATCHED, Alignment
from sysselect.fusion.swaps import SWAP, SwapArray, added_sizes, dropped_sizes, side_sums

# The tokens of an anchor, and the most that a swap may replace. A longer swap is likelier to break the sentence.
# Where the tokens are characters, each says less than a word does, so both are higher.
WORD_ANCHOR = 2
CHARACTER_ANCHOR = 3
MAX_WORDS = 2
MAX_CHARACTERS = 4

MIN_ENGINES = 2
"""A wording that only one engine offers may well be its own mistake."""


def span_swaps(alignment: Alignment, wanted: BoolArray) -> SwapArray:
    """Find the swaps of an `alignment` that are safe and that several engines propose, in the `wanted` segments."""
    pool = alignment.pool
    segment = pool.analysis.corpus.segment
    texts = pool.analysis.candidates
    tokens = texts.tokens
    unspaced = texts.tokenizer in UNSPACED_TOKENIZERS
    anchor = CHARACTER_ANCHOR if unspaced else WORD_ANCHOR
    donors = alignment.donors & wanted[segment] & pool.voters

    # Each swap ends at an anchor. Only the two at the ends of a text can be shorter than `anchor`.
    swaps = np.empty(len(tokens.ids) // anchor + 2 * len(tokens), SWAP)
    count = _find(alignment.partners, tokens.offsets, alignment.choices[segment], donors, anchor, swaps)
    swaps = swaps[:count]
    swaps = swaps[_keep_grammar(swaps, texts, MAX_CHARACTERS if unspaced else MAX_WORDS)]

    phrases = hash_spans(tokens.ids, swaps["donor_start"].copy(), swaps["donor_end"].copy())
    proposals = KeyTable(mix_arrays(phrases, swaps["start"].astype(np.uint64))).ids
    engines = np.bincount(proposals)[proposals]
    return swaps[engines >= MIN_ENGINES]


@bare_kernel
def _find(
    partners: IntArray, offsets: IntArray, choices: IntArray, donors: BoolArray, anchor: int, swaps: SwapArray
) -> int:
    """Fill `swaps` with what lies between each donor's anchors; return their number. `choices` is by candidate."""
    count = 0
    for donor in range(len(donors)):
        if not donors[donor]:
            continue
        choice_start = offsets[choices[donor]]
        choice_length = offsets[choices[donor] + 1] - choice_start
        first = offsets[donor]
        last = offsets[donor + 1]
        # These two are where the previous anchor ended, in the choice and in the donor.
        start = 0
        donor_start = first
        token = first
        while token <= last:
            # The end of the donor matches the end of the choice.
            partner = partners[token] if token < last else choice_length
            if partner == UNMATCHED:
                token += 1
                continue
            run = 0
            while token + run < last and partners[token + run] == partner + run:
                run += 1
            opens_both = token == first and partner == 0
            closes_both = token + run == last and partner + run == choice_length
            if run >= anchor or opens_both or closes_both:
                if partner > start or token > donor_start:
                    swap = swaps[count]
                    swap["donor"] = donor
                    swap["start"] = choice_start + start
                    swap["end"] = choice_start + partner
                    swap["donor_start"] = donor_start
                    swap["donor_end"] = token
                    swap["anchor"] = anchor
                    count += 1
                start = partner + run
                donor_start = token + run
            token += max(run, 1)
    return count


def _keep_grammar(swaps: SwapArray, texts: Texts, longest: int) -> BoolArray:
    """Tell which swaps put content words for as many other content words, or marks for marks.

    Insertions, deletions, function words and endings depend on words outside the swap. Allowing them gains
    more BLEU, and often breaks the sentence.
    """
    words = texts.tokens.ids
    kinds = texts.type_kinds
    letters = kinds[:, LETTERS].sum(axis=1)
    is_content = (letters >= MIN_CONTENT_LETTERS) | (kinds[:, SCRIPT["CJK"]] > 0)
    is_function_word = (letters > 0) & ~is_content
    is_fixed = is_function_word | kinds[:, DIGITS].any(axis=1)
    stems = text_keys([word[:PREFIX_LETTERS].lower() for word in texts.tokens.types])

    content_dropped, content_added = side_sums(swaps, is_content[words])
    fixed_dropped, fixed_added = side_sums(swaps, is_fixed[words])
    stems_dropped, stems_added = side_sums(swaps, stems[words])
    half_moves = np.zeros(len(swaps), bool)
    _mark_half_moves(swaps, words, is_content, np.zeros((4, len(is_content)), np.int32), half_moves)
    return (
        ~half_moves
        & (dropped_sizes(swaps) == added_sizes(swaps))
        & (dropped_sizes(swaps) <= longest)
        & (content_dropped == content_added)
        & (fixed_dropped + fixed_added == 0)
        & (stems_dropped != stems_added)
    )


@bare_kernel
def _mark_half_moves(
    swaps: SwapArray, words: IntArray, is_content: BoolArray, counts: IntArray, half_moves: BoolArray
) -> None:
    """Mark each swap that drops a content word which another of its donor's swaps adds, or the reverse.

    It is one half of a reordering, and alone would lose or repeat the word. `counts` is four rows [type] of zeros.
    """
    # These count each word in all the swaps of one donor, and in the one swap at hand.
    all_dropped = counts[0]
    all_added = counts[1]
    dropped = counts[2]
    added = counts[3]
    first = 0
    while first < len(swaps):
        last = first
        while last < len(swaps) and swaps[last]["donor"] == swaps[first]["donor"]:
            _tally(swaps[last], words, all_dropped, all_added, i64(1))
            last += 1
        for index in range(first, last):
            swap = swaps[index]
            _tally(swap, words, dropped, added, i64(1))
            for word in words[swap["start"] : swap["end"]]:
                if is_content[word] and dropped[word] > added[word] and all_added[word] > added[word]:
                    half_moves[index] = True
            for word in words[swap["donor_start"] : swap["donor_end"]]:
                if is_content[word] and added[word] > dropped[word] and all_dropped[word] > dropped[word]:
                    half_moves[index] = True
            _tally(swap, words, dropped, added, i64(-1))
        for index in range(first, last):
            _tally(swaps[index], words, all_dropped, all_added, i64(-1))
        first = last


@inner_kernel
def _tally(swap: np.void, words: IntArray, dropped: IntArray, added: IntArray, step: int) -> None:
    """Add `step` to the counts of the words that a swap drops and adds."""
    for token in range(swap["start"], swap["end"]):
        dropped[words[token]] += step
    for token in range(swap["donor_start"], swap["donor_end"]):
        added[words[token]] += step
