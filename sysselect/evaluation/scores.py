"""Scoring systems against references, with bootstrap intervals and paired significance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.arrays import FloatArray
from sysselect.features.exceptions import InputError
from sysselect.features.metrics.statistics import signature
from sysselect.mert.bootstrap import RESAMPLES, Estimate, p_value, resample
from sysselect.mert.objectives import OBJECTIVES
from sysselect.tables import Table


@dataclass(frozen=True)
class Evaluation:
    scores: Mapping[str, Mapping[str, Estimate]]
    """By system, then by metric."""
    p_values: Mapping[str, Mapping[str, float]]
    """By system, then by metric: of the difference from the baseline."""
    baseline: str
    signatures: Mapping[str, str]

    def tables(self) -> list[Table]:
        labels = {metric: OBJECTIVES[metric].label for metric in self.signatures}
        header = [f"{label}{part}" for label in labels.values() for part in ("", " low", " high", " p")]
        rows = []
        for system, scores in self.scores.items():
            tests = self.p_values.get(system, {})
            cells = (cell for m, score in scores.items() for cell in (score.value, score.low, score.high, tests.get(m)))
            rows.append([system, *cells])
        note = f"95% intervals, and p against {self.baseline}, from {RESAMPLES} paired bootstrap samples."
        signatures = [[labels[metric], text] for metric, text in self.signatures.items()]
        return [
            Table("Scores", ["system", *header], rows, note=note),
            Table("Signatures", ["metric", "signature"], signatures),
        ]


def estimates(statistics: FloatArray, metric: str, seed: int = 0) -> tuple[list[Estimate], FloatArray]:
    """For statistics [system, segment, statistic]: each system's score, and the resamples behind its interval."""
    objective = objective_named(metric)
    resampled = resample(statistics, objective, seed)
    return [
        Estimate.of(objective.score(own), draws) for own, draws in zip(statistics, resampled, strict=True)
    ], resampled


def evaluate_systems(dev: ReferencedSet, metrics: Sequence[str], baseline: str | None, seed: int) -> Evaluation:
    """Systems are listed best first by the first metric, and the best is the default baseline."""
    if not metrics:
        raise InputError("name at least one metric")
    if baseline is not None and baseline not in dev.systems:
        raise InputError(f"the baseline {baseline} is not one of {', '.join(dev.systems)}")
    results = {metric: estimates(dev.by_system(metric), metric, seed) for metric in metrics}
    sign, leading = objective_named(metrics[0]).sign, results[metrics[0]][0]
    ranking = sorted(range(len(dev.systems)), key=lambda system: -sign * leading[system].value)
    base = ranking[0] if baseline is None else dev.systems.index(baseline)
    counts = {len(given) for given in dev.corpus.references}
    references, tokenizer = counts.pop() if len(counts) == 1 else -1, dev.sampled.analysis.settings.tokenizer
    return Evaluation(
        scores={dev.systems[system]: {m: scores[system] for m, (scores, _) in results.items()} for system in ranking},
        p_values={
            dev.systems[system]: {
                metric: p_value(scores[system].value - scores[base].value, draws[system] - draws[base])
                for metric, (scores, draws) in results.items()
            }
            for system in ranking
            if system != base
        },
        baseline=dev.systems[base],
        signatures={metric: signature(metric, tokenizer, references) for metric in metrics},
    )
