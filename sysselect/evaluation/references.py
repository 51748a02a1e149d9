"""An input with references, held in memory, with the metrics' statistics of its candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from unicodedata import normalize

import numpy as np

from sysselect.dataset import Dataset
from sysselect.evaluation.checks import objective_named, require_references
from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, group_sums
from sysselect.features.corpus import Corpus, plain_form
from sysselect.features.ensemble import fit_ensemble
from sysselect.features.exceptions import InputError
from sysselect.features.guards.norms import COPIED
from sysselect.features.guards.style import reference_style
from sysselect.features.metrics.statistics import metric_statistics
from sysselect.features.pool import Pool, build_pool
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import translates_tags
from sysselect.features.text.scripts import tag_as_written
from sysselect.mert.problem import Problem
from sysselect.pipeline.chunks import Chunk, build_corpus, draw_sample, in_chunks, segments_of
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import counted, log

FIRST_CANDIDATE = "first candidate"
# Translators do move text between a few neighbouring lines, which does tuning no harm.
MAX_SHIFTED_SHARE = 0.05
# A few lines with separate accents are pasted text, and more are the way in which the file was saved.
MAX_DECOMPOSED_SHARE = 0.05


def referenced_only(dataset: Dataset) -> Dataset:
    """Leave out the segments of a dataset that have no reference, as WMT's test suites do. The rest are held."""
    segments = list(dataset.segments())
    kept = [segment for segment in segments if segment.references] or segments
    if len(kept) < len(segments):
        log.info(f"Left out {counted(len(segments) - len(kept), 'segment')} without a reference.")
    return replace(dataset, segments=kept.__iter__)


@dataclass(frozen=True)
class DocumentStatistics:
    """A metric's statistics, summed over each document."""

    documents: Sequence[str]
    of_segment: IntArray
    """The number of each segment's document."""
    sums: FloatArray
    """Shape: [document, system, statistic]."""


def _repeats_the_source(sampled: SampledInput) -> bool:
    """Tell whether the references equal the source on every line, though most candidates do not."""
    corpus = sampled.corpus
    if corpus.sources is None:
        return False
    pairs = zip(corpus.sources, corpus.references, strict=True)
    repeats = all(plain_form(source) in map(plain_form, references) for source, references in pairs)
    return repeats and float(np.median(sampled.analysis.copied_share)) < COPIED


def _warn_if_accents_differ(corpus: Corpus) -> None:
    """Metrics compare code points, as sacrebleu's do, so a letter with a separate accent matches no composed one."""
    outputs = {
        name: [corpus.texts[candidate] for candidate in np.flatnonzero(corpus.systems == system).tolist()]
        for system, name in enumerate(corpus.names)
    }
    outputs["the reference"] = [given[0] for given in corpus.references]
    decomposed = [
        name
        for name, lines in outputs.items()
        if sum(len(normalize("NFC", line)) < len(line) for line in lines) > MAX_DECOMPOSED_SHARE * len(lines)
    ]
    if 0 < len(decomposed) < len(outputs):
        log.warning(
            f"the text of {', '.join(decomposed)} has accents as separate characters (Unicode NFD) and the other "
            "files do not, which lowers the scores; convert it to NFC"
        )


