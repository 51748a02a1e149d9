"""Comparing the combination with each engine as its selections go by, by the references or by a judge."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.references import FIRST_CANDIDATE
from sysselect.evaluation.scores import estimates
from sysselect.features.arrays import FloatArray
from sysselect.features.metrics.statistics import metric_statistics
from sysselect.mert.bootstrap import Estimate, p_value
from sysselect.pipeline.chunks import CHUNK_WORK
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.choices import Selection

# Beyond so many segments, several share one unit of the bootstrap. The scores stay exact, and memory stays flat.
MAX_UNITS = 5_000
# A judge sees little of the engines that it thinks poor. One with less than this share of the most is not compared.
MIN_JUDGED_SHARE = 0.5


@dataclass(frozen=True)
class ReferenceVerdict:
    """How the combination and the engines score against the references."""

    metric: str
    segments: int
    combination: Estimate
    engines: dict[str, Estimate]
    """The best comes first."""
    change: Estimate
    """The combination's score less the best engine's."""
    p: float


class ReferenceComparison:
    """Sums a metric's statistics over the segments that have references."""

    def __init__(self, sampled: SampledInput, metric: str) -> None:
        """Start with nothing counted of the `sampled` input, by the `metric` with this name."""
        self._metric = metric
        self._tokenizer = sampled.settings.tokenizer
        self._systems = sampled.dataset.systems
        self._waiting: list[Selection] = []
        self._units: list[FloatArray] = []
        self._segments = 0

    def add(self, selection: Selection) -> None:
        """Count a selection whose segment has references."""
        self._waiting.append(selection)
        if len(self._waiting) * (len(self._systems) + 1) >= CHUNK_WORK:
            self._count_waiting()

    def verdict(self) -> ReferenceVerdict | None:
        """Score all that was added, with a paired bootstrap; give None if that is nothing."""
        self._count_waiting()
        if not self._segments:
            return None
        scores, draws = estimates(np.stack(self._units, axis=1), self._metric)
        *engines, combination = scores
        sign = objective_named(self._metric).sign
        ranking = sorted(range(len(engines)), key=lambda engine: -sign * engines[engine].value)
        difference = combination.value - engines[ranking[0]].value
        differences = draws[-1] - draws[ranking[0]]
        names = self._systems or (FIRST_CANDIDATE,)
        return ReferenceVerdict(
            metric=self._metric,
            segments=self._segments,
            combination=combination,
            engines={names[engine]: engines[engine] for engine in ranking},
            change=Estimate.of(difference, differences),
            p=p_value(difference, differences),
        )

    def _outputs(self, selection: Selection) -> list[str]:
        """Give each engine's text as it came, or a blank where it has none, and then the combination's."""
        segment = selection.segment
        if not self._systems:
            return [segment.texts[0], selection.text]
        texts = dict(zip(segment.names, segment.texts, strict=True))
        return [*(texts.get(system, "") for system in self._systems), selection.text]

    def _count_waiting(self) -> None:
        waiting = self._waiting
        if not waiting:
            return
        self._waiting = []
        texts = [text for selection in waiting for text in self._outputs(selection)]
        offsets = np.arange(0, len(texts) + 1, len(texts) // len(waiting))
        references = [selection.segment.references for selection in waiting]
        statistics = metric_statistics(self._metric, texts, offsets, references, self._tokenizer)
        for own in np.split(statistics, len(waiting)):
            if self._segments < MAX_UNITS:
                self._units.append(own)
            else:
                self._units[self._segments % MAX_UNITS] += own
            self._segments += 1


@dataclass(frozen=True)
class JudgeVerdict:
    """How one judge rates the choices beside its favourite engine, in the segments where it has scored both."""

    engine: str
    segments: int
    lead: float
    """The mean of the choice's score less the engine's."""
    better: int
    worse: int


class JudgeComparison:
    """Sums the differences between one judge's scores for the choices and for each engine."""

    def __init__(self) -> None:
        self._sums: defaultdict[str, float] = defaultdict(float)
        self._segments: Counter[str] = Counter()
        self._better: Counter[str] = Counter()
        self._worse: Counter[str] = Counter()

    def add(self, selection: Selection, scores: Sequence[float]) -> None:
        """Count the judge's `scores` for the candidates of a selection."""
        segment = selection.segment
        known = defaultdict(list)
        for text, score in zip(segment.texts, scores, strict=True):
            if math.isfinite(score):
                known[text].append(score)
        chosen = known.get(segment.texts[selection.position])
        if not chosen:
            return
        for name, text in zip(segment.names, segment.texts, strict=True):
            if text in known:
                lead = fmean(chosen) - fmean(known[text])
                self._sums[name] += lead
                self._segments[name] += 1
                self._better[name] += lead > 0
                self._worse[name] += lead < 0

    def verdict(self, systems: Sequence[str]) -> JudgeVerdict | None:
        """Compare with the one of the `systems` that the choices lead by least, or give None if none was scored.

        Where there are no systems, the candidates' numbers stand for them.
        """
        counts = {name: count for name, count in self._segments.items() if name in systems or not systems}
        if not counts:
            return None
        enough = MIN_JUDGED_SHARE * max(counts.values())
        leads = {name: self._sums[name] / count for name, count in counts.items() if count >= enough}
        best = min(sorted(leads), key=leads.__getitem__)
        return JudgeVerdict(best, counts[best], leads[best], self._better[best], self._worse[best])
