"""Measuring outputs against references, by judges or against people's judgements."""

import os
from collections.abc import Sequence
from typing import Unpack

from sysselect.api.opening import Job, References, Systems, judgements_of, open_as_it_is
from sysselect.api.selection import model_of
from sysselect.evaluation.errors import ErrorRates, analyse_errors
from sysselect.evaluation.human import HumanEvaluation, evaluate_against_people
from sysselect.evaluation.judge_oracles import find_judge_oracles
from sysselect.evaluation.oracles import Ceiling, Oracle, find_oracles
from sysselect.evaluation.references import ReferencedSet, referenced_only
from sysselect.evaluation.scores import Evaluation, evaluate_by_judges, evaluate_systems
from sysselect.features.exceptions import InputError
from sysselect.formats import Judgements, check_output, write_choices
from sysselect.formats.judge_option import JudgeOption, check_judge_all, judges_in
from sysselect.formats.options import Lines, Options, PathLike, is_path, listed
from sysselect.formats.output_kinds import CHOICES, REPORT
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.model import Model


def evaluate(
    systems: Systems,
    references: References = (),
    *,
    metrics: Sequence[str] = ("bleu", "chrf", "ter"),
    baseline: str | None = None,
    seed: int = 0,
    judge: JudgeOption = None,
    judge_all: bool = False,
    **options: Unpack[Options],
) -> Evaluation:
    """Score each system as sacrebleu does, with an interval and a paired bootstrap test (Koehn 2004).

    Args:
        systems: The outputs by system name, or their paths.
        references: The human translations, unless the systems' file has them. Segments without any are left out.
        metrics: Some of `bleu`, `chrf` and `ter`. The first ranks the systems.
        baseline: The system that the others are tested against; by default, the best.
        seed: That of the bootstrap.
        judge: As for `combine`. Each judge's mean score stands beside the metrics, or alone with no references.
        judge_all: This changes nothing, since a mean needs every line's score.
        options: The language, the tokeniser and the other Options.
    """
    check_judge_all(judge, judge_all)
    dataset, settings = open_as_it_is(systems, references, options, Job(known_systems=listed(baseline), judge=judge))
    dataset = referenced_only(dataset)
    if judges_in(judge) and not any(segment.references for segment in dataset.segments()):
        return evaluate_by_judges(SampledInput.of(dataset, settings, whole=True), judge, baseline, seed)
    return evaluate_systems(ReferencedSet.of(dataset, settings), listed(metrics), baseline, seed, judge)


def evaluate_human(
    systems: Systems, human: Judgements | PathLike, *, model: Model | PathLike | None = None, **options: Unpack[Options]
) -> HumanEvaluation:
    """Measure each system's output, and a model's ranking of the judged systems, against people's judgements.

    Args:
        systems: The outputs by system name, or their paths. One that was not judged gets the scores of the judged
            texts that it matches.
        human: A table of scores, rankings or pairwise judgements.
        model: The model to measure, or its path; by default, the untuned one.
        options: The source, the language and the other Options.
    """
    loaded = model_of(model)
    judgements = judgements_of(human, options)
    job = Job(loaded, sorted({*loaded.systems, *judgements.systems}), reads=[human, model])
    dataset, settings = open_as_it_is(systems, (), options, job)
    return evaluate_against_people(dataset, judgements, loaded, settings)


def oracle(
    systems: Systems,
    references: References = (),
    *,
    metric: str = "bleu",
    output: PathLike | None = None,
    report: PathLike | None = None,
    judge: JudgeOption = None,
    judge_all: bool = False,
    **options: Unpack[Options],
) -> Ceiling:
    """Find the best that selection could do with the references or a judge at hand, and what each system adds to that.

    Args:
        systems: The outputs by system name, or their paths.
        references: The human translations, unless the systems' file has them.
        metric: What to choose by: `bleu`, `chrf` or `ter`.
        output: Where to write the iterated oracle's choices. Every segment then needs a reference; otherwise those
            without any are left out.
        report: Where to write an HTML report.
        judge: As for `combine`. The oracles then choose by its scores, with no references.
        judge_all: This changes nothing, since an oracle needs every candidate's score.
        options: The documents, the language and the other Options.
    """
    check_judge_all(judge, judge_all)
    if judges_in(judge) and listed(references):
        raise InputError("an oracle chooses by references (-r) or by --judge; leave out one or the other")
    if judges_in(judge) and metric != "bleu":
        raise InputError("the oracle's --metric needs references, and does not go with --judge")
    if judges_in(judge) and report:
        raise InputError("the oracle's --report needs references; for a report with a judge, use combine")
    job = Job(writes={CHOICES: output, REPORT: report}, ships=bool(output), judge=judge)
    dataset, settings = open_as_it_is(systems, references, options, job)
    if output:
        check_output(os.fspath(output), (), dataset)
    result: Ceiling
    if judges_in(judge):
        result = find_judge_oracles(SampledInput.of(dataset, settings, whole=True), judge)
    else:
        result = find_oracles(ReferencedSet.of(dataset if output else referenced_only(dataset), settings), metric)
    if output:
        write_choices(os.fspath(output), dataset, result.selections)
    if report and isinstance(result, Oracle):
        from sysselect.report.pages import write_oracle_report

        write_oracle_report(result, os.fspath(report))
    return result


def error_rates(
    hypothesis: Lines, references: References = (), *, base: str | None = None, **options: Unpack[Options]
) -> ErrorRates:
    """Classify a translation's errors as Hjerson does (Popović 2011), in flat memory.

    Args:
        hypothesis: One system's output, as a list of strings or a path.
        references: The human translations, unless the system's file has them.
        base: `lemma` or `prefix` as the base form of a word; by default, lemmas where the language has them.
        options: The language, the tokeniser and the other Options.
    """
    systems: Systems = listed(hypothesis) if is_path(hypothesis) else {"hypothesis": hypothesis}
    return analyse_errors(*open_as_it_is(systems, references, options, Job()), base)
