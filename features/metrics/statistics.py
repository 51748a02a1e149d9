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
from sysselect.features.text.tokens import characters, code_points, tokenize

PAIRS_AT_ONCE = 500_000


def _sacrebleu(metric: str, tokenizer: str) -> Any:
    """sacrebleu's metric with our settings. Where words are not spaced, TER needs its Asian normalisation."""
    from sacrebleu.metrics import BLEU, CHRF, TER

    if metric == "ter":
        unspaced = tokenizer in UNSPACED_TOKENIZERS
        return TER(normalized=unspaced, asian_support=unspaced)
    return BLEU(tokenize=tokenizer) if metric == "bleu" else CHRF()


def metric_statistics(
    metric: str, hypotheses: Sequence[str], offsets: IntArray, references: Sequence[Sequence[str]], tokenizer: str
) -> FloatArray:
    """[hypothesis, statistic], where `offsets` [segment + 1] assigns the hypotheses to segments."""
    cuts = np.flatnonzero(np.diff(np.cumsum(np.diff(offsets) ** 2) // PAIRS_AT_ONCE)) + 1
    parts = []
    for first, last in pairwise([0, *cuts.tolist(), len(references)]):
        texts, bounds = hypotheses[offsets[first] : offsets[last]], offsets[first : last + 1] - offsets[first]
        parts.append(Comparison.of(texts, bounds, references[first:last], tokenizer).statistics(metric))
    return np.concatenate(parts)


def signature(metric: str, tokenizer: str, references: int) -> str:
    """sacrebleu's signature of a metric; `references` is -1 where their number varies."""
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
        bounds = offsets.tolist()
        texts = [
            text
            for segment, given in enumerate(references)
            for text in (*hypotheses[bounds[segment] : bounds[segment + 1]], *given)
        ]
        segments = offsets + offsets_of(map(len, references))
        segment = row_of(segments)
        is_reference = np.arange(len(texts)) - segments[segment] >= np.diff(offsets)[segment]
        return cls(texts, Pairs(segments), is_reference, tokenizer)

    @cached_property
    def judged(self) -> BoolArray:
        """The pairs of a hypothesis and a reference."""
        return self.is_reference[self.pairs.reference] & ~self.is_reference[self.pairs.hypothesis]

    def statistics(self, metric: str) -> FloatArray:
        """[hypothesis, statistic], in sacrebleu's order."""
        return {"bleu": self._bleu, "chrf": self._chrf, "ter": self._ter}[metric]()

    def _bleu(self) -> FloatArray:
        tokens = tokenize(self.texts, self.tokenizer)
        ngrams, families = word_ngrams(tokens, self.pairs), self.is_reference.astype(np.int64)
        return bleu_statistics(tokens, ngrams, self.pairs.segments, self.is_reference, families)[~self.is_reference]

    def _chrf(self) -> FloatArray:
        symbols = characters(code_points(self.texts))
        scores, matches = pair_chrf(symbols, self.pairs)
        best = first_maxima(np.where(self.judged, scores, -1), self.pairs.rows)[~self.is_reference]
        totals = ngram_totals(symbols.lengths, CHARACTER_ORDERS)
        own, wanted = totals[self.pairs.hypothesis[best]], totals[self.pairs.reference[best]]
        return np.stack([own * (wanted > 0), wanted, matches[best]], axis=2).reshape(len(best), -1).astype(float)

    def _ter(self) -> FloatArray:
        normalise = _sacrebleu("ter", self.tokenizer).tokenizer
        texts = [normalise(text.rstrip()) for text in self.texts]
        # sacrebleu normalises a reference twice, which is not always the same as once.
        for reference in np.flatnonzero(self.is_reference):
            texts[reference] = normalise(texts[reference])
        tokens = tokenize(texts, "none")
        hypotheses, references = self.pairs.hypothesis[self.judged], self.pairs.reference[self.judged]
        rows = offsets_of(np.bincount(hypotheses, minlength=len(texts))[~self.is_reference])
        edits = np.minimum.reduceat(ter_edits(tokens, hypotheses, references), rows[:-1])
        return np.stack([edits, row_sums(tokens.lengths[references], rows) / np.diff(rows)], axis=1)
