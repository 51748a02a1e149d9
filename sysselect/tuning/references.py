"""Tuning a model on a dev set with references."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sysselect.dataset import Dataset
from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.references import ReferencedSet
from sysselect.features.arrays import FloatArray
from sysselect.features.corpus import plain_form
from sysselect.features.exceptions import InputError
from sysselect.features.groups.folds import FOLDS
from sysselect.features.settings import Settings
from sysselect.formats.judge_option import JudgeOption, judges_in
from sysselect.model.parameters import ExpectedGain, Parameters
from sysselect.pipeline.narrowing import narrowed
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.scorer import best_eligible
from sysselect.tuning.cross_validation import Fit, Fitter
from sysselect.tuning.dev_sample import DevSample
from sysselect.tuning.fusion import tune_fusion
from sysselect.tuning.goal import BLEND, Goal, tuning_objective
from sysselect.tuning.judge import Verdicts
from sysselect.tuning.results import DevScores, Standing, Tuning
from sysselect.tuning.steps import cross_fit, model_of, one_blas_thread, run_on, warn_if_short

# On more lines than this, no engine equals the references by chance.
MAX_PERFECT_LINES = 10


@dataclass(frozen=True)
class Recipe:
    """What to tune, and how."""

    metric: str = BLEND
    features: Sequence[str] = ("default",)
    fuse: str | None = None
    seed: int = 0
    estimate: bool = True
    """Whether to cross-validate the gain. That takes most of the time and does not change the model."""
    judge: JudgeOption = None
    """The judges that the model is to serve as well."""

    def __post_init__(self) -> None:
        tuning_objective(self.metric)
        if self.seed < 0:
            raise InputError("the seed must be at least 0")


def _check_references(dev: ReferencedSet) -> None:
    corpus = dev.corpus
    lines = int(dev.labelled.sum())
    if not lines:
        raise InputError("every reference is blank")
    for system, name in enumerate(corpus.names if lines > MAX_PERFECT_LINES else ()):
        pairs = zip(corpus.output_of(system), corpus.references, strict=True)
        if all((text or "") in map(plain_form, references) for text, references in pairs):
            raise InputError(f"{name} equals the reference on every line; leave that file out of the systems")
    warn_if_short(lines, "the model stays near the default and its gain is uncertain")


def _loses_both_ways(
    fitter: Fitter, verdicts: Verdicts, held_out_scores: FloatArray, outer_fits: Sequence[Fit], baseline: int
) -> bool:
    """Tell whether the `baseline` system beats selection by the references, and clearly by the judges too."""
    goal = fitter.goal
    choices = best_eligible(goal.dev.sampled.pool, held_out_scores)
    if verdicts.unbeaten_system(choices, fitter.crossing.sample.folds, fitter.seed) != goal.dev.systems[baseline]:
        return False
    main = goal.metrics[0]
    gain = fitter.gain(main, goal.dev.statistics(main)[choices], outer_fits)
    return objective_named(main).sign * gain.value < 0


def _as_combine_samples(whole: SampledInput, model: Parameters) -> SampledInput:
    """Give a `whole` dev set the sample and the votes with which `combine` would run its `model` on it."""
    sampled = narrowed(whole)
    return whole if sampled is whole else replace(sampled, tuned=model.ensemble)


def tune_model(dataset: Dataset, settings: Settings, recipe: Recipe, default: Parameters | None = None) -> Tuning:
    """Tune on a dataset under some settings, by a recipe. The model shrinks towards `default`, or the shipped one."""
    whole = ReferencedSet.of(dataset, settings).for_tuning()
    _check_references(whole)
    sample = DevSample.of(whole)
    dev = sample.dev
    goal = Goal(dev, recipe.metric)
    nested = recipe.estimate or recipe.fuse is not None
    verdicts = Verdicts.of(dev.sampled, dev.sampled, recipe.judge) if judges_in(recipe.judge) else None
    unseen_choices = None
    gains = {}
    with one_blas_thread():
        crossing = cross_fit(dev.sampled, dev.labelled, recipe.features, nested, default, sample.habits_beyond)
        fitter = Fitter(goal, crossing, recipe.seed, crossing.names, verdicts.leads if verdicts else None)
        fit, *outer_fits = fitter.fit_each([None, *range(FOLDS)] if nested else [None])
        model = model_of(crossing, fit.weights, recipe.metric)
        if nested:
            held_out_scores = fitter.held_out_scores(outer_fits)
            if verdicts and _loses_both_ways(fitter, verdicts, held_out_scores, outer_fits, fit.baseline):
                fit, *outer_fits = (fitter.following(each) for each in (fit, *outer_fits))
                held_out_scores = fitter.held_out_scores(outer_fits)
                model = model_of(crossing, fit.weights, recipe.metric)
            unseen_choices = best_eligible(dev.sampled.pool, held_out_scores)
            held_out = goal.statistics()[unseen_choices]
            if recipe.fuse:
                fusion, held_out = tune_fusion(fitter, held_out_scores, recipe.fuse)
                model = replace(model, fusion=fusion)
            gains = {metric: fitter.gain(metric, ours, outer_fits) for metric, ours in goal.by_metric(held_out).items()}

    sampled = _as_combine_samples(whole.sampled, model)
    _, selections = run_on(sampled, model)
    texts = [selection.text for selection in selections]
    scores = {}
    for metric in goal.metrics:
        objective = objective_named(metric)
        best_score = objective.score(whole.by_system(metric)[fit.baseline])
        dev_score = objective.score(whole.statistics_of(texts, metric))
        scores[metric] = DevScores(objective.label, best_score, dev_score, gains.get(metric))
    main = next(iter(scores.values()))
    if main.gain:
        model = replace(model, expected=ExpectedGain(main.label, dev.systems[fit.baseline], main.gain))
    standings = [Standing("Dev scores", dev.systems[fit.baseline], scores)]
    if verdicts:
        model = verdicts.kept_in(model, dev.sampled)
        choices, _ = run_on(dev.sampled, model)
        standings.append(verdicts.standing(choices, unseen_choices, crossing.sample.folds, recipe.seed))
    result = Tuning(model, standings, selections, sampled, whole, fit.follows, fit.curve)
    result.advise()
    return result
