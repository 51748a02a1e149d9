"""Scoring systems against references, with bootstrap intervals and paired significance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.arrays import FloatArray
from sysselect.features.exceptions import InputError
from sysselect.features.metrics.statistics import signature
from sysselect.mert.bootstrap import RESAMPLES, Estimate, p_value, resample
from sysselect.pipeline.shifts import first_of_each
from sysselect.progress import log
from sysselect.tables import P_VALUE_DIGITS, Cell, Table

# In ordinary text next to no line ends in a space and a full stop, and in tokenised text most do.
MIN_TOKENISED_SHARE = 0.3
VARYING_REFERENCES = -1
"""What sacrebleu's signature takes for a number of references that differs between segments."""


@dataclass(frozen=True)
class Evaluation:
    """The scores of several systems, the best first."""

    scores: Mapping[str, Mapping[str, Estimate]]
    """By system, then by metric."""
    p_values: Mapping[str, Mapping[str, float]]
    """Those of the difference from the baseline, by system and then by metric."""
    baseline: str
    signatures: Mapping[str, str]
    """sacrebleu's signature of each metric."""

    def tables(self) -> list[Table]:
        """Present the scores and the signatures."""
        labels = {metric: objective_named(metric).label for metric in self.signatures}
        header = ["system"]
        digits = {}
        for label in labels.values():
            header += [label, f"{label} low", f"{label} high", f"{label} p"]
            digits[len(header) - 1] = P_VALUE_DIGITS
        rows = []
        for system, scores in self.scores.items():
            row: list[Cell] = [system]
            for metric, score in scores.items():
                row += [score.value, score.low, score.high, self.p_values.get(system, {}).get(metric)]
            rows.append(row)
        note = f"95% intervals, and p against {self.baseline}, from {RESAMPLES} paired bootstrap samples."
        signatures = [[labels[metric], text] for metric, text in self.signatures.items()]
        return [
            Table("Scores", header, rows, note=note, column_digits=digits),
            Table("Signatures", ["metric", "signature"], signatures),
        ]


def estimates(statistics: FloatArray, metric: str, seed: int = 0) -> tuple[list[Estimate], FloatArray]:
    """Score each system from its statistics [system, segment, statistic]; also give the resampled scores."""
    objective = objective_named(metric)
    resampled = resample(statistics, objective, seed)
    scores = [Estimate.of(objective.score(own), draws) for own, draws in zip(statistics, resampled, strict=True)]
    return scores, resampled


def _warn_if_tokenised(test: ReferencedSet) -> None:
    """Scores of tokenised text are right for that text, but cannot be compared with published ones."""
    if test.sampled.settings.tokenizer == "none":
        return
    corpus = test.corpus
    outputs = {name: corpus.output_of(system) for system, name in enumerate(corpus.names)}
    outputs["the reference"] = [given[0].rstrip() for given in corpus.references]
    tokenised = [
        name
        for name, lines in outputs.items()
        if sum(line.endswith(" .") for line in lines if line) > MIN_TOKENISED_SHARE * len(lines)
    ]
    if tokenised:
        log.warning(
            f"the text of {', '.join(tokenised)} looks tokenised, which changes the scores; "
            "detokenise it, or give --tokenize none if all the files are tokenised alike"
        )


def evaluate_systems(test: ReferencedSet, metrics: Sequence[str], baseline: str | None, seed: int) -> Evaluation:
    """Score a set's systems, the best first by the first of the metrics, and test them against the baseline."""
    systems = test.systems
    if not metrics:
        raise InputError("name at least one metric")
    if baseline is not None and baseline not in systems:
        raise InputError(f"the baseline {baseline} is not one of {', '.join(systems)}")
    _warn_if_tokenised(test)
    shifts = test.sampled.shifts
    for shift in first_of_each([*shifts.of_systems, *shifts.of_reference, *shifts.incurable[:1]]):
        log.warning(f"{shift}, which lowers the scores")
    scores = {}
    draws = {}
    for metric in metrics:
        scores[metric], draws[metric] = estimates(test.by_system(metric), metric, seed)
    sign = objective_named(metrics[0]).sign
    ranking = sorted(range(len(systems)), key=lambda system: -sign * scores[metrics[0]][system].value)
    base = ranking[0] if baseline is None else systems.index(baseline)

    def against_baseline(system: int, metric: str) -> float:
        difference = scores[metric][system].value - scores[metric][base].value
        return p_value(difference, draws[metric][system] - draws[metric][base])

    counts = {len(given) for given in test.corpus.references}
    references = counts.pop() if len(counts) == 1 else VARYING_REFERENCES
    return Evaluation(
        scores={systems[system]: {metric: scores[metric][system] for metric in metrics} for system in ranking},
        p_values={
            systems[system]: {metric: against_baseline(system, metric) for metric in metrics}
            for system in ranking
            if system != base
        },
        baseline=systems[base],
        signatures={metric: signature(metric, test.sampled.settings.tokenizer, references) for metric in metrics},
    )
