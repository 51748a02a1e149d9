"""Splicing other candidates' spans into the choice where the n-gram posteriors expect a gain."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray, offsets_of
from sysselect.features.kernels import in_parallel
from sysselect.features.letters import DIGITS, LETTERS, SCRIPT
from sysselect.features.metrics import UNSPACED_TOKENIZERS
from sysselect.features.panel import Ballot
from sysselect.features.posterior import Evidence, PosteriorModel, posteriors, trust_of
from sysselect.fusion.alignment import align_with_choices
from sysselect.fusion.integrity import ENCLOSERS, skeleton
from sysselect.fusion.parameters import Fusion
from sysselect.fusion.swaps import (
    DONOR,
    DONOR_END,
    DONOR_START,
    END,
    START,
    find_swaps,
    mark_half_moves,
    take_swaps,
)

Piece = tuple[int, str]
"""A candidate, and a stretch of its text."""

WORD_ANCHOR = 2
CHARACTER_ANCHOR = 3


class Splicer:
    """Finds the possible swaps once, so that several parameters can be tried on them."""

    def __init__(self, ballot: Ballot, choices: IntArray, model: PosteriorModel, wanted: BoolArray) -> None:
        """`wanted` [segment] says which choices may change."""
        self.analysis, self.choices, self.model = ballot.analysis, choices, model
        tokens, segment = self.analysis.candidates.tokens, self.analysis.corpus.segment
        self.anchor = CHARACTER_ANCHOR if self.analysis.settings.tokenizer in UNSPACED_TOKENIZERS else WORD_ANCHOR
        donors, partners = align_with_choices(ballot, choices)
        swaps = np.empty((len(tokens.ids) // self.anchor + 2 * len(tokens), 5), np.int64)
        swaps = swaps[
            : find_swaps(partners, tokens.offsets, choices[segment], donors & wanted[segment], self.anchor, swaps)
        ]
        self.swaps = swaps[self._safe(swaps)]
        self.bounds = offsets_of(np.bincount(segment[self.swaps[:, DONOR]], minlength=len(choices)))

        tables, probabilities = (
            self.analysis.slots,
            posteriors(Evidence(ballot, trust_of(ballot, model.trust)), model),
        )
        bases, repeated = offsets_of(map(len, tables)), np.concatenate([table.repeated for table in tables])
        self.slots = np.array([table.of_token + base for table, base in zip(tables, bases, strict=False)])
        self.heads = np.maximum.accumulate(np.where(repeated, 0, np.arange(len(repeated))))
        self.worths = np.concatenate([worth * each for worth, each in zip(model.worths, probabilities, strict=True)])
        self._spans = cache(lambda candidate: tokens.spans(candidate, self.analysis.corpus.texts[candidate]))

    def _safe(self, swaps: IntArray) -> BoolArray:
        tokens, kinds = self.analysis.candidates.tokens, self.analysis.candidates.type_kinds
        halves = np.zeros(len(swaps), bool)
        # A kana is too small a unit to tell a move by.
        content = kinds[:, LETTERS].sum(axis=1) > kinds[:, SCRIPT["KANA"]]
        mark_half_moves(swaps, tokens.ids, content, halves)
        numbers = np.concatenate(
            [np.zeros(1, np.uint64), np.cumsum((tokens.type_keys * kinds[:, DIGITS].any(axis=1))[tokens.ids])]
        )
        same_numbers = (
            numbers[swaps[:, END]] - numbers[swaps[:, START]]
            == numbers[swaps[:, DONOR_END]] - numbers[swaps[:, DONOR_START]]
        )
        return ~halves & same_numbers

    def splice(self, fusion: Fusion) -> dict[int, list[Piece]]:
        """The pieces of each choice that changes, by segment."""
        swaps, tokens = self.swaps, self.analysis.candidates.tokens
        growth = swaps[:, DONOR_END] - swaps[:, DONOR_START] - swaps[:, END] + swaps[:, START]
        costs = fusion.margin + (self.model.word_cost + fusion.extra_word_cost) * growth
        taken, counts = np.zeros(len(swaps), bool), np.zeros(len(self.heads), np.int32)
        text = self.choices, tokens.ids, tokens.offsets, self.slots, self.heads, self.worths
        in_parallel(take_swaps, len(self.choices), swaps, self.bounds, costs, self.anchor, *text, counts, taken)
        chosen = sorted(
            swaps[taken].tolist(), key=lambda swap: (self.analysis.corpus.segment[swap[DONOR]], swap[START])
        )
        spliced = (
            (int(segment), self._assemble(int(self.choices[segment]), list(own)))
            for segment, own in groupby(chosen, key=lambda swap: self.analysis.corpus.segment[swap[DONOR]])
        )
        return {segment: pieces for segment, pieces in spliced if pieces}

    def _stretch(self, candidate: int, start: int, end: int) -> slice | None:
        """The characters between two anchors, spacing included; None if the tokens cannot be found in the text."""
        spans, base = self._spans(candidate), self.analysis.candidates.tokens.offsets[candidate]
        if any(first == last for first, last in spans):
            return None
        start, end = start - base, end - base
        return slice(spans[start - 1][1] if start else spans[0][0], spans[end][0] if end < len(spans) else spans[-1][1])

    def _assemble(self, choice: int, swaps: Sequence[list[int]]) -> list[Piece]:
        """Make all the swaps if that does no harm, or else those that have no quotes or brackets."""
        texts, edits = self.analysis.corpus.texts, []
        for donor, start, end, donor_start, donor_end in swaps:
            old, new = self._stretch(choice, start, end), self._stretch(donor, donor_start, donor_end)
            if old and new:
                edits.append((old, donor, texts[donor][new]))
        plain = [edit for edit in edits if not ENCLOSERS.search(texts[choice][edit[0]] + edit[2])]
        for attempt in filter(None, (edits, plain)):
            pieces, position = [], 0
            for old, donor, text in attempt:
                pieces += [(choice, texts[choice][position : old.start]), (donor, text)]
                position = old.stop
            pieces.append((choice, texts[choice][position:]))
            if skeleton("".join(text for _, text in pieces)) == skeleton(texts[choice]):
                return pieces
        return []