@dataclass(frozen=True)
class ReferencedSet:
    """A dev or test set in which every segment has a reference."""

    sampled: SampledInput
    """Its sample is the whole set."""
    _statistics: dict[str, FloatArray] = field(default_factory=dict)

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings) -> "ReferencedSet":
        """Read a whole dataset under some settings, and refuse it if a segment has no reference."""
        sampled = SampledInput.of(dataset, settings, whole=True)
        require_references(sampled.corpus.references)
        _warn_if_accents_differ(sampled.corpus)
        return cls(sampled)

    def for_tuning(self) -> "ReferencedSet":
        """Give the set as `combine` would see it, with the guards told what the user's own translators do."""
        sampled = self.sampled.in_line()
        shifted = sampled.shifts.of_reference
        if sampled.settings.guards and sum(len(each.lines) for each in shifted) > MAX_SHIFTED_SHARE * sampled.lines:
            raise shifted[0].refusal()
        if sampled.settings.guards and _repeats_the_source(sampled):
            raise InputError("the reference repeats the source; give -r the file with the human translations")
        settings = replace(
            sampled.settings,
            target_tag=tag_as_written(sampled.settings.target_tag, list(chain(*sampled.corpus.references))),
            translated_tags=translates_tags(sampled.corpus.sources or (), sampled.corpus.references),
            tolerated=int(reference_style(sampled.analysis)),
        )
        return ReferencedSet(replace(sampled, analysis=Analysis(sampled.corpus, settings)))

    @property
    def corpus(self) -> Corpus:
        """All the segments."""
        return self.sampled.corpus

    @property
    def systems(self) -> tuple[str, ...]:
        """The names of the baselines. Candidates that have no systems have one, the first of each segment."""
        return self.corpus.names or (FIRST_CANDIDATE,)

    @property
    def labelled(self) -> BoolArray:
        """Whether each segment has a reference that is not blank."""
        return np.array([any(map(str.strip, given)) for given in self.corpus.references])

    def pools(self) -> Iterator[tuple[Chunk, Pool]]:
        """Give the set a chunk at a time, with each chunk's pool, as `combine` would see it.

        A pool holds several values for each pair of candidates, so that of a whole set can take gigabytes.
        """
        sampled = self.sampled
        sample, _ = draw_sample(sampled.blocks)
        if len(sample) == len(sampled.blocks):
            yield sampled.blocks, sampled.pool
            return

        def analyse(blocks: Chunk) -> Analysis:
            corpus = build_corpus(blocks, self.corpus.names, mend=not sampled.settings.verbatim)
            return Analysis(corpus, sampled.settings)

        ensemble, _ = fit_ensemble(analyse(sample))
        for chunk in in_chunks(sampled.blocks):
            yield chunk, build_pool(analyse(chunk), ensemble)

    def statistics(self, metric: str) -> FloatArray:
        """Give a metric's statistics [candidate, statistic]."""
        if metric not in self._statistics:
            objective_named(metric)
            self._statistics[metric] = self.statistics_of(self.corpus.texts, metric, self.corpus.offsets)
        return self._statistics[metric]

    def statistics_of(self, texts: Sequence[str], metric: str, offsets: IntArray | None = None) -> FloatArray:
        """Give a metric's statistics [text, statistic] of one text for each segment, or as many as `offsets` say."""
        offsets = np.arange(len(texts) + 1) if offsets is None else offsets
        return metric_statistics(metric, texts, offsets, self.corpus.references, self.sampled.settings.tokenizer)

    def _unmended_statistics(self, metric: str) -> FloatArray:
        corpus = self.corpus
        statistics = self.statistics(metric)
        if not corpus.mended:
            return statistics
        as_they_came = [text for segment in segments_of(self.sampled.blocks) for text in segment.texts]
        candidates = np.flatnonzero(np.isin(corpus.positions, list(corpus.mended)))
        texts = [as_they_came[position] for position in corpus.positions[candidates]]
        references = [corpus.references[segment] for segment in corpus.segment[candidates]]
        tokenizer = self.sampled.settings.tokenizer
        statistics = statistics.copy()
        statistics[candidates] = metric_statistics(metric, texts, np.arange(len(texts) + 1), references, tokenizer)
        return statistics

    def by_system(self, metric: str) -> FloatArray:
        """Give a metric's statistics [system, segment, statistic] of the outputs as they came, with nothing mended.

        Where a system is absent, its line is blank.
        """
        corpus = self.corpus
        statistics = self._unmended_statistics(metric)
        if not corpus.names:
            return statistics[None, corpus.positions == corpus.offsets[corpus.segment]]
        table = np.zeros((len(corpus.names), len(corpus), statistics.shape[1]))
        if len(statistics) < len(corpus.names) * len(corpus):
            table[:] = self.statistics_of([""] * len(corpus), metric)
        table[corpus.systems, corpus.segment] = statistics
        return table

    def by_document(self, metric: str) -> DocumentStatistics:
        """Sum a metric's statistics of each system over each document."""
        documents = self.corpus.documents or ()
        numbers = {name: number for number, name in enumerate(dict.fromkeys(documents))}
        of_segment = np.array([numbers[name] for name in documents])
        sums = np.stack([group_sums(own, of_segment, len(numbers)) for own in self.by_system(metric)], axis=1)
        return DocumentStatistics(list(numbers), of_segment, sums)

    def document_scores(self, metric: str) -> dict[str, dict[str, float]]:
        """Give a metric's score by document and then by system."""
        by_document = self.by_document(metric)
        rows = objective_named(metric).scores(by_document.sums).tolist()
        return {
            document: dict(zip(self.systems, row, strict=True))
            for document, row in zip(by_document.documents, rows, strict=True)
        }

    def problem(self, metric: str, features: FloatArray | None = None) -> Problem:
        """Give the optimisers' view of the set under a metric, with features [candidate, feature] if there are any."""
        features = np.zeros((len(self.corpus.plain), 0)) if features is None else features
        return Problem(features, self.statistics(metric), self.corpus.offsets, objective_named(metric))
