"""The reports of combine, tune and oracle."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from sysselect.evaluation.oracles import Oracle, find_oracles
from sysselect.evaluation.references import ReferencedSet
from sysselect.features.arrays import FloatArray
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.mert.objectives import OBJECTIVES
from sysselect.model.parameters import Parameters
from sysselect.pipeline.sampling import SampledInput
from sysselect.report import figures, verdicts
from sysselect.report.comparison import JudgeComparison, ReferenceComparison
from sysselect.report.figures import Figure
from sysselect.report.phrases import Answer
from sysselect.report.procedure import Procedure
from sysselect.report.queue import ReviewQueue
from sysselect.report.rendering import Page, write_page
from sysselect.report.tally import Tally, attention_answer, engines_answer
from sysselect.selection.choices import Selection
from sysselect.selection.reasons import TRUST, theme_of
from sysselect.selection.run import Run
from sysselect.selection.scorer import Scorer, user_points
from sysselect.selection.strategy import DOCUMENT, Strategy
from sysselect.tuning.goal import tuning_objective
from sysselect.tuning.human import HumanTuning
from sysselect.tuning.results import Tuning


def _procedure(model: Parameters, scorer: Scorer, sampled: SampledInput, strategy: Strategy) -> Procedure:
    settings = sampled.settings
    posterior = scorer.states.get(POSTERIOR.name)
    # A judge takes the place of the trust that the default model draws from the input.
    keeps_trust = model.tuned or not (strategy.judge or sampled.corpus.judged)
    return Procedure(
        strategy,
        settings.weights,
        trust=posterior.trust if posterior and keeps_trust else {},
        tuned=model.tuned,
        with_memory=bool(settings.memory),
        by_ranker=model.bayes is not None,
    )


def _overrides(run: Run) -> list[str]:
    """Name the options of a run that change the choices from those whose gain tuning has measured."""
    settings = run.sampled.settings
    strategy = run.strategy
    given = {
        "--weight": any(weight != 1 for weight in settings.weights.values()),
        "--level document": strategy.level == DOCUMENT,
        "--switch-penalty": strategy.switch_penalty > 0,
        "--judge": bool(strategy.judge),
        "--no-guards": not settings.guards,
    }
    return [option for option, is_given in given.items() if is_given]


def _gathered(
    selections: Sequence[Selection], procedure: Procedure, sampled: SampledInput
) -> tuple[Tally, ReviewQueue]:
    tally = Tally()
    queue = ReviewQueue(procedure, sampled)
    for selection in selections:
        tally.add(selection)
        queue.add(selection)
    return tally, queue


def _weights(scorer: Scorer, sampled: SampledInput) -> list[Figure]:
    if scorer.bayes or not scorer.states:
        return []
    pool = sampled.pool
    points: defaultdict[str, FloatArray] = defaultdict(lambda: np.zeros(len(pool.votes)))
    for feature, own in scorer.contributions(scorer.features(pool)).items():
        points[theme_of(feature).label] += own
    if sampled.settings.weights:
        points[TRUST.label] = user_points(pool)
    return [figures.weights({label: pool.spread(own) for label, own in points.items()})]


def _agreement(sampled: SampledInput) -> list[Figure]:
    return [figures.agreement(sampled.pool)] if len(sampled.dataset.systems) > 1 else []


class CombineReport:
    """Watches the selections of a run go by, and keeps only what the page will show."""

    def __init__(self, run: Run, slips: Collection[int] = ()) -> None:
        """Start on a `run`. `slips` are the lines whose reviewed text breaks something."""
        sampled = run.sampled
        self._slips = slips
        self._run = run
        self._metric = run.model.metric if run.model.metric in OBJECTIVES else "bleu"
        self._tally = Tally()
        self._queue = ReviewQueue(_procedure(run.model, run.scorer, sampled, run.strategy), sampled)
        self._by_references = ReferenceComparison(sampled, self._metric)
        self._by_judges: defaultdict[str, JudgeComparison] = defaultdict(JudgeComparison)
        self._sample = {
            line: segment for block in sampled.blocks for line, segment in enumerate(block.segments, block.first_line)
        }
        self._referenced_texts: dict[int, str] = {}

    def watch(self, selections: Iterable[Selection]) -> Iterator[Selection]:
        """Pass the selections on unchanged."""
        for selection in selections:
            self._tally.add(selection)
            self._queue.add(selection)
            self._compare(selection.replaced or selection)
            yield selection

    def _compare(self, selection: Selection) -> None:
        """Set a choice beside the engines. A person's text is left out, since it says nothing of either."""
        if selection.segment.protected:
            return
        if selection.segment.references:
            self._by_references.add(selection)
            if selection.line in self._sample:
                self._referenced_texts[selection.line] = selection.text
        for judge, scores in selection.judge_scores.items():
            self._by_judges[judge].add(selection, scores)

    def write(self, path: str) -> None:
        """Write the page to a path, once all the selections have gone by."""
        run = self._run
        sampled = run.sampled
        answers: list[Answer] = []
        drawn: list[Figure] = []
        if verdict := self._by_references.verdict():
            answers.append(verdicts.by_references(verdict, sampled.lines))
            drawn.append(figures.scores(verdict.metric, verdict.engines, verdict.combination))
            drawn += self._analysis_of_sample(verdict.segments)
        systems = sampled.dataset.systems
        judged = {judge: own for judge, each in self._by_judges.items() if (own := each.verdict(systems))}
        if judged:
            answers.append(verdicts.by_judges(judged))
        answers = answers or [verdicts.by_expectation(run.model, systems, _overrides(run))]
        answers += [
            engines_answer(self._tally, sampled),
            attention_answer(self._tally, sampled.settings.guards, len(self._slips)),
        ]
        # Beside a judge the model's weights count for little, and a figure of them would mislead.
        if not (run.strategy.judge or sampled.corpus.judged):
            drawn += _weights(run.scorer, sampled)
        drawn += _agreement(sampled)
        write_page(Page("Combination", sampled, answers, self._tally, self._queue, drawn, slips=self._slips), path)

    def _analysis_of_sample(self, referenced_segments: int) -> list[Figure]:
        """Draw the figures that need their segments in memory, from the sample of so many `referenced_segments`."""
        sample = self._referenced_texts
        if len(sample) < min(referenced_segments, verdicts.MIN_TESTED_SEGMENTS):
            return []
        sampled = self._run.sampled
        dataset = replace(sampled.dataset, segments=lambda: (self._sample[line] for line in sample))
        oracle = find_oracles(ReferencedSet.of(dataset, sampled.settings), self._metric)
        drawn = figures.analysis(oracle, list(sample.values()))
        if len(sample) == referenced_segments:
            return drawn
        caveat = f"It is measured on a sample of {len(sample):,} of the {referenced_segments:,} segments."
        return [replace(figure, note=f"{figure.note} {caveat}") for figure in drawn]


