"""Hjerson's error rates of a translation against true references."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.arrays import IntArray
from sysselect.features.exceptions import InputError
from sysselect.features.metrics.edits import pair_distances
from sysselect.features.metrics.hjerson import CLASSES, ErrorAnalysis, classify_errors
from sysselect.features.metrics.statistics import Comparison
from sysselect.features.settings import Settings
from sysselect.features.text.lemmas import base_ids, has_lemmas
from sysselect.features.text.tokenizers import tokenize
from sysselect.features.text.tokens import Tokens
from sysselect.pipeline.chunks import in_chunks, read_blocks, segments_of
from sysselect.pipeline.sampling import SampledInput
from sysselect.tables import Cell, Table

FIVE_CLASSES = ("hypINFer", "hypRer", "MISer", "EXTer", "hypLEXer")
SUMS = {
    "SUMerr": FIVE_CLASSES,
    "bSUMerr": tuple(f"b{name}" for name in FIVE_CLASSES),
    "rbSUMerr": tuple(f"b{name}" if name == "hypRer" else name for name in FIVE_CLASSES),
}
SIDES = ("hypothesis", "reference")
BASES = (LEMMA, PREFIX) = ("lemma", "prefix")
RATE_DECIMALS = 2


@dataclass(frozen=True)
class SegmentErrors:
    """The errors in a run of segments."""

    tokens: Tokens
    analysis: ErrorAnalysis

    @classmethod
    def of(
        cls, hypotheses: Sequence[str], references: Sequence[Sequence[str]], tokenizer: str, language: str | None
    ) -> "SegmentErrors":
        """Set each hypothesis against its closest reference. With no language, base forms are four-letter prefixes."""
        both = Comparison.of(hypotheses, np.arange(len(hypotheses) + 1), references, tokenizer)
        tokens = tokenize(both.texts, tokenizer)
        distances = pair_distances(tokens, both.pairs)
        bases = base_ids(tokens.types, language)
        return cls(tokens, classify_errors(tokens, bases, both.pairs, distances, both.judged, ~both.is_reference))

    def counts(self) -> dict[str, tuple[IntArray, IntArray]]:
        """Give each of Hjerson's counts by segment, with the lengths that turn it into a rate."""
        return self.analysis.counts() | self.analysis.block_counts()

    def columns(self) -> dict[str, list[Cell]]:
        """Give each count, and then each rate, by segment."""
        counts = self.counts()
        totals = {name: count for name, (count, _) in counts.items()}
        rates = {name: 100 * count / np.maximum(length, 1) for name, (count, length) in counts.items()}
        for table in totals, rates:
            table |= {name: np.sum([table[part] for part in parts], axis=0) for name, parts in SUMS.items()}
        columns = {name: count.tolist() for name, count in totals.items()}
        return columns | {f"{name}%": rate.round(RATE_DECIMALS).tolist() for name, rate in rates.items()}

    def classes(self) -> Iterator[tuple[int, str, str, str]]:
        """Give, for each token, its segment (from 0), its side, the token itself and its class."""
        analysis = self.analysis
        for segment in range(len(analysis.distances)):
            for side, name in enumerate(SIDES):
                labels = analysis.classes[side, analysis.offsets[side, segment] : analysis.offsets[side, segment + 1]]
                for word, label in zip(self.tokens.words(analysis.texts[side, segment]), labels.tolist(), strict=True):
                    yield segment, name, word, CLASSES[label]


def corpus_rates(parts: Iterable[SegmentErrors]) -> dict[str, tuple[int, float]]:
    """Sum each count over the parts of a corpus, and give it with its rate in percent."""
    counts: Counter[str] = Counter()
    lengths: Counter[str] = Counter()
    for part in parts:
        for name, (count, length) in part.counts().items():
            counts[name] += int(count.sum())
            lengths[name] += int(length.sum())
    rates = {name: (count, 100 * count / max(lengths[name], 1)) for name, count in counts.items()}
    for name, members in SUMS.items():
        rates[name] = (sum(rates[member][0] for member in members), sum(rates[member][1] for member in members))
    return rates


@dataclass(frozen=True)
class ErrorRates:
    """The errors of one system. Each method reads the input again, a chunk at a time."""

    dataset: Dataset
    tokenizer: str
    language: str | None
    """The language whose lemmas are the base forms, or None for four-letter prefixes."""

    def _parts(self) -> Iterator[tuple[Sequence[int], SegmentErrors]]:
        """Give the line numbers and the errors of each chunk's segments, leaving out those without a reference."""
        for chunk in in_chunks(read_blocks(self.dataset.segments())):
            numbered = enumerate(segments_of(chunk), chunk[0].first_line)
            kept = {line: segment for line, segment in numbered if segment.references}
            if kept:
                texts = [segment.texts[0] for segment in kept.values()]
                references = [segment.references for segment in kept.values()]
                yield list(kept), SegmentErrors.of(texts, references, self.tokenizer, self.language)

    def totals(self) -> dict[str, tuple[int, float]]:
        """Give each count over the corpus, with its rate in percent."""
        return corpus_rates(part for _, part in self._parts())

    def by_segment(self) -> Iterator[dict[str, Cell]]:
        """Give each segment's line, counts and rates."""
        for lines, part in self._parts():
            columns = {"line": lines, **part.columns()}
            yield from (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))

    def by_token(self) -> Iterator[dict[str, Cell]]:
        """Give each token with its line, its side and its class."""
        for lines, part in self._parts():
            for segment, side, word, label in part.classes():
                yield {"line": lines[segment], "side": side, "token": word, "class": label}

    def tables(self) -> list[Table]:
        """Present the totals."""
        return [
            Table("Error rates", ["class", "count", "rate"], [[name, *pair] for name, pair in self.totals().items()])
        ]


def analyse_errors(dataset: Dataset, settings: Settings, base: str | None) -> ErrorRates:
    """Check a dataset of one system. `base` is `lemma`, `prefix`, or None for lemmas where the language has them."""
    if len(dataset.systems) != 1:
        raise InputError("errors takes the translations of one system")
    if base not in (None, *BASES):
        raise InputError(f"{base!r} is not one of {', '.join(BASES)}")
    # The first pass finds any fault in the files before anything is printed.
    sampled = SampledInput.of(dataset, settings)
    language = sampled.settings.target_language
    if not any(sampled.corpus.references):
        raise InputError("this needs references: give them with -r")
    if base == LEMMA and not has_lemmas(language):
        raise InputError("--base lemma needs a language (-l) that simplemma has lemmas for")
    return ErrorRates(dataset, sampled.settings.tokenizer, None if base == PREFIX else language)
