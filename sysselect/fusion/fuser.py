"""Fusing a chunk: swapping sentences and spans into the choices, and putting the result past the guards."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import groupby

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, offsets_of
from sysselect.features.arrays.kernels import in_parallel
from sysselect.features.pool import Pool, build_pool
from sysselect.features.posterior.model import Evidence, PosteriorModel, posteriors, trust_of
from sysselect.fusion.alignment import UNMATCHED, align_with_choices
from sysselect.fusion.integrity import ENCLOSERS, skeleton
from sysselect.fusion.search import take_swaps
from sysselect.fusion.sentences import sentence_groups
from sysselect.fusion.spans import ANCHOR, DONOR, DONOR_END, DONOR_START, END, START, side_sums, span_swaps
from sysselect.model.fusion import Fusion, Span
from sysselect.pipeline.chunks import Block, build_corpus

Piece = tuple[int, str]
"""A candidate, and a stretch of its text."""

WITNESSES = 2
# A sentence comes only from a candidate that the model rates nearly as high, and that words it much the same.
MAX_DONOR_DEFICIT = 2.0
MIN_SENTENCE_OVERLAP = 0.6


def _trigrams(words: list[int]) -> set[tuple[int, ...]]:
    return set(zip(words, words[1:], words[2:], strict=False))


class Fuser:
    """Finds the possible swaps once, so that several parameters can be tried on them."""

    def __init__(
        self, pool: Pool, scores: FloatArray, choices: IntArray, model: PosteriorModel, wanted: BoolArray | None = None
    ) -> None:
        """`scores` [candidate] are the model's. `wanted` [segment] limits the work to some segments."""
        self.pool, self.scores, self.choices, self.model = pool, scores, choices, model
        self.corpus, self.tokens = pool.analysis.corpus, pool.analysis.candidates.tokens
        self.wanted = np.ones(len(choices), bool) if wanted is None else wanted
        self.alignment = align_with_choices(pool, choices)
        self._offsets = cache(lambda candidate: self.tokens.spans(candidate, self.corpus.texts[candidate]))

        # The slots of all orders in one run, each with the first slot of its n-gram and its expected worth.
        tables, probabilities = (pool.analysis.slots, posteriors(Evidence(pool, trust_of(pool, model.trust)), model))
        bases, repeated = offsets_of(map(len, tables)), np.concatenate([table.repeated for table in tables])
        self.slots = np.array([table.of_token + base for table, base in zip(tables, bases, strict=False)])
        self.heads = np.maximum.accumulate(np.where(repeated, 0, np.arange(len(repeated))))
        self.worths = np.concatenate([worth * each for worth, each in zip(model.worths, probabilities, strict=True)])

    @cached_property
    def _sentence_swaps(self) -> IntArray:
        rows, bases = [], self.tokens.offsets.tolist()
        for group in sentence_groups(self.alignment, self.wanted):
            (choice, (start, end, own)), *others = group.versions.items()
            rows += [
                (donor, bases[choice] + start, bases[choice] + end, bases[donor] + first, bases[donor] + last, 0)
                for donor, (first, last, text) in others
                if text != own and first < last and self.scores[donor] > self.scores[choice] - MAX_DONOR_DEFICIT
            ]
        swaps = np.array(rows, np.int64).reshape(-1, ANCHOR + 1)
        matched = side_sums(swaps, (self.alignment.partners != UNMATCHED) * 1)[1]
        sizes = swaps[:, END] - swaps[:, START] + swaps[:, DONOR_END] - swaps[:, DONOR_START]
        return swaps[2 * matched >= MIN_SENTENCE_OVERLAP * sizes]

    @cached_property
    def _span_swaps(self) -> IntArray:
        return span_swaps(self.alignment, self.wanted)

    def _take(self, fusion: Fusion) -> IntArray:
        """The swaps to make, in the order of the text."""
        none = np.empty((0, ANCHOR + 1), np.int64)
        swaps = np.vstack(
            [self._sentence_swaps if fusion.sentences else none, self._span_swaps if fusion.spans else none]
        )
        segments = self.corpus.segment[swaps[:, DONOR]]
        swaps, bounds = (
            swaps[np.lexsort((swaps[:, START], segments))],
            offsets_of(np.bincount(segments, minlength=len(self.corpus))),
        )
        growth = swaps[:, DONOR_END] - swaps[:, DONOR_START] - swaps[:, END] + swaps[:, START]
        costs = fusion.margin + (self.model.word_cost + fusion.extra_word_cost) * growth
        taken, counts = np.zeros(len(swaps), bool), np.zeros(len(self.heads), np.int32)
        text = self.choices, self.tokens.ids, self.tokens.offsets, self.slots, self.heads, self.worths
        in_parallel(take_swaps, len(self.choices), swaps, bounds, costs, *text, counts, taken)
        return swaps[taken]

    def _stretch(self, candidate: int, start: int, end: int, anchored: bool) -> slice | None:
        """The characters of some tokens, with the spacing up to any anchors; None if they cannot be found."""
        spans, base = self._offsets(candidate), self.tokens.offsets[candidate]
        if any(first == last for first, last in spans):
            return None
        start, end = start - base, end - base
        first = spans[start - 1][1] if anchored and start else spans[start][0]
        return slice(first, spans[end][0] if anchored and end < len(spans) else spans[end - 1][1])

    def _attested(self, segment: int, swaps: Iterable[list[int]]) -> list[list[int]]:
        """The swaps, less those of sentences whose seams would make a trigram that no candidate has."""
        ids, offsets, choice = self.tokens.ids, self.tokens.offsets, self.choices[segment]
        first, last = self.corpus.offsets[segment : segment + 2]
        known = cache(
            lambda: {
                gram for at in range(first, last) for gram in _trigrams(ids[offsets[at] : offsets[at + 1]].tolist())
            }
        )
        kept, words, position = [], list[int](), offsets[choice]
        for swap in swaps:
            so_far = words + ids[position : swap[START]].tolist() + ids[swap[DONOR_START] : swap[DONOR_END]].tolist()
            if swap[ANCHOR] or known() >= _trigrams(so_far + ids[swap[END] : offsets[choice + 1]][:2].tolist()):
                kept.append(swap)
                words, position = so_far, swap[END]
        return kept

    def _assemble(self, choice: int, swaps: Sequence[list[int]]) -> list[Piece]:
        """Make all the swaps if that does no harm, or else those that have no quotes or brackets."""
        texts, edits = self.corpus.texts, []
        for donor, start, end, donor_start, donor_end, anchor in swaps:
            old = self._stretch(choice, start, end, anchor > 0)
            new = self._stretch(donor, donor_start, donor_end, anchor > 0)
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
                return [piece for piece in pieces if piece[1]]
        return []

    def fuse(self, fusion: Fusion) -> dict[int, list[Span]]:
        """The spans of each segment whose text changes and passes the guards."""
        corpus = self.corpus
        by_segment = groupby(self._take(fusion).tolist(), key=lambda swap: int(corpus.segment[swap[DONOR]]))
        pieces = {
            segment: self._assemble(int(self.choices[segment]), self._attested(segment, own))
            for segment, own in by_segment
        }
        texts = {segment: "".join(text for _, text in own) for segment, own in pieces.items() if own}
        return {
            segment: [
                Span("".join(text for _, text in run), int(corpus.positions[candidate] - corpus.offsets[segment]))
                for candidate, run in groupby(pieces[segment], key=lambda piece: piece[0])
            ]
            for segment in self._sound(texts)
        }

    def _sound(self, texts: Mapping[int, str]) -> list[int]:
        """The segments whose new text is eligible beside the choice and the candidates with the most votes."""
        if not texts:
            return []
        corpus, votes, segments = self.corpus, self.pool.votes, []
        for segment, text in texts.items():
            first, last = corpus.offsets[segment : segment + 2]
            trusted = first + np.argsort(-votes[first:last], kind="stable")[:WITNESSES]
            witnesses = [corpus.texts[each] for each in (self.choices[segment], *trusted) if votes[each]]
            segments.append(Segment([text, *witnesses], source=corpus.sources[segment] if corpus.sources else None))
        trial = build_corpus([Block(segments, 0)], ())
        pool = build_pool(Analysis(trial, replace(self.pool.analysis.settings, weights={})), self.pool.ensemble)
        new = np.argsort(trial.positions)[trial.offsets[:-1]]
        return [segment for segment, at in zip(texts, new, strict=True) if pool.eligible[at] and not pool.faults[at]]