def write_tuning_report(result: Tuning | HumanTuning, path: str) -> None:
    """Write the page of a result of tuning to a path."""
    sampled = result.sampled
    scorer = Scorer.of(result.model, sampled.pool)
    tally, queue = _gathered(result.selections, _procedure(result.model, scorer, sampled, Strategy()), sampled)
    answers = [verdicts.of_tuning(result)] if isinstance(result, Tuning) else []
    answers += [engines_answer(tally, sampled), attention_answer(tally, sampled.settings.guards)]
    drawn = _weights(scorer, sampled)
    if isinstance(result, Tuning) and result.dev:
        texts = [selection.text for selection in result.selections]
        caveat = "The combination has seen these references; the expected change above has not."
        scores = figures.scores_on(result.dev, result.metric, texts)
        drawn.append(replace(scores, note=f"{scores.note} {caveat}"))
        drawn += figures.analysis(find_oracles(result.dev, result.metric), texts)
        drawn.append(figures.tuning_curve(result.curve, tuning_objective(result.model.metric).label))
    write_page(Page("Tuning", sampled, answers, tally, queue, drawn + _agreement(sampled), result.tables()), path)


def write_oracle_report(oracle: Oracle, path: str) -> None:
    """Write the page of an oracle analysis to a path."""
    sampled = oracle.referenced.sampled
    tally, queue = _gathered(oracle.selections, Procedure(oracle_metric=oracle.label), sampled)
    answers = [verdicts.of_oracle(oracle), engines_answer(tally, sampled)]
    drawn = [figures.scores_on(oracle.referenced, oracle.metric, None), *figures.analysis(oracle, None)]
    tables = []
    if oracle.shares:
        drawn.insert(0, figures.picks(oracle.shares, "By the iterated segment oracle; systems that tie share a pick."))
        tables.append(oracle.systems_table())
    drawn += _agreement(sampled)
    write_page(Page("Oracle", sampled, answers, tally, queue, drawn, tables, counts_choices=False), path)
