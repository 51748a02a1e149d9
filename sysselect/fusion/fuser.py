"""Fusing a chunk: swapping sentences and spans into the choices, and putting the result past the guards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, offsets_of
from sysselect.features.pool import Pool, build_pool
from sysselect.features.posterior.latest import posteriors
from sysselect.features.posterior.model import PosteriorModel
from sysselect.fusion.alignment import UNMATCHED, align_with_choices
from sysselect.fusion.assembly import Assembler, CandidatePiece
from sysselect.fusion.parts import Span
from sysselect.fusion.search import SwapOffers, ValuedNGrams, take_swaps
from sysselect.fusion.sentences import SentenceGroup, sentence_groups
from sysselect.fusion.spans import span_swaps
from sysselect.fusion.swaps import NO_ANCHOR, SWAP, Swap, SwapArray, added_sizes, dropped_sizes, side_sums
from sysselect.model.fusion import Fusion
from sysselect.pipeline.chunks import Block, build_corpus

WITNESSES = 2
"""The guards judge a text beside others. So many trusted candidates are enough, and cost less than all of them."""

# A sentence comes only from a candidate that the model rates nearly as high, and that words it much the same.
MAX_DONOR_DEFICIT = 2.0
MIN_SENTENCE_OVERLAP = 0.6


class Fuser:
    """Finds the possible swaps once, so that several parameters can be tried on them."""

    def __init__(
        self, pool: Pool, scores: FloatArray, choices: IntArray, model: PosteriorModel, wanted: BoolArray | None = None
    ) -> None:
        """Prepare to improve the `choices` [segment] that the `scores` [candidate] made from a `pool`.

        The `model` says what each n-gram is worth. `wanted` [segment] limits the work to some segments.
        """
        self.pool = pool
        self.scores = scores
        self.choices = choices
        self.model = model
        self.wanted = np.ones(len(choices), bool) if wanted is None else wanted
        self.corpus = pool.analysis.corpus
        self.tokens = pool.analysis.candidates.tokens
        self.alignment = align_with_choices(pool, choices)
        self._ngrams = _value_ngrams(pool, model)
        self._assembler = Assembler(self.corpus, self.tokens)

    def fuse(self, fusion: Fusion) -> dict[int, list[Span]]:
        """Give the spans of each segment whose text changes with the parameters `fusion`, and passes the guards."""
        swaps = map(Swap._make, self._take(fusion).tolist())
        pieces = {}
        for segment, own_swaps in groupby(swaps, key=lambda swap: int(self.corpus.segment[swap.donor])):
            pieces[segment] = self._assembler.assemble(int(self.choices[segment]), own_swaps)
        texts = {segment: "".join(piece.text for piece in own) for segment, own in pieces.items() if own}
        return {segment: self._spans(segment, pieces[segment]) for segment in self._sound(texts)}

    @cached_property
    def _span_swaps(self) -> SwapArray:
        return span_swaps(self.alignment, self.wanted)

    @cached_property
    def _sentence_swaps(self) -> SwapArray:
        groups = sentence_groups(self.alignment, self.wanted)
        swaps = np.array([swap for group in groups for swap in self._swaps_of(group)], SWAP)
        _, matched = side_sums(swaps, self.alignment.partners != UNMATCHED)
        return swaps[2 * matched >= MIN_SENTENCE_OVERLAP * (dropped_sizes(swaps) + added_sizes(swaps))]

    def _swaps_of(self, group: SentenceGroup) -> Iterator[Swap]:
        """Offer each other version of some sentences whose candidate scores well enough."""
        offsets = self.tokens.offsets
        choice, *donors = group.versions
        old = group.versions[choice]
        for donor in donors:
            new = group.versions[donor]
            scores_well = self.scores[donor] > self.scores[choice] - MAX_DONOR_DEFICIT
            if scores_well and new.text != old.text and new.start < new.end:
                yield Swap(
                    donor=donor,
                    start=offsets[choice] + old.start,
                    end=offsets[choice] + old.end,
                    donor_start=offsets[donor] + new.start,
                    donor_end=offsets[donor] + new.end,
                    anchor=NO_ANCHOR,
                )

    def _take(self, fusion: Fusion) -> SwapArray:
        """Choose the swaps to make, in the order of the text."""
        offered = [np.empty(0, SWAP)]
        if fusion.sentences:
            offered.append(self._sentence_swaps)
        if fusion.spans:
            offered.append(self._span_swaps)
        swaps = np.concatenate(offered)
        segments = self.corpus.segment[swaps["donor"]]
        swaps = swaps[np.lexsort((swaps["start"], segments))]
        offsets = offsets_of(np.bincount(segments, minlength=len(self.corpus)))
        growth = added_sizes(swaps) - dropped_sizes(swaps)
        costs = fusion.margin + (self.model.word_cost + fusion.extra_word_cost) * growth
        return swaps[take_swaps(SwapOffers(self.choices, offsets, swaps, costs), self._ngrams)]

    def _spans(self, segment: int, pieces: Sequence[CandidatePiece]) -> list[Span]:
        """Join the neighbouring pieces of one candidate, and name it by its place among the texts as given."""
        spans = []
        for candidate, run in groupby(pieces, key=lambda piece: piece.candidate):
            position = int(self.corpus.positions[candidate] - self.corpus.offsets[segment])
            spans.append(Span("".join(piece.text for piece in run), position))
        return spans

    def _sound(self, texts: Mapping[int, str]) -> list[int]:
        """Give the segments whose new text has no fault, and is eligible beside the segment's witnesses.

        It must also break just the rules that the choice does, since it takes over the choice's flags.
        """
        if not texts:
            return []
        sources = self.corpus.given_sources
        limits = self.corpus.limits
        segments = [
            Segment([text, *self._witnesses(segment)], source=sources[segment], limit=limits.get(segment))
            for segment, text in texts.items()
        ]
        trial = build_corpus([Block(segments, 0)], ())
        pool = build_pool(Analysis(trial, replace(self.pool.analysis.settings, weights={})), self.pool.ensemble)
        # A corpus sorts its candidates, and each new text was given first.
        new_texts = np.argsort(trial.positions)[trial.offsets[:-1]]
        passes = pool.eligible[new_texts] & (pool.faults[new_texts] == 0)
        return [
            segment
            for segment, new_text, passed in zip(texts, new_texts.tolist(), passes, strict=True)
            if passed and pool.breaches.get(new_text) == self.pool.breaches.get(int(self.choices[segment]))
        ]

    def _witnesses(self, segment: int) -> list[str]:
        """Give the texts of the choice and of the candidates with the most votes, if they have any."""
        votes = self.pool.votes
        first, last = self.corpus.offsets[segment : segment + 2]
        trusted = first + np.argsort(-votes[first:last], kind="stable")[:WITNESSES]
        return [self.corpus.texts[candidate] for candidate in (self.choices[segment], *trusted) if votes[candidate]]


def _value_ngrams(pool: Pool, model: PosteriorModel) -> ValuedNGrams:
    """Number the slots of all orders in one run, and give each its worth times its posterior probability."""
    tokens = pool.analysis.candidates.tokens
    tables = pool.analysis.slots
    first_slots = offsets_of(map(len, tables))[:-1]
    slots = np.array([table.of_token + first for table, first in zip(tables, first_slots, strict=True)])
    repeated = np.concatenate([table.repeated for table in tables])
    heads = np.maximum.accumulate(np.where(repeated, 0, np.arange(len(repeated))))
    probabilities = posteriors(pool, model)
    worths = [worth * probability for worth, probability in zip(model.worths, probabilities, strict=True)]
    return ValuedNGrams(tokens.ids, tokens.offsets, slots, heads, np.concatenate(worths))
