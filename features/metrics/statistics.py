"""Per-segment statistics of BLEU, chrF and TER against references. They add up to sacrebleu's corpus scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, first_maxima, offsets_of, row_of, row_sums
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.bleu import bleu_statistics
from sysselect.features.metrics.chrf import CHARACTER_ORDERS, pair_chrf
from sysselect.features.metrics.ngrams import ngram_totals, word_ngrams
from sysselect.features.metrics.ter import ter_edits
from sysselect.features.text.languages import UNSPACED_TOKENIZERS
from sysselect.features.text.tokenizers import tokenize
from sysselect.features.text.tokens import characters, code_points

PAIRS_AT_ONCE = 500_000
"""Segments are compared in batches of about so many pairs of texts, which bounds the memory."""
HYPOTHESES_AT_ONCE = 32
"""All pairs of a segment's texts are matched, so one with more hypotheses than this is compared in parts."""


def _sacrebleu(metric: str, tokenizer: str) -> Any:
    """Make sacrebleu's metric with our settings. Where words are not spaced, TER needs its Asian normalisation."""
    from sacrebleu.metrics import BLEU, CHRF, TER

    if metric == "ter":
        unspaced = tokenizer in UNSPACED_TOKENIZERS
        return TER(normalized=unspaced, asian_support=unspaced)
    return BLEU(tokenize=tokenizer) if metric == "bleu" else CHRF()


def metric_statistics(
    metric: str, hypotheses: Sequence[str], offsets: IntArray, references: Sequence[Sequence[str]], tokenizer: str
) -> FloatArray:
    """Give the statistics [hypothesis, statistic] of `metric`, which is bleu, chrf or ter.

    `offsets` [segment + 1] assigns the `hypotheses` to segments, and `references` holds at least one text for each
    segment. `tokenizer` is the name of one of sacrebleu's.
    """
    offsets, references = _in_parts(offsets, references)
    batch_of_segment = np.cumsum(np.diff(offsets) ** 2) // PAIRS_AT_ONCE
    cuts = np.flatnonzero(np.diff(batch_of_segment)) + 1
    parts = []
    for first, last in pairwise([0, *cuts.tolist(), len(references)]):
        texts = hypotheses[offsets[first] : offsets[last]]
        bounds = offsets[first : last + 1] - offsets[first]
        parts.append(Comparison.of(texts, bounds, references[first:last], tokenizer).statistics(metric))
    return np.concatenate(parts)


def _in_parts(offsets: IntArray, references: Sequence[Sequence[str]]) -> tuple[IntArray, list[Sequence[str]]]:
    """Cut the large segments that `offsets` mark into several, each with the segment's `references`."""
    segment = row_of(offsets)
    starts = np.flatnonzero((np.arange(offsets[-1]) - offsets[segment]) % HYPOTHESES_AT_ONCE == 0)
    return np.append(starts, offsets[-1]), [references[each] for each in segment[starts].tolist()]


def signature(metric: str, tokenizer: str, references: int) -> str:
    """Give sacrebleu's signature of `metric` with `tokenizer` and so many `references`, or -1 if that varies."""
    scorer = _sacrebleu(metric, tokenizer)
    scorer.num_refs = references
    return scorer.get_signature().format()


@dataclass(frozen=True)
class Comparison:
    """Each segment's hypotheses followed by its references, of which it has at least one."""

    texts: Sequence[str]
    pairs: Pairs
    is_reference: BoolArray
    tokenizer: str

    @classmethod
    def of(
        cls, hypotheses: Sequence[str], offsets: IntArray, references: Sequence[Sequence[str]], tokenizer: str
    ) -> "Comparison":
        """Lay out `hypotheses`, which `offsets` assigns to segments, with their `references`, for `tokenizer`."""
        texts: list[str] = []
        for (start, end), own_references in zip(pairwise(offsets.tolist()), references, strict=True):
            texts += hypotheses[start:end]
            texts += own_references
        segments = offsets + offsets_of(map(len, references))
        segment = row_of(segments)
        place_in_segment = np.arange(len(texts)) - segments[segment]
        is_reference = place_in_segment >= np.diff(offsets)[segment]
        return cls(texts, Pairs(segments), is_reference, tokenizer)

    @cached_property
    def judged(self) -> BoolArray:
        """Whether each pair sets a hypothesis against a reference."""
        return self.is_reference[self.pairs.reference] & ~self.is_reference[self.pairs.hypothesis]

    def statistics(self, metric: str) -> FloatArray:
        """Give the statistics [hypothesis, statistic] of `metric`, in sacrebleu's order."""
        return {"bleu": self._bleu, "chrf": self._chrf, "ter": self._ter}[metric]()

    def _bleu(self) -> FloatArray:
        tokens = tokenize(self.texts, self.tokenizer)
        ngrams = word_ngrams(tokens, self.pairs)
        families = self.is_reference.astype(np.int64)
        return bleu_statistics(tokens, ngrams, self.pairs.segments, self.is_reference, families)[~self.is_reference]

    def _chrf(self) -> FloatArray:
        """Count, for each order, the n-grams of the hypothesis and of its best reference, and their matches."""
        symbols = characters(code_points(self.texts))
        scores, matches = pair_chrf(symbols, self.pairs)
        best = first_maxima(np.where(self.judged, scores, -1), self.pairs.rows)[~self.is_reference]
        totals = ngram_totals(symbols.lengths, CHARACTER_ORDERS)
        in_reference = totals[self.pairs.reference[best]]
        # sacrebleu counts no n-grams of an order that the reference is too short to have.
        in_hypothesis = np.where(in_reference > 0, totals[self.pairs.hypothesis[best]], 0)
        by_order = np.stack([in_hypothesis, in_reference, matches[best]], axis=2)
        return by_order.reshape(len(best), -1).astype(float)

    def _ter(self) -> FloatArray:
        """Give the fewest edits to any reference, and the mean length of the references."""
        normalise = _sacrebleu("ter", self.tokenizer).tokenizer
        texts = [normalise(text.rstrip()) for text in self.texts]
        # sacrebleu normalises a reference twice, which is not always the same as once.
        for reference in np.flatnonzero(self.is_reference):
            texts[reference] = normalise(texts[reference])
        tokens = tokenize(texts, "none")
        hypotheses = self.pairs.hypothesis[self.judged]
        references = self.pairs.reference[self.judged]
        rows = offsets_of(np.bincount(hypotheses, minlength=len(texts))[~self.is_reference])
        edits = np.minimum.reduceat(ter_edits(tokens, hypotheses, references), rows[:-1])
        mean_lengths = row_sums(tokens.lengths[references], rows) / np.diff(rows)
        return np.stack([edits, mean_lengths], axis=1)
