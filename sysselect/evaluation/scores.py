"""Scoring systems against references or by judges, with bootstrap intervals and paired significance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.judged import JUDGE_DIGITS, JudgedSet, is_first, measured_scores
from sysselect.evaluation.references import FIRST_CANDIDATE, ReferencedSet
from sysselect.features.arrays import FloatArray
from sysselect.features.exceptions import InputError
from sysselect.features.metrics.statistics import signature
from sysselect.formats.judge_option import JudgeOption, judges_in
from sysselect.mert.bootstrap import RESAMPLES, Estimate, p_value, resample
from sysselect.mert.objectives import MEAN_SCORE, Objective
from sysselect.pipeline.sampling import SampledInput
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
    """By system, then by metric. A judge's mean score is under `judge:` and its name."""
    p_values: Mapping[str, Mapping[str, float]]
    """Those of the difference from the baseline, by system and then by metric."""
    baseline: str
    signatures: Mapping[str, str]
    """sacrebleu's signature of each metric."""

    def tables(self) -> list[Table]:
        """Present the scores and the signatures."""
        labels = {metric: objective_named(metric).label for metric in self.signatures}
        header = ["system"]
        digits: dict[int, int] = {}
        for metric in self.scores[self.baseline]:
            label = labels.get(metric, metric)
            first = len(header)
            header += [label, f"{label} low", f"{label} high", f"{label} p"]
            if metric not in labels:
                digits |= dict.fromkeys(range(first, len(header)), JUDGE_DIGITS)
            digits[len(header) - 1] = P_VALUE_DIGITS
        rows = []
        for system, scores in self.scores.items():
            row: list[Cell] = [system]
            for metric, score in scores.items():
                row += [score.value, score.low, score.high, self.p_values.get(system, {}).get(metric)]
            rows.append(row)
        note = f"95% intervals, and p against {self.baseline}, from {RESAMPLES} paired bootstrap samples."
        signatures = [[labels[metric], text] for metric, text in self.signatures.items()]
        tables = [
            Table("Scores", header, rows, note=note, column_digits=digits),
            Table("Signatures", ["metric", "signature"], signatures),
        ]
        return [table for table in tables if table.rows]


def estimates(statistics: FloatArray, metric: str, seed: int = 0) -> tuple[list[Estimate], FloatArray]:
    """Score each system from its statistics [system, segment, statistic]; also give the resampled scores."""
    return _estimates(statistics, objective_named(metric), seed)


def estimates_by(statistics: Mapping[str, FloatArray], objective: Objective) -> dict[str, Estimate]:
    """Score each named output by an objective from its statistics [segment, statistic]."""
    scores, _ = _estimates(np.array(list(statistics.values())), objective, 0)
    return dict(zip(statistics, scores, strict=True))


def _estimates(statistics: FloatArray, objective: Objective, seed: int) -> tuple[list[Estimate], FloatArray]:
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


Measures = dict[str, tuple[Objective, FloatArray]]
"""Each measure's objective with its statistics [system, segment, statistic], by name."""


def _check_outputs(sampled: SampledInput, baseline: str | None) -> tuple[str, ...]:
    """Name the outputs, of which the baseline must be one, and warn of those whose lines have slipped."""
    systems = sampled.corpus.names or (FIRST_CANDIDATE,)
    if baseline is not None and baseline not in systems:
        raise InputError(f"the baseline {baseline} is not one of {', '.join(systems)}")
    shifts = sampled.shifts
    for shift in first_of_each([*shifts.of_systems, *shifts.of_reference, *shifts.incurable[:1]]):
        log.warning(f"{shift}, which lowers the scores")
    return systems


def _judges_measures(sampled: SampledInput, judge: JudgeOption) -> Measures:
    if not judges_in(judge):
        return {}
    corpus = sampled.corpus
    columns = measured_scores(sampled, judge, None if corpus.names else is_first(corpus))
    return {f"judge:{name}": (MEAN_SCORE, JudgedSet(corpus, scores).by_system()) for name, scores in columns.items()}


def _compare(
    systems: Sequence[str], measures: Measures, baseline: str | None, seed: int, signatures: Mapping[str, str]
) -> Evaluation:
    """Rank the systems by the first of the measures, and test them against the baseline or else the best."""
    scores = {}
    draws = {}
    for name, (objective, statistics) in measures.items():
        scores[name], draws[name] = _estimates(statistics, objective, seed)
    first = next(iter(measures))
    objective, _ = measures[first]
    ranking = sorted(range(len(systems)), key=lambda system: -objective.sign * scores[first][system].value)
    base = ranking[0] if baseline is None else systems.index(baseline)

    def against_baseline(system: int, name: str) -> float:
        difference = scores[name][system].value - scores[name][base].value
        return p_value(difference, draws[name][system] - draws[name][base])

    return Evaluation(
        scores={systems[system]: {name: scores[name][system] for name in measures} for system in ranking},
        p_values={
            systems[system]: {name: against_baseline(system, name) for name in measures}
            for system in ranking
            if system != base
        },
        baseline=systems[base],
        signatures=signatures,
    )


def evaluate_systems(
    test: ReferencedSet, metrics: Sequence[str], baseline: str | None, seed: int, judge: JudgeOption = None
) -> Evaluation:
    """Score a set's systems by the metrics and any `judge`, the best first, and test them against the baseline."""
    if not metrics:
        raise InputError("name at least one metric")
    _warn_if_tokenised(test)
    systems = _check_outputs(test.sampled, baseline)
    measures = {metric: (objective_named(metric), test.by_system(metric)) for metric in metrics}
    counts = {len(given) for given in test.corpus.references}
    references = counts.pop() if len(counts) == 1 else VARYING_REFERENCES
    signatures = {metric: signature(metric, test.sampled.settings.tokenizer, references) for metric in metrics}
    return _compare(systems, measures | _judges_measures(test.sampled, judge), baseline, seed, signatures)


def evaluate_by_judges(sampled: SampledInput, judge: JudgeOption, baseline: str | None, seed: int) -> Evaluation:
    """Do as `evaluate_systems` does for a whole input that has no references, by the option `judge` alone."""
    systems = _check_outputs(sampled, baseline)
    return _compare(systems, _judges_measures(sampled, judge), baseline, seed, {})
