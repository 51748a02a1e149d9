"""Hjerson's error rates of a translation against true references."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.arrays import IntArray
from sysselect.features.exceptions import InputError
from sysselect.features.metrics.edits import pair_distances
from sysselect.features.metrics.hjerson import CLASSES, ErrorAnalysis, classify_errors
from sysselect.features.metrics.statistics import Comparison
from sysselect.features.settings import Settings
from sysselect.features.text.lemmas import base_ids, has_lemmas
from sysselect.features.text.tokens import Tokens, tokenize
from sysselect.model.resources import complete
from sysselect.pipeline.chunks import CHUNK_WORK, build_corpus, draw_sample, in_chunks, read_blocks, segments_of
from sysselect.tables import Cell, Table

FIVE_CLASSES = ("hypINFer", "hypRer", "MISer", "EXTer", "hypLEXer")
SUMS = {
    "SUMerr": FIVE_CLASSES,
    "bSUMerr": tuple(f"b{name}" for name in FIVE_CLASSES),
    "rbSUMerr": tuple(f"b{name}" if name == "hypRer" else name for name in FIVE_CLASSES),
}


@dataclass(frozen=True)
class SegmentErrors:
    """The analysis of a run of segments."""

    tokens: Tokens
    analysis: ErrorAnalysis

    @classmethod
    def of(
        cls, hypotheses: Sequence[str], references: Sequence[Sequence[str]], tokenizer: str, language: str | None
    ) -> "SegmentErrors":
        """With no language, base forms are four-letter prefixes."""
        both = Comparison.of(hypotheses, np.arange(len(hypotheses) + 1), references, tokenizer)
        tokens = tokenize(both.texts, tokenizer)
        distances, bases = pair_distances(tokens, both.pairs), base_ids(tokens.types, language)
        return cls(tokens, classify_errors(tokens, bases, both.pairs, distances, both.judged, ~both.is_reference))

    def counts(self) -> dict[str, tuple[IntArray, IntArray]]:
        return self.analysis.counts() | self.analysis.block_counts()

    def columns(self) -> dict[str, list[Cell]]:
        """Each count, and then each rate, by segment."""
        counts = self.counts()
        totals = {name: count for name, (count, _) in counts.items()}
        rates = {name: 100 * count / np.maximum(length, 1) for name, (count, length) in counts.items()}
        for table in totals, rates:
            table |= {name: np.sum([table[part] for part in parts], axis=0) for name, parts in SUMS.items()}
        return {name: count.tolist() for name, count in totals.items()} | {
            f"{name}%": rate.round(2).tolist() for name, rate in rates.items()
        }

    def classes(self) -> Iterator[tuple[int, str, str, str]]:
        """The segment (from 0), the side, the token and its class."""
        analysis = self.analysis
        for segment in range(len(analysis.distances)):
            for side, name in enumerate(("hypothesis", "reference")):
                labels = analysis.classes[side, analysis.offsets[side, segment] : analysis.offsets[side, segment + 1]]
                for word, label in zip(self.tokens.words(analysis.texts[side, segment]), labels.tolist(), strict=True):
                    yield segment, name, word, CLASSES[label]


def analyse_errors(dataset: Dataset, settings: Settings, base: str | None) -> Iterator[SegmentErrors]:
    """The one system of a dataset, a chunk at a time. `base` is `lemma`, `prefix`, or None for lemmas if possible."""
    if len(dataset.systems) != 1:
        raise InputError("errors takes the translations of one system")
    # A first pass finds a fault in the files before anything is printed.
    sample = build_corpus(draw_sample(read_blocks(dataset.segments()))[0], dataset.systems)
    settings = complete(settings, dataset, sample)
    if not all(sample.references):
        raise InputError("this needs references: give them with -r")
    if base == "lemma" and not has_lemmas(settings.target_language):
        raise InputError("--base lemma needs a language (-l) that simplemma has lemmas for")
    language = None if base == "prefix" else settings.target_language
    for segments in map(segments_of, in_chunks(read_blocks(dataset.segments()), CHUNK_WORK)):
        texts, references = ([each.texts[0] for each in segments], [each.references or [""] for each in segments])
        yield SegmentErrors.of(texts, references, settings.tokenizer, language)


def segment_rows(parts: Iterator[SegmentErrors]) -> tuple[list[str], Iterator[Sequence[Cell]]]:
    """The header and the rows."""
    first = next(parts).columns()
    tables = chain([first], (part.columns() for part in parts))
    rows = chain.from_iterable(zip(*columns.values(), strict=True) for columns in tables)
    return ["line", *first], ((line, *row) for line, row in enumerate(rows, 1))


def token_rows(parts: Iterable[SegmentErrors]) -> Iterator[Sequence[Cell]]:
    first_line = 1
    for part in parts:
        yield from ((first_line + segment, side, word, label) for segment, side, word, label in part.classes())
        first_line += len(part.analysis.distances)


def corpus_rates(parts: Iterable[SegmentErrors]) -> dict[str, tuple[int, float]]:
    """Each count over the corpus, with its rate in percent."""
    counts: Counter[str] = Counter()
    lengths: Counter[str] = Counter()
    for part in parts:
        for name, (count, length) in part.counts().items():
            counts[name] += int(count.sum())
            lengths[name] += int(length.sum())
    rates = {name: 100 * count / max(lengths[name], 1) for name, count in counts.items()}
    return {name: (count, rates[name]) for name, count in counts.items()} | {
        name: (sum(counts[part] for part in members), sum(rates[part] for part in members))
        for name, members in SUMS.items()
    }


def corpus_table(parts: Iterable[SegmentErrors]) -> Table:
    return Table(
        "Error rates", ["class", "count", "rate"], [[name, *pair] for name, pair in corpus_rates(parts).items()]
    )
