"""Fitting weights to references, to a judge or to people's judgements."""

import os
from collections.abc import Sequence
from typing import Unpack

from sysselect.api.opening import Job, References, Systems, judgements_of, open_input
from sysselect.evaluation.references import ReferencedSet, referenced_only
from sysselect.features.exceptions import InputError
from sysselect.formats import Judgements, read_judgements
from sysselect.formats.files import InputFile
from sysselect.formats.judge_option import JudgeOption, judges_in
from sysselect.formats.options import Options, PathLike, is_path
from sysselect.formats.output_kinds import MODEL, REPORT
from sysselect.formats.sidetables import holds_decisions
from sysselect.model.fusion import fusion_level
from sysselect.pipeline.sampling import SampledInput
from sysselect.review.belonging import language_of
from sysselect.review.decisions import Decisions, read_decisions
from sysselect.review.learning import judgements_from
from sysselect.tuning.ablation import Ablation, ablate_groups
from sysselect.tuning.goal import BLEND
from sysselect.tuning.human import HumanTuning, tune_to_people
from sysselect.tuning.judge import tune_to_judge
from sysselect.tuning.references import Recipe, tune_model
from sysselect.tuning.results import Tuning

DEFAULT_FEATURES = ("default",)


def _write(result: Tuning | HumanTuning, output: PathLike | None, report: PathLike | None) -> None:
    if output:
        result.model.save(output)
    if report:
        from sysselect.report.pages import write_tuning_report

        write_tuning_report(result, os.fspath(report))


def tune(
    systems: Systems,
    references: References = (),
    *,
    judge: JudgeOption = None,
    metric: str = BLEND,
    features: Sequence[str] = DEFAULT_FEATURES,
    fuse: bool | str | None = None,
    seed: int = 0,
    output: PathLike | None = None,
    report: PathLike | None = None,
    **options: Unpack[Options],
) -> Tuning:
    """Fit a model to a dev set's references, to a judge or to both, and cross-validate its gain on new text.

    References are served by regularised MERT (Och 2003), and a judge by regression on its scores.

    Args:
        systems: The outputs on the dev set by system name, or their paths.
        references: The human translations, unless the systems' file has them.
        judge: A scorer that needs no reference, or several, as for `combine`. The model runs without it.
        metric: What to tune for: `bleu+chrf`, which serves both, or `bleu`, `chrf` or `ter`.
        features: The feature groups or sets to use.
        fuse: True, `spans` or `sentences` to set the parameters of fusing as well.
        seed: That of everything random.
        output: Where to write the model.
        report: Where to write an HTML report.
        options: The source, the language and the other Options.
    """
    recipe = Recipe(metric, features, fusion_level(fuse), seed, judge=judge)
    job = Job(writes={MODEL: output, REPORT: report}, judge=judge)
    dataset, settings = open_input(systems, references, options, job)
    if any(segment.references for segment in dataset.segments()):
        result = tune_model(referenced_only(dataset), settings, recipe)
    elif not judges_in(judge):
        raise InputError("this needs references: give them with -r, or tune without them by --judge or --human")
    elif recipe.fuse or metric != BLEND:
        raise InputError(f"{'--fuse' if recipe.fuse else '--metric'} needs references; give them with -r")
    else:
        result = tune_to_judge(SampledInput.of(dataset, settings, whole=True).in_line(), judge, features, seed)
    _write(result, output, report)
    return result


def _read_human(human: Judgements | PathLike, options: Options) -> Judgements | Decisions:
    if not is_path(human):
        return judgements_of(human, options)
    # It is opened once, since it may be a pipe.
    file = InputFile(os.fspath(human), options.get("encoding", "utf-8"))
    return read_decisions(file) if holds_decisions(file) else read_judgements(file)


def tune_human(
    systems: Systems,
    human: Judgements | PathLike,
    *,
    features: Sequence[str] = DEFAULT_FEATURES,
    output: PathLike | None = None,
    report: PathLike | None = None,
    **options: Unpack[Options],
) -> HumanTuning:
    """Fit a model to people's judgements, with no references.

    Args:
        systems: The judged outputs by system name, or their paths.
        human: A table of scores, rankings or pairwise judgements, or a reviewer's decisions file.
        features: The feature groups or sets to use.
        output: Where to write the model.
        report: Where to write an HTML report.
        options: The source, the language and the other Options.
    """
    given = _read_human(human, options)
    known_systems = given.systems if isinstance(given, Judgements) else ()
    job = Job(known_systems=known_systems, reads=[human], writes={MODEL: output, REPORT: report})
    dataset, settings = open_input(systems, (), options, job)
    sampled = SampledInput.of(dataset, settings, whole=True).in_line()
    judgements = given if isinstance(given, Judgements) else judgements_from(given, dataset, language_of(sampled))
    result = tune_to_people(sampled, judgements, features)
    _write(result, output, report)
    return result


def ablate(
    systems: Systems,
    references: References = (),
    *,
    metric: str = BLEND,
    features: Sequence[str] = ("all",),
    seed: int = 0,
    **options: Unpack[Options],
) -> Ablation:
    """Cross-validate each feature group alone and left out.

    Args:
        systems: The outputs on the dev set by system name, or their paths.
        references: The human translations, unless the systems' file has them.
        metric: What to tune for and to report: `bleu+chrf`, `bleu`, `chrf` or `ter`.
        features: The feature groups or sets to compare.
        seed: That of everything random.
        options: The source, the language and the other Options.
    """
    recipe = Recipe(metric, features, seed=seed)
    dataset, settings = open_input(systems, references, options)
    return ablate_groups(ReferencedSet.of(referenced_only(dataset), settings).for_tuning(), recipe)
